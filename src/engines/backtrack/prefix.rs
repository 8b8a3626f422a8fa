//! Prefixes, which are queens on the first rows, and the plain search that lists them.
//!
//! To test a square against each queen above it would take a loop. [`Attacks`] keeps three masks instead, with a bit
//! for each column, so that a few instructions give all the safe squares of a row. [`Prefixes`] is backtracking over
//! those masks, as an iterator. Its order is lexicographic, which the mirror and listings rely on.

use std::fmt;
use std::task::Poll;

use crate::puzzle::limits::MAX_N;
use crate::puzzle::{OpenSquares, Solution, Square};

/// The squares of the next row that the queens above attack, along each of the three directions.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Attacks {
    pub(super) columns: u32,
    /// The diagonals that go one column to the right with each row down, and so to the next higher bit.
    pub(super) rightward: u32,
    /// The diagonals that go one column to the left with each row down.
    pub(super) leftward: u32,
}

impl Attacks {
    /// The attacks on the row below, once this one has `queen`, a single bit or none.
    pub(super) fn after(self, queen: u32) -> Self {
        Self {
            columns: self.columns | queen,
            rightward: (self.rightward | queen) << 1,
            leftward: (self.leftward | queen) >> 1,
        }
    }

    /// The attacks of the same queens, fewer than 32 `rows` further down.
    pub(super) fn further_down(self, rows: u32) -> Self {
        Self { rightward: self.rightward << rows, leftward: self.leftward >> rows, ..self }
    }

    /// The `squares` of this row that no queen attacks.
    pub(super) fn safe_among(self, squares: u32) -> u32 {
        squares & !(self.columns | self.rightward | self.leftward)
    }
}

/// The columns of the queens on the first rows. Prefixes of one length compare lexicographically.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Prefix {
    columns: [u8; MAX_N as usize],
    rows: u8,
}

impl Prefix {
    pub(crate) fn columns(&self) -> &[u8] {
        &self.columns[..self.rows()]
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows.into()
    }

    /// The solution that a prefix of all rows is.
    pub(crate) fn into_solution(self) -> Solution {
        Solution::unchecked(self.columns())
    }

    pub(super) fn squares(&self) -> impl Iterator<Item = Square> {
        (0..).zip(self.columns()).map(|(row, &column)| Square::new(row, column.into()))
    }

    /// The index of this prefix's branch among a question's items: its first `rows` columns, as digits in base `n`.
    pub(super) fn place_of_branch(&self, n: usize, rows: u32) -> usize {
        self.columns()[..rows as usize].iter().fold(0, |place, &column| place * n + usize::from(column))
    }

    pub(super) fn push(&mut self, column: u32) {
        self.columns[self.rows()] = column as u8;
        self.rows += 1;
    }

    fn pop(&mut self) {
        self.rows -= 1;
        self.columns[self.rows()] = 0;
    }

    /// The same queens, with left and right swapped.
    pub(super) fn mirrored(mut self, n: u32) -> Self {
        for column in &mut self.columns[..self.rows.into()] {
            *column = n as u8 - 1 - *column;
        }
        self
    }

    /// The attacks on the first row below the prefix.
    pub(super) fn attacks(&self) -> Attacks {
        self.columns().iter().fold(Attacks::default(), |attacks, &column| attacks.after(1 << column))
    }
}

/// Writes `columns 0 2`, which is the name of the prefix's task in a timeline.
impl fmt::Display for Prefix {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("columns")?;
        for column in self.columns() {
            write!(out, " {column}")?;
        }
        Ok(())
    }
}

/// Every way to extend a prefix to a number of rows, in lexicographic order.
#[derive(Clone, Debug)]
pub(crate) struct Prefixes {
    open: OpenSquares,
    rows: usize,
    current: Prefix,
    /// The attacks on each row that is being tried, and its untried squares.
    stack: Vec<(Attacks, u32)>,
    /// The starting prefix, if that has all the rows already and so is the only item.
    whole: Option<Prefix>,
}

impl Prefixes {
    pub(crate) fn new(open: &OpenSquares, start: Prefix, rows: usize) -> Self {
        let mut prefixes = Self { open: *open, rows, current: start, stack: Vec::new(), whole: None };
        match (open.is_hopeless(), start.rows() == rows) {
            (true, _) => {}
            (false, true) => prefixes.whole = Some(start),
            (false, false) => prefixes.enter(start.attacks()),
        }
        prefixes
    }

    /// Starts to try the row below `current`, on which these `attacks` fall.
    fn enter(&mut self, attacks: Attacks) {
        let untried = attacks.safe_among(self.open.in_row(self.current.rows()));
        self.stack.push((attacks, untried));
    }

    /// As [`Iterator::next`], but `Pending` once `must_pause` says so before a step. The next call then goes on from there.
    #[inline(always)]
    pub(super) fn next_or_pause(&mut self, mut must_pause: impl FnMut() -> bool) -> Poll<Option<Prefix>> {
        while let Some((attacks, untried)) = self.stack.last_mut() {
            if must_pause() {
                return Poll::Pending;
            }
            if *untried == 0 {
                self.stack.pop();
                // The queens of the starting prefix are never taken back.
                if !self.stack.is_empty() {
                    self.current.pop();
                }
                continue;
            }
            let column = untried.trailing_zeros();
            *untried ^= 1 << column;
            let below = attacks.after(1 << column);
            self.current.push(column);
            if self.current.rows() == self.rows {
                let found = self.current;
                self.current.pop();
                return Poll::Ready(Some(found));
            }
            self.enter(below);
        }
        Poll::Ready(self.whole.take())
    }
}

impl Iterator for Prefixes {
    type Item = Prefix;

    fn next(&mut self) -> Option<Prefix> {
        match self.next_or_pause(|| false) {
            Poll::Ready(prefix) => prefix,
            Poll::Pending => unreachable!("the search was never asked to pause"),
        }
    }
}
