//! The one tokeniser: a text's whole numbers, and the wording round them.

use std::ops::Range;

/// What a number stands for where a program has placed no queen.
pub(super) const UNPLACED: i64 = -1;

/// Programs print these where they have placed no queen.
const NOTHINGS: [&str; 5] = ["none", "null", "nil", "nan", "undefined"];

/// A whole number, or a word for the lack of one.
#[derive(Clone, Debug)]
pub(super) struct Number {
    pub(super) value: i64,
    pub(super) span: Range<usize>,
}

impl Number {
    /// Whether it is no part of a word, as it is in `row3` or `5ms`.
    pub(super) fn stands_alone(&self, text: &str) -> bool {
        !text[..self.span.start].ends_with(char::is_alphabetic)
            && !text[self.span.end..].starts_with(char::is_alphabetic)
    }
}

/// Fractions, dates and times of day are not among them.
pub(super) fn numbers(text: &str) -> impl Iterator<Item = Number> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let start = at + bytes[at..].iter().position(u8::is_ascii_alphanumeric)?;
            let (len, value) =
                if bytes[start].is_ascii_digit() { numeral(&text[start..]) } else { word(&text[start..]) };
            at = start + len;
            // In `0-1` the dash only parts two numbers.
            let is_negative = text[..start]
                .strip_suffix('-')
                .is_some_and(|before| !before.ends_with(char::is_alphanumeric));
            match value {
                Some(value @ 1..) if is_negative => {
                    return Some(Number { value: -value, span: start - 1..at });
                }
                Some(value) => return Some(Number { value, span: start..at }),
                None => {}
            }
        }
    })
}

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The length of the numeral that `text` starts with, and its value if that is whole.
fn numeral(text: &str) -> (usize, Option<i64>) {
    let whole = digits(text);
    let more = |at: usize, marks: &[&str]| {
        let rest =
            marks.iter().find_map(|mark| text[at..].strip_prefix(mark)).filter(|rest| digits(rest) > 0);
        rest.map_or(at, |rest| text.len() - rest.len() + digits(rest))
    };
    if let Some(mark) = text.get(whole..=whole).filter(|mark| "-/:".contains(mark)) {
        let (second, third) = (more(whole, &[mark]), more(more(whole, &[mark]), &[mark]));
        let is_date =
            whole >= 2 && second == whole + 3 && third >= second + 3 && more(third, &[mark]) == third;
        if is_date && !text[third..].starts_with(mark) {
            return (more(third, &["."]), None);
        }
    }
    let end = more(more(whole, &["."]), &["e+", "e-", "E+", "E-", "e", "E"]);
    if end == whole {
        return (whole, Some(text[..whole].parse().unwrap_or(i64::MAX)));
    }
    (end, text[..end].parse().ok().filter(|value: &f64| value.fract() == 0.0).map(|value| value as i64))
}

/// The length of the word that `text` starts with, and its value if it stands for a number.
fn word(text: &str) -> (usize, Option<i64>) {
    let len = text.bytes().take_while(u8::is_ascii_alphabetic).count();
    let is_among = |words: &[&str]| words.iter().any(|word| text[..len].eq_ignore_ascii_case(word));
    // The digits of `np.int64(3)` name a type.
    let width = if is_among(&["int", "uint", "float"]) { digits(&text[len..]) } else { 0 };
    (len + width, is_among(&NOTHINGS).then_some(UNPLACED))
}

/// What stays the same from one solution to the next: `Solution 12: ` gives `solution#:`.
pub(super) fn wording(text: &str) -> String {
    let (mut wording, mut is_in_number) = (String::new(), false);
    for mark in text.chars() {
        let continues = is_in_number && (mark == '.' || mark.is_ascii_digit());
        is_in_number = continues || mark.is_ascii_digit();
        match mark {
            _ if continues || is_spacing(mark) || "\"'".contains(mark) => {}
            '0'..='9' => wording.push('#'),
            _ => wording.extend(mark.to_lowercase()),
        }
    }
    wording
}

pub(super) fn is_spacing(mark: char) -> bool {
    mark.is_whitespace() || mark == ','
}

/// The runs of two letters or more. A lone letter may be a file, or a mark.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|mark: char| !mark.is_alphabetic()).filter(|word| word.chars().nth(1).is_some())
}

pub(super) fn has_words(text: &str) -> bool {
    words(text).next().is_some()
}

pub(super) fn has_letters(text: &str) -> bool {
    text.contains(char::is_alphabetic)
}
