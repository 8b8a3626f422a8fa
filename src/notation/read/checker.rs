//! The iterator over the solutions in a text.

use std::collections::VecDeque;
use std::io::BufRead;
use std::str::FromStr;

use super::draft::{Draft, FEWEST_QUEENS, Reading};
use super::gather::Gatherer;
use super::parsers::MOST_DRAFTS;
use super::phrases::{LineSpan, Phrase, Phrases};
use super::ruling::{Case, Ruling};
use super::shape::Shape;
use super::style::Style;
use super::survey::survey;
use crate::limits::{MAX_CHECKED_N, MAX_N};
use crate::notation::text::{ParseError, Parsed, quoted, wrong};
use crate::solution::{Flaw, Solution};

/// The style is found from this many phrases, or bytes if they come first.
const WINDOW_PHRASES: usize = 4000;
const WINDOW_BYTES: usize = 1 << 20;

/// Reads and checks a stream of solutions, on boards up to N=1,000,000. It takes lists of
/// columns, pairs, squares, drawn boards and FEN, and passes over titles and comments. It ends after its first error.
///
/// It learns from the start of the text how the solutions are written, and so reads some thousand lines ahead.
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
    phrases: Phrases<R>,
    shape: Shape,
    size: Option<u32>,
    /// Once the window has been read.
    style: Option<Style>,
    /// What was read ahead. `None` is the end of the text.
    window: VecDeque<Parsed<Option<Phrase>>>,
    is_one_phrase: bool,
    gatherer: Gatherer,
    drafts: VecDeque<Draft>,
    /// The lines that have been ruled on, and those of them that hold solutions.
    all_lines: LineSpan,
    solution_lines: LineSpan,
    /// For the error if nothing is a solution: the first phrase's line and its start.
    opening: Option<(u64, String)>,
    /// Once there is no more to read, the error that is still to be given.
    ending: Option<Parsed>,
}

impl<R: BufRead> SolutionChecker<R> {
    /// A reader of UTF-8 text.
    pub fn new(input: R) -> Self {
        Self {
            phrases: Phrases::new(input),
            shape: Shape::Auto,
            size: None,
            style: None,
            window: VecDeque::new(),
            is_one_phrase: false,
            gatherer: Gatherer::default(),
            drafts: VecDeque::new(),
            all_lines: LineSpan::default(),
            solution_lines: LineSpan::default(),
            opening: None,
            ending: None,
        }
    }

    /// Settles how numbers are read.
    #[must_use]
    pub fn shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// Makes a board of any other size than `n` a flaw.
    #[must_use]
    pub fn size(self, n: u32) -> Self {
        Self { size: Some(n), ..self }
    }

    /// The titles, headers, comments and rules so far. Blank lines do not count, and nor do lone brackets.
    pub fn lines_passed_over(&self) -> u64 {
        let undecided = self.drafts.iter().chain(self.gatherer.unfinished()).map(|draft| draft.lines.count);
        (self.all_lines.count + self.phrases.comments)
            .saturating_sub(self.solution_lines.count + undecided.sum::<u64>())
    }

    fn read_window(&mut self) -> Parsed<Style> {
        let (mut window, mut bytes) = (Vec::new(), 0);
        let end = loop {
            match self.phrases.read() {
                Ok(Some(phrase)) => {
                    bytes += phrase.text.len();
                    window.push(phrase);
                }
                end => break Some(end),
            }
            if window.len() == WINDOW_PHRASES || bytes >= WINDOW_BYTES {
                break None;
            }
        };
        let style = survey(&window, end.is_none(), self.shape)?;
        self.is_one_phrase = window.len() == 1;
        let first = window.iter().find(|phrase| phrase.lines.count > 0);
        self.opening = first.map(|phrase| (phrase.lines.first, quoted(phrase.text.trim())));
        self.window = window.into_iter().map(|phrase| Ok(Some(phrase))).chain(end).collect();
        Ok(style)
    }

    /// Gathers one more phrase. Returns whether there may be more.
    fn advance(&mut self) -> Parsed<bool> {
        let Some(style) = &self.style else {
            self.style = Some(self.read_window()?);
            return Ok(true);
        };
        let phrase = self.window.pop_front().unwrap_or_else(|| self.phrases.read())?;
        match &phrase {
            Some(phrase) => {
                self.all_lines.extend(phrase.lines);
                self.gatherer.take(phrase, |phrase| style.read(phrase));
            }
            None => self.gatherer.finish(),
        }
        if let Some(draft) = self.gatherer.finished.get(MOST_DRAFTS - 1) {
            return wrong(
                draft.lines.first,
                format!("a line holds fewer than {MOST_DRAFTS} solutions, unless each has brackets"),
            );
        }
        let mut drafts = self.gatherer.finished.iter().chain(self.gatherer.unfinished());
        if let Some(draft) = drafts.find(|draft| draft.is_too_large()) {
            return wrong(draft.lines.first, format!("the board is too large: N goes up to {MAX_CHECKED_N}"));
        }
        let is_header =
            |draft: &Draft| draft.is_ruler() && self.solution_lines.count == 0 && self.drafts.is_empty();
        let mut recast = Vec::new();
        for draft in self.gatherer.finished.drain(..) {
            let shape = if is_header(&draft) && style.sizes.contains(&draft.len()) {
                Shape::Auto
            } else {
                self.shape
            };
            recast.extend(draft.recast(shape));
        }
        self.drafts.extend(recast);
        Ok(phrase.is_some())
    }

    fn rule(&mut self, draft: &Draft) -> Parsed<Option<Reading>> {
        let Some(style) = &self.style else { return Ok(None) };
        let mut reading = draft.check();
        let (line, is_first) = (reading.line, self.solution_lines.last == 0);
        let case =
            Case { style, draft, is_valid: reading.columns.is_ok(), is_first, is_alone: self.is_one_phrase };
        match (case.rule(), &reading.columns) {
            (Ruling::Solution, _) => {}
            (Ruling::Prose, _) => return Ok(None),
            (Ruling::MayBeHeader, _) => return Err(Shape::Headed.ambiguity(line)),
            // A stated size settles whether one queen is a solution.
            (Ruling::Either(_), Ok(_)) if self.size.is_some_and(|n| n > 1) && !draft.form.is_bare() => {}
            (Ruling::Either(other), columns) => {
                let is_few = draft.len() < FEWEST_QUEENS && draft.damage.is_none();
                let flaw = columns
                    .clone()
                    .err()
                    .filter(|_| !is_few)
                    .unwrap_or(Flaw::Unreadable("it has too few queens"));
                return Err(ParseError::Doubtful { line, other, flaw });
            }
        }
        self.solution_lines.extend(LineSpan { count: draft.lines.count.max(1), ..draft.lines });
        // A queen that is off a board of another size than all the others shows that one was lost.
        let is_off_board = matches!(reading.columns, Err(Flaw::OffBoard { .. })) && style.sizes.len() == 1;
        let usual = style.sizes.first().map(|&size| size as u32).filter(|_| is_off_board);
        if let Some(wanted) =
            self.size.or(usual).filter(|&wanted| wanted != reading.n && draft.damage.is_none())
        {
            reading.columns = Err(Flaw::OtherSize { n: reading.n, wanted });
        }
        Ok(Some(reading))
    }

    fn read(&mut self) -> Parsed<Option<Reading>> {
        loop {
            while let Some(draft) = self.drafts.pop_front() {
                if let Some(reading) = self.rule(&draft)? {
                    self.opening = None;
                    return Ok(Some(reading));
                }
            }
            if let Some(ending) = &mut self.ending {
                std::mem::replace(ending, Ok(()))?;
                let Some((line, start)) = self.opening.take() else { return Ok(None) };
                return wrong(
                    line,
                    format!(
                        "{start} is no column (3), square (b4) or row (.Q..), and no later line has a solution"
                    ),
                );
            }
            match self.advance() {
                Ok(true) => {}
                outcome => self.ending = Some(outcome.map(drop)),
            }
        }
    }
}

impl<R: BufRead> Iterator for SolutionChecker<R> {
    type Item = Result<Reading, ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        let reading = self.read();
        if reading.is_err() {
            (self.ending, self.opening) = (Some(Ok(())), None);
            self.drafts.clear();
        }
        reading.transpose()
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
        match (readings.next().transpose()?, readings.next().transpose()?) {
            (None, _) => Ok(Self::unchecked(&[])),
            (_, Some(second)) => wrong(second.line, "there is more than one solution"),
            (Some(only), None) if only.n > MAX_N => {
                wrong(only.line, format!("the board is too large: N goes up to {MAX_N}"))
            }
            (Some(only), None) => Ok(Self::narrowed(&only.columns?)),
        }
    }
}
