//! Cuts a line into the words that solutions are written in.

use crate::lines::is_blank;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Word<'a> {
    Open,
    Close,
    /// A column, or all the columns run together.
    Digits(&'a str),
    /// A file and a rank.
    Square(&'a str),
    /// Some squares of a drawn row.
    Drawn(&'a str),
    Unknown(&'a str),
}

fn is_separator(character: char) -> bool {
    is_blank(character) || matches!(character, ',' | ';' | '"' | '\'')
}

fn bracket(character: char) -> Option<Word<'static>> {
    match character {
        '[' | '(' | '{' => Some(Word::Open),
        ']' | ')' | '}' => Some(Word::Close),
        _ => None,
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The words of `line`, after any label such as `12:`.
pub(super) fn words(line: &str) -> impl Iterator<Item = Word<'_>> + Clone {
    let labelled = line.split_once(':').filter(|(label, _)| is_number(label.trim()));
    let mut rest = labelled.map_or(line, |(_, rest)| rest);
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(is_separator);
        if let Some(bracket) = bracket(rest.chars().next()?) {
            rest = &rest[1..];
            return Some(bracket);
        }
        let text;
        (text, rest) =
            rest.split_at(rest.find(|c| is_separator(c) || bracket(c).is_some()).unwrap_or(rest.len()));
        Some(classify(text))
    })
}

fn classify(text: &str) -> Word<'_> {
    let is_square = |text: &str| text.strip_prefix(|c: char| c.is_ascii_alphabetic()).is_some_and(is_number);
    if is_number(text) {
        Word::Digits(text)
    } else if text.bytes().all(|byte| matches!(byte, b'.' | b'Q' | b'q')) {
        Word::Drawn(text)
    } else if is_square(text) {
        Word::Square(text)
    } else {
        // Chess players write Qb4.
        text.strip_prefix(['Q', 'q']).filter(|rest| is_square(rest)).map_or(Word::Unknown(text), Word::Square)
    }
}
