//! Decides what numbers and squares are: a list, pairs, a row of a grid, a header or a count.

use super::state::{Assembler, LoneNumber, Pending};
use crate::limits::MAX_CHECKED_N;
use crate::notation::fault::{ParseError, Parsed};
use crate::notation::read::clauses::LONG;
use crate::notation::read::lists::{self, Judged, digits_of, is_valid, runs_together};
use crate::notation::read::shape::Shape;

impl Assembler {
    pub(super) fn take_numbers(&mut self, mut numbers: Vec<u32>, group: Option<usize>) -> Parsed {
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

    pub(super) fn take_squares(&mut self, names: &[String]) -> Parsed {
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

    pub(super) fn take_lone(&mut self, number: u32, digits: Option<String>) -> Parsed {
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

    pub(super) fn give_pairs(&mut self, line: u64, numbers: &[u32], has_prose: bool) -> Parsed {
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

    pub(super) fn give_lone(&mut self, all: Vec<LoneNumber>) -> Parsed {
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

    pub(super) fn give_numbers(&mut self, line: u64, numbers: &[u32]) -> Parsed {
        let boards = lists::in_shape(numbers, self.shape);
        match (self.shape == Shape::Auto && !is_valid(&boards[0]))
            .then(|| lists::other_shape(numbers, self.boards))
            .flatten()
        {
            Some(shape) => Err(ambiguous(line, shape)),
            None => boards.into_iter().try_for_each(|judged| self.give(line, judged)),
        }
    }
}

fn ambiguous(line: u64, shape: Shape) -> ParseError {
    ParseError::Ambiguous { line, reading: shape.reading(), shape: shape.name() }
}
