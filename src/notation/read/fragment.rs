//! A line that is no whole solution: a few queens, a list that may go on in the next line, or a sentence.

use super::candidate::{FEWEST_QUEENS, is_mostly_off_the_board};
use crate::notation::grammar::label::is_caption;
use crate::notation::grammar::list::List;
use crate::notation::grammar::sentence::{Kind, is_sentence, numbers, tokens, wording};
use crate::notation::grammar::{is_padding, unbracketed};
use crate::notation::text::quoted;
use crate::puzzle::limits::MAX_CHECKED_N;

/// The queens that take up all of a line after its label.
#[derive(Debug)]
pub(super) struct Labelled<'a> {
    pub(super) label: &'a str,
    /// The text of the queens.
    pub(super) rest: &'a str,
    pub(super) list: List,
}

impl Labelled<'_> {
    /// Whether the line has no label and no brackets.
    pub(super) fn is_bare(&self) -> bool {
        self.label.is_empty() && unbracketed(self.rest).is_none()
    }

    /// The wording of the label, or else of what stands before the first pair's column, such as `q[0] =`.
    pub(super) fn start(&self) -> String {
        let has_pairs = match &self.list {
            List::Columns(columns) => columns.len() == 2,
            List::Pairs(_) => true,
            List::Squares(_) => false,
        };
        if !self.label.is_empty() || !has_pairs {
            return wording(self.label);
        }
        // A wording has a 0 for each number, and the second number is the column.
        let mut start = wording(self.rest);
        start.truncate(start.match_indices('0').nth(1).map_or(0, |(second_number, _)| second_number));
        start
    }

    fn is_one_number(&self) -> bool {
        matches!(&self.list, List::Columns(columns) if columns.len() == 1)
    }

    /// The digits of the last number, if it has nothing else. Any number before it is short, since it could be a solution too.
    fn last_digits(&self) -> Option<Vec<i64>> {
        let mut things = Vec::from_iter(tokens(self.rest).filter(|token| token.kind != Kind::Sign));
        let last = things.pop()?;
        let is_long = |text: &str| text.bytes().filter(u8::is_ascii_digit).count() >= FEWEST_QUEENS;
        if things.iter().any(|thing| is_long(thing.text)) {
            return None;
        }
        let is_negative = self.rest[..last.end - last.text.len()].ends_with('-');
        let digits = last.text.chars().take(MAX_CHECKED_N as usize + 1);
        digits.map(|digit| digit.to_digit(10).map(i64::from).filter(|_| !is_negative)).collect()
    }

    /// The queens as a whole board of N=1 to 3, which they are if the text has nothing else.
    fn as_small_board(&self) -> Option<List> {
        match self.list {
            // `01` is two columns, and not the column 1.
            _ if self.is_one_number() => Some(self.last_digits().map_or(self.list.clone(), List::Columns)),
            // `q[0] = 0` may be the first line of many.
            List::Pairs(_) if self.is_bare() && self.rest.contains(char::is_alphabetic) => None,
            // `7: 0` is the seventh solution of a list.
            List::Pairs(ref pairs) if pairs.len() == 1 && self.is_bare() => {
                self.last_digits().map(List::Columns)
            }
            _ => Some(self.list.clone()),
        }
    }
}

/// The ways to read one line that is no whole solution. The lines round it decide between them.
#[derive(Debug)]
pub(super) struct Fragment {
    pub(super) line: u64,
    /// The start of the line, in quotes.
    pub(super) excerpt: String,
    pub(super) wording: String,
    /// The wording before the line's first column.
    pub(super) start: String,
    /// Whether the line has no label and no brackets.
    pub(super) is_bare: bool,
    pub(super) ends_with_comma: bool,
    /// Whether the text shares its line, or a pair of brackets, with a solution.
    pub(super) is_beside_solution: bool,
    /// The line read as a part of a solution, which other lines complete.
    pub(super) queens: Option<List>,
    /// The line read as a solution whose four columns or more run together in its last number.
    pub(super) digits: Option<Vec<i64>>,
    /// The line read as a board of N=1 to 3.
    pub(super) small_board: Option<List>,
    /// Whether the line can be read as prose, which may be passed over.
    pub(super) is_sentence: bool,
}

impl Fragment {
    /// `None` if the line has no queens and is no sentence.
    pub(super) fn read(line: u64, text: &str, labelled: Option<Labelled>) -> Option<Self> {
        let ends_with_comma = text.trim_end().ends_with(',');
        let text = text.trim_matches(is_padding);
        let short = labelled.as_ref().filter(|labelled| labelled.list.len() < FEWEST_QUEENS);
        let is_long = labelled.is_some() && short.is_none();
        let is_prose = !is_long && is_sentence(text);
        let mut fragment = Self {
            line,
            excerpt: quoted(text),
            wording: if is_long { String::new() } else { wording(text) },
            start: String::new(),
            is_bare: labelled.as_ref().is_some_and(Labelled::is_bare),
            ends_with_comma,
            is_beside_solution: false,
            queens: None,
            digits: short.and_then(Labelled::last_digits).filter(|digits| digits.len() >= FEWEST_QUEENS),
            small_board: short
                .and_then(Labelled::as_small_board)
                .filter(|list| !is_mostly_off_the_board(list)),
            is_sentence: is_prose || is_caption(text),
        };
        match labelled {
            Some(labelled) if !(is_prose && labelled.is_one_number()) => {
                fragment.start = labelled.start();
                fragment.queens = Some(labelled.list);
            }
            // `Solutions: 92` is no queen, but `Queen 3 is in column 1` may be one.
            _ if fragment.is_sentence => {
                let last_number = fragment.wording.rfind('0').unwrap_or(0);
                fragment.start = fragment.wording[..last_number].to_owned();
                fragment.queens = two_numbers(text).map(|pair| List::Pairs(vec![pair]));
            }
            _ => return None,
        }
        Some(fragment)
    }

    /// Whether the line is one number and nothing else.
    pub(super) fn is_lone_number(&self) -> bool {
        self.is_bare && matches!(&self.queens, Some(List::Columns(columns)) if columns.len() == 1)
    }
}

/// The text's numbers, if it has exactly two and both are whole.
fn two_numbers(text: &str) -> Option<[i64; 2]> {
    numbers(text).take(3).collect::<Option<Vec<_>>>()?.try_into().ok()
}
