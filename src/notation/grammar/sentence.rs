//! Titles, captions and footers.
//!
//! A sentence is the only prose that is passed over, so its rule is made to fail a solution with a spoilt queen:
//!
//! - it has a word;
//! - it never has three other things in a row, and does not start with two numbers, or a number and a comma;
//! - from one colon to the next, three numbers or more come with as many words;
//! - it has no list in brackets, and names two squares at most.

use winnow::Parser;
use winnow::ascii::digit1;
use winnow::combinator::{alt, not, opt, repeat};
use winnow::error::EmptyError;
use winnow::token::{one_of, take_while};

use super::number::{means_unplaced, value_of};
use super::signs::{BARS, QUOTES, Taken, is_padding, spaces};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::notation) enum Kind {
    /// Two letters in a row with two digits at most, a letter before `=` or `:`, or the `s` after a number.
    Word,
    /// A date, a time of day, a version or a size such as `8x8`. A stamp counts as a word.
    Stamp,
    /// Anything else with a digit in it, or a word such as `None`.
    Number,
    /// Anything else, such as `?`.
    Other,
    /// Punctuation, which only parts the other tokens. The rule of sentences calls those *things*.
    Sign,
}

/// The text between spaces and signs, or one sign.
#[derive(Clone, Copy, Debug)]
pub(in crate::notation) struct Token<'a> {
    pub(in crate::notation) kind: Kind,
    pub(in crate::notation) text: &'a str,
    /// Where the token ends in the line, in bytes.
    pub(in crate::notation) end: usize,
}

impl Token<'_> {
    /// The column from 0 and the rank, if this is a square such as `b4` or `Qb4`.
    pub(in crate::notation) fn square(&self) -> Option<[u32; 2]> {
        let name = self.text.trim_end_matches(['.', '!', '?']);
        let (letters, rank) = name.split_at(name.find(|sign: char| sign.is_ascii_digit())?);
        let ([file] | [b'q' | b'Q', file]) = letters.as_bytes() else { return None };
        // In base 36, the letters are the digits from 10.
        let column = char::from(*file).to_digit(36)? - 10;
        (rank.len() <= 2).then_some([column, rank.parse().ok()?])
    }
}

fn is_sign(sign: char) -> bool {
    let is_bracket = matches!(sign, '(' | ')' | '[' | ']' | '{' | '}' | '<' | '>');
    is_bracket
        || matches!(sign, ',' | ';' | ':' | '=' | '*' | '#' | '-' | '→')
        || QUOTES.contains(&sign)
        || BARS.contains(&sign)
}

pub(in crate::notation) fn tokens(line: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = line;
    let mut follows_number = false;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let start = rest;
        let first = rest.chars().next()?;
        let kind = if is_sign(first) {
            rest = &rest[first.len_utf8()..];
            Kind::Sign
        } else if let Ok(Some(kind)) = opt(digits_with_signs).parse_next(&mut rest) {
            kind
        } else {
            let len = rest.find(|sign: char| sign.is_whitespace() || is_sign(sign)).unwrap_or(rest.len());
            rest = &rest[len..];
            kind_of(&start[..len], follows_number, rest)
        };
        follows_number = kind == Kind::Number;
        Some(Token { kind, text: &start[..start.len() - rest.len()], end: line.len() - rest.len() })
    })
}

/// Takes a token that has signs or spaces within it: a stamp, or a number such as `14,200`.
fn digits_with_signs(text: &mut &str) -> Taken<Kind> {
    // Most numbers are none of these, and trying each form would take a fifth of the time of a numbered list.
    let after_digits = text.trim_start_matches(|sign: char| sign.is_ascii_digit());
    let goes_on = matches!(after_digits.as_bytes(), [b'-' | b'/' | b':' | b'.' | b',', b'0'..=b'9', ..]);
    if !goes_on && !after_digits.trim_start().starts_with(['x', 'X', '×']) {
        return Err(EmptyError);
    }
    let digits = |len: usize| take_while(len, '0'..='9');
    let short = || take_while(1..=2, '0'..='9');
    let time = || (short(), ':', digits(2), ':', digits(2), opt((one_of(['.', ',']), digit1)), opt('Z'));
    let dash = || one_of(['-', '/']);
    let date = alt((
        (digits(4), dash(), digits(2), dash(), digits(2), opt(('T', time()))).void(),
        (short(), dash(), short(), dash(), digits(4)).void(),
    ));
    let version = (digit1, repeat::<_, _, (), _, _>(2, ('.', digit1)));
    let size = (digit1, spaces, one_of(['x', 'X', '×']), spaces, digit1).verify(|size| size.0 == size.4);
    let stamp = alt((date, time().void(), version.void(), size.void())).value(Kind::Stamp);
    let grouped = (take_while(1..=3, '0'..='9'), repeat::<_, _, (), _, _>(1.., (',', digits(3))));
    let kind = alt((stamp, grouped.value(Kind::Number))).parse_next(text)?;
    not((opt(one_of(['.', ',', '/', '-'])), digit1)).parse_next(text)?;
    Ok(kind)
}

/// The kind of a token that is no sign, and has none within it. `rest` is the line after the token.
fn kind_of(text: &str, follows_number: bool, rest: &str) -> Kind {
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    if digits == text.len() {
        return Kind::Number;
    }
    let has_two_letters =
        text.split(|sign: char| !sign.is_alphabetic()).any(|run| run.chars().nth(1).is_some());
    let is_letter = text.parse().is_ok_and(char::is_alphabetic);
    let is_name = || rest.trim_start_matches(QUOTES).trim_start().starts_with(['=', ':']);
    let is_unit = follows_number && ["s", "s."].contains(&text);
    if means_unplaced(text.trim_end_matches('.')) {
        Kind::Number
    } else if has_two_letters && digits <= 2 || is_letter && is_name() || is_unit {
        Kind::Word
    } else if digits > 0 {
        Kind::Number
    } else {
        Kind::Other
    }
}

/// Why the text is no sentence, as a clause that starts with "it". `None` if it is one.
pub(in crate::notation) fn objection(text: &str) -> Option<&'static str> {
    let things = || tokens(text).filter(|token| token.kind != Kind::Sign);
    let is_word = |token: &Token| matches!(token.kind, Kind::Word | Kind::Stamp);
    let mut others_in_a_row = things().scan(0, |others, token| {
        *others = if is_word(&token) { 0 } else { *others + 1 };
        Some(*others)
    });
    if !things().any(|token| is_word(&token)) {
        Some("it has no word")
    } else if others_in_a_row.any(|others| others == 3) {
        Some("it has three things in a row that are no words")
    } else if starts_as_a_list(text) || has_more_numbers_than_words(text) {
        Some("it has too many numbers for its words")
    } else if has_list(text) {
        Some("it has a list in brackets")
    } else if things().filter_map(|token| token.square()).nth(2).is_some() {
        Some("it names more than two squares")
    } else {
        text.contains('\n').then_some("its bracket does not close on the same line")
    }
}

pub(in crate::notation) fn is_sentence(text: &str) -> bool {
    objection(text).is_none()
}

/// Whether the text starts with two numbers, or with a number and a comma or semicolon.
fn starts_as_a_list(text: &str) -> bool {
    let mut tokens = tokens(text).skip_while(|token| token.text.starts_with(is_padding));
    let goes_on = |token: Token| token.kind == Kind::Number || token.text.starts_with(is_padding);
    tokens.next().is_some_and(|first| first.kind == Kind::Number) && tokens.next().is_some_and(goes_on)
}

fn has_more_numbers_than_words(text: &str) -> bool {
    let are_too_many = |numbers: usize, words: usize| numbers > words.max(2);
    let mut numbers = 0;
    let mut words = 0;
    for token in tokens(text) {
        match token.kind {
            Kind::Number => numbers += 1,
            Kind::Word | Kind::Stamp => words += 1,
            Kind::Sign if token.text == ":" && are_too_many(numbers, words) => return true,
            Kind::Sign if token.text == ":" => {
                numbers = 0;
                words = 0;
            }
            Kind::Sign | Kind::Other => {}
        }
    }
    are_too_many(numbers, words)
}

/// Whether the text shows a list: by a brace, by a comma or another bracket within square brackets, by `= [`, or by a number
/// and a comma that open a parenthesis.
pub(super) fn has_list(text: &str) -> bool {
    let mut is_in_square_brackets = false;
    // The two tokens before this one, the nearer last.
    let mut before: [Option<Token>; 2] = [None; 2];
    for token in tokens(text) {
        let [second_last, last] = before.map(|token| token.map_or("", |token| token.text));
        let follows_number = before[1].is_some_and(|last| last.kind == Kind::Number);
        let is_list = match token.text {
            "{" => true,
            "[" => is_in_square_brackets || last == "=" || last == ":",
            "(" | ";" => is_in_square_brackets,
            "," => is_in_square_brackets || follows_number && second_last == "(",
            ":" => follows_number && ["(", "["].contains(&second_last),
            _ => false,
        };
        if is_list {
            return true;
        }
        is_in_square_brackets = token.text == "[" || is_in_square_brackets && token.text != "]";
        before = [before[1], Some(token)];
    }
    false
}

/// The value of each of the text's numbers, or `None` for one that is no whole number.
pub(in crate::notation) fn numbers(text: &str) -> impl Iterator<Item = Option<i64>> {
    tokens(text).filter(|token| token.kind == Kind::Number).map(|token| {
        let before = text[..token.end - token.text.len()].strip_suffix('-');
        let is_negative = before.is_some_and(|before| !before.ends_with(char::is_alphanumeric));
        value_of(token.text).map(|value| if is_negative { -value } else { value })
    })
}

/// The text's *wording*, which is what stays the same from one solution's line to the next: `Solution 12:` gives `solution 0 : `.
///
/// A space follows each token, so that one wording starts another only with whole tokens.
pub(in crate::notation) fn wording(text: &str) -> String {
    const MOST_TOKENS: usize = 24;
    let says_nothing = |token: &Token| token.text == "-" || token.text.starts_with(QUOTES);
    let mut wording = String::new();
    for token in tokens(text).filter(|token| !says_nothing(token)).take(MOST_TOKENS) {
        match token.kind {
            Kind::Stamp => wording.push_str("0:0"),
            Kind::Number if token.text.ends_with('.') => wording.push_str("0."),
            Kind::Number => wording.push('0'),
            Kind::Word | Kind::Other | Kind::Sign => {
                for same in token.text.split_inclusive(|sign: char| sign.is_ascii_digit()) {
                    let letters = same.trim_end_matches(|sign: char| sign.is_ascii_digit());
                    wording.extend(letters.chars().flat_map(char::to_lowercase));
                    if letters.len() < same.len() && !wording.ends_with('0') {
                        wording.push('0');
                    }
                }
            }
        }
        wording.push(' ');
    }
    wording
}
