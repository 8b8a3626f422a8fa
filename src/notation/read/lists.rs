//! The queens that numbers or squares stand for.

use std::collections::HashSet;

use super::clauses::{LONG, too_large};
use super::grids::{self, Row};
use super::shape::Shape;
use crate::data::Square;
use crate::limits::MAX_CHECKED_N;
use crate::solution::{Flaw, columns_of};

/// Each row's column, or why some queens are no solution.
pub(super) type Verdict = Result<Vec<u32>, Flaw>;

/// A board's size and its verdict, or what is wrong with its notation.
pub(super) type Judged = Result<(u32, Verdict), String>;

pub(super) fn is_valid(judged: &Judged) -> bool {
    matches!(judged, Ok((_, Ok(_))))
}

fn judge(n: usize, queens: impl FnOnce(u32) -> Result<Vec<Square>, String>) -> Judged {
    let n = u32::try_from(n).ok().filter(|&n| n <= MAX_CHECKED_N).ok_or_else(too_large)?;
    Ok((n, columns_of(n, &queens(n)?)))
}

/// From 0. They count from 1 if there is no 0, and one of them is too large otherwise.
fn from_zero(
    numbers: impl Iterator<Item = u32> + Clone,
    n: u32,
    what: &str,
) -> Result<impl Iterator<Item = u32>, String> {
    let first =
        u32::from(numbers.clone().all(|number| number > 0) && numbers.clone().any(|number| number >= n));
    match numbers.clone().find(|number| number - first >= n) {
        Some(number) => Err(format!(
            "{what} {number} is off the {n}x{n} board: its {what}s are 0 to {}, or 1 to {n}",
            n - 1
        )),
        None => Ok(numbers.map(move |number| number - first)),
    }
}

/// Whether none of these columns is off their board.
pub(super) fn fit(columns: &[u32]) -> bool {
    from_zero(columns.iter().copied(), columns.len() as u32, "column").is_ok()
}

pub(super) fn columns(columns: &[u32]) -> Judged {
    judge(columns.len(), |n| {
        Ok((0..)
            .zip(from_zero(columns.iter().copied(), n, "column")?)
            .map(|(row, column)| Square::new(row, column))
            .collect())
    })
}

/// Each two numbers are a row and a column.
pub(super) fn pairs(numbers: &[u32]) -> Judged {
    if !numbers.len().is_multiple_of(2) {
        return Err("the last row has no column".to_owned());
    }
    let line = |which: usize, n, what| from_zero(numbers[which..].iter().copied().step_by(2), n, what);
    judge(numbers.len() / 2, |n| {
        Ok(line(0, n, "row")?
            .zip(line(1, n, "column")?)
            .map(|(row, column)| Square::new(row, column))
            .collect())
    })
}

pub(super) fn squares(names: &[String]) -> Judged {
    judge(names.len(), |n| {
        let queens = names
            .iter()
            .map(|name| Square::parse(name, n).map_err(|cause| cause.to_string()))
            .collect::<Result<Vec<_>, _>>()?;
        let mut seen = HashSet::new();
        match queens.iter().position(|queen| !seen.insert(queen)) {
            Some(place) => Err(format!("the square {} is named twice", names[place])),
            None => Ok(queens),
        }
    })
}

pub(super) fn grid(rows: &[Row]) -> Judged {
    judge(rows.len(), |_| grids::queens(rows))
}

/// As marks, if they are digits of at most two kinds.
pub(super) fn as_row(numbers: &[u32]) -> Option<Row> {
    numbers
        .iter()
        .all(|&number| number < 10)
        .then(|| Row::of(numbers.iter().filter_map(|&number| char::from_digit(number, 10))))?
}

/// The size of the board that these numbers span.
pub(super) fn span(numbers: &[u32]) -> usize {
    numbers.iter().max().map_or(0, |&most| most as usize + usize::from(numbers.contains(&0))).max(1)
}

/// One line of numbers, in a shape that needs no other line.
pub(super) fn in_shape(numbers: &[u32], shape: Shape) -> Vec<Judged> {
    match shape {
        Shape::Numbered if numbers.len() > 1 => vec![columns(&numbers[1..])],
        Shape::SideBySide => numbers.chunks(span(numbers)).map(columns).collect(),
        Shape::Pairs => vec![pairs(numbers)],
        Shape::Grid => {
            let rows = numbers.chunks(numbers.len().isqrt()).map(as_row).collect::<Option<Vec<_>>>();
            let square = rows.filter(|rows| rows.len().pow(2) == numbers.len());
            vec![
                square.map_or_else(|| Err("these numbers are no drawn board".to_owned()), |rows| grid(&rows)),
            ]
        }
        _ => vec![columns(numbers)],
    }
}

/// The shape in which a line passes that does not as a list of columns. So many solutions came `before` it.
pub(super) fn other_shape(numbers: &[u32], before: u64) -> Option<Shape> {
    let may_count = (before..=before + 1).contains(&numbers[0].into());
    let passes = |&shape: &Shape| {
        let boards = in_shape(numbers, shape);
        boards.iter().all(|judged| matches!(judged, Ok((n, Ok(_))) if *n as usize >= LONG))
    };
    let shapes = [Shape::Numbered, Shape::SideBySide, Shape::Pairs, Shape::Grid].into_iter();
    shapes.filter(|&shape| numbers.len() > LONG && (shape != Shape::Numbered || may_count)).find(passes)
}

pub(super) fn digits_of(digits: &str) -> Vec<u32> {
    digits.bytes().map(|digit| u32::from(digit - b'0')).collect()
}

/// Whether a number can be columns with nothing between them, or a row of marks.
pub(super) fn runs_together(digits: &str) -> bool {
    digits.len() >= LONG && (fit(&digits_of(digits)) || digits.starts_with('0'))
}
