use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use proptest::prelude::*;
use queencount::{Board, CancelToken, Counter, Engine, Error, InputError, Kernel, Square, Verdict};

use crate::{brute_force, seeded};

/// OEIS A000170.
#[rustfmt::skip]
const TOTALS: [u128; 22] = [
    1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104,
    666090624, 4968057848, 39029188884, 314666222712,
];

/// OEIS A059963: the solutions of N=12 by the first row's column.
const BY_FIRST_COLUMN: [u128; 12] = [500, 806, 1165, 1359, 1631, 1639, 1639, 1631, 1359, 1165, 806, 500];

fn check_totals(engine: Engine, kernel: Kernel, sizes: impl IntoIterator<Item = u32>) {
    for n in sizes {
        let count = Counter::new().engine(engine).kernel(kernel).count(n).unwrap();
        assert_eq!((count.total, count.engine, count.kernel), (TOTALS[n as usize], engine, kernel), "N={n}");
        assert!(matches!(count.verdict, Verdict::Match(_)));
    }
}

#[test]
fn every_engine_and_kernel_finds_the_published_totals() {
    for kernel in Kernel::usable() {
        check_totals(Engine::Backtrack, kernel, 0..=13);
        check_totals(Engine::Checkerboard, kernel, 0..=16);
    }
}

#[test]
fn large_totals_pass_32_bits() {
    check_totals(Engine::Checkerboard, Kernel::usable()[0], 17..=19);
}

#[test]
#[ignore = "slow tier"]
fn large_totals_are_right_on_every_kernel() {
    for kernel in Kernel::usable() {
        check_totals(Engine::Backtrack, kernel, 14..=16);
        check_totals(Engine::Checkerboard, kernel, 17..=19);
    }
    check_totals(Engine::Checkerboard, Kernel::usable()[0], [20]);
}

#[test]
fn the_total_is_the_same_on_any_threads_and_at_any_grain() {
    for threads in [1, 2, 3, 7, 64] {
        for &engine in Engine::ALL {
            assert_eq!(Counter::new().threads(threads).engine(engine).count(13).unwrap().total, TOTALS[13]);
        }
    }
    for rows in 1..=9 {
        let count = Counter::new().split_rows(rows).count(9).unwrap();
        assert_eq!((count.total, count.split_rows), (TOTALS[9], Some(rows)));
    }
}

#[test]
fn branches_equal_brute_force() {
    for n in 1..=9 {
        let solutions = brute_force::solutions(n);
        let singles = Vec::from_iter((0..n as u8).map(|first| vec![first]));
        let pairs = (0..n as u8).flat_map(|first| (0..n as u8).map(move |second| vec![first, second]));
        let pairs = Vec::from_iter(pairs.filter(|pair| brute_force::is_safe(pair)));
        for (rows, starts) in (1..=n).zip([singles, pairs]) {
            let under = |start: &[u8]| {
                solutions.iter().filter(|solution| solution.starts_with(start)).count() as u128
            };
            let expected = Vec::from_iter(starts.iter().map(|start| (start.clone(), under(start))));
            for (kernel, threads) in Kernel::usable().into_iter().zip([40, 1, 2]) {
                let branches =
                    Counter::new().kernel(kernel).threads(threads).branches(rows).count(n).unwrap().branches;
                assert_eq!(
                    Vec::from_iter(branches.into_iter().map(|branch| (branch.columns, branch.count))),
                    expected
                );
            }
        }
    }
}

/// The squares of N=18 from the corner to the middle, by a separate program. Backtracking gives the same.
const DIAGONAL_OF_18: [u128; 9] =
    [17210372, 26149030, 34525524, 36572624, 36101138, 33866342, 31367834, 29070268, 27204158];
const FIRST_ROW_OF_18: [u128; 9] =
    [17210372, 22038667, 27585497, 33297967, 39005536, 43698287, 47802996, 50523766, 51882224];

#[test]
#[ignore = "slow tier"]
fn the_squares_and_branches_of_18_equal_the_reference() {
    let squares = Counter::new().squares(true).count(18).unwrap().squares;
    assert!(
        (0..9)
            .all(|line| [squares[line][line], squares[0][line]]
                == [DIAGONAL_OF_18[line], FIRST_ROW_OF_18[line]])
    );
    for rows in [1, 2] {
        let branches = Counter::new().branches(rows).count(18).unwrap().branches;
        for (row, column) in (0..rows as usize).flat_map(|row| (0..18).map(move |column| (row, column))) {
            let through = branches.iter().filter(|branch| usize::from(branch.columns[row]) == column);
            assert_eq!(through.map(|branch| branch.count).sum::<u128>(), squares[row][column]);
        }
    }
}

#[test]
fn branches_equal_the_published_ones() {
    let branches = Counter::new().threads(16).branches(1).count(12).unwrap().branches;
    assert_eq!(Vec::from_iter(branches.iter().map(|branch| branch.count)), BY_FIRST_COLUMN);
}

#[test]
fn classes_equal_brute_force() {
    for n in 0..=9 {
        let mut by_size = [0; 9];
        for solution in brute_force::solutions(n) {
            let class = std::collections::BTreeSet::from_iter(brute_force::images(&solution));
            by_size[class.len()] += u128::from(class.first() == Some(&solution));
        }
        let count = Counter::new().unique(true).count(n).unwrap();
        let classes = count.classes.unwrap();
        assert_eq!(
            [classes.of_one, classes.of_two, classes.of_four, classes.of_eight],
            [1, 2, 4, 8].map(|size| by_size[size])
        );
        assert_eq!(count.total, by_size.iter().sum());
    }
    // OEIS A002562.
    assert_eq!(
        [12, 13, 16].map(|n| Counter::new().unique(true).count(n).unwrap().total),
        [1787, 9233, 1_846_955]
    );
}

#[test]
fn the_edges_of_the_largest_board_count() {
    // The even columns and then the odd ones, with the classic repair for N mod 6 = 2.
    let columns =
        (2..=32).step_by(2).chain([3, 1]).chain((7..=31).step_by(2)).chain([5]).map(|column| column - 1);
    let given =
        (0..).zip(columns).filter(|(row, _)| row % 3 > 0).map(|(row, column)| Square::new(row, column));
    let board = given.fold(Board::new(32).unwrap(), |board, square| board.queen(square).unwrap());
    let solutions = Vec::from_iter(board.solutions());
    assert!(
        !solutions.is_empty() && solutions.iter().all(|solution| brute_force::is_safe(solution.columns()))
    );
    for counter in Kernel::usable().into_iter().map(|kernel| Counter::new().kernel(kernel)) {
        assert_eq!(counter.count_board(&board).unwrap().total, solutions.len() as u128);
        assert!(
            crate::solutions::listed(&counter, &board).iter().eq(solutions.iter().map(|one| one.columns()))
        );
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn constrained_boards_equal_brute_force(
        n in 1..=8u32,
        queens in prop::collection::vec((0..8u32, 0..8u32), 0..3),
        blocks in prop::collection::vec((0..8u32, 0..8u32), 0..8),
        mirrored: bool,
    ) {
        let square = |&(row, column): &(u32, u32)| Square::new(row % n, column % n);
        let mirrors = blocks.iter().filter(|_| mirrored).map(square).map(|block| Square::new(block.row, n - 1 - block.column));
        let board = queens.iter().map(square).fold(Board::new(n)?, |board, queen| board.clone().queen(queen).unwrap_or(board));
        let board = blocks.iter().map(square).chain(mirrors).fold(board, |board, block| board.clone().block(block).unwrap_or(board));

        let mut expected = brute_force::solutions(n);
        expected.retain(|columns| {
            let has = |square: &Square| u32::from(columns[square.row as usize]) == square.column;
            board.queens().iter().all(has) && !board.blocked().iter().any(has)
        });
        for kernel in Kernel::usable() {
            let counter = Counter::new().kernel(kernel).threads(1);
            prop_assert_eq!(&crate::solutions::listed(&counter, &board), &expected);
            for &engine in Engine::ALL {
                let counter = counter.clone().engine(engine);
                let on = |row: usize, column| expected.iter().filter(|columns| columns[row] == column).count() as u128;
                let squares = Vec::from_iter((0..n as usize).map(|row| Vec::from_iter((0..n as u8).map(|column| on(row, column)))));
                prop_assert_eq!(counter.clone().squares(true).count_board(&board)?.squares, squares);
                let count = counter.branches(n.min(2)).count_board(&board)?;
                prop_assert_eq!(count.total, expected.len() as u128);
                for branch in count.branches {
                    let under = expected.iter().filter(|columns| columns.starts_with(&branch.columns));
                    prop_assert_eq!(branch.count, under.count() as u128);
                }
            }
        }
    }
}

#[test]
fn progress_only_rises_and_ends_at_one() {
    for (engine, n) in [(Engine::Backtrack, 15), (Engine::Checkerboard, 17)] {
        let fractions = Arc::new(Mutex::new(Vec::new()));
        let seen = fractions.clone();
        let counter = Counter::new().engine(engine).kernel(Kernel::Portable).threads(1);
        counter.on_progress(move |progress| seen.lock().unwrap().push(progress.fraction)).count(n).unwrap();
        let fractions = fractions.lock().unwrap();
        assert!(fractions.is_sorted() && fractions.last() == Some(&1.0), "{fractions:?}");
    }
}

#[test]
fn large_counts_can_be_cancelled() {
    for &engine in Engine::ALL {
        let token = CancelToken::new();
        let counter = Counter::new().engine(engine).threads(2).cancel_token(token.clone());
        assert!(matches!(counter.on_progress(move |_| token.cancel()).count(32), Err(Error::Stopped)));
    }
}

#[test]
fn work_in_a_callers_pool_of_one_thread_does_not_deadlock() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let count = pool.install(|| Counter::new().count(13)).unwrap();
    assert_eq!((count.total, count.threads), (TOTALS[13], 1));
    assert_eq!(
        pool.install(|| crate::solutions::listed(&Counter::new(), &Board::new(10).unwrap())).len(),
        724
    );
}

#[test]
fn several_counts_share_a_callers_pool() {
    use rayon::prelude::*;
    for threads in [1, 2, 12] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let count = |n| Counter::new().count(n).unwrap().total;
        let totals: Vec<_> = pool.install(|| [13, 14, 15].repeat(8).into_par_iter().map(count).collect());
        assert_eq!(totals, [73_712, 365_596, 2_279_184].repeat(8));
    }
}

#[test]
fn the_global_pool_is_left_alone() {
    Counter::new().threads(2).count(13).unwrap();
    assert!(rayon::ThreadPoolBuilder::new().num_threads(1).build_global().is_ok());
}

#[test]
fn bad_options_are_typed_errors() {
    let refusal = |counter: Counter| match counter.count(8) {
        Err(Error::Input(cause)) => cause,
        other => panic!("{other:?}"),
    };
    assert!(matches!(refusal(Counter::new().threads(0)), InputError::ThreadCount { threads: 0, .. }));
    assert!(matches!(refusal(Counter::new().branches(3)), InputError::BranchRows { rows: 3, .. }));
    assert!(matches!(refusal(Counter::new().split_rows(9)), InputError::SplitRows { rows: 9, .. }));
    assert!(matches!(
        refusal(Counter::new().engine(Engine::Checkerboard).split_rows(1)),
        InputError::Conflict(..)
    ));
    let missing = *Kernel::ALL.iter().find(|kernel| !Kernel::usable().contains(kernel)).unwrap();
    assert_eq!(refusal(Counter::new().kernel(missing)), InputError::MissingKernel(missing));
}

#[test]
fn options_parse_from_their_names() {
    assert!(Kernel::ALL.iter().all(|&kernel| kernel.name().to_uppercase().parse() == Ok(kernel)));
    assert_eq!(("auto".parse(), "svg".parse()), (Ok(Engine::Auto), Ok(queencount::Notation::Svg)));
    assert_eq!("side-by-side".parse(), Ok(queencount::Shape::SideBySide));
    let message = "fast".parse::<Engine>().unwrap_err().to_string();
    assert_eq!(message, "\"fast\" is no engine: give one of auto, backtrack, checkerboard");
}

#[test]
fn a_listing_reports_progress() {
    let listed = Arc::new(AtomicUsize::new(0));
    let share_of = |listed: &AtomicUsize| listed.load(Relaxed) as f64 / TOTALS[12] as f64;
    // Each report's fraction, with the share of the solutions that had been listed by then.
    let reports = Arc::new(Mutex::new(Vec::new()));
    let counter = Counter::new().on_progress({
        let listed = listed.clone();
        let reports = reports.clone();
        move |progress| reports.lock().unwrap().push((progress.fraction, share_of(&listed)))
    });
    let is_midway = |share: f64| (0.3..1.0).contains(&share);
    let has_reported_midway = || reports.lock().unwrap().iter().any(|&(_, share)| is_midway(share));

    // Reports come only between batches, and only now and then. So the reader gets ever slower until one has come.
    let mut pause = Duration::from_millis(25);
    let take = |batch: &[_]| {
        listed.fetch_add(batch.len(), Relaxed);
        if is_midway(share_of(&listed)) && !has_reported_midway() {
            assert!(pause < Duration::from_secs(60), "no report came");
            std::thread::sleep(pause);
            pause *= 2;
        }
        ControlFlow::Continue(())
    };
    counter.list(&Board::new(12).unwrap(), take).unwrap();

    assert!(has_reported_midway());
    let reports = reports.lock().unwrap();
    assert!(reports.is_sorted() && reports.last() == Some(&(1.0, 1.0)), "{reports:?}");
    // The fraction goes by the first queens' columns, and the middle columns have more solutions than the outer ones.
    assert!(reports.iter().all(|(fraction, share)| (fraction - share).abs() < 0.2), "{reports:?}");
}
