//! Cuts text into the words that solutions are written in.

use crate::lines::is_blank;

pub(super) const BARS: [char; 4] = ['|', '│', '┃', '║'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// A whole number, however it is written. One that is too large stands at the greatest.
    Number(u32),
    /// Two of them, joined as in `1-2` or `1/2`.
    Pair(u32, u32),
    /// A number that is negative or has a fraction.
    BadNumber,
    /// A file and a rank.
    Square,
    /// What ends a label.
    Colon,
    Word,
}

/// What stands before a token. A looser gap parts groups of tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Comma,
    Space,
    Semicolon,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    pub(super) kind: Kind,
    pub(super) gap: Gap,
}

impl Token<'_> {
    pub(super) fn number(&self) -> Option<u32> {
        if let Kind::Number(number) = self.kind { Some(number) } else { None }
    }
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_separator(character: char) -> bool {
    is_blank(character)
        || matches!(character, ',' | ';' | '"' | '\'' | '`' | '<' | '>')
        || BARS.contains(&character)
}

/// The text has no brackets.
pub(super) fn tokens(mut rest: &str) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || {
        let (between, text);
        (between, rest) = rest.split_at(rest.find(|c| !is_separator(c))?);
        let is_colon = rest.starts_with([':', '=']);
        let ends = |c: char| {
            if is_colon { !matches!(c, ':' | '=' | '>') } else { is_separator(c) || matches!(c, ':' | '=') }
        };
        (text, rest) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
        let gap = match between {
            "," => Gap::Comma,
            _ if between.contains(';') => Gap::Semicolon,
            _ => Gap::Space,
        };
        Some(Token { text, kind: if is_colon { Kind::Colon } else { classify(text) }, gap })
    })
}

fn classify(text: &str) -> Kind {
    let whole = |digits: &str| is_digits(digits).then(|| digits.parse().unwrap_or(u32::MAX));
    if let Some(number) = whole(text) {
        return Kind::Number(number);
    }
    let unstopped = text.strip_suffix('.').unwrap_or(text);
    let is_numeric = text.trim_start_matches(['-', '+']).starts_with(|c: char| c.is_ascii_digit());
    if let Some(value) = unstopped.parse::<f64>().ok().filter(|_| is_numeric) {
        return if value >= 0.0 && value.fract() == 0.0 {
            Kind::Number(value as u32)
        } else {
            Kind::BadNumber
        };
    }
    match unstopped.split_once(['-', '/']).and_then(|(row, column)| whole(row).zip(whole(column))) {
        Some((row, column)) => Kind::Pair(row, column),
        None if square(text).is_some() => Kind::Square,
        None if text.eq_ignore_ascii_case("true") => Kind::Number(1),
        None if text.eq_ignore_ascii_case("false") => Kind::Number(0),
        None if text == "→" => Kind::Colon,
        None => Kind::Word,
    }
}

/// The file and rank in a token. Chess players write Qb4, and `Q000` is a drawn row.
pub(super) fn square(text: &str) -> Option<&str> {
    let is_square = |text: &&str| {
        text.strip_prefix(|c: char| c.is_ascii_alphabetic())
            .is_some_and(|rank| is_digits(rank) && !rank.starts_with("00"))
    };
    let text = text.strip_suffix('.').unwrap_or(text);
    Some(text).filter(is_square).or_else(|| text.strip_prefix(['Q', 'q']).filter(is_square))
}
