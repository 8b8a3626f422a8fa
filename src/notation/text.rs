//! The lines of a user's file, and why they could not be read.

use std::borrow::Cow;
use std::io;
use std::io::BufRead;

use crate::puzzle::Flaw;
use crate::system::lines::{End, Lines};

/// Why text gave no solution, or no board.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    /// The text is in no known notation.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Notation {
        /// The line's number, from 1.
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
        /// The line's number, from 1.
        line: u64,
        /// The other way, in words.
        reading: &'static str,
        /// The [name](crate::Shape::name) of its shape.
        shape: &'static str,
    },
    /// A line is not understood in full. To pass over it could hide a spoilt solution, or a square of a board.
    #[error("line {line}: {cause}. Correct it, put \"# \" before it, or filter the file")]
    #[non_exhaustive]
    NotUnderstood {
        /// The line's number, from 1.
        line: u64,
        /// What is wrong, in words.
        cause: String,
    },
    /// Two solutions differ in size by one, as they do when one has lost or gained a queen in a corner.
    /// [`SolutionChecker::sizes`](crate::SolutionChecker::sizes) says which sizes are meant.
    #[error("line {line}: this solution of N={n} stands among others of N={usual}, so it may have {} a queen in a corner", if .n < .usual { "lost" } else { "gained" })]
    #[non_exhaustive]
    NeighbouringSizes {
        /// The first line with the rarer size, from 1.
        line: u64,
        /// The rarer size.
        n: u32,
        /// The size that is one more or one less.
        usual: u32,
    },
}

pub(super) type Parsed<T = ()> = Result<T, ParseError>;

/// The error for a fault that a `# ` before the line would not cure.
pub(super) fn wrong<T>(line: u64, cause: impl ToString) -> Parsed<T> {
    Err(ParseError::Notation { line, cause: cause.to_string() })
}

/// The error for a line that the user may turn into a comment, if it says nothing of the queens.
pub(super) fn not_understood<T>(line: u64, cause: impl ToString) -> Parsed<T> {
    Err(ParseError::NotUnderstood { line, cause: cause.to_string() })
}

/// The start of some text, in quotes and on one line.
pub(super) fn quoted(text: &str) -> String {
    const MOST_BYTES: usize = 48;
    let text = text.trim();
    let start = &text[..text.floor_char_boundary(MOST_BYTES)];
    let rest = if start.len() < text.len() { "…" } else { "" };
    format!("\"{}\"{rest}", start.replace(char::is_control, " "))
}

/// The most bytes in a line: room for a million columns as NumPy writes them.
pub(super) const LONGEST_LINE: usize = 1 << 25;

pub(super) struct TextLine<'a> {
    /// The line's number, from 1.
    pub(super) number: u64,
    /// Tabs at either end are kept, as they may part empty cells.
    pub(super) text: Cow<'a, str>,
}

/// Reads lines of UTF-8 without their colour codes, and refuses any other text.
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
        Ok(Some(TextLine { number: line.number, text }))
    }
}

/// Removes a terminal's colour codes, such as `ESC [31m`, whose brackets and numbers are no part of what was printed.
fn without_colours(text: Cow<'_, str>) -> Cow<'_, str> {
    let Some((start, rest)) = text.split_once("\x1b[") else { return text };
    let after_code = |coded: &str| {
        // A code ends with its first letter.
        let end = coded.find(char::is_alphabetic)?;
        coded.get(end + 1..).map(str::to_owned)
    };
    Cow::Owned(start.to_owned() + &String::from_iter(rest.split("\x1b[").filter_map(after_code)))
}
