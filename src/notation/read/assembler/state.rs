//! What has been read so far, and where each clause goes.

use std::collections::VecDeque;

use crate::limits::MAX_CHECKED_N;
use crate::notation::fault::{Parsed, wrong};
use crate::notation::read::clauses::{Clause, Line, too_large};
use crate::notation::read::grids::Row;
use crate::notation::read::lists::{self, Judged, runs_together};
use crate::notation::read::shape::Shape;
use crate::solution::Flaw;

/// Some queens that were read, on a board of any size.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The line on which they start, from 1.
    pub line: u64,
    /// The size of the board.
    pub n: u32,
    /// Each row's column from 0, or why they are no solution.
    pub columns: Result<Vec<u32>, Flaw>,
}

/// A row's line, its marks, and its numbers if it was written in those.
pub(super) type ReadRow = (u64, Row, Option<Vec<u32>>);

/// A number's line, its value, and its digits if it was written as no more than those.
pub(super) type LoneNumber = (u64, u32, Option<String>);

/// What has been read of a board that may go on.
#[derive(Debug, Default)]
pub(super) enum Pending {
    #[default]
    Nothing,
    Rows(Vec<ReadRow>),
    /// Whether words stood beside the first.
    Pairs(Vec<u32>, bool),
    /// Numbers that each stood alone.
    Lone(Vec<LoneNumber>),
    /// A line such as `0 1 2 3`, which may be a header, with its verdict if it is not.
    Ruler(usize, Judged),
}

/// A list within brackets that runs over several lines.
#[derive(Debug)]
struct Unclosed {
    line: u64,
    /// Numbers or squares.
    list: Clause,
    /// Whether a comma carries them over, as in JSON. NumPy just breaks the line.
    needs_comma: bool,
}

#[derive(Debug, Default)]
pub(in crate::notation::read) struct Assembler {
    pub(in crate::notation::read) shape: Shape,
    pub(in crate::notation::read) ready: VecDeque<Reading>,
    pub(in crate::notation::read) passed_over: u64,
    pub(super) boards: u64,
    pub(super) line: u64,
    pub(super) has_prose: bool,
    /// Whether a list that ends this line may go on in the next.
    runs_on: bool,
    open_brackets: u64,
    unclosed: Option<Unclosed>,
    pub(super) pending: Pending,
    /// Where that starts, and within how many brackets.
    pub(super) start: (u64, u64),
    /// The width of a header that had no cell for the number which starts each line.
    pub(super) numbered_width: Option<usize>,
    /// The size of the board just before, if it was drawn.
    pub(super) drawn_before: Option<usize>,
    /// The first line that was passed over though it can be read as a board, with that board.
    first_passed: Option<(u64, Judged)>,
}

impl Assembler {
    pub(in crate::notation::read) fn take_line(&mut self, number: u64, text: &str) -> Parsed {
        let line = Line::parse(text, self.unclosed.is_some()).or_else(|cause| wrong(number, cause))?;
        (self.line, self.has_prose) = (number, line.has_prose);
        if !line.has_data() && (line.has_prose || line.clauses.is_empty()) {
            self.passed_over += u64::from(line.has_prose);
            self.pause()?;
        }
        let (last, is_list) = (line.clauses.len().saturating_sub(1), line.clauses.len() > 3);
        let mut pairs = 0;
        for (place, clause) in line.clauses.into_iter().enumerate() {
            self.runs_on = place == last && self.open_brackets > 0;
            pairs += usize::from(matches!(&clause, Clause::Numbers(numbers, _) if numbers.len() == 2));
            self.take(clause, text.trim_end().ends_with(','))?;
        }
        let is_whole = pairs > 1 || is_list && matches!(self.pending, Pending::Lone(_));
        if is_whole && self.open_brackets == 0 && !text.trim_end().ends_with(',') {
            self.finish()
        } else {
            Ok(())
        }
    }

    pub(in crate::notation::read) fn end(&mut self) -> Parsed {
        self.close_list()?;
        self.finish()?;
        match self.first_passed.take().filter(|_| self.boards == 0) {
            Some((line, judged)) => self.give(line, judged).inspect(|()| self.passed_over -= 1),
            None => Ok(()),
        }
    }

    /// At a blank line or a title. A drawn board goes on past those, and so may what a header heads.
    fn pause(&mut self) -> Parsed {
        self.close_list()?;
        match &self.pending {
            Pending::Ruler(..) => Ok(()),
            Pending::Rows(rows)
                if rows.len() != rows[0].1.width()
                    && rows.iter().any(|(_, row, _)| row.is_surely_drawn()) =>
            {
                Ok(())
            }
            _ => self.finish(),
        }
    }

    fn take(&mut self, clause: Clause, has_comma: bool) -> Parsed {
        if let Some(Unclosed { line, list, needs_comma }) = &mut self.unclosed {
            let len = match (list, &clause) {
                (Clause::Numbers(numbers, _), Clause::Numbers(more, _)) => extended(numbers, more),
                (Clause::Numbers(numbers, _), &Clause::Lone(more, _)) => extended(numbers, &[more]),
                (Clause::Squares(names), Clause::Squares(more)) => extended(names, more),
                _ => return self.close_list().and_then(|()| self.take(clause, has_comma)),
            };
            if len > MAX_CHECKED_N as usize {
                return wrong(*line, too_large());
            }
            return if *needs_comma && !has_comma { self.close_list() } else { Ok(()) };
        }
        let (line, needs_comma) = (self.line, has_comma);
        match (clause, &mut self.pending) {
            (Clause::Open, _) => self.open_brackets += 1,
            (Clause::Close, pending) => {
                // Pairs and lone numbers have brackets of their own, within their list's.
                let outer = u64::from(matches!(pending, Pending::Pairs(..) | Pending::Lone(_)));
                self.open_brackets = self.open_brackets.saturating_sub(1);
                if !matches!(pending, Pending::Rows(_) | Pending::Ruler(..))
                    && self.open_brackets + outer < self.start.1
                {
                    return self.finish();
                }
            }
            (Clause::Numbers(numbers, _), _)
                if self.runs_on && (has_comma || !lists::fit(&numbers) && numbers.len() > 2) =>
            {
                self.unclosed = Some(Unclosed { line, list: Clause::Numbers(numbers, None), needs_comma })
            }
            (Clause::Lone(number, digits), _)
                if self.runs_on
                    && has_comma
                    && digits.as_ref().is_none_or(|digits| !runs_together(digits)) =>
            {
                self.unclosed =
                    Some(Unclosed { line, list: Clause::Numbers(vec![number], None), needs_comma })
            }
            (list @ Clause::Squares(_), _) if self.runs_on && has_comma => {
                self.unclosed = Some(Unclosed { line, list, needs_comma })
            }
            (Clause::Numbers(numbers, group), _) => self.take_numbers(numbers, group)?,
            (Clause::Lone(number, digits), _) => self.take_lone(number, digits)?,
            (Clause::Squares(names), _) => self.take_squares(&names)?,
            (Clause::Marks(row), _) => self.take_row(row, None)?,
            (Clause::Fen(ranks), _) => {
                self.finish()?;
                self.give(self.line, lists::grid(&ranks))?;
            }
        }
        Ok(())
    }

    fn close_list(&mut self) -> Parsed {
        let Some(Unclosed { line, list, .. }) = self.unclosed.take() else { return Ok(()) };
        let now = (std::mem::replace(&mut self.line, line), std::mem::take(&mut self.runs_on));
        self.take(list, false).inspect(|()| (self.line, self.runs_on) = now)
    }

    /// Refuses a board as soon as it is past the limit.
    pub(super) fn carry_on(&mut self) -> Parsed {
        match &self.pending {
            Pending::Pairs(numbers, _) if numbers.len() > 2 * MAX_CHECKED_N as usize => {
                wrong(self.start.0, too_large())
            }
            Pending::Lone(numbers) if numbers.len() > MAX_CHECKED_N as usize => {
                wrong(self.start.0, too_large())
            }
            _ => Ok(()),
        }
    }

    pub(super) fn begin(&mut self, pending: Pending) -> Parsed {
        self.finish()?;
        (self.pending, self.start) = (pending, (self.line, self.open_brackets));
        Ok(())
    }

    /// Judges what is pending, since no more of it follows.
    pub(super) fn finish(&mut self) -> Parsed {
        let (line, _) = self.start;
        match std::mem::take(&mut self.pending) {
            Pending::Nothing => Ok(()),
            Pending::Rows(rows) => self.give_rows(rows),
            Pending::Pairs(numbers, has_prose) => self.give_pairs(line, &numbers, has_prose),
            Pending::Lone(all) => self.give_lone(all),
            Pending::Ruler(_, judged) => self.give(line, judged),
        }
    }

    /// What may be a size, a count or a header is a board only if the text has no other.
    pub(super) fn pass_over_unless_alone(&mut self, line: u64, judged: Judged) {
        self.passed_over += 1;
        self.first_passed.get_or_insert((line, judged));
    }

    pub(super) fn give(&mut self, line: u64, judged: Judged) -> Parsed {
        let (n, columns) = judged.or_else(|cause| wrong(line, cause))?;
        self.ready.push_back(Reading { line, n, columns });
        (self.boards, self.drawn_before) = (self.boards + 1, None);
        Ok(())
    }
}

/// Returns the new length.
fn extended<T: Clone>(list: &mut Vec<T>, more: &[T]) -> usize {
    list.extend_from_slice(more);
    list.len()
}
