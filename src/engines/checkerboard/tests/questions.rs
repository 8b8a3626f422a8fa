//! Branches, squares and constrained boards on every route and kernel, against backtracking.

use std::collections::BTreeSet;

use super::forced::{TUNED_ROUTES, force, tiny_join, tiny_tiles};
use crate::engines::backtrack::Subtrees;
use crate::engines::checkerboard::plan::{Layout, Plan};
use crate::engines::checkerboard::routes::{Purpose, Tuning};
use crate::engines::checkerboard::run::{PlannedTasks, RouteSetup};
use crate::puzzle::Board;
use crate::puzzle::Square;
use crate::puzzle::{Breakdown, Question};
use crate::simd::DetectedKernel;
use crate::workers::{Effort, Pool, Watch};

/// A board with random queens or blocked squares, which is made to keep no symmetry, the mirror, or all eight.
fn any_board(n: u32, random: &mut fastrand::Rng) -> Board {
    // Kinds 0 and 1 add single squares, 2 adds each with its mirror image, and 3 with all its images. Only 0 adds queens.
    let kind = random.usize(..4);
    let mut board = Board::empty(n);
    for _ in 0..random.u32(..=n / 2) {
        let row = random.u32(..n);
        let column = random.u32(..n);
        let far_row = n - 1 - row;
        let far_column = n - 1 - column;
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
    let mut random = fastrand::Rng::with_seed(seed);
    let pool = Pool::new(1).unwrap();
    let mut met = BTreeSet::new();
    for kernel in DetectedKernel::all().into_iter().cycle().take(boards) {
        let n = random.u32(2..=largest);
        let like = [19, 20, 24, 32][random.usize(..4)];
        let breakdown = [Breakdown::None, Breakdown::Branches(1), Breakdown::Branches(2), Breakdown::Squares]
            [random.usize(..4)];
        let question = &Question::new(&any_board(n, &mut random), breakdown).unwrap();
        let expected = Subtrees::at_rows(question.board(), 2)
            .unwrap()
            .run(question, &pool, kernel, Watch::default(), Effort::UNMEASURED)
            .unwrap()
            .results
            .remove(0);

        let measured = force(TUNED_ROUTES[random.usize(..3)], Tuning::for_board(like));
        let tiny = Tuning { join: tiny_join(&mut random), ..tiny_tiles(measured, &mut random) };
        let layout = Layout::without_turns(question, like);
        let audited = [measured, tiny][random.usize(..2)];
        for (purpose, tuning) in [
            (Purpose::Count, measured),
            (Purpose::Count, tiny),
            (Purpose::Audit, audited),
            (Purpose::Plain, measured),
        ] {
            let planned = PlannedTasks::with_setup(
                RouteSetup::new(question, layout, purpose, tuning),
                Plan::in_layout(question, layout),
                |_| true,
            );
            let sums = &planned.run(&pool, kernel, Watch::default(), |_| Ok(())).unwrap().results[0];
            assert_eq!(
                question.answer_from(sums).unwrap(),
                expected,
                "N={n}, {question}, {purpose:?}, {kernel:?}, {tuning:?}"
            );
        }
        if expected.total > 0 {
            met.insert(format!("{breakdown:?} {:?} {}", question.symmetry(), n % 2));
        }
    }
    // Even and odd boards met each of the four breakdowns with each of the three symmetries, except that the branches
    // of two rows never have all eight.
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
