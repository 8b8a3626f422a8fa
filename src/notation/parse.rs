//! Reads solutions as people type them.
//!
//! Columns and squares run to the end of their line or to a closing bracket. Drawn rows run on until the
//! board is square.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::str::FromStr;

use super::words::{Word, words};
use crate::data::Square;
use crate::limits::MAX_N;
use crate::lines::{End, Lines};
use crate::solution::{Flaw, Solution};

/// Room for thousands of boards on a line of compact JSON.
const LONGEST_LINE: usize = 1 << 20;

/// Some queens that were read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The line on which they start, from 1.
    pub line: u64,
    /// The solution, or why they are none.
    pub solution: Result<Solution, Flaw>,
}

/// Why text gave no solution.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    /// The text is no solution's notation.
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
}

fn wrong<T>(line: u64, cause: impl ToString) -> Result<T, ParseError> {
    Err(ParseError::Notation { line, cause: cause.to_string() })
}

/// Reads and checks a stream of solutions in any [`Notation`](crate::Notation) but the drawing, with
/// columns from 0 or from 1. It ends after its first error.
///
/// ```
/// let text = "[2, 4, 1, 3]\n15863724\nA1 B2\n";
/// let entries = queencount::SolutionReader::new(text.as_bytes()).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(Vec::from_iter(entries.iter().map(|entry| entry.solution.is_ok())), [true, true, false]);
/// # Ok::<(), queencount::ParseError>(())
/// ```
#[derive(Debug)]
pub struct SolutionReader<R> {
    lines: Lines<R>,
    parser: Parser,
    /// Once there is no more to read, the error that is still to be given.
    ending: Option<Option<ParseError>>,
}

impl<R: BufRead> SolutionReader<R> {
    /// A reader of UTF-8 text.
    pub fn new(input: R) -> Self {
        Self { lines: Lines::new(input, LONGEST_LINE), parser: Parser::default(), ending: None }
    }

    /// Returns whether there may be more.
    fn read_line(&mut self) -> Result<bool, ParseError> {
        let Some(line) = self.lines.read()? else { return self.parser.finish().map(|()| false) };
        self.parser.take_line(line.number, &line.text)?;
        if line.end == End::TooLong {
            return wrong(line.number, format!("the line is longer than {LONGEST_LINE} bytes"));
        }
        self.parser.end_line(line.text.ends_with(',')).map(|()| true)
    }
}

impl<R: BufRead> Iterator for SolutionReader<R> {
    type Item = Result<Entry, ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.parser.ready.is_empty() && self.ending.is_none() {
            match self.read_line() {
                Ok(true) => {}
                outcome => self.ending = Some(outcome.err()),
            }
        }
        self.parser.ready.pop_front().map(Ok).or_else(|| self.ending.as_mut()?.take().map(Err))
    }
}

/// Reads one solution as a [`SolutionReader`] does. Blank text is the solution of the empty board.
///
/// ```
/// assert_eq!("b4 d3 a2 c1".parse::<queencount::Solution>()?.columns(), [1, 3, 0, 2]);
/// # Ok::<(), queencount::ParseError>(())
/// ```
impl FromStr for Solution {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut entries = SolutionReader::new(text.as_bytes());
        match (entries.next().transpose()?, entries.next().transpose()?) {
            (None, _) => Ok(Self::unchecked(&[])),
            (Some(only), None) => Ok(only.solution?),
            (_, Some(second)) => wrong(second.line, "there is more than one solution"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Kind {
    #[default]
    Columns,
    Squares,
    Rows,
}

#[derive(Debug, Default)]
struct Parser {
    /// The words of the solution that is being read, each followed by a space.
    pending: String,
    count: usize,
    kind: Kind,
    first_line: u64,
    open_brackets: u64,
    ready: VecDeque<Entry>,
}

impl Parser {
    fn take_line(&mut self, line: u64, text: &str) -> Result<(), ParseError> {
        let single_square =
            |word| if let Word::Drawn(square @ ("." | "Q" | "q")) = word { Some(square) } else { None };
        if let Some(row) =
            words(text).map(single_square).collect::<Option<String>>().filter(|row| !row.is_empty())
        {
            return self.push(line, Kind::Rows, &row);
        }
        for word in words(text) {
            match word {
                Word::Open => self.open_brackets += 1,
                Word::Close => {
                    self.open_brackets = self.open_brackets.saturating_sub(1);
                    self.end_list()?;
                }
                Word::Digits(text) => self.push(line, Kind::Columns, text)?,
                Word::Square(text) => self.push(line, Kind::Squares, text)?,
                Word::Drawn(text) => self.push(line, Kind::Rows, text)?,
                Word::Unknown(text) => {
                    let shown: String = text.chars().take(24).collect();
                    return wrong(line, format!("{shown:?} is no column (3), square (b4) or row (.Q..)"));
                }
            }
        }
        Ok(())
    }

    fn push(&mut self, line: u64, kind: Kind, word: &str) -> Result<(), ParseError> {
        if self.count == 0 {
            (self.kind, self.first_line) = (kind, line);
        }
        let width = self.pending.find(' ').unwrap_or(word.len());
        if kind != self.kind {
            return if line > self.first_line {
                self.finish().and(wrong(line, MIXED))
            } else {
                wrong(line, MIXED)
            };
        }
        if self.count.max(word.len() - 1) >= MAX_N as usize {
            return wrong(line, format!("the board is too large: N goes up to {MAX_N}"));
        }
        if kind == Kind::Rows && word.len() != width {
            return wrong(
                line,
                format!("this row has {} squares, and the board's first has {width}", word.len()),
            );
        }
        self.pending.extend([word, " "]);
        self.count += 1;
        if kind == Kind::Rows && self.count == width { self.finish() } else { Ok(()) }
    }

    /// Inside brackets, a comma carries a list over to the next line, as in pretty JSON.
    fn end_line(&mut self, with_comma: bool) -> Result<(), ParseError> {
        if with_comma && self.open_brackets > 0 { Ok(()) } else { self.end_list() }
    }

    fn end_list(&mut self) -> Result<(), ParseError> {
        if self.kind == Kind::Rows { Ok(()) } else { self.finish() }
    }

    fn finish(&mut self) -> Result<(), ParseError> {
        if std::mem::take(&mut self.count) == 0 {
            return Ok(());
        }
        let words = Vec::from_iter(self.pending.split_terminator(' '));
        let queens = match self.kind {
            Kind::Columns => queens_in_columns(&words),
            Kind::Squares => queens_on_squares(&words),
            Kind::Rows => queens_in_rows(&words),
        };
        let (n, queens) = queens.or_else(|cause| wrong(self.first_line, cause))?;
        self.ready.push_back(Entry { line: self.first_line, solution: Solution::from_queens(n, &queens) });
        self.pending.clear();
        Ok(())
    }
}

const MIXED: &str = "columns, squares and drawn rows cannot be mixed in one solution";

/// A board's size and its queens, or what is wrong with their notation.
type Queens = Result<(u32, Vec<Square>), String>;

fn queens_in_columns(words: &[&str]) -> Queens {
    let words: Vec<&str> = match words {
        [digits] => (0..digits.len()).map(|place| &digits[place..=place]).collect(),
        _ => words.to_vec(),
    };
    let (n, columns) =
        (words.len() as u32, Vec::from_iter(words.iter().map(|word| word.parse().unwrap_or(u32::MAX))));
    let first = u32::from(!columns.contains(&0) && columns.iter().any(|&column| column >= n));
    if let Some(place) = columns.iter().position(|&column| column - first >= n) {
        let (column, last) = (words[place], n - 1);
        return Err(format!(
            "column {column} is off the {n}x{n} board: its columns are 0 to {last}, or 1 to {n}"
        ));
    }
    Ok((n, (0..).zip(columns).map(|(row, column)| Square::new(row, column - first)).collect()))
}

fn queens_on_squares(words: &[&str]) -> Queens {
    let n = words.len() as u32;
    let squares = words.iter().map(|word| Square::parse(word, n).map_err(|cause| cause.to_string()));
    let queens: Vec<Square> = squares.collect::<Result<_, _>>()?;
    match (0..queens.len()).find(|&place| queens[..place].contains(&queens[place])) {
        Some(place) => Err(format!("the square {} is named twice", words[place])),
        None => Ok((n, queens)),
    }
}

fn queens_in_rows(rows: &[&str]) -> Queens {
    if rows.len() != rows[0].len() {
        return Err(format!("this board has {} row(s) of {} squares", rows.len(), rows[0].len()));
    }
    let queens = (0..).zip(rows).flat_map(|(row, text)| {
        (0..)
            .zip(text.bytes())
            .filter(|&(_, byte)| byte != b'.')
            .map(move |(column, _)| Square::new(row, column))
    });
    Ok((rows.len() as u32, queens.collect()))
}
