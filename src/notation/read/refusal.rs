//! Says why a line that no grammar takes is refused. Nothing here changes a verdict.

use super::candidate::{FEWEST_QUEENS, too_large};
use crate::notation::grammar::number::value_of;
use crate::notation::grammar::row::Row;
use crate::notation::grammar::sentence::{Kind, Token, objection, tokens};
use crate::notation::text::{Parsed, not_understood, quoted};
use crate::puzzle::limits::MAX_CHECKED_N;

pub(super) fn refuse<T>(line: u64, text: &str) -> Parsed<T> {
    let numbers = tokens(text).filter(|token| token.kind == Kind::Number).count();
    if numbers > MAX_CHECKED_N as usize {
        return too_large(line);
    }
    let has_dots = tokens(text).any(|token| ["...", "…"].contains(&token.text));
    let cause = if has_dots && (numbers > 0 || text.trim() == "...") {
        "was cut short with \"...\" when it was printed, so it lacks queens".to_owned()
    } else if numbers == 0 && Row::read(text, |marks| marks.len() >= FEWEST_QUEENS).is_some() {
        "has more marks than a queen and an empty square".to_owned()
    } else if let Some(misfit) = only_misfit(text).filter(|_| numbers >= FEWEST_QUEENS - 1) {
        format!("is no solution and no sentence, since {} is no queen", quoted(misfit.text))
    } else {
        format!(
            "is no solution, queen or row, and no sentence, since {}",
            objection(text).unwrap_or_default()
        )
    };
    not_understood(line, format!("{} {cause}", quoted(text)))
}

/// The one thing after the first number that is neither a whole number nor a square.
fn only_misfit(text: &str) -> Option<Token<'_>> {
    let fits = |token: &Token| {
        token.kind == Kind::Sign || value_of(token.text).is_some() || token.square().is_some()
    };
    let mut misfits =
        tokens(text).skip_while(|token| token.kind != Kind::Number).filter(|token| !fits(token));
    misfits.next().filter(|_| misfits.next().is_none())
}
