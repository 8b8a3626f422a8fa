//! Iterators over the solutions in a text.

use std::io::BufRead;
use std::str::FromStr;

use super::assembler::{Assembler, Reading};
use super::shape::Shape;
use crate::limits::MAX_N;
use crate::lines::{End, Lines};
use crate::notation::fault::{ParseError, Parsed, quoted, wrong};
use crate::solution::{Flaw, Solution};

/// Room for a million columns as NumPy writes them.
const LONGEST_LINE: usize = 1 << 25;

/// Reads and checks a stream of solutions, on boards up to [`MAX_CHECKED_N`](crate::MAX_CHECKED_N). It takes lists of
/// columns, pairs, squares, drawn boards and FEN, and passes over titles and comments. It ends after its first error.
///
/// ```
/// let text = "Solutions\nq = [2, 4, 1, 3];\n0100\n0010\n1000\n0001\n";
/// let mut checker = queencount::SolutionChecker::new(text.as_bytes());
/// assert_eq!(checker.next().unwrap()?.columns, Ok(vec![1, 3, 0, 2]));
/// assert!(checker.next().unwrap()?.columns.is_err());
/// assert_eq!(checker.lines_passed_over(), 1);
/// # Ok::<(), queencount::ParseError>(())
/// ```
#[derive(Debug)]
pub struct SolutionChecker<R> {
    lines: Lines<R>,
    assembler: Assembler,
    /// Until there is a board: the first line that was passed over, and its start.
    first_prose: Option<(u64, String)>,
    has_board: bool,
    /// Once there is no more to read, the error that is still to be given.
    ending: Option<Option<ParseError>>,
}

impl<R: BufRead> SolutionChecker<R> {
    /// A reader of UTF-8 text.
    pub fn new(input: R) -> Self {
        let lines = Lines::new(input, LONGEST_LINE).keeping_tabs();
        Self { lines, assembler: Assembler::default(), first_prose: None, has_board: false, ending: None }
    }

    /// Settles how numbers are read.
    #[must_use]
    pub fn shape(mut self, shape: Shape) -> Self {
        self.assembler.shape = shape;
        self
    }

    /// The titles, headers, comments and rules so far.
    pub fn lines_passed_over(&self) -> u64 {
        self.assembler.passed_over
    }

    /// Returns whether there may be more.
    fn read_line(&mut self) -> Parsed<bool> {
        let Some(line) = self.lines.read()? else {
            self.assembler.end()?;
            return match self
                .first_prose
                .take()
                .filter(|_| !self.has_board && self.assembler.ready.is_empty())
            {
                Some((line, start)) => wrong(
                    line,
                    format!(
                        "{start} is no column (3), square (b4) or row (.Q..), and no later line has a solution"
                    ),
                ),
                None => Ok(false),
            };
        };
        if line.end == End::TooLong {
            return wrong(line.number, format!("the line is longer than {LONGEST_LINE} bytes"));
        }
        if self.first_prose.is_none()
            && line.text.contains(|c: char| !c.is_whitespace() && !"[](){},;\"'".contains(c))
        {
            self.first_prose = Some((line.number, quoted(line.text.trim())));
        }
        self.assembler.take_line(line.number, &line.text).map(|()| true)
    }
}

impl<R: BufRead> Iterator for SolutionChecker<R> {
    type Item = Result<Reading, ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.assembler.ready.is_empty() && self.ending.is_none() {
            match self.read_line() {
                Ok(true) => {}
                outcome => self.ending = Some(outcome.err()),
            }
        }
        self.has_board |= !self.assembler.ready.is_empty();
        self.assembler.ready.pop_front().map(Ok).or_else(|| self.ending.as_mut()?.take().map(Err))
    }
}

/// Some queens that were read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The line on which they start, from 1.
    pub line: u64,
    /// The solution, or why they are none.
    pub solution: Result<Solution, Flaw>,
}

/// A [`SolutionChecker`] that gives each as a [`Solution`], and so refuses a board past [`MAX_N`].
///
/// ```
/// let text = "[2, 4, 1, 3]\n15863724\nA1 B2\n";
/// let entries = queencount::SolutionReader::new(text.as_bytes()).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(Vec::from_iter(entries.iter().map(|entry| entry.solution.is_ok())), [true, true, false]);
/// # Ok::<(), queencount::ParseError>(())
/// ```
#[derive(Debug)]
pub struct SolutionReader<R>(SolutionChecker<R>);

impl<R: BufRead> SolutionReader<R> {
    /// A reader of UTF-8 text.
    pub fn new(input: R) -> Self {
        Self(SolutionChecker::new(input))
    }
}

impl<R: BufRead> Iterator for SolutionReader<R> {
    type Item = Result<Entry, ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.next()?.and_then(|Reading { line, n, columns }| {
            if n > MAX_N {
                self.0.assembler.ready.clear();
                self.0.ending = Some(None);
                return wrong(line, format!("the board is too large: N goes up to {MAX_N}"));
            }
            Ok(Entry { line, solution: columns.map(|columns| Solution::narrowed(&columns)) })
        }))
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
