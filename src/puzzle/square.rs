//! One square of a board.

use std::fmt;

use super::limits::MAX_FILES;

/// A square, which prints as `ROW,COL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "[u32; 2]", from = "[u32; 2]")
)]
pub struct Square {
    /// From 0, at the top.
    pub row: u32,
    /// From 0, at the left.
    pub column: u32,
}

impl Square {
    /// The square in this row and column.
    pub fn new(row: u32, column: u32) -> Self {
        Self { row, column }
    }

    /// The file and rank on an `n` × `n` board, if the square is on it and a letter can name its column.
    pub fn algebraic(self, n: u32) -> Option<String> {
        (self.row < n && self.column < n.min(MAX_FILES))
            .then(|| format!("{}{}", char::from(b'a' + self.column as u8), n - self.row))
    }

    /// Whether queens on the two squares share a row, a column or a diagonal.
    pub fn attacks(self, other: Self) -> bool {
        let rows_apart = self.row.abs_diff(other.row);
        let columns_apart = self.column.abs_diff(other.column);
        self != other && (rows_apart == 0 || columns_apart == 0 || rows_apart == columns_apart)
    }

    /// Both of the square's names, as in `4,1 (b4)`, so that users see the one that they typed.
    pub(crate) fn describe(self, n: u32) -> String {
        self.algebraic(n).map_or_else(|| self.to_string(), |name| format!("{self} ({name})"))
    }
}

impl From<[u32; 2]> for Square {
    fn from([row, column]: [u32; 2]) -> Self {
        Self { row, column }
    }
}

impl From<Square> for [u32; 2] {
    fn from(square: Square) -> Self {
        [square.row, square.column]
    }
}

impl fmt::Display for Square {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{},{}", self.row, self.column)
    }
}
