//! Gathers the clauses of one line after another into boards.

use std::collections::VecDeque;

use super::clauses::{Clause, LONG, Line, too_large};
use super::grids::Row;
use super::lists::{self, Judged, is_valid};
use super::shape::Shape;
use crate::limits::MAX_CHECKED_N;
use crate::notation::fault::{ParseError, Parsed, wrong};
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

/// What has been read of a board that may go on.
#[derive(Debug, Default)]
enum Pending {
    #[default]
    Nothing,
    /// Each with its numbers, if it was written in those.
    Rows(Vec<(u64, Row, Option<Vec<u32>>)>),
    /// Whether words stood beside the first.
    Pairs(Vec<u32>, bool),
    /// Numbers that each stood alone.
    Lone(Vec<(u64, u32, Option<String>)>),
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
pub(super) struct Assembler {
    pub(super) shape: Shape,
    pub(super) ready: VecDeque<Reading>,
    pub(super) passed_over: u64,
    boards: u64,
    line: u64,
    has_prose: bool,
    /// Whether a list that ends this line may go on in the next.
    runs_on: bool,
    open_brackets: u64,
    unclosed: Option<Unclosed>,
    pending: Pending,
    /// Where that starts, and within how many brackets.
    start: (u64, u64),
    /// The width of a header that had no cell for the number which starts each line.
    numbered_width: Option<usize>,
    /// The size of the board just before, if it was drawn.
    drawn_before: Option<usize>,
    /// The first line that was passed over though it can be read as a board, with that board.
    first_passed: Option<(u64, Judged)>,
}

impl Assembler {
    pub(super) fn take_line(&mut self, number: u64, text: &str) -> Parsed {
        let line = Line::parse(text).or_else(|cause| wrong(number, cause))?;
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

    pub(super) fn end(&mut self) -> Parsed {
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
    fn carry_on(&mut self) -> Parsed {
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

    fn begin(&mut self, pending: Pending) -> Parsed {
        self.finish()?;
        (self.pending, self.start) = (pending, (self.line, self.open_brackets));
        Ok(())
    }

    fn take_numbers(&mut self, mut numbers: Vec<u32>, group: Option<usize>) -> Parsed {
        if matches!(self.pending, Pending::Ruler(width, _) if width + 1 == numbers.len() && numbers[0] <= 1) {
            (self.pending, self.numbered_width) = (Pending::Nothing, Some(numbers.len() - 1));
            self.passed_over += 1;
        }
        if self.numbered_width.is_some_and(|width| width + 1 == numbers.len()) {
            numbers.remove(0);
        }
        let is_auto = self.shape == Shape::Auto;
        let is_ruler =
            numbers.len() >= LONG && numbers[0] <= 1 && numbers.array_windows().all(|&[a, b]| a + 1 == b);
        if is_ruler && self.shape != Shape::Columns {
            return self.take_ruler(numbers.len(), lists::columns(&numbers));
        }
        if let Some(size) = group.filter(|_| is_auto && !is_valid(&lists::columns(&numbers))) {
            numbers.chunks(size).try_for_each(|group| self.take_numbers(group.to_vec(), None))?;
            return self.finish();
        }
        if numbers.len() == 2 && (is_auto || self.shape == Shape::Pairs) {
            let Pending::Pairs(all, _) = &mut self.pending else {
                return self.begin(Pending::Pairs(numbers, self.has_prose));
            };
            all.extend(numbers);
            return self.carry_on();
        }
        if let Some(row) =
            lists::as_row(&numbers).filter(|_| numbers.len() > 1 && (is_auto || self.shape == Shape::Grid))
        {
            return self.take_row(row, Some(numbers));
        }
        if matches!(self.pending, Pending::Ruler(width, _) if is_auto && width == numbers.len() && self.boards == 0)
            && is_valid(&lists::columns(&numbers))
        {
            return Err(ambiguous(self.start.0, Shape::Headed));
        }
        self.finish()?;
        self.give_numbers(self.line, &numbers)
    }

    fn take_ruler(&mut self, width: usize, judged: Judged) -> Parsed {
        self.finish()?;
        if self.drawn_before == Some(width) || self.shape != Shape::Auto && self.boards == 0 {
            self.passed_over += 1;
            return Ok(());
        }
        self.begin(Pending::Ruler(width, judged))
    }

    fn take_squares(&mut self, names: &[String]) -> Parsed {
        // A header such as `q1,q2,q3,q4` has the look of squares in one column.
        let number = |name: &String| name[1..].parse::<u32>().ok();
        let is_ruler = names.len() >= LONG
            && names
                .array_windows()
                .all(|[a, b]| a[..1] == b[..1] && number(a).map(|a| a.saturating_add(1)) == number(b));
        self.finish()?;
        match lists::squares(names) {
            // Such as `N8`.
            judged @ Err(_) if names.len() == 1 => self.pass_over_unless_alone(self.line, judged),
            judged if is_ruler && (judged.is_err() || self.boards == 0) => {
                self.pass_over_unless_alone(self.line, judged)
            }
            judged => self.give(self.line, judged)?,
        }
        Ok(())
    }

    fn take_lone(&mut self, number: u32, digits: Option<String>) -> Parsed {
        let is_in_list =
            matches!(&self.pending, Pending::Lone(all) if all.len() > 1 && number <= MAX_CHECKED_N);
        if let Some(digits) = digits.as_ref().filter(|digits| runs_together(digits) && !is_in_list) {
            return self.take_digits(digits, number);
        }
        let Pending::Lone(all) = &mut self.pending else {
            return self.begin(Pending::Lone(vec![(self.line, number, digits)]));
        };
        all.push((self.line, number, digits));
        self.carry_on()
    }

    fn take_digits(&mut self, digits: &str, number: u32) -> Parsed {
        let columns = digits_of(digits);
        if u64::from(number) == self.boards
            && !digits.starts_with('0')
            && !is_valid(&lists::columns(&columns))
            && !matches!(self.pending, Pending::Rows(_))
        {
            self.passed_over += 1;
            return self.finish();
        }
        self.take_numbers(columns, None)
    }

    fn take_row(&mut self, row: Row, numbers: Option<Vec<u32>>) -> Parsed {
        let width = row.width();
        if matches!(self.pending, Pending::Ruler(own, _) if own == width && !row.is_uniform()) {
            (self.pending, self.passed_over) = (Pending::Nothing, self.passed_over + 1);
        }
        let is_other_board = match &self.pending {
            Pending::Rows(rows) => rows[0].1.width() != width,
            _ => true,
        };
        let is_interrupting = is_other_board
            && !matches!(self.pending, Pending::Nothing | Pending::Lone(_) | Pending::Pairs(..));
        let is_drawn = |(_, row, _): &(u64, Row, _)| !row.may_be_a_rule();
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

    /// Judges what is pending, since no more of it follows.
    fn finish(&mut self) -> Parsed {
        let (line, _) = self.start;
        match std::mem::take(&mut self.pending) {
            Pending::Nothing => Ok(()),
            Pending::Rows(rows) => self.give_rows(rows),
            Pending::Pairs(numbers, has_prose) => self.give_pairs(line, &numbers, has_prose),
            Pending::Lone(all) => self.give_lone(all),
            Pending::Ruler(_, judged) => self.give(line, judged),
        }
    }

    fn give_rows(&mut self, mut rows: Vec<(u64, Row, Option<Vec<u32>>)>) -> Parsed {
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

    fn give_pairs(&mut self, line: u64, numbers: &[u32], has_prose: bool) -> Parsed {
        match numbers.len() {
            // Such as a board's size.
            2 if has_prose => self.passed_over += 1,
            2 if self.start.1 < 2 && self.shape == Shape::Auto => match lists::columns(numbers) {
                judged @ Err(_) => self.pass_over_unless_alone(line, judged),
                judged => self.give(line, judged)?,
            },
            _ => {
                // With nothing between them, boards end where they are full.
                let size = Some(2 * lists::span(numbers))
                    .filter(|&size| size >= 2 * LONG && numbers.len().is_multiple_of(size));
                numbers
                    .chunks(size.unwrap_or(numbers.len()))
                    .try_for_each(|board| self.give(line, lists::pairs(board)))?;
            }
        }
        Ok(())
    }

    fn give_lone(&mut self, all: Vec<(u64, u32, Option<String>)>) -> Parsed {
        let numbers = Vec::from_iter(all.iter().map(|&(_, number, _)| number));
        let is_list = numbers.len() >= LONG && numbers.iter().any(|&number| number > 1);
        if is_list
            && (lists::fit(&numbers)
                || all.iter().all(|(.., digits)| digits.as_ref().is_none_or(|digits| digits.len() < LONG)))
        {
            return self.give_numbers(all[0].0, &numbers);
        }
        all.into_iter().try_for_each(|(line, number, digits)| {
            let columns = digits.as_deref().map_or(vec![number], digits_of);
            let judged = lists::columns(&columns);
            // Boards are numbered and counted, and a size stands before them.
            let may_count = (self.boards..=self.boards + 1).contains(&number.into());
            let is_short = columns.len() < LONG && (judged.is_err() || self.boards == 0);
            if is_valid(&judged) || !may_count && !is_short {
                return self.give(line, judged);
            }
            self.pass_over_unless_alone(line, judged);
            Ok(())
        })
    }

    /// What may be a size, a count or a header is a board only if the text has no other.
    fn pass_over_unless_alone(&mut self, line: u64, judged: Judged) {
        self.passed_over += 1;
        self.first_passed.get_or_insert((line, judged));
    }

    fn give_numbers(&mut self, line: u64, numbers: &[u32]) -> Parsed {
        let boards = lists::in_shape(numbers, self.shape);
        match (self.shape == Shape::Auto && !is_valid(&boards[0]))
            .then(|| lists::other_shape(numbers, self.boards))
            .flatten()
        {
            Some(shape) => Err(ambiguous(line, shape)),
            None => boards.into_iter().try_for_each(|judged| self.give(line, judged)),
        }
    }

    fn give(&mut self, line: u64, judged: Judged) -> Parsed {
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

fn ambiguous(line: u64, shape: Shape) -> ParseError {
    ParseError::Ambiguous { line, reading: shape.reading(), shape: shape.name() }
}

fn digits_of(digits: &str) -> Vec<u32> {
    digits.bytes().map(|digit| u32::from(digit - b'0')).collect()
}

/// Whether a number can be columns with nothing between them, or a row of marks.
fn runs_together(digits: &str) -> bool {
    digits.len() >= LONG && (lists::fit(&digits_of(digits)) || digits.starts_with('0'))
}
