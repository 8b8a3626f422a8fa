//! What may stand before a solution on its line.
//!
//! A label is words (`Answer`), an index (`#3`, `3.`, `3)`, `[3]`), short text that ends in `:`, `=`, `->`, `is` or `at`,
//! or several of these. A number followed by a bare word is no label, since `0 oops 7 5 2` is a spoilt solution.

use winnow::Parser;
use winnow::ascii::{digit1, space1};
use winnow::combinator::{alt, not, opt, peek};
use winnow::token::one_of;

use super::sentence::{Kind, has_list, is_sentence, tokens};
use super::signs::{Taken, bracketed, is_padding, spaces, whole};

/// The most bytes in a label.
const LONGEST: usize = 200;

/// Each place at which a label may end, from the start of the line itself.
pub(in crate::notation) fn ends(line: &str) -> impl Iterator<Item = usize> {
    let text = &line[..line.floor_char_boundary(LONGEST)];
    let mut last = None;
    std::iter::from_fn(move || {
        let end = last.map_or(Some(0), |last| next_end(text, last))?;
        // An index is never left to be read as the first column.
        let mut rest = &text[end..];
        opt(index).parse_next(&mut rest).ok()?;
        last = Some(text.len() - rest.len());
        last
    })
}

/// The first place after `start` at which a label may end.
fn next_end(text: &str, start: usize) -> Option<usize> {
    let rest = &text[start..];
    let mut has_only_words = true;
    for token in tokens(rest) {
        let after = &rest[token.end..];
        let is_end = match token.kind {
            Kind::Sign => [":", "=", ">", "→"].contains(&token.text) && !after.starts_with('>'),
            Kind::Word if ["is", "are", "at"].iter().any(|word| word.eq_ignore_ascii_case(token.text)) => {
                true
            }
            // After a label's end, a word with a comma is the list's first item.
            Kind::Word | Kind::Stamp => has_only_words && (start == 0 || !after.starts_with([',', ';'])),
            Kind::Number | Kind::Other => false,
        };
        if is_end {
            return Some(start + token.end);
        }
        has_only_words &= matches!(token.kind, Kind::Word | Kind::Stamp | Kind::Sign);
    }
    None
}

/// `#3`, `3.`, `3)` or `[3]`, unless it is the first of a list, as in `1. 3. 0. 2.` and `[1] [3] [0] [2]`.
fn index(text: &mut &str) -> Taken {
    let digits: fn(&mut &str) -> Taken = |text| digit1.void().parse_next(text);
    let hashed = ('#', digit1, opt(one_of([':', '.', ')'])), peek(space1)).void();
    let dotted = (digit1, '.', space1, not((digit1, '.', not(digit1)))).void();
    let closed = (digit1, ')').void();
    let boxed = (bracketed(digits), space1, not(alt((bracketed(digits), one_of([':', '=']).void())))).void();
    (spaces, alt((hashed, dotted, closed, boxed))).void().parse_next(text)
}

/// Whether text that [`ends`] has cut off is a label, and hides no other solution.
pub(in crate::notation) fn is_label(text: &str) -> bool {
    let numbers = tokens(text).filter(|token| token.kind == Kind::Number).count();
    numbers <= 2 && !has_list(text) || is_sentence(text)
}

/// Whether the text is a label for a solution in brackets. There any sentence will do, a bare number or a bullet.
pub(in crate::notation) fn is_label_before_bracket(text: &str) -> bool {
    let is_number = text.trim_matches(is_padding).bytes().all(|byte| byte.is_ascii_digit());
    is_number
        || ["-", "*", "#", "'"].contains(&text)
        || is_caption(text)
        || is_sentence(text)
        || ends(text).any(|end| end == text.len()) && is_label(text)
}

/// Whether the line is an index alone: `#3`, `3.`, `3)` or `3:`.
pub(in crate::notation) fn is_caption(text: &str) -> bool {
    let closer = || one_of([':', '.', ')']);
    whole(text, alt((('#', digit1, opt(closer())).void(), (digit1, closer()).void()))).is_some()
}
