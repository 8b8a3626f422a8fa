//! Makes a board from the rows of a grid.

use super::size::sized;
use crate::notation::grammar::row::{BLANK, QUEENS, Row, trimmed};
use crate::notation::text::{Parsed, wrong};
use crate::puzzle::Board;
use crate::puzzle::Square;

const FREE: [char; 4] = ['.', '·', '_', BLANK];
const BLOCKED: [char; 3] = ['*', '#', 'x'];

pub(super) const HOW_TO_DRAW: &str = "write . for free, * or # for blocked, and Q for a queen";
pub(super) const USE_FLAGS: &str = "Draw the board, or give its squares with --queen and --block";

/// A row's line and marks.
type RowMarks<'a> = (u64, &'a [char]);

pub(super) fn is_mark(sign: char) -> bool {
    FREE.contains(&sign) || BLOCKED.contains(&sign) || QUEENS.contains(&sign)
}

pub(super) fn row(text: &str) -> Option<Row> {
    Row::read(text, |marks| marks.iter().all(|&mark| is_mark(mark)))
}

/// The board that the rows in `drawn` show. If a size stands above them, `size` has its line and an empty board that large.
pub(super) fn board(drawn: &[(u64, Row)], size: Option<(u64, Board)>, wanted: Option<u32>) -> Parsed<Board> {
    let rows = rows_of(drawn);
    let Some(&(start, first)) = rows.first() else {
        return match size {
            Some((_, board)) if board.n() == 0 => Ok(board),
            Some((line, _)) => wrong(line, format!("no grid follows this size. {USE_FLAGS}")),
            None => wrong(1, "there is no board: give a grid, JSON or an instance from CSPLib"),
        };
    };
    let says = if size.is_some() { "the size above is" } else { "the first has" };
    let n = size.map_or(first.len(), |(_, board)| board.n() as usize);
    let mut board = sized(start, &n.to_string(), wanted)?;
    if let Some(&(line, marks)) = rows.iter().find(|(_, marks)| marks.len() != n) {
        return wrong(line, format!("this row has {} squares, and {says} {n}", marks.len()));
    }
    if rows.len() != n {
        let plural = if rows.len() == 1 { "" } else { "s" };
        let counted =
            if rows.iter().any(|(_, marks)| is_blank(marks)) { ", with its empty rows" } else { "" };
        // The error points at the first row too many, or else at the last row.
        let (line, _) = rows[n.min(rows.len() - 1)];
        return wrong(line, format!("the grid has {} row{plural} of {n} squares{counted}", rows.len()));
    }
    for (row, &(line, marks)) in (0..).zip(&rows) {
        for (column, mark) in (0..).zip(marks).filter(|(_, mark)| !FREE.contains(mark)) {
            let square = Square::new(row, column);
            let added = if QUEENS.contains(mark) { board.queen(square) } else { board.block(square) };
            board = added.or_else(|cause| wrong(line, cause))?;
        }
    }
    Ok(board)
}

/// The grid's rows, without a spreadsheet's padding.
///
/// Empty cells are free squares. But where free squares have a mark and the rows are not square, empty cells are padding.
fn rows_of(drawn: &[(u64, Row)]) -> Vec<RowMarks<'_>> {
    let mut rows = Vec::from_iter(drawn.iter().map(|(line, row)| (*line, &row.marks[..])));
    let unpadded =
        drawn.iter().map(|(line, row)| (*line, trimmed(&row.marks))).filter(|(_, marks)| !marks.is_empty());
    let unpadded = Vec::from_iter(unpadded);
    let is_square = |rows: &[RowMarks]| rows.iter().all(|(_, marks)| marks.len() == rows.len());
    let has_free_marks =
        unpadded.iter().any(|(_, marks)| marks.iter().any(|mark| FREE.contains(mark) && *mark != BLANK));
    if !is_square(&rows) && has_free_marks {
        return unpadded;
    }
    // Empty rows that are too many can be left out only if they stand together, so that any of them will do.
    let spare = rows.len().saturating_sub(rows.first().map_or(0, |(_, marks)| marks.len()));
    let blank = Vec::from_iter((0..rows.len()).filter(|&row| is_blank(rows[row].1)));
    if let [first, .., last] | [first @ last] = blank[..]
        && last - first + 1 == blank.len()
        && spare <= blank.len()
    {
        rows.drain(first..first + spare);
    }
    rows
}

pub(super) fn is_blank(marks: &[char]) -> bool {
    marks.iter().all(|&mark| mark == BLANK)
}
