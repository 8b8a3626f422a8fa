//! Branches, squares and constrained boards on every route and kernel, against backtracking.

use std::collections::BTreeSet;

use super::forced::{force, tiny_join, tiny_tiles};
use crate::backtrack::Subtrees;
use crate::board::Board;
use crate::checkerboard::plan::{Layout, Plan};
use crate::checkerboard::routes::{Purpose, Tuning};
use crate::checkerboard::run::{Method, Workload};
use crate::question::{Breakdown, Question};
use crate::schedule::{Watch, Work, Workers};
use crate::simd::Backend;
use crate::square::Square;

/// It is as likely to have each group of symmetries.
fn any_board(n: u32, random: &mut fastrand::Rng) -> Board {
    let (kind, mut board) = (random.usize(..4), Board::empty(n));
    for _ in 0..random.u32(..=n / 2) {
        let [row, column] = [(); 2].map(|()| random.u32(..n));
        let [far_row, far_column] = [n - 1 - row, n - 1 - column];
        let images = [[row, column], [row, far_column], [far_row, column], [far_row, far_column]];
        let images =
            images.into_iter().chain(images.map(|[row, column]| [column, row])).take([1, 1, 2, 8][kind]);
        let add = if kind == 0 && random.bool() { Board::queen } else { Board::block };
        board = images.fold(board, |board, [row, column]| {
            add(board.clone(), Square::new(row, column)).unwrap_or(board)
        });
    }
    board
}

fn compare_with_backtracking(seed: u64, boards: usize, largest: u32) {
    let (mut random, workers, mut met) =
        (fastrand::Rng::with_seed(seed), Workers::new(1).unwrap(), BTreeSet::new());
    for backend in Backend::all().into_iter().cycle().take(boards) {
        let (n, like) = (random.u32(2..=largest), [19, 20, 24, 32][random.usize(..4)]);
        let breakdown = [Breakdown::None, Breakdown::Branches(1), Breakdown::Branches(2), Breakdown::Squares]
            [random.usize(..4)];
        let question = &Question::new(&any_board(n, &mut random), breakdown).unwrap();
        let expected = Subtrees::at_rows(question.board(), 2)
            .unwrap()
            .run(question, &workers, backend, Watch::default(), Work::UNMEASURED)
            .unwrap()
            .results
            .remove(0);

        let measured = force(["", "Tally", "Lookup"][random.usize(..3)], Tuning::for_board(like));
        let tiny = Tuning { join: tiny_join(&mut random), ..tiny_tiles(measured, &mut random) };
        let (layout, audited) = (Layout::of_format_2(question, like), [measured, tiny][random.usize(..2)]);
        for (purpose, tuning) in [
            (Purpose::Count, measured),
            (Purpose::Count, tiny),
            (Purpose::Audit, audited),
            (Purpose::Plain, measured),
        ] {
            let workload = Workload::by(
                Method::new(question, layout, purpose, tuning),
                Plan::in_layout(question, layout),
                |_| true,
            );
            let sums = &workload.run(&workers, backend, Watch::default(), |_| Ok(())).unwrap().results[0];
            assert_eq!(
                question.answer_from(sums).unwrap(),
                expected,
                "N={n}, {question}, {purpose:?}, {backend:?}, {tuning:?}"
            );
        }
        met.extend(
            (expected.total > 0).then(|| format!("{breakdown:?} {:?} {}", question.symmetry(), n % 2)),
        );
    }
    // Two rows never have all the symmetries.
    assert_eq!(met.len(), 2 * (4 * 3 - 1), "{met:?}");
}

#[test]
fn random_questions_get_the_answers_of_backtracking() {
    compare_with_backtracking(1, 700, 10);
}

#[test]
#[ignore = "slow tier"]
fn thousands_of_random_questions_get_the_answers_of_backtracking() {
    compare_with_backtracking(2, 4000, 13);
}
