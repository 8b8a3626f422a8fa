//! Cuts text into phrases. A phrase is a list in brackets, over however many lines, or else a line.

use std::collections::VecDeque;
use std::io::BufRead;
use std::ops::Range;

use super::tokens;
use super::tokens::{UNPLACED, has_letters, is_spacing};
use crate::limits::MAX_CHECKED_N;
use crate::notation::cells::{BLANK, DrawnRow};
use crate::notation::text::{LONGEST_LINE, Parsed, Text, wrong};

const DEEPEST: usize = 100;

/// Room for a million pairs and their label.
const MOST_NUMBERS: usize = 2 * MAX_CHECKED_N as usize + 100;

pub(super) const OPENERS: [char; 3] = ['[', '(', '{'];
const CLOSERS: [char; 3] = [']', ')', '}'];

/// What parts a phrase from the one before, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pause {
    SameLine,
    /// A line break after a comma, or within brackets.
    Wrap,
    #[default]
    Line,
    BlankLine,
    /// The end of a list of lists.
    Closed,
}

/// The lines that something stands on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LineSpan {
    pub(super) first: u64,
    pub(super) last: u64,
    /// Those on which it has more than punctuation.
    pub(super) count: u64,
}

impl LineSpan {
    pub(super) fn extend(&mut self, next: Self) {
        if next.count > 0 {
            self.count += next.count - u64::from(next.first == self.last && self.count > 0);
            self.last = next.last;
        }
    }
}

#[derive(Debug)]
pub(super) struct Phrase {
    pub(super) lines: LineSpan,
    pub(super) pause: Pause,
    /// Of a list in brackets, the wording before it and its bracket. Otherwise it is empty.
    pub(super) label: String,
    pub(super) text: String,
    /// Whether the input stops in its line.
    pub(super) is_unfinished: bool,
}

#[derive(Debug)]
struct Bracket {
    line: u64,
    /// Its place in the buffer, while it may yet prove to be a list.
    start: Option<usize>,
    lists_within: u64,
    /// A parenthesis round words may go unclosed.
    is_prose: bool,
}

/// A part of the buffer that is ready to be given.
#[derive(Debug)]
enum Stretch {
    /// Lines, or what stands beside the lists on a line.
    Outside {
        end: usize,
        meets_list: bool,
    },
    List(Range<usize>),
    Closed,
}

#[derive(Debug)]
pub(super) struct Phrases<R> {
    text: Text<R>,
    /// One line, or several while a list may be open. Each ends with a line break.
    buffer: String,
    scanned: usize,
    given: usize,
    cuts: VecDeque<Stretch>,
    open: Vec<Bracket>,
    last_read: u64,
    /// The line at `given`.
    line: u64,
    pause: Pause,
    label: String,
    follows_list: bool,
    is_unfinished: bool,
    pub(super) comments: u64,
}

impl<R: BufRead> Phrases<R> {
    pub(super) fn new(input: R) -> Self {
        Self {
            text: Text::new(input),
            buffer: String::new(),
            scanned: 0,
            given: 0,
            cuts: VecDeque::new(),
            open: Vec::new(),
            last_read: 0,
            line: 1,
            pause: Pause::Line,
            label: String::new(),
            follows_list: false,
            is_unfinished: false,
            comments: 0,
        }
    }

    pub(super) fn read(&mut self) -> Parsed<Option<Phrase>> {
        loop {
            let phrase = match self.cuts.pop_front() {
                Some(Stretch::Outside { end, meets_list }) => self.give_outside(end, meets_list),
                Some(Stretch::List(inside)) => Some(self.give_list(inside)),
                Some(Stretch::Closed) => {
                    self.pause = Pause::Closed;
                    None
                }
                None if self.scan()? => None,
                None => return Ok(None),
            };
            match phrase {
                Some(Phrase { text, lines, .. })
                    if text.len() > MOST_NUMBERS && tokens::numbers(&text).nth(MOST_NUMBERS).is_some() =>
                {
                    return wrong(
                        lines.first,
                        format!("the list is too large: N goes up to {MAX_CHECKED_N}"),
                    );
                }
                Some(phrase) => return Ok(Some(phrase)),
                None => {}
            }
        }
    }

    /// Goes on to the next bracket or line. Returns whether there was one.
    fn scan(&mut self) -> Parsed<bool> {
        let rest = &self.buffer[self.scanned..];
        let Some(offset) = rest.bytes().position(|byte| b"[({])}".contains(&byte)) else {
            return self.next_line();
        };
        let at = self.scanned + offset;
        self.scanned = at + 1;
        if self.buffer[at..].starts_with(CLOSERS) {
            self.close(at);
        } else if self.open.len() == DEEPEST {
            return wrong(self.last_read, format!("brackets are nested more than {DEEPEST} deep"));
        } else {
            let before_word =
                self.buffer[at..].strip_prefix('(').map(|rest| rest.starts_with(char::is_alphabetic));
            let is_prose =
                before_word.is_some_and(|before_word| before_word || self.buffer[..at].ends_with(':'));
            self.open.push(Bracket { line: self.last_read, start: Some(at), lists_within: 0, is_prose });
        }
        Ok(true)
    }

    fn close(&mut self, at: usize) {
        match self.open.pop() {
            Some(Bracket { start: Some(start), .. }) if is_list(&self.buffer[start + 1..at]) => {
                self.cuts.extend([
                    Stretch::Outside { end: start, meets_list: true },
                    Stretch::List(start + 1..at),
                ]);
                for outer in &mut self.open {
                    outer.start = None;
                    outer.lists_within += 1;
                }
            }
            Some(Bracket { lists_within: 2.., .. }) => {
                self.cuts.extend([Stretch::Outside { end: at, meets_list: false }, Stretch::Closed]);
            }
            _ => {}
        }
    }

    fn next_line(&mut self) -> Parsed<bool> {
        self.scanned = self.buffer.len();
        let last_read = self.last_read;
        self.open.retain(|bracket| !bracket.is_prose || bracket.line == last_read);
        let may_be_in_list = self.open.iter().any(|bracket| bracket.start.is_some());
        if self.given == self.buffer.len() {
            self.buffer.clear();
            (self.given, self.scanned) = (0, 0);
        } else if !may_be_in_list || self.buffer.len() > LONGEST_LINE {
            return Ok(self.release());
        }
        let Some(line) = self.text.read()? else {
            return match self.open.iter().rfind(|bracket| !bracket.is_prose).map(|bracket| bracket.line) {
                _ if !self.buffer.is_empty() => Ok(self.release()),
                Some(line) => wrong(line, "a bracket is never closed: the text may have been cut short"),
                None => Ok(false),
            };
        };
        let text = without_comment(&line.text);
        self.comments += u64::from(text.is_empty() && !line.text.is_empty());
        (self.last_read, self.is_unfinished) = (line.number, !line.has_line_break);
        self.buffer.extend([text, "\n"]);
        Ok(true)
    }

    /// Gives up the rest of the buffer as plain lines.
    fn release(&mut self) -> bool {
        self.open.iter_mut().for_each(|bracket| bracket.start = None);
        self.cuts.push_back(Stretch::Outside { end: self.buffer.len(), meets_list: false });
        true
    }

    /// Takes the text before `end`, as far as its line goes.
    fn give_outside(&mut self, end: usize, meets_list: bool) -> Option<Phrase> {
        let line_end = self.buffer[self.given..end].find('\n').map(|len| self.given + len);
        let span = self.given..line_end.unwrap_or(end);
        let text = &self.buffer[span.clone()];
        let is_aside = self.follows_list || meets_list && line_end.is_none();
        let is_phrase = if is_aside {
            may_be_solution(text)
        } else {
            has_content(text) || text.contains([',', ';', '\t']) || text.contains("[]")
        };
        let next_pause = match text.trim_end().strip_suffix(',') {
            _ if text.is_empty() && !is_aside => Pause::BlankLine,
            Some(before) if !before.ends_with(',') => Pause::Wrap,
            _ if self.open.iter().any(|bracket| bracket.line <= self.line) => Pause::Wrap,
            _ => Pause::Line,
        };
        self.label = if line_end.is_none() {
            tokens::wording(text).replace(OPENERS, "").replace(CLOSERS, "")
        } else {
            String::new()
        };
        let phrase = is_phrase.then(|| self.phrase(span.clone(), String::new()));
        self.given = line_end.map_or(end, |line_end| line_end + 1);
        if line_end.is_some() {
            (self.line, self.follows_list, self.pause) = (self.line + 1, false, self.pause.max(next_pause));
            if self.given < end {
                self.cuts.push_front(Stretch::Outside { end, meets_list });
            }
        }
        phrase
    }

    fn give_list(&mut self, inside: Range<usize>) -> Phrase {
        let label = std::mem::take(&mut self.label) + &self.buffer[inside.start - 1..inside.start];
        (self.given, self.follows_list) = (inside.end + 1, true);
        self.phrase(inside, label)
    }

    fn phrase(&mut self, span: Range<usize>, label: String) -> Phrase {
        let text = self.buffer[span].to_owned();
        let count = text.split('\n').filter(|line| has_content(line)).count() as u64;
        let lines = LineSpan { first: self.line, last: self.line + text.matches('\n').count() as u64, count };
        self.line = lines.last;
        let is_unfinished = self.is_unfinished && self.line == self.last_read;
        Phrase {
            lines,
            pause: std::mem::replace(&mut self.pause, Pause::SameLine),
            label,
            text,
            is_unfinished,
        }
    }
}

/// Whether there is more than punctuation that only lays out other things.
fn has_content(text: &str) -> bool {
    text.contains(|mark: char| !is_spacing(mark) && !"[](){};\"'".contains(mark))
}

/// Whether brackets hold several things. Others, as in `q[3]` or `(12 steps)`, are only part of their line.
fn is_list(inside: &str) -> bool {
    inside.trim().contains(|mark: char| is_spacing(mark) || mark == ';')
        && (tokens::numbers(inside).nth(1).is_some()
            || inside.matches(['"', '\'']).nth(3).is_some()
            || !tokens::has_words(inside) && !inside.contains(|mark: char| mark.is_ascii_digit())
            || DrawnRow::of(inside).is_some())
}

/// Whether the text beside a list may be more than its label: another solution, or a spoilt one in a list of lists.
fn may_be_solution(aside: &str) -> bool {
    let is_spoilt = |number: tokens::Number| {
        let before = &aside[..number.span.start];
        number.value == UNPLACED && !has_letters(before) || before.ends_with(",[") || before.ends_with(", [")
    };
    let digits = tokens::numbers(aside).take(4).map(|number| number.span.len());
    digits.sum::<usize>() >= 4 || tokens::numbers(aside).any(is_spoilt)
}

/// A comment starts a line or follows a solution. A `#` may also be a square of a board, or stand before a label.
fn without_comment(line: &str) -> &str {
    let follows_solution = |before: &str| {
        let last = before.trim_end().chars().next_back();
        last.is_none_or(|last| {
            before.ends_with(char::is_whitespace) && (last.is_ascii_digit() || "])};,".contains(last))
        })
    };
    let is_comment = |&(at, marker): &(usize, &str)| {
        let rest = &line[at + 1..];
        let first_cell = rest[..rest.floor_char_boundary(10)]
            .split(|mark| is_spacing(mark) || mark == ';')
            .next()
            .unwrap_or_default();
        let is_spreadsheets_error = first_cell == "N/A"
            || first_cell.ends_with(['!', '?']) && !first_cell.contains(char::is_lowercase);
        let is_marker = match marker {
            "/" => first_cell.starts_with('/'),
            "#" => {
                !first_cell.starts_with(|mark: char| mark.is_ascii_digit() || mark == '(')
                    && !is_spreadsheets_error
            }
            _ => true,
        };
        is_marker && follows_solution(&line[..at])
    };
    let is_drawn = |cells: DrawnRow| {
        let is_mark = |&mark: &char| !mark.is_alphanumeric() && mark != BLANK || "qxo".contains(mark);
        cells.unpadded().len() > 1 && cells.unpadded().iter().all(is_mark)
            || cells.marks.len() > 3 && cells.unpadded().len() == 1
    };
    match line.match_indices(['#', '%', '/']).find(is_comment) {
        Some((at, _)) if !DrawnRow::of(line).is_some_and(is_drawn) => line[..at].trim_end(),
        _ => line,
    }
}
