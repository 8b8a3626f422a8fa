//! The command's parsers, words and pictures, for the Python module. This module is no part of the crate's API.

use std::io;
use std::io::Write;
use std::slice;

use super::commands::{passages_of_study, write_plot};
use super::diagram::Diagram;
use super::heat_map::write_svg;
pub use super::options::with_squares;
pub use super::progress::status;
use super::study::document;
pub use super::values::{size, threads, time};
use crate::puzzle::limits::MAX_CHECKED_N;
use crate::puzzle::{Board, Breakdown, Count, InputError, Question, Square, columns_of};
use crate::scaling::Scaling;

/// The text that `write` writes.
fn written(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<String> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    String::from_utf8(bytes).map_err(io::Error::other)
}

/// Past this size, a queen would be less than a pixel wide.
const LARGEST_DRAWN: usize = 720;

/// The board with queens in these `columns` as SVG, if they are a solution that is small enough to see.
pub fn board(columns: &[u32]) -> Option<String> {
    (columns.len() <= LARGEST_DRAWN && flaw(columns) == Ok(None)).then(|| Diagram(columns).to_string())
}

/// The counts for each square as SVG.
pub fn heat_map(count: &Count) -> io::Result<String> {
    written(|out| write_svg(count, out))
}

/// A study as SVG.
pub fn plot(scaling: &Scaling) -> io::Result<String> {
    written(|out| write_plot(slice::from_ref(scaling), out))
}

/// A study as the text that `scale` prints.
pub fn table(scaling: &Scaling) -> io::Result<String> {
    written(|out| document::write_text(passages_of_study(slice::from_ref(scaling)), out))
}

/// Why `columns` are no solution, or `None` if they are one. Too many columns to check are an error.
pub fn flaw(columns: &[u32]) -> Result<Option<String>, String> {
    if columns.len() > MAX_CHECKED_N as usize {
        return Err(format!("{} queens are too many: N goes up to {MAX_CHECKED_N}", columns.len()));
    }
    let queens = Vec::from_iter((0..).zip(columns).map(|(row, &column)| Square::new(row, column)));
    Ok(columns_of(queens.len() as u32, &queens).err().map(|flaw| flaw.to_string()))
}

/// The columns of each branch of this many `rows`, in the order of a count or a listing by branch.
pub fn branch_columns(board: &Board, rows: u32) -> Result<Vec<Vec<u8>>, InputError> {
    Ok(Question::new(board, Breakdown::Branches(rows))?.branch_columns())
}
