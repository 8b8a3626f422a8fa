//! A row or a column, as programs print it.

use winnow::Parser;
use winnow::ascii::{alpha1, digit0, digit1};
use winnow::combinator::{alt, opt};
use winnow::error::EmptyError;
use winnow::token::one_of;

use super::signs::{Taken, whole};

/// The column of a queen that a program has not placed.
pub(in crate::notation) const UNPLACED: i64 = -1;

/// Whether programs print this word where they have placed no queen.
pub(super) fn means_unplaced(word: &str) -> bool {
    ["none", "null", "nil", "nan", "undefined"].iter().any(|own| own.eq_ignore_ascii_case(word))
}

/// The value of `text`, if all of it is a number.
pub(in crate::notation) fn value_of(text: &str) -> Option<i64> {
    whole(text, number)
}

/// `3`, `-1`, `3.`, `3.0`, `1.2e+01` or `None`. A fraction is no number.
pub(super) fn number(text: &mut &str) -> Taken<i64> {
    alt((numeral, alpha1.verify(means_unplaced).value(UNPLACED))).parse_next(text)
}

fn numeral(text: &mut &str) -> Taken<i64> {
    let start = *text;
    let integer = (opt('-'), digit1).take().parse_next(text)?;
    if !text.starts_with(['.', 'e', 'E']) {
        // Too large a number is still a number, and so a queen off the board.
        return Ok(integer.parse().unwrap_or(i64::MAX));
    }
    let exponent = (one_of(['e', 'E']), opt(one_of(['+', '-'])), digit1);
    (opt(('.', digit0)), opt(exponent)).parse_next(text)?;
    let value = start[..start.len() - text.len()].parse::<f64>().map_err(|_| EmptyError)?;
    if value.fract() == 0.0 { Ok(value as i64) } else { Err(EmptyError) }
}
