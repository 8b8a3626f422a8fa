//! One row of a grid: a mark for each square, whatever parts, frames and numbers them.

use winnow::Parser;
use winnow::ascii::{Caseless, digit1};
use winnow::combinator::{alt, delimited, opt, preceded, separated, terminated};
use winnow::token::{any, one_of, take_while};

use super::number::number;
use super::signs::{BARS, MOST_ITEMS, Taken, gap, is_padding, items, unbracketed, unquoted, whole};

/// The mark of a cell with nothing in it.
pub(in crate::notation) const BLANK: char = ' ';

/// The mark of a cell that says `None` or `null`.
pub(in crate::notation) const NONE: char = '∅';

/// The marks that are queens whatever else is drawn.
pub(in crate::notation) const QUEENS: [char; 4] = ['q', '♛', '♕', '👑'];

/// The marks for the colours of empty squares. A board with a queen's mark may have several shades.
pub(super) const SHADES: [char; 12] = ['■', '□', '▪', '▫', '◼', '◻', '⬛', '⬜', '█', '░', '▒', '▓'];

/// Unicode's variation selectors, which only say how the character before them is drawn.
const SELECTORS: [char; 2] = ['\u{fe0e}', '\u{fe0f}'];

#[derive(Clone, Debug)]
pub(in crate::notation) struct Row {
    /// A mark for each square, in lower case.
    pub(in crate::notation) marks: Vec<char>,
    /// The number before the squares.
    pub(in crate::notation) number: Option<u32>,
}

impl Row {
    /// Reads a row whose marks are `wanted`. A `0` or a `1` at either end is a mark if it can be, and else a number.
    pub(in crate::notation) fn read(text: &str, wanted: impl Fn(&[char]) -> bool) -> Option<Self> {
        let row = |text: &str, number: Option<u32>| {
            Some(Self { marks: marks(text).filter(|marks| wanted(marks))?, number })
        };
        row(text, None).or_else(|| {
            let mut rest = text;
            let Ok(number) = number_before(&mut rest) else { return row(without_number_after(text)?, None) };
            row(rest, Some(number)).or_else(|| row(without_number_after(rest)?, Some(number)))
        })
    }

    /// Reads a row of a solution, which has two marks at most: a queen and an empty square.
    pub(in crate::notation) fn of_solution(text: &str) -> Option<Self> {
        // `# 1 1 1 1` is a comment.
        let is_comment = |marks: &[char]| matches!(marks, ['#', '0' | '1', ..]);
        let mut row =
            Self::read(text, |marks| has_two_kinds_at_most(without_padding(marks)) && !is_comment(marks))?;
        if without_padding(&row.marks).len() < row.marks.len() {
            row.marks = without_padding(&row.marks).to_vec();
        }
        Some(row)
    }

    pub(in crate::notation) fn is_digits(&self) -> bool {
        self.marks.iter().all(char::is_ascii_digit)
    }
}

/// The marks between the first and the last that are not blank.
pub(in crate::notation) fn trimmed(marks: &[char]) -> &[char] {
    let start = marks.iter().position(|&mark| mark != BLANK).unwrap_or(0);
    let end = marks.iter().rposition(|&mark| mark != BLANK).map_or(0, |last| last + 1);
    &marks[start..end]
}

/// Blank cells round three marks or more are a spreadsheet's padding. Round fewer, they are empty squares.
fn without_padding(marks: &[char]) -> &[char] {
    let inside = trimmed(marks);
    if inside.len() > 2 && !inside.contains(&BLANK) { inside } else { marks }
}

/// Whether there are two different marks at most, if all shades count as one.
fn has_two_kinds_at_most(marks: &[char]) -> bool {
    let kind = |&mark: &char| if !mark.is_ascii() && SHADES.contains(&mark) { SHADES[0] } else { mark };
    let mut kinds = marks.iter().map(kind);
    let first = kinds.next();
    let second = kinds.find(|&kind| Some(kind) != first);
    kinds.all(|kind| Some(kind) == first || Some(kind) == second)
}

/// `3 `, `3: `, `3,`, `Row 3: ` or `| 3 `.
fn number_before(text: &mut &str) -> Taken<u32> {
    *text = text.trim_start();
    let prefix = (opt((one_of(BARS), blanks)), opt((Caseless("row"), blanks)));
    let number = preceded(prefix, digit1.parse_to()).parse_next(text)?;
    if !text.starts_with(BARS) {
        one_of([' ', '\t', ',', ';', ':', ')']).parse_next(text)?;
    }
    Ok(number)
}

/// The text without the number that ends it, if one does.
fn without_number_after(text: &str) -> Option<&str> {
    let rest = text.trim_end_matches(|sign: char| sign.is_ascii_digit());
    let before_number = rest.strip_suffix(is_padding).or(rest.ends_with(BARS).then_some(rest));
    before_number.filter(|_| rest.len() < text.len())
}

/// The marks of a row that has no number, in whichever form it is drawn.
fn marks(text: &str) -> Option<Vec<char>> {
    // Only the number before or after a row has such digits. This spares a list of columns all the forms below.
    if text.contains(|sign| matches!(sign, '2'..='9')) {
        return None;
    }
    let stripped = text.trim();
    if let Some(marks) = run_together(text) {
        return Some(marks);
    }
    if stripped.contains(BARS) {
        let inside = stripped.strip_prefix(BARS).unwrap_or(stripped);
        let inside = inside.strip_suffix(BARS).unwrap_or(inside);
        return if inside.contains(BARS) { parted(inside, &BARS) } else { unframed(inside) };
    }
    let in_brackets = unbracketed(stripped.trim_end_matches(is_padding));
    whole(stripped, boxes).filter(|marks| marks.len() > 1).or_else(|| unframed(in_brackets.unwrap_or(text)))
}

/// The marks of a row with no frame. Commas, semicolons or tabs are tried first, on the untrimmed text, since at its two
/// ends they part blank cells.
fn unframed(text: &str) -> Option<Vec<char>> {
    let stripped = text.trim();
    let separator = [',', ';'].into_iter().find(|&separator| text.contains(separator));
    let by_separator = parted(text, &[separator.unwrap_or('\t')]);
    by_separator.or_else(|| {
        let stripped = stripped.trim_matches(is_padding);
        let stripped = unquoted(stripped).unwrap_or(stripped);
        whole(stripped, separated(2..=MOST_ITEMS, cell, gap)).or_else(|| run_together(stripped))
    })
}

/// `.Q..`.
fn run_together(text: &str) -> Option<Vec<char>> {
    let signs = text.chars().filter(|sign| !SELECTORS.contains(sign));
    if text.is_empty() || !signs.clone().all(is_mark) {
        return None;
    }
    let mut marks = Vec::with_capacity(text.len().min(MOST_ITEMS));
    marks.extend(signs.take(MOST_ITEMS).map(|mark| mark.to_ascii_lowercase()));
    Some(marks)
}

/// `,Q,,` or `. | Q | . | .`.
fn parted(text: &str, separators: &[char]) -> Option<Vec<char>> {
    if !text.contains(separators) {
        return None;
    }
    let mark = |text: &str| whole(text.trim(), alt((cell, "".value(BLANK))));
    text.split(separators).take(MOST_ITEMS).map(mark).collect()
}

/// `[ ][Q][ ][ ]`.
fn boxes(text: &mut &str) -> Taken<Vec<char>> {
    let boxed = delimited(('[', blanks), opt(cell), (blanks, ']')).map(|mark| mark.unwrap_or(BLANK));
    items(text, boxed)
}

/// A mark, bare or in quotes. Quotes may also be blank.
fn cell(text: &mut &str) -> Taken<char> {
    let within = |quote: char| {
        delimited((quote, blanks), opt(mark), (blanks, quote)).map(|mark| mark.unwrap_or(BLANK))
    };
    alt((mark, within('"'), within('\''))).parse_next(text)
}

fn mark(text: &mut &str) -> Taken<char> {
    let word = |word: &'static str, mark: char| Caseless(word).value(mark);
    let words = alt((word("true", '1'), word("false", '0'), word("none", NONE), word("null", NONE)));
    let digit = number.verify_map(|number| ['0', '1'].get(usize::try_from(number).ok()?).copied());
    let sign = terminated(any.verify(|&sign| is_mark(sign)), opt(one_of(SELECTORS)));
    alt((words, digit, sign.map(|sign: char| sign.to_ascii_lowercase()))).parse_next(text)
}

fn is_mark(sign: char) -> bool {
    let is_reserved = matches!(sign, '2'..='9' | ',' | ';' | '"' | '\'' | '[' | ']' | '(' | ')' | '{' | '}');
    !is_reserved && !sign.is_whitespace() && !BARS.contains(&sign)
}

fn blanks(text: &mut &str) -> Taken {
    take_while(0.., ' ').void().parse_next(text)
}
