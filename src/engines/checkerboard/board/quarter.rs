//! The squares on some rows of one parity and the columns of one parity, and their diagonals.
//!
//! A mask of all the board's diagonals would need up to 126 bits. One colour has only every other diagonal, so its own fit
//! in 64. They are numbered so that the central ones, where most attacks happen, fit in 32.

use std::hash::{Hash, Hasher};

use super::sets::{Parity, Set};
use crate::puzzle::Board;
use crate::puzzle::bits::low_bits;

/// A mask of one colour's diagonals. The low half holds the 16 most central of each direction.
///
/// ```text
/// bits    0..16            16..32            32..48         48..64
///         central rising   central falling   outer rising   outer falling
/// ```
pub(crate) type Diagonals = u64;

/// The central half of [`Diagonals`], where nearly all attacks happen.
pub(crate) type Key = u32;

/// The diagonals of one direction in each half of [`Diagonals`].
const PER_HALF: u32 = 16;

/// The most diagonals that a colour has in one direction.
const PER_DIRECTION: u32 = 2 * PER_HALF;

/// Some rows of one parity, crossed with the columns of one parity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Quarter {
    pub(crate) n: u32,
    pub(crate) row_parity: Parity,
    pub(crate) column_parity: Parity,
    pub(crate) rows: Set,
    pub(crate) forbidden: Squares,
    /// Whether the quarter's rows are the board's columns, and its columns the board's rows.
    pub(crate) is_transposed: bool,
}

/// Only the parities and the rows are hashed. The other fields seldom differ within a count, and hashing them would take
/// longer than a small tally's start.
impl Hash for Quarter {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.row_parity, self.column_parity, self.rows).hash(state);
    }
}

impl Quarter {
    /// How many columns the quarter has.
    pub(crate) fn width(self) -> u32 {
        self.column_parity.lines(self.n)
    }

    /// The other quarter of the same colour, with no rows yet and no square forbidden.
    pub(crate) fn opposite(self) -> Self {
        Self {
            row_parity: self.row_parity.other(),
            column_parity: self.column_parity.other(),
            rows: Set(0),
            forbidden: Squares::default(),
            ..self
        }
    }

    /// The same squares, with queens in these `columns` and any rows. No square may be forbidden.
    pub(crate) fn by_columns(self, columns: Set) -> Self {
        assert!(self.forbidden == Squares::default());
        Self {
            row_parity: self.column_parity,
            column_parity: self.row_parity,
            rows: columns,
            is_transposed: !self.is_transposed,
            ..self
        }
    }

    /// The positions in [`Diagonals`] of the two diagonals through a square, whose lines are numbered within the quarter.
    pub(crate) fn diagonals_through(self, row: u32, column: u32) -> [u8; 2] {
        let mut row = self.row_parity.line(row);
        let mut column = self.column_parity.line(column);
        if self.is_transposed {
            std::mem::swap(&mut row, &mut column);
        }
        let position = |diagonal: u32, direction: u32| {
            // The colour's middle diagonal is its number N / 2. That goes to the middle of the first 16 places, and the
            // outer diagonals on both sides wrap round into the second 16.
            let place = (diagonal / 2 + PER_DIRECTION + PER_HALF / 2 - self.n / 2) % PER_DIRECTION;
            let half = place / PER_HALF;
            (half * Key::BITS + direction * PER_HALF + place % PER_HALF) as u8
        };
        [position(row + column, 0), position(column + self.n - 1 - row, 1)]
    }

    /// The two diagonals through a square, as a mask.
    pub(crate) fn attacks_from(self, row: u32, column: u32) -> Diagonals {
        let [up, down] = self.diagonals_through(row, column);
        1 << up | 1 << down
    }

    /// The columns in which a row has a square that is not forbidden.
    pub(crate) fn open_squares(self, row: u32) -> Set {
        self.forbidden[row as usize].complement(self.width())
    }
}

/// For each row of one parity, some columns of one parity.
pub(crate) type Squares = [Set; 16];

/// The squares where no queen may stand, by the parity of the rows and of the columns. A given queen forbids all that it
/// attacks, which leaves its row no other square.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Forbidden([[Squares; 2]; 2]);

impl Forbidden {
    pub(crate) const NONE: Self = Self([[[Set(0); 16]; 2]; 2]);

    pub(crate) fn on(board: &Board) -> Self {
        Self::by_row(board.n(), |row| low_bits(board.n()) & !board.open().in_row(row as usize))
    }

    /// The same squares, with left and right swapped.
    pub(crate) fn mirrored(&self, n: u32) -> Self {
        Self::by_row(n, |row| self.in_row(row).reverse_bits() >> (32 - n))
    }

    fn by_row(n: u32, in_row: impl Fn(u32) -> u32) -> Self {
        let mut forbidden = Self::NONE;
        for row in 0..n {
            for parity in [Parity::Even, Parity::Odd] {
                forbidden.0[row as usize % 2][parity as usize][row as usize / 2] =
                    Set::from_mask(in_row(row), parity);
            }
        }
        forbidden
    }

    /// The forbidden squares on the rows of one parity and the columns of one parity.
    pub(crate) fn of(&self, rows: Parity, columns: Parity) -> Squares {
        self.0[rows as usize][columns as usize]
    }

    /// The forbidden squares of a row of the board, with a bit for every column.
    pub(crate) fn in_row(&self, row: u32) -> u32 {
        let [even, odd] = self.0[row as usize % 2].map(|squares| squares[row as usize / 2]);
        even.to_mask(Parity::Even) | odd.to_mask(Parity::Odd)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squares_of_one_colour_share_a_position_exactly_when_they_share_a_diagonal() {
        for n in 1..=32 {
            let squares: Vec<_> = (0..n * n).map(|square| (square / n, square % n)).collect();
            let positions = |(row, column): (u32, u32)| {
                let parity = |line: u32| [Parity::Even, Parity::Odd][line as usize % 2];
                let quarter = Quarter {
                    n,
                    row_parity: parity(row),
                    column_parity: parity(column),
                    rows: Set(0),
                    forbidden: Squares::default(),
                    is_transposed: false,
                };
                quarter.diagonals_through(row / 2, column / 2)
            };
            for &a in &squares {
                for &b in squares.iter().filter(|b| (a.0 + a.1) % 2 == (b.0 + b.1) % 2) {
                    let [a_up, a_down] = positions(a);
                    let [b_up, b_down] = positions(b);
                    assert_eq!(a_up == b_up, a.0 + a.1 == b.0 + b.1);
                    assert_eq!(a_down == b_down, a.0 + b.1 == b.0 + a.1);
                    assert_ne!(a_up, b_down);
                }
            }
        }
    }
}
