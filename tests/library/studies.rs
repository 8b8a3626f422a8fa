use std::time::Duration;

use queencount::{CancelToken, Counter, Engine, Error, Journal, Ledger, Notice, Series, Study};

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
    let mut all = Vec::new();
    let outcome = counter.scale_into(&[Series::new(10)], &Study::new().project([8]), &mut all);
    assert!(matches!(outcome, Err(Error::Stopped)));
    let scaling = &all[0];
    assert!(!scaling.finished && scaling.rows.is_empty() && scaling.projections.is_empty());
}

#[test]
fn an_estimate_has_the_units_of_a_real_journal_and_shares_the_time_among_the_threads() {
    for n in [0, 1, 2, 9, 14] {
        let file = tempfile::NamedTempFile::new().unwrap();
        Counter::new().count_journaled(n, &Journal::new(file.path())).unwrap();
        let estimate = Counter::new().estimate(n, Duration::ZERO).unwrap();
        assert_eq!(estimate.units, Ledger::open([file.path()]).unwrap().units_done());
    }
    let estimate = Counter::new().threads(16).estimate(21, Duration::ZERO).unwrap();
    let speedup = estimate.core_time.div_duration_f64(estimate.time);
    assert!((14.0..=16.01).contains(&speedup), "{estimate:?}");
}

#[cfg(feature = "serde")]
#[test]
fn results_and_studies_come_back_from_json() {
    use queencount::{Board, Count, Estimate, Scaling, Square};

    let board = Board::new(8).unwrap().queen(Square::new(0, 1)).unwrap();
    let counter = Counter::new();
    for count in [
        counter.clone().unique(true).count(8),
        counter.clone().squares(true).count(6),
        counter.clone().branches(2).count_board(&board),
    ] {
        let mut count = count.unwrap();
        count.elapsed = Duration::from_millis(1500);
        let json = serde_json::to_value(&count).unwrap();
        assert_eq!((&json["count"], &json["seconds"]), (&count.total.to_string().into(), &1.5.into()));
        assert_eq!(serde_json::from_value::<Count>(json).unwrap(), count);
    }
    let scaling = counter.scale(8, &Study::new().threads([2]).project([4])).unwrap();
    assert_eq!(serde_json::from_value::<Scaling>(serde_json::to_value(&scaling).unwrap()).unwrap(), scaling);
    let estimate = counter.estimate(9, Duration::ZERO).unwrap();
    assert_eq!(
        serde_json::from_value::<Estimate>(serde_json::to_value(&estimate).unwrap()).unwrap().memory,
        estimate.memory
    );
}
