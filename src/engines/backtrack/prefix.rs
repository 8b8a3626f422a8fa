//! Queens on the first rows, and the scalar search that walks through all their placements.

use std::fmt;

use crate::puzzle::OpenSquares;
use crate::puzzle::Square;
use crate::puzzle::limits::MAX_N;

/// The squares of the next row that the queens above attack, along each of the three directions.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Attacks {
    pub(super) columns: u32,
    pub(super) rightward: u32,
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

    pub(super) fn spare(self, squares: u32) -> u32 {
        squares & !(self.columns | self.rightward | self.leftward)
    }
}

/// The columns of the queens on the first rows. The order is lexicographic among those of one length.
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

    pub(super) fn squares(&self) -> impl Iterator<Item = Square> {
        (0..).zip(self.columns()).map(|(row, &column)| Square::new(row, column.into()))
    }

    /// Where its branch of these `rows` is among a question's items.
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

    pub(super) fn mirrored(mut self, n: u32) -> Self {
        self.columns[..self.rows.into()].iter_mut().for_each(|column| *column = n as u8 - 1 - *column);
        self
    }

    pub(super) fn attacks(&self) -> Attacks {
        self.columns().iter().fold(Attacks::default(), |attacks, &column| attacks.after(1 << column))
    }
}

/// As a timeline names its task.
impl fmt::Display for Prefix {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("columns")?;
        self.columns().iter().try_for_each(|column| write!(out, " {column}"))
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
    /// The start, when it has all the rows already.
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

    fn enter(&mut self, attacks: Attacks) {
        self.stack.push((attacks, attacks.spare(self.open.in_row(self.current.rows()))));
    }
}

impl Iterator for Prefixes {
    type Item = Prefix;

    fn next(&mut self) -> Option<Prefix> {
        while let Some((attacks, untried)) = self.stack.last_mut() {
            if *untried == 0 {
                self.stack.pop();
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
                return Some(found);
            }
            self.enter(below);
        }
        self.whole.take()
    }
}
