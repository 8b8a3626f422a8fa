use std::time::Duration;

use queencount::{CancelToken, Counter, Engine, Notice, Study};

#[test]
fn a_study_interleaves_its_rounds() {
    let scaling = Counter::new()
        .split_rows(1)
        .scale(12, &Study::new().threads([3, 2]).repeat(2).project([1, 64]))
        .unwrap();
    let order = Vec::from_iter(scaling.runs.iter().map(|run| (run.round, run.threads)));
    assert_eq!(order, [(1, 1), (1, 2), (1, 3), (2, 1), (2, 2), (2, 3)]);
    // The mirror leaves six columns of the first row, and so work for no more than six.
    assert_eq!((scaling.engine, scaling.tasks, scaling.finished), (Engine::Backtrack, 6, true));
    assert!(scaling.projections[0].speedup == 1.0 && scaling.projections[1].speedup <= 6.0);
}

#[test]
fn a_cancelled_study_says_that_it_is_unfinished() {
    let token = CancelToken::new();
    let counter = Counter::new().cancel_token(token.clone()).on_notice(move |notice| {
        if matches!(notice, Notice::StudyTime { .. }) {
            token.cancel();
        }
    });
    let scaling = counter.scale(10, &Study::new().project([8])).unwrap();
    assert!(!scaling.finished && scaling.rows.is_empty() && scaling.projections.is_empty());
}

#[test]
fn an_estimate_is_consistent_with_itself() {
    for n in [0, 1, 2, 9, 21] {
        let estimate = Counter::new().threads(2).estimate(n, Duration::ZERO).unwrap();
        let [least, most] = estimate.core_time_range;
        assert!(
            [least, estimate.core_time, most].is_sorted() && estimate.time <= estimate.core_time,
            "{estimate:?}"
        );
        assert!(estimate.samples >= 4 && estimate.shards >= 1 && estimate.memory > 0, "{estimate:?}");
    }
}
