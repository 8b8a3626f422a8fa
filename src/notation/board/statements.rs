//! The grammar of CSPLib's instances for problems 079 and 080: `letting n = 8`, `letting init = [[0, 1]]`.

use winnow::Parser;
use winnow::ascii::{Caseless, dec_int, multispace1, space0, space1};
use winnow::combinator::{alt, delimited, opt, preceded, repeat, separated_pair, terminated};
use winnow::error::EmptyError;
use winnow::token::{one_of, take_till, take_while};

use super::stated::{Statement, Value};
use crate::notation::grammar::is_padding;
use crate::notation::text::{Parsed, not_understood, quoted, wrong};

type Taken<T = ()> = Result<T, EmptyError>;

/// Whether a statement starts here. Without `letting`, only a list makes one, since `Title: Nauck` is a sentence.
pub(super) fn starts_here(mut text: &str) -> bool {
    alt((letting, (name, is, '[').void())).parse_next(&mut text).is_ok()
}

/// Takes the statements that start on `line`, up to the end of the line on which the last one ends.
pub(super) fn read(text: &mut &str, mut line: u64) -> Parsed<Vec<Statement>> {
    let mut statements = Vec::new();
    while !text.is_empty() && !text.starts_with('\n') {
        let start = *text;
        let first_line = start.lines().next().unwrap_or_default();
        let Ok(name) = delimited(opt(letting), name, alt((is, space1.void()))).parse_next(text) else {
            return not_understood(
                line,
                format!("{} is no statement, such as `letting n = 8`", quoted(first_line)),
            );
        };
        let line_at = |rest: &str| line + start[..start.len() - rest.len()].matches('\n').count() as u64;
        let value = if text.starts_with('[') {
            list(text, line)?
        } else if let Ok(value) = one_value.parse_next(text) {
            Value::Text(value.to_owned())
        } else {
            return wrong(line, format!("{} has no value", quoted(name)));
        };
        statements.push(Statement { line, name: name.to_lowercase(), value });
        line = line_at(text);
        *text = text.trim_start_matches(|sign| sign != '\n' && (is_padding(sign) || sign == '"'));
        let _ = opt(comment).parse_next(text);
    }
    Ok(statements)
}

/// The word `letting`, perhaps after a quote, since a spreadsheet may put a whole statement in quotes.
fn letting(text: &mut &str) -> Taken {
    (opt('"'), Caseless("letting"), space1).void().parse_next(text)
}

fn name<'a>(text: &mut &'a str) -> Taken<&'a str> {
    let rest = take_while(0.., |sign: char| sign.is_alphanumeric() || sign == '_');
    (one_of(char::is_alphabetic), rest).take().parse_next(text)
}

/// What joins a name to its value: `=`, `:` or `be`.
fn is(text: &mut &str) -> Taken {
    let sign = alt(((space0, one_of(['=', ':'])).void(), (space1, Caseless("be")).void()));
    terminated(sign, between).parse_next(text)
}

fn one_value<'a>(text: &mut &'a str) -> Taken<&'a str> {
    let string = delimited('"', take_till(0.., ['"', '\n']), '"');
    let word = take_till(1.., |sign| is_padding(sign) || "\"$".contains(sign));
    alt((string, word)).parse_next(text)
}

fn comment(text: &mut &str) -> Taken {
    (alt(("$", "#", "%", "//")), take_till(0.., '\n')).void().parse_next(text)
}

/// White space, line breaks and comments.
fn between(text: &mut &str) -> Taken {
    repeat(0.., alt((multispace1.void(), comment))).parse_next(text)
}

/// What may stand between items: also commas, and the range with which a list may end, as in `[1, 2; int(1..2)]`.
fn between_items(text: &mut &str) -> Taken {
    let range = (Caseless("int("), take_while(1.., ('0'..='9', '.')), ')').void();
    repeat(0.., alt((multispace1.void(), comment, one_of([',', ';']).void(), range))).parse_next(text)
}

fn pair(text: &mut &str) -> Taken<[i64; 2]> {
    let gap = between_items.take().verify(|gap: &str| !gap.is_empty());
    let numbers = separated_pair(dec_int, gap, dec_int).map(Into::into);
    delimited(('[', between), numbers, (between_items, ']')).parse_next(text)
}

/// Takes a list that starts on `line`. A list with anything but pairs takes the rest of the text, since it is refused.
fn list(text: &mut &str, mut line: u64) -> Parsed<Value> {
    let mut pairs = Vec::new();
    *text = &text[1..];
    loop {
        line += between_items.take().parse_next(text).map_or(0, |gap| gap.matches('\n').count() as u64);
        if text.is_empty() {
            return wrong(line - 1, "the list is not closed");
        }
        match alt((pair.with_taken().map(Some), preceded(']', "".value(None)))).parse_next(text) {
            Ok(Some((pair, taken))) => {
                pairs.push((line, pair));
                line += taken.matches('\n').count() as u64;
            }
            Ok(None) => return Ok(Value::Pairs(pairs)),
            Err(EmptyError) => {
                *text = "";
                return Ok(Value::OtherList(line));
            }
        }
    }
}
