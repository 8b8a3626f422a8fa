//! Reads a board to solve: a grid, JSON, or statements such as those of CSPLib.
//!
//! Each line is a row, the size, a statement, JSON, a divider, a comment, or a sentence that names no square. Any other line
//! is refused, since to pass over it could count another board.

mod grid;
mod json;
mod line;
mod size;
mod stated;
mod statements;

use std::io::{BufRead, Read};

use self::line::Lines;
use super::text::{ParseError, Parsed, Text, wrong};
use crate::puzzle::Board;

/// The longest file that is read: a hundred times what the fullest board takes.
const MOST_BYTES: u64 = 1 << 20;

impl Board {
    /// Reads UTF-8 text, in one of three forms:
    ///
    /// - a grid, where `.` or an empty cell is free, `*`, `#` or `x` is blocked, and `Q` is a given queen;
    /// - an instance from CSPLib, with given queens in `init` from 0 and blocked squares in `blocks` from 1;
    /// - JSON with `n`, and with `queens` or `blocks` from 0, or a grid as a list of strings or of lists.
    ///
    /// ```
    /// use queencount::{Board, Square};
    ///
    /// let drawn = Board::read("4\n.Q..\n....\n....\n...*\n".as_bytes())?;
    /// assert_eq!((drawn.queens(), drawn.blocked()), (&[Square::new(0, 1)][..], &[Square::new(3, 3)][..]));
    /// assert_eq!(drawn, Board::read("letting n = 4 letting init = [[0, 1]] letting blocks = [[4, 4]]".as_bytes())?);
    /// assert_eq!(drawn, Board::read(r#"{"n": 4, "queens": [[0, 1]], "blocks": [[3, 3]]}"#.as_bytes())?);
    /// # Ok::<(), queencount::ParseError>(())
    /// ```
    pub fn read(text: impl BufRead) -> Result<Self, ParseError> {
        Self::read_sized(text, None)
    }

    /// Reads as [`read`](Self::read) does, but a board of another size than `n` is an error.
    pub fn read_of_size(text: impl BufRead, n: u32) -> Result<Self, ParseError> {
        Self::read_sized(text, Some(n))
    }

    fn read_sized(input: impl BufRead, wanted: Option<u32>) -> Parsed<Self> {
        let mut bytes = Vec::new();
        input.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MOST_BYTES {
            return wrong(1, format!("a board's file has at most {MOST_BYTES} bytes"));
        }
        let mut text = Text::new(&bytes[..]);
        let mut all = String::new();
        while let Some(line) = text.read()? {
            all.extend([&line.text, "\n"]);
        }
        Lines::read(&all)?.board(wanted)
    }
}
