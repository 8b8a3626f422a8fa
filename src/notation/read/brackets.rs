//! Cuts text into lines, as its brackets say.
//!
//! While a bracket is open, the next line of the file is part of the same line. A whole solution in brackets is cut out as
//! soon as it closes, so a list of a million solutions streams. The brackets round such solutions are only punctuation, and
//! any other text beside them must be a label, or else is read as a line.

use std::collections::VecDeque;
use std::io::BufRead;

use super::candidate::Queens;
use super::line::{row_in, solution_in_brackets};
use crate::notation::grammar::frame::{before_comment, is_divider};
use crate::notation::grammar::is_padding;
use crate::notation::grammar::label::is_label_before_bracket;
use crate::notation::grammar::sentence::wording;
use crate::notation::text::{LONGEST_LINE, Parsed, Text, not_understood, wrong};

/// The most brackets that may be open at once.
const DEEPEST: usize = 100;

/// A piece of the text, with the number of the line on which it starts.
#[derive(Debug)]
pub(super) enum Part {
    /// A line with no solution in brackets, joined with the next ones for as long as a bracket is open.
    Line { number: u64, text: String },
    /// Text that shares a line or a pair of brackets with a solution.
    Beside { number: u64, text: String },
    /// A solution in brackets, with the wording of its label.
    Solution { number: u64, start: String, queens: Queens },
}

/// A bracket that has a solution within it.
#[derive(Debug)]
struct Outer {
    line: u64,
    closer: u8,
}

#[derive(Debug)]
pub(super) struct Parts<R> {
    text: Text<R>,
    /// One line of the file, or several while a bracket in `open` has not closed.
    held: String,
    /// How many bytes of `held` have been searched for brackets.
    scanned: usize,
    /// How many bytes of `held` have been given out as parts, or dropped as labels and punctuation.
    given: usize,
    /// The number of the line at `given`.
    line: u64,
    /// The places in `held` of the open brackets that may yet prove to be a solution's own.
    open: Vec<usize>,
    /// The open brackets that have had a solution within them, and so are only punctuation.
    outer: Vec<Outer>,
    /// The wording of the label before the outer brackets that have just opened.
    start: String,
    ready: VecDeque<Part>,
    /// How many lines so far have been only a comment.
    pub(super) comments: u64,
}

impl<R: BufRead> Parts<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            text: Text::new(input),
            held: String::new(),
            scanned: 0,
            given: 0,
            line: 1,
            open: Vec::new(),
            outer: Vec::new(),
            start: String::new(),
            ready: VecDeque::new(),
            comments: 0,
        }
    }

    pub(super) fn read(&mut self) -> Parsed<Option<Part>> {
        while self.ready.is_empty() {
            let rest = &self.held.as_bytes()[self.scanned..];
            if let Some(offset) = rest.iter().position(|byte| b"[({])}".contains(byte)) {
                self.pass_bracket(self.scanned + offset)?;
            } else if self.open.is_empty() && !self.held.is_empty() {
                self.end_line();
            } else if !self.read_line()? {
                return Ok(None);
            }
        }
        Ok(self.ready.pop_front())
    }

    /// Opens or closes the bracket at this place in `held`. A closing one may complete a solution.
    fn pass_bracket(&mut self, at: usize) -> Parsed {
        self.scanned = at + 1;
        let bracket = self.held.as_bytes()[at];
        if closer_of(bracket).is_some() {
            if self.open.len() + self.outer.len() == DEEPEST {
                return wrong(self.line_at(at), format!("brackets are nested more than {DEEPEST} deep"));
            }
            self.open.push(at);
        } else if let Some(start) = self.open.pop() {
            if let Some(queens) = solution_in_brackets(&self.held[start..=at]) {
                self.cut_out(start, at + 1, queens);
            }
        } else if self.outer.pop_if(|outer| outer.closer == bracket).is_some() {
            self.give_beside(at);
            self.given += 1;
        }
        Ok(())
    }

    /// Gives the solution that stands in `held[start..end]`. The brackets that are still open round it become outer ones.
    fn cut_out(&mut self, start: usize, end: usize, queens: Queens) {
        for at in std::mem::take(&mut self.open) {
            self.give_label(at);
            if let Some(closer) = closer_of(self.held.as_bytes()[at]) {
                self.outer.push(Outer { line: self.line, closer });
            }
            self.given += 1;
        }
        self.give_label(start);
        self.ready.push_back(Part::Solution {
            number: self.line,
            start: std::mem::take(&mut self.start),
            queens,
        });
        self.line = self.line_at(end);
        self.given = end;
    }

    /// Gives the text up to a bracket at `end`. What stands on the bracket's own line may be a label.
    fn give_label(&mut self, end: usize) {
        if let Some(line_break) = self.held[self.given..end].rfind('\n') {
            self.give_beside(self.given + line_break + 1);
        }
        let label = without_punctuation(&self.held[self.given..end]);
        if label.is_empty() || is_label_before_bracket(label) {
            // A bare number starts too many sentences.
            if self.start.is_empty() && label.contains(|sign: char| !sign.is_ascii_digit()) {
                self.start = wording(label);
            }
            self.given = end;
        } else {
            self.give_beside(end);
        }
    }

    /// Gives each line of the text up to `end` as a [`Part::Beside`], unless it is only punctuation.
    fn give_beside(&mut self, end: usize) {
        for line in self.held[self.given..end].split_inclusive('\n') {
            let text = without_punctuation(line);
            if !text.is_empty() {
                self.ready.push_back(Part::Beside { number: self.line, text: text.to_owned() });
            }
            self.line += u64::from(line.ends_with('\n'));
        }
        self.given = end;
    }

    fn end_line(&mut self) {
        if self.given == 0 && self.outer.is_empty() {
            self.ready.push_back(Part::Line { number: self.line, text: std::mem::take(&mut self.held) });
        } else {
            self.give_beside(self.held.len());
            self.held.clear();
        }
        self.scanned = 0;
        self.given = 0;
    }

    /// Adds the file's next line to what is held. Returns whether there was one.
    fn read_line(&mut self) -> Parsed<bool> {
        self.scanned = self.held.len();
        let unclosed = self.open.first().copied();
        if let Some(at) = unclosed.filter(|at| self.held.len() - at > LONGEST_LINE) {
            return wrong(
                self.line_at(at),
                format!("this bracket does not close within {LONGEST_LINE} bytes"),
            );
        }
        let Some(line) = self.text.read()? else {
            let innermost = self.open.last().map(|&at| self.line_at(at));
            return match innermost.or(self.outer.last().map(|outer| outer.line)) {
                Some(line) => {
                    not_understood(line, "a bracket never closes, so the text may have been cut short")
                }
                None => Ok(false),
            };
        };
        let text = without_comment(&line.text);
        let is_comment = text.is_empty() && !line.text.is_empty();
        self.comments += u64::from(is_comment);
        if unclosed.is_some() {
            self.held.push('\n');
        } else {
            self.line = line.number;
        }
        self.held.push_str(text);
        if self.held.is_empty() && !is_comment {
            self.ready.push_back(Part::Line { number: self.line, text: String::new() });
        }
        Ok(true)
    }

    /// The number of the line that has this place in `held`.
    fn line_at(&self, at: usize) -> u64 {
        self.line + self.held[self.given..at].bytes().filter(|&byte| byte == b'\n').count() as u64
    }
}

fn closer_of(opener: u8) -> Option<u8> {
    [*b"[]", *b"()", *b"{}"].into_iter().find(|pair| pair[0] == opener).map(|pair| pair[1])
}

/// The text without the commas, quotes and full stop that only part a solution from what is next.
fn without_punctuation(text: &str) -> &str {
    let text = text.trim_matches(|sign| is_padding(sign) || sign == '"' || sign == '|');
    if text == "." { "" } else { text }
}

/// The line before its comment. A divider or a row stays whole, since `#` and `%` may be its marks.
fn without_comment(line: &str) -> &str {
    let text = before_comment(line);
    let is_drawn = || is_divider(line) || row_in(line).is_some();
    if text.len() < line.len() && is_drawn() { line } else { text }
}
