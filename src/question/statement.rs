//! A question, and the symmetries that keep it.

use std::collections::BTreeSet;
use std::fmt;

use crate::board::Board;
use crate::data::{Published, Square};
use crate::error::InputError;

/// What is counted beside the total.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Breakdown {
    /// Nothing.
    #[default]
    None,
    /// The solutions for each placement of this many first rows: see [`Counter::branches`](crate::Counter::branches).
    Branches(u32),
    /// The solutions for each square: see [`Counter::squares`](crate::Counter::squares).
    Squares,
}

/// A group of the board's symmetries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symmetry {
    None,
    /// Left to right.
    Mirror,
    All,
}

/// Two are equal if they have the same squares, in whatever order those were given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Question {
    board: Board,
    breakdown: Breakdown,
}

impl Question {
    pub(crate) fn new(board: &Board, breakdown: Breakdown) -> Result<Self, InputError> {
        let n = board.n();
        if let Breakdown::Branches(rows) = breakdown
            && !(1..=n.min(2)).contains(&rows)
        {
            return Err(InputError::BranchRows { n, rows });
        }
        let [queens, blocked] = [board.queens(), board.blocked()].map(BTreeSet::from_iter);
        let board = queens.into_iter().copied().try_fold(board.cleared(), Board::queen)?;
        Ok(Self { board: blocked.into_iter().copied().try_fold(board, Board::block)?, breakdown })
    }

    /// The number of solutions on an empty board, for `n` up to the largest.
    pub(crate) fn total(n: u32) -> Self {
        Self { board: Board::empty(n), breakdown: Breakdown::None }
    }

    pub(crate) fn n(&self) -> u32 {
        self.board.n()
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    pub(crate) fn breakdown(&self) -> Breakdown {
        self.breakdown
    }

    pub(crate) fn is_plain_total(&self) -> bool {
        self.breakdown == Breakdown::None && self.board.constraints().is_none()
    }

    pub(crate) fn published_total(&self) -> Option<Published> {
        Published::total(self.n()).filter(|_| self.board.constraints().is_none())
    }

    /// The symmetries that its plan uses. Journals depend on this.
    pub(crate) fn symmetry(&self) -> Symmetry {
        let blocked = self.board.blocked();
        let keeps = |image: &dyn Fn(Square) -> Square| {
            blocked.iter().all(|&square| blocked.binary_search(&image(square)).is_ok())
        };
        if !self.board.queens().is_empty()
            || !keeps(&|square| Square::new(square.row, self.n() - 1 - square.column))
        {
            Symmetry::None
        } else if self.breakdown == Breakdown::Branches(2)
            || !keeps(&|square| Square::new(square.column, square.row))
        {
            Symmetry::Mirror
        } else {
            Symmetry::All
        }
    }
}

/// A phrase for messages, which leaves N out.
impl fmt::Display for Question {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.breakdown {
            Breakdown::None => write!(out, "the total")?,
            Breakdown::Branches(1) => write!(out, "the branches of 1 row")?,
            Breakdown::Branches(rows) => write!(out, "the branches of {rows} rows")?,
            Breakdown::Squares => write!(out, "the squares")?,
        }
        let given = [("queens", self.board.queens()), ("blocked", self.board.blocked())];
        for (name, squares) in given.into_iter().filter(|(_, squares)| !squares.is_empty()) {
            write!(out, " ({name}: {})", Vec::from_iter(squares.iter().map(Square::to_string)).join(" "))?;
        }
        Ok(())
    }
}
