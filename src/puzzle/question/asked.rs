//! The question that a count answers, and the symmetries that it has.

use std::collections::BTreeSet;
use std::fmt;

use crate::puzzle::board::Board;
use crate::puzzle::input_error::InputError;
use crate::puzzle::published::Published;
use crate::puzzle::square::Square;

/// What is counted beside the total.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Breakdown {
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
    /// The mirror image, left to right.
    Mirror,
    /// All eight rotations and reflections.
    All,
}

/// A board and a breakdown. Two questions are equal whatever the order in which their squares were given.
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
        // The board is built again with its squares in order and without repeats, so that equal questions compare equal.
        let mut sorted = board.cleared();
        for &queen in BTreeSet::from_iter(board.queens()) {
            sorted = sorted.queen(queen)?;
        }
        for &square in BTreeSet::from_iter(board.blocked()) {
            sorted = sorted.block(square)?;
        }
        Ok(Self { board: sorted, breakdown })
    }

    /// The number of solutions on an empty board, for `n` up to [`MAX_N`](crate::puzzle::limits::MAX_N).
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

    pub(crate) fn is_unconstrained_total(&self) -> bool {
        self.breakdown == Breakdown::None && self.board.constraints().is_none()
    }

    pub(crate) fn published_total(&self) -> Option<Published> {
        Published::total(self.n()).filter(|_| self.board.constraints().is_none())
    }

    /// The symmetries that the question's plan uses. A change here changes what the units of a journal mean.
    pub(crate) fn symmetry(&self) -> Symmetry {
        let blocked = self.board.blocked();
        let keeps = |image: &dyn Fn(Square) -> Square| {
            blocked.iter().all(|&square| blocked.binary_search(&image(square)).is_ok())
        };
        let mirror = |square: Square| Square::new(square.row, self.n() - 1 - square.column);
        let transpose = |square: Square| Square::new(square.column, square.row);
        if !self.board.queens().is_empty() || !keeps(&mirror) {
            Symmetry::None
        } else if self.breakdown == Breakdown::Branches(2) || !keeps(&transpose) {
            Symmetry::Mirror
        } else {
            // The mirror and the transposition together make all eight.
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
            let squares = Vec::from_iter(squares.iter().map(Square::to_string));
            write!(out, " ({name}: {})", squares.join(" "))?;
        }
        Ok(())
    }
}
