//! The lines of a user's file: UTF-8, and no longer than a limit.

use std::borrow::Cow;
use std::io::BufRead;

use super::fault::{Parsed, wrong};
use crate::lines::{End, Lines};

/// Room for a million columns as NumPy writes them.
pub(super) const LONGEST_LINE: usize = 1 << 25;

pub(super) struct Line<'a> {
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

    pub(super) fn read(&mut self) -> Parsed<Option<Line<'_>>> {
        let Some(line) = self.0.read()? else { return Ok(None) };
        if line.end == End::TooLong {
            return wrong(line.number, format!("the line is longer than {LONGEST_LINE} bytes"));
        }
        // UTF-16 without its mark would pass as UTF-8, with a zero after each letter.
        if !line.is_utf8 || line.text.contains('\0') {
            return wrong(line.number, "the text is not UTF-8, and has no byte-order mark: save it as UTF-8");
        }
        let text = without_colours(line.text);
        Ok(Some(Line { number: line.number, text, has_line_break: line.end == End::LineBreak }))
    }
}

/// A terminal's colour codes have brackets and numbers, which are no part of what was printed.
fn without_colours(text: Cow<'_, str>) -> Cow<'_, str> {
    let Some((start, rest)) = text.split_once("\x1b[") else { return text };
    let after_code =
        |coded: &str| coded.find(char::is_alphabetic).and_then(|end| coded.get(end + 1..).map(str::to_owned));
    Cow::Owned(start.to_owned() + &String::from_iter(rest.split("\x1b[").filter_map(after_code)))
}
