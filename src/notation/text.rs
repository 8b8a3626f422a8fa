//! The lines of a user's file, and why they could not be read.

use std::borrow::Cow;
use std::io;
use std::io::BufRead;

use crate::lines::{End, Lines};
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

/// Room for a million columns as NumPy writes them.
pub(super) const LONGEST_LINE: usize = 1 << 25;

pub(super) struct TextLine<'a> {
    /// From 1.
    pub(super) number: u64,
    /// Tabs at either end are kept, as they may part empty cells.
    pub(super) text: Cow<'a, str>,
    pub(super) has_line_break: bool,
}

#[derive(Debug)]
pub(super) struct Text<R>(Lines<R>);

impl<R: BufRead> Text<R> {
    pub(super) fn new(input: R) -> Self {
        Self(Lines::new(input, LONGEST_LINE).keeping_tabs())
    }

    pub(super) fn read(&mut self) -> Parsed<Option<TextLine<'_>>> {
        let Some(line) = self.0.read()? else { return Ok(None) };
        if line.end == End::TooLong {
            return wrong(line.number, format!("the line is longer than {LONGEST_LINE} bytes"));
        }
        // UTF-16 without its mark would pass as UTF-8, with a zero after each letter.
        if !line.is_utf8 || line.text.contains('\0') {
            return wrong(line.number, "the text is not UTF-8, and has no byte-order mark: save it as UTF-8");
        }
        let text = without_colours(line.text);
        Ok(Some(TextLine { number: line.number, text, has_line_break: line.end == End::LineBreak }))
    }
}

/// A terminal's colour codes have brackets and numbers, which are no part of what was printed.
fn without_colours(text: Cow<'_, str>) -> Cow<'_, str> {
    let Some((start, rest)) = text.split_once("\x1b[") else { return text };
    let after_code =
        |coded: &str| coded.find(char::is_alphabetic).and_then(|end| coded.get(end + 1..).map(str::to_owned));
    Cow::Owned(start.to_owned() + &String::from_iter(rest.split("\x1b[").filter_map(after_code)))
}
