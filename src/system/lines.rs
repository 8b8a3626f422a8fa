//! Reads text line by line, in bounded memory, whichever way its lines end.

use std::borrow::Cow;
use std::io;
use std::io::BufRead;

const BYTE_ORDER_MARK: char = '\u{feff}';

pub(crate) struct Line<'a> {
    /// The line's number, from 1.
    pub(crate) number: u64,
    /// The line without the spaces and byte-order marks around it. Bytes that are no UTF-8 are replaced.
    pub(crate) text: Cow<'a, str>,
    pub(crate) end: End,
    /// Whether no bytes were replaced.
    pub(crate) is_utf8: bool,
}

/// Why a line's text stops where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    LineBreak,
    OfInput,
    /// The line goes on past the limit. The next read continues it.
    TooLong,
}

#[derive(Debug)]
pub(crate) struct Lines<R> {
    input: R,
    /// The most bytes in a line that is not [`End::TooLong`].
    longest: usize,
    /// The line that is being read.
    bytes: Vec<u8>,
    /// How many lines have been read to their ends.
    finished: u64,
    /// Whether the last line ended with `\r`, so that a `\n` now is part of the same line break.
    after_carriage_return: bool,
    keeps_tabs: bool,
}

impl<R: BufRead> Lines<R> {
    pub(crate) fn new(input: R, longest: usize) -> Self {
        Self {
            input,
            longest,
            bytes: Vec::new(),
            finished: 0,
            after_carriage_return: false,
            keeps_tabs: false,
        }
    }

    /// Keeps the tabs at either end of a line, where they may stand for a spreadsheet's empty cells.
    pub(crate) fn keeping_tabs(self) -> Self {
        Self { keeps_tabs: true, ..self }
    }

    pub(crate) fn read(&mut self) -> io::Result<Option<Line<'_>>> {
        self.bytes.clear();
        let end = loop {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Ok([]) if self.bytes.is_empty() => return Ok(None),
                Ok([]) => break End::OfInput,
                buffer => buffer?,
            };
            let after_carriage_return = std::mem::take(&mut self.after_carriage_return);
            if after_carriage_return && buffer[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            // One byte past the limit is enough to show that the line is too long.
            let room = self.longest + 1 - self.bytes.len();
            let buffer = &buffer[..buffer.len().min(room)];
            let line_break = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let len = line_break.unwrap_or(buffer.len());
            self.bytes.extend_from_slice(&buffer[..len]);
            self.after_carriage_return = buffer.get(len) == Some(&b'\r');
            self.input.consume(len + usize::from(line_break.is_some()));
            match line_break {
                Some(_) => break End::LineBreak,
                None if self.bytes.len() > self.longest => break End::TooLong,
                None => {}
            }
        };
        let number = self.finished + 1;
        self.finished += u64::from(end != End::TooLong);
        let is_trimmed = |character| is_blank(character) && !(self.keeps_tabs && character == '\t');
        let text = match String::from_utf8_lossy(&self.bytes) {
            Cow::Borrowed(text) => Cow::Borrowed(text.trim_matches(is_trimmed)),
            Cow::Owned(text) => Cow::Owned(text.trim_matches(is_trimmed).to_owned()),
        };
        Ok(Some(Line { number, is_utf8: matches!(text, Cow::Borrowed(_)), text, end }))
    }
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == BYTE_ORDER_MARK
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_ending_counts_once_wherever_the_buffer_breaks() {
        for capacity in 1..8 {
            let input = io::BufReader::with_capacity(capacity, "\u{feff}a\r\n\nb\r0123456789\nd".as_bytes());
            let mut lines = Lines::new(input, 6);
            let mut seen = Vec::new();
            while let Some(Line { number, text, end, .. }) = lines.read().unwrap() {
                seen.push(format!("{number} {text} {end:?}"));
            }
            let expected =
                "1 a LineBreak,2  LineBreak,3 b LineBreak,4 0123456 TooLong,4 789 LineBreak,5 d OfInput";
            assert_eq!(seen.join(","), expected);
        }
    }
}
