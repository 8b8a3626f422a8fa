//! The queens that may be one solution, and the check of them.

use crate::notation::grammar::drawing::Drawing;
use crate::notation::grammar::list::List;
use crate::notation::grammar::number::UNPLACED;
use crate::notation::text::{Parsed, wrong};
use crate::puzzle::Square;
use crate::puzzle::limits::MAX_CHECKED_N;
use crate::puzzle::{Flaw, columns_of};

/// The fewest queens that are taken for a solution on sight. N=2 and N=3 have none, and prose often has up to three numbers.
pub(super) const FEWEST_QUEENS: usize = 4;

/// Some queens that were read, on a board of any size.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The line on which the queens start, from 1.
    pub line: u64,
    /// The size of the queens' board.
    pub n: u32,
    /// Each row's column from 0, or why the queens are no solution.
    pub columns: Result<Vec<u32>, Flaw>,
}

#[derive(Clone, Debug)]
pub(super) enum Queens {
    Listed(List),
    Drawn(Drawing),
}

/// Queens that the text gives as one solution, and that have not been checked yet.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub(super) line: u64,
    pub(super) queens: Queens,
    /// The wording before the first column, which may be empty. No sentence of the text may start with it.
    pub(super) start: String,
    /// Whether the candidate is a list with no label and no brackets, as a header is.
    pub(super) is_bare: bool,
}

impl Candidate {
    pub(super) fn new(line: u64, queens: Queens) -> Self {
        Self { line, queens, start: String::new(), is_bare: false }
    }

    pub(super) fn check(&self) -> Parsed<Reading> {
        let len = match &self.queens {
            Queens::Listed(list) => list.len(),
            Queens::Drawn(drawing) => drawing.n,
        };
        if len > MAX_CHECKED_N as usize {
            return too_large(self.line);
        }
        let (n, columns) = match &self.queens {
            Queens::Listed(list) => check_list(list),
            Queens::Drawn(drawing) => (len as u32, check_squares(len as u32, &drawing.queens)),
        };
        Ok(Reading { line: self.line, n, columns })
    }
}

pub(super) fn too_large<T>(line: u64) -> Parsed<T> {
    wrong(line, format!("the board is too large: N goes up to {MAX_CHECKED_N}"))
}

/// The size of the list's board, and each row's column.
pub(super) fn check_list(list: &List) -> (u32, Result<Vec<u32>, Flaw>) {
    let len = list.len() as i64;
    // A list that names its rows shows that one is missing, where a list of columns only shows a smaller board.
    let size = |highest: Option<i64>| highest.unwrap_or(0).clamp(len, len.max(MAX_CHECKED_N.into()));
    match list {
        List::Columns(columns) => {
            let first = first_number(columns.iter().copied(), len);
            check_numbers(len, (0..).zip(columns).map(|(row, &column)| [row, counted_from(first, column)]))
        }
        List::Pairs(pairs) => {
            let first_row = i64::from(pairs.iter().all(|&[row, _]| row > 0));
            let n = size(pairs.iter().map(|&[row, _]| (row - first_row).saturating_add(1)).max());
            let first_column = first_number(pairs.iter().map(|&[_, column]| column), n);
            check_numbers(
                n,
                pairs.iter().map(|&[row, column]| [row - first_row, counted_from(first_column, column)]),
            )
        }
        List::Squares(squares) => {
            let n = size(squares.iter().map(|&[rank, _]| rank).max());
            check_numbers(n, squares.iter().map(|&[rank, column]| [n - rank, column]))
        }
    }
}

/// The number of the leftmost column: 1 if there is no 0 and some column is at least `n`, and else 0.
fn first_number(mut columns: impl Iterator<Item = i64> + Clone, n: i64) -> i64 {
    i64::from(columns.clone().all(|column| column != 0) && columns.any(|column| column >= n))
}

/// The column from 0. [`UNPLACED`] and other numbers below 1 stay as they are.
fn counted_from(first: i64, column: i64) -> i64 {
    if column > 0 { column - first } else { column }
}

fn check_numbers(n: i64, queens: impl Iterator<Item = [i64; 2]>) -> (u32, Result<Vec<u32>, Flaw>) {
    let mut squares = Vec::with_capacity(queens.size_hint().0);
    for [row, column] in queens.filter(|&[_, column]| column != UNPLACED) {
        let (Ok(row), Ok(column)) = (row.try_into(), column.try_into()) else {
            return (n as u32, Err(Flaw::Unreadable("one of its queens is on no square of the board")));
        };
        squares.push(Square::new(row, column));
    }
    (n as u32, check_squares(n as u32, &squares))
}

/// Each row's column, or the flaw. Where queens are missing, that is the cause to name, whatever else is wrong.
fn check_squares(n: u32, queens: &[Square]) -> Result<Vec<u32>, Flaw> {
    if queens.len() >= n as usize {
        return columns_of(n, queens);
    }
    let mut rows = Vec::from_iter(queens.iter().map(|queen| queen.row));
    rows.sort_unstable();
    rows.dedup();
    let filled = (0..).zip(&rows).take_while(|(place, row)| place == *row).count();
    Err(Flaw::EmptyRow { row: filled as u32 })
}

/// Whether most of the list's numbers are too large or too small for a board of its length, as a table of times is.
pub(super) fn is_mostly_off_the_board(list: &List) -> bool {
    let fits = |number: &i64| (UNPLACED..=list.len() as i64).contains(number);
    let fitting = match list {
        List::Columns(columns) => columns.iter().filter(|column| fits(column)).count(),
        List::Pairs(queens) | List::Squares(queens) => {
            queens.iter().filter(|queen| queen.iter().all(fits)).count()
        }
    };
    2 * fitting < list.len()
}

/// Whether the list only counts up by ones, as a header does: `0 1 2 3`, or `c1 c2 c3 c4`.
pub(super) fn only_counts(list: &List) -> bool {
    let counts = |before: i64, after: i64| before.checked_add(1) == Some(after);
    match list {
        List::Columns(columns) => columns.array_windows().all(|&[before, after]| counts(before, after)),
        List::Squares(squares) => squares
            .array_windows()
            .all(|[before, after]| counts(before[0], after[0]) && before[1] == after[1]),
        List::Pairs(_) => false,
    }
}
