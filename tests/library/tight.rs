//! Boards that would take years from the top down in some of their eight orientations.

use std::collections::BTreeSet;
use std::time::Duration;

use queencount::{Board, Counter, Engine, Error, InputError, Journal, Square};

use crate::solutions::listed;

type IsTight = fn(u32) -> bool;
type Image = fn(u32, [u32; 2]) -> [u32; 2];

fn orientations() -> impl Iterator<Item = impl Fn(u32, [u32; 2]) -> Square> {
    let flips: [Image; 4] = [
        |_, square| square,
        |last, [row, column]| [last - row, column],
        |last, [row, column]| [row, last - column],
        |last, [row, column]| [last - row, last - column],
    ];
    flips.into_iter().flat_map(|flip| {
        [0, 1].map(|first| {
            move |n: u32, square| {
                let image = flip(n - 1, square);
                Square::new(image[first], image[1 - first])
            }
        })
    })
}

/// The columns of a solution on a board whose size is prime.
fn planted(n: u32, row: u32) -> u32 {
    2 * row % n
}

/// The `tight` rows have their planted queen's square and one more.
fn blocked(n: u32, tight: impl Fn(u32) -> bool) -> Vec<[u32; 2]> {
    let squares = (0..n * n).map(|place| [place / n, place % n]);
    squares
        .filter(|&[row, column]| tight(row) && column != planted(n, row) && column != (5 * row + 1) % n)
        .collect()
}

fn board(n: u32, blocked: impl Iterator<Item = Square>) -> Board {
    blocked.fold(Board::new(n).unwrap(), |board, square| board.block(square).unwrap())
}

/// The solutions that extend `queens`, by a plain search of the `rows` in this order.
fn solutions(
    n: u32,
    blocked: &BTreeSet<[u32; 2]>,
    queens: &mut Vec<[u32; 2]>,
    rows: &[u32],
) -> Vec<Vec<[u32; 2]>> {
    let Some((&row, later)) = rows.split_first() else { return vec![queens.clone()] };
    let mut found = Vec::new();
    for column in (0..n).filter(|&column| !blocked.contains(&[row, column])) {
        if queens
            .iter()
            .all(|&[other_row, other]| other != column && other_row.abs_diff(row) != other.abs_diff(column))
        {
            queens.push([row, column]);
            found.extend(solutions(n, blocked, queens, later));
            queens.pop();
        }
    }
    found
}

#[test]
fn a_tight_board_has_the_same_solutions_any_way_up() {
    let kinds: [(u32, IsTight); 3] =
        [(29, |row| row >= 11), (31, |row| (5..26).contains(&row)), (29, |row| row % 3 > 0)];
    for (n, is_tight) in kinds {
        let blocked = blocked(n, is_tight);
        let mut rows = Vec::from_iter(0..n);
        rows.sort_by_key(|&row| !is_tight(row));
        let upright = solutions(n, &BTreeSet::from_iter(blocked.clone()), &mut Vec::new(), &rows);
        assert!(!upright.is_empty());
        for image in orientations() {
            let board = &board(n, blocked.iter().map(|&square| image(n, square)));
            let columns = |queens: &Vec<[u32; 2]>| {
                let queens = BTreeSet::from_iter(queens.iter().map(|&queen| image(n, queen)));
                Vec::from_iter(queens.iter().map(|queen| queen.column as u8))
            };
            let expected = Vec::from_iter(BTreeSet::from_iter(upright.iter().map(columns)));
            assert_eq!(listed(&Counter::new(), board), expected);
            assert!(board.solutions().map(|solution| solution.columns().to_vec()).eq(expected.clone()));

            let count = Counter::new().branches(2).count_board(board).unwrap();
            assert_eq!((count.total, count.engine), (expected.len() as u128, Engine::Backtrack));
            for branch in &count.branches {
                let under = expected.iter().filter(|columns| columns.starts_with(&branch.columns));
                assert_eq!(branch.count, under.count() as u128);
            }
            let count = Counter::new().split_rows(1).count_board(board).unwrap();
            assert_eq!((count.total, count.split_rows), (expected.len() as u128, Some(1)));
        }
    }
}

/// Seven rows at an edge have six columns between them. Fourteen others are as tight, but can be filled in billions of ways.
#[test]
fn lines_that_are_tight_only_together_are_met_first() {
    let is_open = |[row, column]: [u32; 2]| match row {
        ..7 => column % 5 == 3,
        7..21 => column % 5 != 3 && (column * column + 7 * row + row * column) % 13 < 3,
        _ => true,
    };
    for image in orientations() {
        let blocked = (0..32 * 32).map(|place| [place / 32, place % 32]).filter(|&square| !is_open(square));
        let board = board(32, blocked.map(|square| image(32, square)));
        assert_eq!(Counter::new().count_board(&board).unwrap().total, 0);
        assert!(board.solutions().next().is_none());
    }
}

#[test]
fn an_estimate_is_of_the_search_and_a_journal_is_refused() {
    let board =
        &board(29, blocked(29, |row| row >= 11).into_iter().map(|[row, column]| Square::new(row, column)));
    let estimate = Counter::new().estimate_board(board, Duration::from_secs(60)).unwrap();
    assert_eq!((estimate.engine, estimate.samples, estimate.shards), (Engine::Backtrack, 1, 1));

    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("journal");
    let journal = Journal::new(&path).time_limit(Duration::ZERO);
    let refused = Counter::new().count_board_journaled(board, &journal);
    assert!(matches!(refused, Err(Error::Input(InputError::SlowWithJournal { .. }))) && !path.exists());
    // The checkerboard engine may be asked for by name, and `auto` resumes a journal that was begun so.
    for engine in [Engine::Checkerboard, Engine::Auto] {
        assert!(matches!(
            Counter::new().engine(engine).count_board_journaled(board, &journal),
            Err(Error::Stopped)
        ));
    }
}

#[test]
fn a_long_search_is_estimated_from_its_start() {
    let estimate = Counter::new().engine(Engine::Backtrack).estimate(24, Duration::ZERO).unwrap();
    assert!(estimate.samples > 1 && estimate.core_time_range[0] < estimate.core_time, "{estimate:?}");
}
