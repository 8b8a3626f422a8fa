//! Queens that are listed as columns, as pairs of a row and a column, or as squares.

use winnow::Parser;
use winnow::ascii::{Caseless, digit1};
use winnow::combinator::{alt, delimited, not, opt, preceded, repeat, separated, separated_pair, terminated};
use winnow::token::{one_of, take_while};

use super::number::number;
use super::signs::{
    MOST_ITEMS, Taken, bracketed, gap, is_padding, items, maybe_quoted, spaces, unbracketed, unquoted, whole,
};

/// Some queens, with their numbers as they were written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::notation) enum List {
    Columns(Vec<i64>),
    /// Each queen's row and column.
    Pairs(Vec<[i64; 2]>),
    /// Each queen's rank, from 1 at the bottom, and its column from 0.
    Squares(Vec<[i64; 2]>),
}

impl List {
    /// Reads one queen or more, bare, in brackets or in quotes.
    pub(in crate::notation) fn read(text: &str) -> Option<Self> {
        let text = unquoted(text).unwrap_or(text);
        unbracketed(text).and_then(Self::read_bare).or_else(|| Self::read_bare(text))
    }

    fn read_bare(text: &str) -> Option<Self> {
        let text = text.trim_matches(|sign| is_padding(sign) || sign == '|');
        // As columns, `0,1 1,3` would be four queens.
        let comma_pairs = whole(text, separated(2..=MOST_ITEMS, comma_pair, gap_without_comma));
        comma_pairs
            .map(Self::Pairs)
            .or_else(|| whole(text, columns).map(Self::Columns))
            .or_else(|| whole(text, pairs).map(Self::Pairs))
            .or_else(|| whole(text, chain).map(Self::Columns))
            .or_else(|| whole(text, squares).map(Self::Squares))
    }

    /// The number of queens.
    pub(in crate::notation) fn len(&self) -> usize {
        match self {
            Self::Columns(columns) => columns.len(),
            Self::Pairs(queens) | Self::Squares(queens) => queens.len(),
        }
    }
}

/// `1 3 0 2`, `"1","3"`, `[1][3]` or `np.int64(1), np.int64(3)`.
fn columns(text: &mut &str) -> Taken<Vec<i64>> {
    let typed = preceded((Caseless("np."), name, opt(digit1)), bracketed(number));
    let column = alt((maybe_quoted(number), bracketed(number), typed));
    items(text, column)
}

/// `1-3-0-2`.
fn chain(text: &mut &str) -> Taken<Vec<i64>> {
    separated(4..=MOST_ITEMS, number, (spaces, '-', spaces)).parse_next(text)
}

fn pairs(text: &mut &str) -> Taken<Vec<[i64; 2]>> {
    items(text, pair)
}

fn gap_without_comma(text: &mut &str) -> Taken {
    preceded(not(','), gap).parse_next(text)
}

/// `0,1`.
fn comma_pair(text: &mut &str) -> Taken<[i64; 2]> {
    separated_pair(number, ',', number).map(Into::into).parse_next(text)
}

/// `(0, 1)`, `q(0, 1)`, `0-1`, `0/1`, an assignment, or a row and a column by name.
fn pair(text: &mut &str) -> Taken<[i64; 2]> {
    let in_brackets = alt((bracketed(two_numbers), bracketed(named_pair)));
    let joined = separated_pair(number, one_of(['-', '/']), number).map(Into::into);
    alt((preceded(opt(name), in_brackets), named_pair, assignment, joined, bracketed(definition)))
        .parse_next(text)
}

fn two_numbers(text: &mut &str) -> Taken<[i64; 2]> {
    separated_pair(number, gap, number).map(Into::into).parse_next(text)
}

/// `row 0, column 1`, `"row": 0, "col": 1` or `x=0, y=1`.
fn named_pair(text: &mut &str) -> Taken<[i64; 2]> {
    let called = |names: &'static [&str]| {
        let is_called = |name: &str| names.iter().any(|own| own.eq_ignore_ascii_case(name));
        preceded((maybe_quoted(name).verify(is_called), alt((assigns, gap))), number)
    };
    separated_pair(called(&["row", "x"]), gap, called(&["column", "col", "y"]))
        .map(Into::into)
        .parse_next(text)
}

/// `0: 1`, `"0": 1`, `row3 = 1`, `q[0] = 1`, `q(1) = 2` or `0 -> 1`.
fn assignment(text: &mut &str) -> Taken<[i64; 2]> {
    separated_pair(maybe_quoted(variable), assigns, number).map(Into::into).parse_next(text)
}

/// `define-fun row3 () Int 1`, as SMT solvers print it.
fn definition(text: &mut &str) -> Taken<[i64; 2]> {
    let variable = preceded((Caseless("define-fun"), spaces), variable);
    separated_pair(variable, (spaces, "()", spaces, Caseless("Int"), spaces), number)
        .map(Into::into)
        .parse_next(text)
}

/// The number in `0`, `row3` or `q[0]`.
fn variable(text: &mut &str) -> Taken<i64> {
    preceded(opt(name), alt((number, bracketed(number)))).parse_next(text)
}

fn assigns(text: &mut &str) -> Taken {
    delimited(spaces, alt(("=>", "->", ":", "=")), spaces).void().parse_next(text)
}

fn name<'a>(text: &mut &'a str) -> Taken<&'a str> {
    take_while(1.., |sign: char| sign.is_ascii_alphabetic() || sign == '_').parse_next(text)
}

/// `b4 d3`, `Qb4, Qd3` or `b4d3`.
fn squares(text: &mut &str) -> Taken<Vec<[i64; 2]>> {
    repeat(1..=MOST_ITEMS, terminated(maybe_quoted(square), opt(gap))).parse_next(text)
}

fn square(text: &mut &str) -> Taken<[i64; 2]> {
    let letter = || one_of(|sign: char| sign.is_ascii_alphabetic());
    let file = alt((preceded(one_of(['Q', 'q', '♛', '♕']), letter()), letter())).parse_next(text)?;
    let rank = take_while(1..=2, '0'..='9').parse_to().parse_next(text)?;
    Ok([rank, i64::from(file.to_ascii_lowercase() as u8 - b'a')])
}
