//! The search from the tightest lines, forced on boards that one from the top down can check.

use super::{Order, TightListing, TightSubtrees};
use crate::engines::backtrack::{Prefix, Prefixes, Subtrees};
use crate::puzzle::Board;
use crate::puzzle::Published;
use crate::puzzle::Square;
use crate::puzzle::{Breakdown, Question};
use crate::simd::DetectedKernel;
use crate::workers::{Effort, Pool, Watch};

/// A random board, on which each row and column keeps its own share of its squares. Larger boards keep less.
fn any_board(random: &mut fastrand::Rng) -> Board {
    let n = random.u32(2..=18);
    let least = (9.0 / f64::from(n)).min(1.0);
    let mut shares =
        || Vec::from_iter((0..n).map(|_| if random.u8(..6) == 0 { least / 2.0 } else { least.sqrt() }));
    let rows = shares();
    let columns = shares();
    let mut board = Board::empty(n);
    for (row, column) in (0..n * n).map(|place| (place / n, place % n)) {
        if random.f64() > rows[row as usize] * columns[column as usize] {
            board = board.block(Square::new(row, column)).unwrap();
        }
    }
    let given = Square::new(random.u32(..2 * n), random.u32(..n));
    board.clone().queen(given).unwrap_or(board)
}

#[test]
fn counts_branches_squares_and_listings_are_those_from_the_top_down() {
    let mut random = fastrand::Rng::with_seed(0);
    let pool = Pool::new(2).unwrap();
    let mut solved = 0;
    for kernel in DetectedKernel::all().into_iter().cycle().take(400) {
        let breakdowns =
            [Breakdown::None, Breakdown::Branches(1), Breakdown::Branches(2), Breakdown::Squares];
        let question = &Question::new(&any_board(&mut random), breakdowns[random.usize(..4)]).unwrap();
        let open = question.board().open();
        let watch = Watch::default();
        let top_down = Subtrees::at_rows(question.board(), 2).unwrap();
        let expected = top_down.run(question, &pool, kernel, watch, Effort::UNMEASURED).unwrap().results;
        let order = Order::FROM_EDGES.get(random.usize(..8)).copied().unwrap_or(Order::Tightest);
        let mut both = [TightSubtrees::whole(open), TightSubtrees::at_rows(open, random.u32(1..=2))];
        for tight in &mut both {
            tight.order = order;
        }
        for tight in both.map(|tight| tight.cut_into(random.usize(..200))) {
            let found = tight.run(question, &pool, kernel, watch, Effort::UNMEASURED).unwrap().results;
            assert_eq!(found, expected, "N={}, {question}", question.n());
        }
        if expected[0].total < 500 {
            let mut listing = TightListing::new(open, order, random.usize(..30));
            let batches = std::iter::from_fn(|| listing.advance());
            let top_down = Prefixes::new(open, Prefix::default(), question.n() as usize);
            assert!(batches.flatten().eq(top_down.map(Prefix::into_solution)));
            solved += usize::from(expected[0].total > 30 && question.n() > 12);
        }
    }
    assert!(solved >= 10, "{solved}");
}

#[test]
fn empty_boards_have_their_published_totals() {
    for question in (0..=14).map(Question::total) {
        let tight = TightSubtrees::whole(question.board().open()).cut_into(50);
        let finished = tight.run(
            &question,
            &Pool::new(2).unwrap(),
            DetectedKernel::all()[0],
            Watch::default(),
            Effort::UNMEASURED,
        );
        assert_eq!(finished.unwrap().results[0].total, Published::total(question.n()).unwrap().value);
    }
}
