//! The squares on which a question allows no queen.

use super::sets::{Parity, Set};
use crate::bits::low_bits;
use crate::board::Board;

/// For each row of one parity, some columns of one parity.
pub(crate) type Squares = [Set; 16];

/// By the parity of the rows, and of the columns. A given queen forbids all that it attacks, which leaves its row
/// no other square.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Forbidden([[Squares; 2]; 2]);

impl Forbidden {
    pub(crate) const NONE: Self = Self([[[Set(0); 16]; 2]; 2]);

    pub(crate) fn on(board: &Board) -> Self {
        let mut forbidden = Self::NONE;
        for row in 0..board.n() as usize {
            for parity in [Parity::Even, Parity::Odd] {
                forbidden.0[row % 2][parity as usize][row / 2] =
                    Set::from_mask(low_bits(board.n()) & !board.allowed(row), parity);
            }
        }
        forbidden
    }

    pub(crate) fn of(&self, rows: Parity, columns: Parity) -> Squares {
        self.0[rows as usize][columns as usize]
    }

    /// With a bit for every column.
    pub(crate) fn in_row(&self, row: u32) -> u32 {
        let [even, odd] = self.0[row as usize % 2].map(|squares| squares[row as usize / 2]);
        even.to_mask(Parity::Even) | odd.to_mask(Parity::Odd)
    }
}
