//! The iterator over the solutions in a text.

use std::collections::VecDeque;
use std::io::BufRead;
use std::str::FromStr;

use super::brackets::Parts;
use super::candidate::Reading;
use super::gather::Gatherer;
use super::judge::Judge;
use super::shape::Shape;
use crate::notation::text::{ParseError, Parsed, wrong};
use crate::puzzle::Solution;
use crate::puzzle::limits::MAX_N;

/// Reads and checks a stream of solutions, on boards up to N=1,000,000. It takes lists of columns, pairs, squares, drawn
/// boards and FEN, and passes over sentences, dividers and comments. Any other line is an error, after which it ends.
///
/// Some errors show only at the end, such as a sentence that starts as a later solution does. So a text has passed only
/// when the iterator has ended with no error.
///
/// ```
/// let text = "Solutions\nq = [2, 4, 1, 3];\nq = [3, 1, None, 2];\n";
/// let mut checker = queencount::SolutionChecker::new(text.as_bytes());
/// assert_eq!(checker.next().unwrap()?.columns, Ok(vec![1, 3, 0, 2]));
/// assert!(checker.next().unwrap()?.columns.is_err());
/// assert_eq!(checker.lines_passed_over(), 1);
/// # Ok::<(), queencount::ParseError>(())
/// ```
#[derive(Debug)]
pub struct SolutionChecker<R> {
    parts: Parts<R>,
    gatherer: Gatherer,
    judge: Judge,
    /// What is still to be given. An error comes last.
    ready: VecDeque<Parsed<Reading>>,
    has_ended: bool,
}

impl<R: BufRead> SolutionChecker<R> {
    /// A reader of UTF-8 text.
    pub fn new(input: R) -> Self {
        Self {
            parts: Parts::new(input),
            gatherer: Gatherer::default(),
            judge: Judge::default(),
            ready: VecDeque::new(),
            has_ended: false,
        }
    }

    /// Settles how numbers are read.
    #[must_use]
    pub fn shape(mut self, shape: Shape) -> Self {
        self.judge.shape = shape;
        self
    }

    /// Makes a board of any other size than `n` a flaw.
    #[must_use]
    pub fn size(self, n: u32) -> Self {
        self.sizes([n])
    }

    /// Makes a board of any other size than these a flaw. Without it, sizes that differ by one are an error, unless they
    /// rise through three or more.
    #[must_use]
    pub fn sizes(mut self, sizes: impl IntoIterator<Item = u32>) -> Self {
        self.judge.sizes.wanted = Vec::from_iter(sizes);
        self.judge.sizes.wanted.sort_unstable();
        self
    }

    /// The titles, headers, comments and dividers so far. Blank lines do not count, and nor does text beside a solution.
    pub fn lines_passed_over(&self) -> u64 {
        self.parts.comments + self.gatherer.frames + self.judge.lines_passed_over
    }

    /// Reads one more line. Returns whether there was one.
    fn advance(&mut self) -> Parsed<bool> {
        let gathered = self.parts.read().and_then(|part| match part {
            Some(part) => self.gatherer.take(part, self.judge.shape).map(|()| true),
            None => self.gatherer.finish().map(|()| false),
        });
        // The solutions above a line that is refused are still given.
        while let Some(found) = self.gatherer.found.pop_front() {
            self.judge.take(found)?;
        }
        let has_more = gathered?;
        if !has_more {
            self.judge.finish()?;
        }
        Ok(has_more)
    }
}

impl<R: BufRead> Iterator for SolutionChecker<R> {
    type Item = Result<Reading, ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() && !self.has_ended {
            let outcome = self.advance();
            self.has_ended = !matches!(outcome, Ok(true));
            self.ready.extend(self.judge.readings.drain(..).map(Ok));
            if let Err(error) = outcome {
                self.ready.push_back(Err(error));
            }
        }
        self.ready.pop_front()
    }
}

/// Reads one solution as a [`SolutionChecker`] does. Blank text is the solution of the empty board.
///
/// ```
/// assert_eq!("b4 d3 a2 c1".parse::<queencount::Solution>()?.columns(), [1, 3, 0, 2]);
/// # Ok::<(), queencount::ParseError>(())
/// ```
impl FromStr for Solution {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut readings = SolutionChecker::new(text.as_bytes());
        let first = readings.next().transpose()?;
        let second = readings.next().transpose()?;
        match (first, second) {
            (None, _) => Ok(Self::unchecked(&[])),
            (_, Some(second)) => wrong(second.line, "there is more than one solution"),
            (Some(only), None) if only.n > MAX_N => {
                wrong(only.line, format!("the board is too large: N goes up to {MAX_N}"))
            }
            (Some(only), None) => Ok(Self::narrowed(&only.columns?)),
        }
    }
}
