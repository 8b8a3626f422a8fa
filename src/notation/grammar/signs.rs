//! The punctuation that several grammars share.

use winnow::Parser;
use winnow::combinator::{alt, delimited};
use winnow::error::EmptyError;

use crate::puzzle::limits::MAX_CHECKED_N;

/// A parser says only whether it fits. The cause of a refusal is that no parser does.
pub(super) type Taken<T = ()> = Result<T, EmptyError>;

/// One more item than any board has queens, so that a longer list takes no more memory and is still too long.
pub(super) const MOST_ITEMS: usize = MAX_CHECKED_N as usize + 1;

/// Room for most lists, so that few have to grow.
const USUAL_ITEMS: usize = 32;

pub(super) const BARS: [char; 5] = ['|', '│', '┃', '║', '¦'];
pub(super) const QUOTES: [char; 2] = ['"', '\''];

/// What `parser` makes of `text`, if it takes all of it.
pub(super) fn whole<'a, T>(mut text: &'a str, mut parser: impl Parser<&'a str, T, EmptyError>) -> Option<T> {
    parser.parse_next(&mut text).ok().filter(|_| text.is_empty())
}

/// Whether a spreadsheet may have put the sign at either end of a line.
pub(in crate::notation) fn is_padding(sign: char) -> bool {
    sign.is_whitespace() || sign == ',' || sign == ';'
}

/// What stands within the brackets at the two ends of `text`.
pub(in crate::notation) fn unbracketed(text: &str) -> Option<&str> {
    let mut signs = text.chars();
    let ends = (signs.next()?, signs.next_back()?);
    matches!(ends, ('[', ']') | ('(', ')') | ('{', '}') | ('<', '>')).then_some(signs.as_str())
}

/// What stands within the quotes at the two ends of `text`, if it has no others.
pub(super) fn unquoted(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|sign| QUOTES.contains(sign))?;
    text[1..].strip_suffix(quote).filter(|inside| !inside.contains(quote))
}

/// Any amount of white space, or none.
pub(super) fn spaces(text: &mut &str) -> Taken {
    *text = text.trim_start();
    Ok(())
}

/// White space, or one comma, semicolon or bar with any white space round it.
pub(super) fn gap(text: &mut &str) -> Taken {
    let rest = text.trim_start();
    let rest = rest.strip_prefix([',', ';', '|']).map_or(rest, str::trim_start);
    if rest.len() == text.len() {
        return Err(EmptyError);
    }
    *text = rest;
    Ok(())
}

/// Takes what `parser` does, bare or in quotes.
pub(super) fn maybe_quoted<'a, T>(
    parser: fn(&mut &'a str) -> Taken<T>,
) -> impl Parser<&'a str, T, EmptyError> {
    alt((parser, delimited('"', parser, '"'), delimited('\'', parser, '\'')))
}

/// Takes what `parser` does, in brackets of any kind.
pub(super) fn bracketed<'a, T>(parser: fn(&mut &'a str) -> Taken<T>) -> impl Parser<&'a str, T, EmptyError> {
    let within = move |opener: char, closer: char| delimited((opener, spaces), parser, (spaces, closer));
    alt((within('(', ')'), within('[', ']'), within('{', '}')))
}

/// Takes one item or more, with a [`gap`] between each two. An item in brackets needs none before it.
pub(super) fn items<'a, T>(
    text: &mut &'a str,
    mut item: impl Parser<&'a str, T, EmptyError>,
) -> Taken<Vec<T>> {
    let first = item.parse_next(text)?;
    let mut items = Vec::with_capacity(USUAL_ITEMS);
    items.push(first);
    while !text.is_empty() && items.len() < MOST_ITEMS {
        if !text.starts_with(['(', '[', '{']) {
            gap(text)?;
        }
        items.push(item.parse_next(text)?);
    }
    Ok(items)
}
