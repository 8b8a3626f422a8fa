//! Joins the queens of a solution that takes several lines.
//!
//! Lines belong together if each has one queen and they are worded alike, or if the one before ends with a comma. The next
//! solution starts where a row comes again, or in a list of columns, a column.

use std::collections::HashSet;

use super::candidate::{Candidate, FEWEST_QUEENS, Queens, too_large};
use super::fragment::Fragment;
use crate::notation::grammar::list::List;
use crate::notation::text::Parsed;
use crate::puzzle::limits::MAX_CHECKED_N;

/// The rows or the columns that a run has named.
#[derive(Debug, Default)]
struct Named {
    numbers: HashSet<i64>,
    highest: i64,
}

impl Named {
    fn add(&mut self, number: i64) {
        self.numbers.insert(number);
        self.highest = self.highest.max(number);
    }

    /// Whether the numbers name every row, or every column, of a board of size `n`, from 0 or from 1.
    fn are_all_of(&self, n: usize) -> bool {
        let first = i64::from(!self.numbers.contains(&0));
        self.numbers.len() == n && self.highest == first + n as i64 - 1
    }
}

/// What a run proves to be.
#[derive(Debug)]
pub(super) enum Outcome {
    Solution(Candidate),
    /// Too few queens for a solution.
    Lines(Vec<Fragment>),
}

/// Lines that follow each other, and whose queens may together be one solution.
#[derive(Debug)]
pub(super) struct Run {
    queens: List,
    /// The first line, and until the run is sure to be a solution, the others too.
    lines: Vec<Fragment>,
    /// How many queens are surely single queens. A number such as `2413` is not, since its digits may be a whole solution.
    sure_queens: usize,
    /// No two queens of a solution have the same first number: its row, or else its column.
    first_numbers: Named,
    last_numbers: Named,
    ends_with_comma: bool,
    pub(super) ends_with_gap: bool,
}

impl Run {
    /// Starts a run with one line, `fragment`, and that line's `queens`.
    pub(super) fn new(fragment: Fragment, queens: &List) -> Self {
        let empty = match queens {
            // Two numbers are a row and a column.
            List::Columns(two) if two.len() == 2 => List::Pairs(Vec::new()),
            List::Columns(_) => List::Columns(Vec::new()),
            List::Pairs(_) => List::Pairs(Vec::new()),
            List::Squares(_) => List::Squares(Vec::new()),
        };
        let mut run = Self {
            queens: empty,
            lines: Vec::new(),
            sure_queens: 0,
            first_numbers: Named::default(),
            last_numbers: Named::default(),
            ends_with_comma: false,
            ends_with_gap: false,
        };
        run.add(fragment, queens);
        run
    }

    pub(super) fn is_solution(&self) -> bool {
        self.sure_queens >= FEWEST_QUEENS
    }

    /// The first and the last number of each of `queens`, if they are of this run's kind.
    fn numbers_of(&self, queens: &List) -> Option<Vec<[i64; 2]>> {
        match (&self.queens, queens) {
            (List::Columns(_), List::Columns(columns)) => {
                Some(columns.iter().map(|&column| [column; 2]).collect())
            }
            (List::Pairs(_), List::Columns(two)) => Some(vec![two[..].try_into().ok()?]),
            (List::Pairs(_), List::Pairs(queens)) | (List::Squares(_), List::Squares(queens)) => {
                Some(queens.clone())
            }
            _ => None,
        }
    }

    /// Whether a line with this `wording` and these `queens` goes on with the same solution.
    pub(super) fn takes(&self, wording: &str, is_bare: bool, queens: &List) -> bool {
        let Some(next) = self.numbers_of(queens) else { return false };
        let len = self.queens.len();
        let repeats = next.iter().filter(|[first, _]| self.first_numbers.numbers.contains(first)).count();
        let is_alike =
            wording.trim_end_matches(['.', ' ']) == self.lines[0].wording.trim_end_matches(['.', ' ']);
        let has_all_rows = len >= FEWEST_QUEENS && self.first_numbers.are_all_of(len);
        if next.len() > 1 || !is_alike || wording.is_empty() {
            // Such a line joins only a list that was wrapped after a comma, and only if at least half its queens are new.
            let is_wrapped = self.ends_with_comma && is_bare && !self.lines[0].is_sentence;
            is_wrapped && 2 * repeats <= next.len()
        } else if self.ends_with_gap {
            // After a blank line or a divider, the run goes on only with a new queen, and only if it is not whole.
            repeats == 0 && !(has_all_rows && self.last_numbers.are_all_of(len))
        } else {
            // A repeat starts the next solution only once this one has all its rows. Before that, it is a flaw of this one.
            repeats == 0 || !has_all_rows
        }
    }

    /// Adds a line that the run [takes](Self::takes).
    pub(super) fn add(&mut self, fragment: Fragment, queens: &List) {
        self.add_queens(queens, fragment.digits.is_none());
        self.ends_with_comma = fragment.ends_with_comma;
        if self.lines.is_empty() || !self.is_solution() {
            self.lines.push(fragment);
        }
    }

    /// Adds the queens of the line that ends a wrapped list.
    pub(super) fn add_queens(&mut self, queens: &List, are_sure: bool) {
        let next = self.numbers_of(queens).unwrap_or_default();
        for &[first, last] in &next {
            self.first_numbers.add(first);
            self.last_numbers.add(last);
        }
        match &mut self.queens {
            List::Columns(columns) => columns.extend(next.iter().map(|&[column, _]| column)),
            List::Pairs(queens) | List::Squares(queens) => queens.extend(&next),
        }
        self.sure_queens += if are_sure { next.len() } else { 0 };
        self.ends_with_comma = false;
        self.ends_with_gap = false;
    }

    /// Whether the run is too long for more lines to join. A solution of that length is an error.
    pub(super) fn is_full(&self) -> Parsed<bool> {
        let is_full = self.queens.len() > MAX_CHECKED_N as usize;
        if is_full && self.is_solution() { too_large(self.lines[0].line) } else { Ok(is_full) }
    }

    pub(super) fn finish(mut self) -> Outcome {
        if !self.is_solution() {
            return Outcome::Lines(self.lines);
        }
        let Fragment { line, start, is_bare, .. } = self.lines.swap_remove(0);
        Outcome::Solution(Candidate { line, queens: Queens::Listed(self.queens), start, is_bare })
    }
}
