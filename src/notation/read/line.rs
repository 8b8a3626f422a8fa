//! What one line is. Nothing here looks at any other line.

use super::candidate::{Candidate, FEWEST_QUEENS, Queens, is_mostly_off_the_board, only_counts, too_large};
use super::fragment::{Fragment, Labelled};
use super::refusal::refuse;
use super::shape::Shape;
use crate::notation::grammar::drawing::Drawing;
use crate::notation::grammar::frame::{Ruler, is_divider};
use crate::notation::grammar::list::List;
use crate::notation::grammar::row::{QUEENS, Row};
use crate::notation::grammar::sentence::wording;
use crate::notation::grammar::{is_padding, label};
use crate::notation::text::{Parsed, not_understood};
use crate::puzzle::limits::MAX_CHECKED_N;

#[derive(Debug)]
pub(super) enum Line {
    Blank,
    /// A divider, or a spreadsheet's empty row. Where it is also a row, such as `----`, it may be a row with no queen.
    Divider(Option<Row>),
    /// A header or a ruler that can be nothing else, such as `a b c d`.
    Header,
    /// `0 1 2 3`, with this many numbers. Beside a board it names the columns, and elsewhere it is a list.
    Ruler(usize),
    Row(Row),
    Solution(Candidate),
    Fragment(Fragment),
}

impl Line {
    pub(super) fn read(line: u64, text: &str, shape: Shape) -> Parsed<Self> {
        if text.is_empty() {
            return Ok(Self::Blank);
        }
        let row = row_in(text);
        if is_divider(text) || text.chars().all(|sign| is_padding(sign) || sign == '"') {
            return Ok(Self::Divider(row.filter(|row| row.marks.len() >= FEWEST_QUEENS)));
        }
        match row {
            Some(row) if row.marks.len() > MAX_CHECKED_N as usize => too_large(line),
            Some(row) if is_flat_board(&row) => {
                let columns = row.marks.iter().map(|&mark| i64::from(mark == '1')).collect();
                Ok(Self::Solution(Candidate::new(line, Queens::Listed(List::Columns(columns)))))
            }
            Some(row) if !row.is_digits() || shape.allows_rows_of_digits() => Ok(Self::Row(row)),
            _ => match Ruler::read(text) {
                Some(Ruler::Letters) => Ok(Self::Header),
                Some(Ruler::Numbers(width)) => Ok(Self::Ruler(width)),
                None => Self::read_as_list(line, text),
            },
        }
    }

    /// Reads the line as queens or a sentence, and never as a part of a grid.
    pub(super) fn read_as_list(line: u64, text: &str) -> Parsed<Self> {
        let body = without_full_stop(text.trim_matches(is_padding));
        let labelled = match label::ends(body).find_map(|end| queens_after(body, end)) {
            Some((label, rest, Ok(Queens::Listed(list)))) => Some(Labelled { label, rest, list }),
            Some((label, _, Ok(queens))) => {
                return Ok(Self::Solution(Candidate {
                    start: wording(label),
                    ..Candidate::new(line, queens)
                }));
            }
            Some((_, _, Err(cause))) => return not_understood(line, cause),
            None => None,
        };
        match labelled {
            Some(labelled) if is_header(&labelled.list) => Ok(Self::Header),
            Some(labelled) if labelled.list.len() >= FEWEST_QUEENS && !text.trim_end().ends_with(',') => {
                let start = labelled.start();
                let is_bare = labelled.is_bare();
                Ok(Self::Solution(Candidate { line, queens: Queens::Listed(labelled.list), start, is_bare }))
            }
            _ => match Fragment::read(line, text, labelled) {
                Some(fragment) => Ok(Self::Fragment(fragment)),
                None => refuse(line, text),
            },
        }
    }
}

/// The line as a row of a solution, which has four squares or more. Three are enough if they are no digits, so that a board
/// which has shrunk is no prose.
pub(super) fn row_in(text: &str) -> Option<Row> {
    Row::of_solution(text).filter(|row| row.marks.len() + usize::from(!row.is_digits()) >= FEWEST_QUEENS)
}

/// The label that ends at `end`, the rest of the text, and the queens that take up all of that.
fn queens_after(text: &str, end: usize) -> Option<(&str, &str, Result<Queens, String>)> {
    let (label, rest) = text.split_at(end);
    let rest = rest.trim_start_matches(is_padding);
    let queens = queens_in(rest)?;
    label::is_label(label).then_some((label, rest, queens))
}

/// The queens of `text`, if it is a whole solution in brackets, and no row of a grid.
pub(super) fn solution_in_brackets(text: &str) -> Option<Queens> {
    let queens = queens_in(text)?.ok()?;
    let is_whole = match &queens {
        Queens::Listed(list) => list.len() >= FEWEST_QUEENS && Row::of_solution(text).is_none(),
        Queens::Drawn(_) => true,
    };
    is_whole.then_some(queens)
}

/// The queens that all of `text` draws or lists. The inner error says why a drawing is no board.
fn queens_in(text: &str) -> Option<Result<Queens, String>> {
    // The one solution of N=1, in any depth of lists.
    let is_one_queen = || {
        let mark = text.trim_matches(|sign: char| sign.is_whitespace() || "[]\"'".contains(sign));
        mark.parse().is_ok_and(|mark: char| QUEENS.contains(&mark.to_ascii_lowercase()))
    };
    let drawing = Drawing::read(text).map(|drawing| drawing.map(Queens::Drawn));
    let list = || List::read(text).or_else(|| is_one_queen().then(|| List::Squares(vec![[1, 0]])));
    drawing.or_else(|| Some(Ok(Queens::Listed(list()?))))
}

/// Whether the row is a whole board of 0 and 1, row after row.
fn is_flat_board(row: &Row) -> bool {
    let side = row.marks.len().isqrt();
    let ones = || row.marks.iter().filter(|&&mark| mark == '1').count();
    side >= FEWEST_QUEENS && side * side == row.marks.len() && row.is_digits() && ones() == side
}

/// Whether the list names columns, as `q1 q2 q3 q4` and `c0 c1 c2 c3` do, and is no squares of its board.
fn is_header(list: &List) -> bool {
    let List::Squares(squares) = list else { return false };
    squares.len() >= FEWEST_QUEENS
        && only_counts(list)
        && (is_mostly_off_the_board(list) || squares[0][0] == 0)
}

fn without_full_stop(text: &str) -> &str {
    text.strip_suffix('.').filter(|rest| !rest.ends_with(['.', ' '])).unwrap_or(text)
}
