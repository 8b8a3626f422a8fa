//! Why text could not be read.

use std::io;

use crate::solution::Flaw;

/// Why text gave no solution, or no board.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    /// The text is in no known notation.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Notation {
        /// From 1.
        line: u64,
        /// What is wrong, in words.
        cause: String,
    },
    /// The queens are no solution. Only [`str::parse`] gives this; a reader goes on.
    #[error(transparent)]
    Flaw(#[from] Flaw),
    /// The text could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Read as a list of columns, a line is no solution, but in another [`Shape`](crate::Shape) it passes.
    #[error("line {line} can be read in two ways: as a list of columns it is no solution, but {reading}")]
    #[non_exhaustive]
    Ambiguous {
        /// From 1.
        line: u64,
        /// The other way, in words.
        reading: &'static str,
        /// The [name](crate::Shape::name) of its shape.
        shape: &'static str,
    },
    /// A line is a spoilt solution, or else none at all, and nothing in the text says which.
    #[error("line {line} can be read in two ways: as {other}, or as a spoilt solution ({flaw})")]
    #[non_exhaustive]
    Doubtful {
        /// From 1.
        line: u64,
        /// What else it may be, in words.
        other: &'static str,
        /// What is wrong with it, if it is meant as a solution.
        flaw: Flaw,
    },
}

pub(super) type Parsed<T = ()> = Result<T, ParseError>;

pub(super) fn wrong<T>(line: u64, cause: impl ToString) -> Parsed<T> {
    Err(ParseError::Notation { line, cause: cause.to_string() })
}

/// The start of some text, in quotes.
pub(super) fn quoted(text: &str) -> String {
    format!("{:?}", String::from_iter(text.chars().take(24)))
}
