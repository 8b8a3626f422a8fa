//! The ways to read a line of numbers.

use crate::notation::text::ParseError;

/// How to read numbers, where the text could mean two things. Marks, squares and FEN are read in any shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Shape {
    /// Whichever the text has. Where two give different verdicts, that is an error.
    #[default]
    Auto,
    /// Each line is a list of columns.
    Columns,
    /// Each line is a list of columns, under a first line that numbers the rows.
    Headed,
    /// Each line is a solution's number, and then its columns.
    Numbered,
    /// Each line has several lists of columns.
    SideBySide,
    /// The numbers are pairs of a row and a column.
    Pairs,
    /// The numbers are the squares of a drawn board.
    Grid,
}

impl Shape {
    /// Every shape.
    pub const ALL: &[Self] =
        &[Self::Auto, Self::Columns, Self::Headed, Self::Numbered, Self::SideBySide, Self::Pairs, Self::Grid];

    /// The name that flags use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Columns => "columns",
            Self::Headed => "headed",
            Self::Numbered => "numbered",
            Self::SideBySide => "side-by-side",
            Self::Pairs => "pairs",
            Self::Grid => "grid",
        }
    }

    /// The error for a line that is no list of columns, but passes in this shape.
    pub(super) fn ambiguity(self, line: u64) -> ParseError {
        let reading = match self {
            Self::Headed => "it may be a header that numbers the rows",
            Self::Numbered => "it is valid if its first number only counts the solutions",
            Self::SideBySide => "it is valid as several lists side by side",
            Self::Pairs => "it is valid as pairs of a row and a column",
            _ => "it is valid as a drawn board, row after row",
        };
        ParseError::Ambiguous { line, reading, shape: self.name() }
    }
}
