//! Joins rows into boards. A board ends when it has as many rows as each has squares.

use std::collections::BTreeMap;

use super::candidate::{Candidate, FEWEST_QUEENS, Queens};
use crate::notation::grammar::drawing::Drawing;
use crate::notation::grammar::row::{BLANK, Row};
use crate::notation::text::{Parsed, not_understood};

/// The rows of a board that is not yet whole.
#[derive(Debug)]
pub(super) struct Grid {
    pub(super) line: u64,
    pub(super) rows: Vec<Row>,
    /// For each blank line or divider between the rows, how many rows stand above it.
    gaps: Vec<usize>,
    /// The dividers of the board's width that stand directly above it.
    dividers_above: Vec<Row>,
}

impl Grid {
    pub(super) fn new(line: u64, row: Row, dividers: &Dividers) -> Self {
        let above = dividers.by_width.get(&row.marks.len());
        Self {
            line,
            rows: vec![row],
            gaps: Vec::new(),
            dividers_above: above.map(|grid| grid.rows.clone()).unwrap_or_default(),
        }
    }

    pub(super) fn width(&self) -> usize {
        self.rows[0].marks.len()
    }

    pub(super) fn is_whole(&self) -> bool {
        self.rows.len() >= self.width()
    }

    /// Whether the grid is one row, which is a line of one mark with `#` put before it.
    pub(super) fn is_comment(&self) -> bool {
        let [row] = &self.rows[..] else { return false };
        row.marks[0] == '#' && row.marks[1..].iter().all(|&mark| mark == row.marks[1] && mark != '#')
    }

    pub(super) fn add(&mut self, row: Row) {
        self.rows.push(row);
        // The rows numbered 0 and 1 look like rows with one more square, until a higher number shows what they are.
        let Some(width) = self.rows.iter().find(|row| row.number.is_some()).map(|row| row.marks.len()) else {
            return;
        };
        for row in self.rows.iter_mut().filter(|row| row.number.is_none() && row.marks.len() == width + 1) {
            if let Some(number) = row.marks[0].to_digit(10) {
                row.number = Some(number);
                row.marks.remove(0);
            }
        }
    }

    pub(super) fn add_gap(&mut self) {
        if self.gaps.last() != Some(&self.rows.len()) {
            self.gaps.push(self.rows.len());
        }
    }

    /// Whether a divider is one of this board's rows, with no queen.
    pub(super) fn has_empty_row(&self, divider: &Row) -> bool {
        let own = &self.rows[0].marks;
        let alike = own.iter().filter(|&&mark| mark == divider.marks[0]).count();
        divider.marks.len() == own.len()
            && 2 * alike > own.len()
            && divider.marks.iter().all(|&mark| mark == divider.marks[0])
    }

    /// The board that the rows draw. Dividers directly above them may be its missing, empty rows. Rows that are no square
    /// board are refused.
    pub(super) fn finish(mut self) -> Parsed<Candidate> {
        let missing = self.width().saturating_sub(self.rows.len());
        let empty_rows =
            Vec::from_iter(self.dividers_above.iter().filter(|divider| self.has_empty_row(divider)).cloned());
        if empty_rows.len() >= missing && self.rows[0].marks.iter().all(|&mark| mark != BLANK) {
            self.rows.splice(..0, empty_rows.into_iter().take(missing));
            self.line -= missing as u64;
        }
        let line = self.line;
        let drawing = Drawing::of_rows(&self.rows).or_else(|cause| not_understood(line, cause))?;
        let counts = |[above, below]: &[Row; 2]| match (above.number, below.number) {
            (Some(above), Some(below)) => above.abs_diff(below) == 1,
            (above, below) => above == below,
        };
        if !self.rows.array_windows().all(counts) {
            return not_understood(line, "the numbers before this board's rows do not count up or down");
        }
        let candidate = Candidate::new(line, Queens::Drawn(drawing));
        // A board that lacks a row takes one from the next, and the attack that follows is not the cause.
        if (1..self.rows.len() - 1).contains(&self.gaps.len()) && candidate.check()?.columns.is_err() {
            let rows = self.gaps[0];
            let width = self.width();
            return not_understood(
                line,
                format!("this board of {width} columns has a gap after {rows} of its rows"),
            );
        }
        Ok(candidate)
    }
}

/// The dividers since the last line of another kind. Four of one width may be a board that is drawn in dashes.
#[derive(Debug, Default)]
pub(super) struct Dividers {
    by_width: BTreeMap<usize, Grid>,
}

impl Dividers {
    /// Returns the board that the divider completes.
    pub(super) fn add(&mut self, line: u64, divider: Row) -> Parsed<Option<Candidate>> {
        let width = divider.marks.len();
        let is_blank = divider.marks[0] == BLANK;
        let empty = Grid { line, rows: Vec::new(), gaps: Vec::new(), dividers_above: Vec::new() };
        let grid = self.by_width.entry(width).or_insert(empty);
        grid.rows.push(divider);
        if is_blank || !grid.is_whole() {
            return Ok(None);
        }
        self.by_width.remove(&width).map(Grid::finish).transpose()
    }

    /// Forgets the dividers, but refuses so many of one width that they may be a board.
    pub(super) fn finish(&mut self) -> Parsed {
        while let Some((width, grid)) = self.by_width.pop_first() {
            // A spreadsheet pads a file with any number of empty rows.
            let is_padding = grid.rows[0].marks[0] == BLANK && grid.rows.len() < width;
            if grid.rows.len() >= FEWEST_QUEENS && !is_padding {
                let lines = grid.rows.len();
                return not_understood(
                    grid.line,
                    format!("these {lines} lines may be a board with no queen"),
                );
            }
        }
        Ok(())
    }
}
