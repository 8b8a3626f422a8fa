//! Gathers rows of marks into drawn boards, and tells them from rules and frames.

use super::state::{Assembler, Pending, ReadRow};
use crate::notation::fault::{Parsed, wrong};
use crate::notation::read::clauses::LONG;
use crate::notation::read::grids::Row;
use crate::notation::read::lists;

impl Assembler {
    pub(super) fn take_row(&mut self, row: Row, numbers: Option<Vec<u32>>) -> Parsed {
        let width = row.width();
        if matches!(self.pending, Pending::Ruler(own, _) if own == width && !row.is_uniform()) {
            (self.pending, self.passed_over) = (Pending::Nothing, self.passed_over + 1);
        }
        let is_other_board = match &self.pending {
            Pending::Rows(rows) => {
                rows[0].1.width() != width
                    || rows[0].1.is_a_lone_queen() && !row.has_blanks() && !row.may_be_a_rule()
            }
            _ => true,
        };
        let is_interrupting = is_other_board
            && !matches!(self.pending, Pending::Nothing | Pending::Lone(_) | Pending::Pairs(..));
        let is_drawn = |(_, row, _): &ReadRow| !row.may_be_a_rule();
        let is_within_board = !matches!(&self.pending, Pending::Rows(rows) if !rows.iter().any(is_drawn));
        if row.is_frame() || row.may_be_a_rule() && is_interrupting && is_within_board {
            self.passed_over += 1;
            return Ok(());
        }
        if let Pending::Rows(rows) = &self.pending
            && is_other_board
            && numbers.is_none()
            && row.is_surely_drawn()
            && rows.len() != rows[0].1.width()
            && rows
                .iter()
                .any(|(_, row, numbers)| row.is_surely_drawn() && numbers.is_none() && !row.is_a_lone_queen())
        {
            return wrong(
                self.line,
                format!("this row has {width} squares, and the board's first has {}", rows[0].1.width()),
            );
        }
        if is_other_board {
            self.begin(Pending::Rows(Vec::new()))?;
        }
        let Pending::Rows(rows) = &mut self.pending else { return Ok(()) };
        rows.push((self.line, row, numbers));
        if rows.len() >= width && rows.iter().filter(|row| is_drawn(row)).count() == width {
            self.finish()
        } else {
            Ok(())
        }
    }

    pub(super) fn give_rows(&mut self, mut rows: Vec<ReadRow>) -> Parsed {
        let (width, all) = (rows[0].1.width(), rows.len());
        let drawn = rows.iter().map(|(_, row, _)| row).find(|row| !row.may_be_a_rule()).cloned();
        // A row with no queen is no rule if the board lacks it.
        let is_empty_row =
            |row: &Row| drawn.as_ref().map_or(width >= LONG, |drawn| row.shares_a_mark_with(drawn));
        let is_square =
            rows.iter().filter(|(_, row, _)| !row.may_be_a_rule() || is_empty_row(row)).count() == width;
        rows.retain(|(_, row, _)| !row.may_be_a_rule() || is_square && is_empty_row(row));
        self.passed_over += (all - rows.len()) as u64;
        let Some(&(line, ..)) = rows.first() else { return Ok(()) };
        let marks = Vec::from_iter(rows.iter().map(|(_, row, _)| row.clone()));
        let is_sure = marks.iter().any(Row::is_surely_drawn);
        if rows.len() == width && (is_sure || width >= LONG || rows[0].2.is_some()) {
            self.give(line, lists::grid(&marks))?;
            self.drawn_before = Some(width);
            return Ok(());
        }
        if rows.iter().all(|(.., numbers)| numbers.is_some())
            && (rows.len() == 1 || !marks.iter().all(Row::is_surely_drawn))
        {
            return rows.iter().try_for_each(|(line, _, numbers)| {
                self.give_numbers(*line, numbers.as_deref().unwrap_or_default())
            });
        }
        if marks.iter().all(Row::is_a_lone_queen) {
            return rows.iter().try_for_each(|&(line, ..)| self.give(line, lists::columns(&[0])));
        }
        if is_sure || rows.len() > 1 && width >= LONG {
            return wrong(line, format!("this board has {} row(s) of {width} squares", rows.len()));
        }
        self.passed_over += rows.len() as u64;
        Ok(())
    }
}
