//! Gives each solution its verdict, and refuses one that could be read in another way.

use std::collections::BTreeSet;

use super::candidate::{Candidate, Queens, Reading, check_list, is_mostly_off_the_board, only_counts};
use super::fragment::Fragment;
use super::gather::Found;
use super::passed_over::PassedOver;
use super::shape::Shape;
use super::sizes::Sizes;
use crate::notation::grammar::list::List;
use crate::notation::text::{Parsed, not_understood, wrong};

/// One line holds fewer solutions than this, unless each has brackets.
const MOST_SIDE_BY_SIDE: usize = 100_000;

#[derive(Debug, Default)]
pub(super) struct Judge {
    pub(super) shape: Shape,
    pub(super) sizes: Sizes,
    pub(super) readings: Vec<Reading>,
    pub(super) lines_passed_over: u64,
    passed_over: PassedOver,
    /// The shapes among [`Shape::OTHERS`] in which some list so far is no solution.
    ruled_out: BTreeSet<Shape>,
    /// A first list that only counts up, and so may be a header, if a valid list follows.
    header: Option<Candidate>,
    /// The lines that end in a *long number*, whose four digits or more may be columns. Such lines wait here while the
    /// text has shown no solution of another kind.
    long_numbers: Vec<Fragment>,
    /// Whether a long number alone on its line has been a valid solution.
    has_bare_digits: bool,
}

impl Judge {
    pub(super) fn take(&mut self, found: Found) -> Parsed {
        match found {
            Found::Solution(candidate) => self.take_solution(candidate),
            Found::Fragment(fragment) if fragment.digits.is_some() => self.take_long_number(fragment),
            Found::Fragment(fragment) => self.take_fragment(fragment),
            Found::SpacedDivider { line, signs } => {
                self.passed_over.add_spaced_divider(line, signs);
                Ok(())
            }
        }
    }

    pub(super) fn finish(&mut self) -> Parsed {
        if let Some(header) = self.header.take() {
            self.give(&header, header.check()?);
        }
        self.finish_long_numbers()?;
        self.finish_small_board()?;
        self.passed_over.finish(self.has_bare_digits)?;
        self.sizes.finish()
    }

    fn take_solution(&mut self, candidate: Candidate) -> Parsed {
        let Queens::Listed(list) = &candidate.queens else {
            return self.give_in_order(&candidate, candidate.check()?);
        };
        let is_first = !self.passed_over.has_solutions() && self.header.is_none();
        if is_first && candidate.is_bare && only_counts(list) {
            match self.shape {
                Shape::Auto => self.header = Some(candidate),
                Shape::Headed | Shape::Numbered => self.lines_passed_over += 1,
                _ => self.give_in_order(&candidate, candidate.check()?)?,
            }
            return Ok(());
        }
        if let Some(solutions) =
            numbers_for(self.shape, &candidate).and_then(|numbers| self.shape.recast(numbers))
        {
            if solutions.len() >= MOST_SIDE_BY_SIDE {
                let cause = format!(
                    "a line holds fewer than {MOST_SIDE_BY_SIDE} solutions, unless each has brackets"
                );
                return wrong(candidate.line, cause);
            }
            for queens in solutions {
                self.give_in_order(&candidate, Candidate::new(candidate.line, queens).check()?)?;
            }
            return Ok(());
        }
        let reading = candidate.check()?;
        if self.shape == Shape::Auto {
            self.refuse_other_meanings(&candidate, list, reading.columns.is_ok())?;
        }
        self.give_in_order(&candidate, reading)
    }

    /// A list that may be valid in another shape, or no queens at all, is not called invalid.
    fn refuse_other_meanings(&mut self, candidate: &Candidate, list: &List, is_valid: bool) -> Parsed {
        for shape in Shape::OTHERS {
            let Some(numbers) = numbers_for(shape, candidate).filter(|_| !self.ruled_out.contains(&shape))
            else {
                continue;
            };
            if !shape.passes(numbers) {
                self.ruled_out.insert(shape);
            } else if !is_valid {
                return Err(shape.ambiguity(candidate.line));
            }
        }
        match &self.header {
            Some(header) if is_valid && candidate.is_bare && matches!(list, List::Columns(_)) => {
                Err(Shape::Headed.ambiguity(header.line))
            }
            _ if !is_valid && is_mostly_off_the_board(list) => {
                let len = list.len();
                not_understood(
                    candidate.line,
                    format!(
                        "most of these {len} queens would be off their board, so they may be other numbers"
                    ),
                )
            }
            _ => Ok(()),
        }
    }

    /// Gives a reading, after settling the header and the long numbers above it, which have waited for a solution.
    fn give_in_order(&mut self, candidate: &Candidate, reading: Reading) -> Parsed {
        if let Some(header) = self.header.take() {
            self.give(&header, header.check()?);
        }
        for fragment in std::mem::take(&mut self.long_numbers) {
            self.settle_long_number(fragment)?;
        }
        self.give(candidate, reading);
        Ok(())
    }

    fn give(&mut self, candidate: &Candidate, mut reading: Reading) {
        self.sizes.judge(&mut reading);
        self.passed_over.add_solution(&reading, &candidate.start);
        self.readings.push(reading);
    }

    /// With sizes given, a short list in brackets is a solution of a small board.
    fn take_fragment(&mut self, fragment: Fragment) -> Parsed {
        let is_sized = !self.sizes.wanted.is_empty() && !fragment.is_bare && !fragment.is_sentence;
        match fragment.small_board {
            Some(list @ List::Columns(_)) if is_sized => {
                let candidate = Candidate {
                    start: fragment.start,
                    ..Candidate::new(fragment.line, Queens::Listed(list))
                };
                self.give_in_order(&candidate, candidate.check()?)
            }
            _ => {
                self.pass_over(fragment);
                Ok(())
            }
        }
    }

    fn pass_over(&mut self, fragment: Fragment) {
        self.lines_passed_over += u64::from(!fragment.is_beside_solution);
        self.passed_over.add(fragment);
    }

    /// `2413` alone on its line is a solution. With a label it may be any quantity, as in `Steps: 2413`.
    fn take_long_number(&mut self, fragment: Fragment) -> Parsed {
        if fragment.is_lone_number() && has_valid_digits(&fragment) {
            self.has_bare_digits = true;
            let candidate = of_digits(fragment);
            self.give_in_order(&candidate, candidate.check()?)
        } else if self.passed_over.has_solutions() {
            self.settle_long_number(fragment)
        } else {
            self.long_numbers.push(fragment);
            Ok(())
        }
    }

    /// Settles a long number in a text that has other solutions.
    fn settle_long_number(&mut self, fragment: Fragment) -> Parsed {
        if fragment.is_lone_number() && self.has_bare_digits {
            let candidate = of_digits(fragment);
            self.give(&candidate, candidate.check()?);
        } else {
            self.pass_over(fragment);
        }
        Ok(())
    }

    /// In a text with nothing else, long numbers are solutions if they are bare, or one with the same label is valid.
    fn finish_long_numbers(&mut self) -> Parsed {
        let fragments = std::mem::take(&mut self.long_numbers);
        let valid = fragments.iter().filter(|fragment| has_valid_digits(fragment));
        let wordings = BTreeSet::from_iter(valid.map(|fragment| fragment.wording.clone()));
        for fragment in fragments {
            if wordings.contains(&fragment.wording) || wordings.is_empty() && fragment.is_lone_number() {
                let candidate = of_digits(fragment);
                self.give(&candidate, candidate.check()?);
            } else {
                self.pass_over(fragment);
            }
        }
        Ok(())
    }

    /// Fewer than four queens are checked where the text has no others. A lone number under a title may be a total.
    fn finish_small_board(&mut self) -> Parsed {
        let [stray] = &self.passed_over.strays[..] else { return Ok(()) };
        let may_be_total = stray.is_lone_number() && self.passed_over.has_sentences();
        if self.passed_over.has_solutions() || may_be_total {
            return Ok(());
        }
        let Some(list) = stray.small_board.clone() else { return Ok(()) };
        let candidate = Candidate::new(stray.line, Queens::Listed(list));
        self.lines_passed_over -= u64::from(!stray.is_beside_solution);
        self.passed_over.strays.clear();
        self.give(&candidate, candidate.check()?);
        Ok(())
    }
}

/// The numbers that `shape` may give another meaning. A list whose label has a number has no number of its own.
fn numbers_for(shape: Shape, candidate: &Candidate) -> Option<&[i64]> {
    let Queens::Listed(List::Columns(numbers)) = &candidate.queens else { return None };
    let is_numbered_twice = shape == Shape::Numbered && candidate.start.contains('0');
    (!is_numbered_twice).then_some(numbers)
}

/// Whether the digits of the line's long number are the columns of a solution.
fn has_valid_digits(fragment: &Fragment) -> bool {
    // Ten digits at most can all differ.
    let digits = fragment.digits.as_ref().filter(|digits| digits.len() <= 10);
    digits.is_some_and(|digits| check_list(&List::Columns(digits.clone())).1.is_ok())
}

fn of_digits(fragment: Fragment) -> Candidate {
    let queens = Queens::Listed(List::Columns(fragment.digits.unwrap_or_default()));
    Candidate { start: fragment.start, ..Candidate::new(fragment.line, queens) }
}
