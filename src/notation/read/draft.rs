//! What may be a solution, as it was written, and the check of it.

use super::phrases::{LineSpan, OPENERS, Phrase};
use super::rows;
use super::rows::Row;
use super::shape::Shape;
use super::tokens::{UNPLACED, has_letters};
use crate::limits::MAX_CHECKED_N;
use crate::notation::cells::QUEENS;
use crate::solution::{Flaw, columns_of};
use crate::square::Square;

/// No board from N=2 up to this has a solution, and so few numbers are common in prose.
pub(super) const FEWEST_QUEENS: usize = 4;

/// Some queens that were read, on a board of any size.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The line on which they start, from 1.
    pub line: u64,
    /// The size of their board.
    pub n: u32,
    /// Each row's column from 0, or why the queens are no solution.
    pub columns: Result<Vec<u32>, Flaw>,
}

/// A way to write queens, with a parser of its own. Where two explain a text equally well, the earlier is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Syntax {
    /// `1Q2/3Q/Q3/2Q1`.
    Fen,
    /// `. Q . .`, a row at a time or all in one list.
    Grid,
    /// `2 1 0 0 0`: a grid whose rows start with a label that may pass for a square.
    LabelledGrid,
    /// `b4 d3`.
    Squares,
    /// `(0, 1)`, `q[0] = 1` or `{0: 1, 1: 3}`.
    Pairs,
    /// `1 3 0 2`.
    Columns,
    /// `2413`.
    Digits,
    /// One column on each line.
    Stack,
}

impl Syntax {
    pub(super) const ALL: [Self; 8] = [
        Self::Fen,
        Self::Grid,
        Self::LabelledGrid,
        Self::Squares,
        Self::Pairs,
        Self::Columns,
        Self::Digits,
        Self::Stack,
    ];

    pub(super) fn is_drawn(self) -> bool {
        self <= Self::LabelledGrid
    }

    /// Whether each number is a column.
    pub(super) fn is_list(self) -> bool {
        self >= Self::Columns
    }
}

/// How a solution is written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Form {
    pub(super) syntax: Syntax,
    /// The words round the queens, with `#` for each number. Of a grid: its rows' label, separator and background.
    pub(super) wording: String,
}

impl Form {
    pub(super) fn has_words(&self) -> bool {
        !self.syntax.is_drawn() && has_letters(&self.wording)
    }

    pub(super) fn has_brackets(&self) -> bool {
        self.wording.contains(OPENERS)
    }

    /// Whether it is one number after a label, or several such, as in `Steps: 1024`.
    pub(super) fn may_be_a_quantity(&self) -> bool {
        matches!(self.syntax, Syntax::Digits | Syntax::Stack) && self.has_words()
    }

    /// The wording before the first column.
    pub(super) fn label(&self) -> &str {
        &self.wording[..self.wording.rfind('#').filter(|_| !self.syntax.is_drawn()).unwrap_or(0)]
    }

    /// Whether a line in this form, cut after its first number, could be that number alone.
    pub(super) fn starts_with_number(&self) -> bool {
        self.syntax.is_drawn()
            || self.syntax != Syntax::Squares && self.label().trim_matches(['|', '#']).is_empty()
    }

    /// Whether it is numbers with no label or bracket.
    pub(super) fn is_bare(&self) -> bool {
        !self.syntax.is_drawn() && self.wording.trim_matches([';', '|', '#']).is_empty()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Draft {
    pub(super) form: Form,
    pub(super) lines: LineSpan,
    /// Columns, or two for each queen: a row and a column, or a file from 1 and a rank. Of a grid, any row labels.
    pub(super) numbers: Vec<i64>,
    pub(super) rows: Vec<Row>,
    /// Why it is spoilt, where some of it could not be read.
    pub(super) damage: Option<&'static str>,
}

impl Draft {
    pub(super) fn new(syntax: Syntax, wording: String, numbers: Vec<i64>) -> Self {
        Self {
            form: Form { syntax, wording },
            lines: LineSpan::default(),
            numbers,
            rows: Vec::new(),
            damage: None,
        }
    }

    /// A phrase that is like `form`, and would have `len` queens if it could be read.
    pub(super) fn damaged(form: &Form, phrase: &Phrase, len: usize, damage: &'static str) -> Self {
        let numbers = vec![UNPLACED; if form.syntax.is_list() { len } else { 2 * len }];
        Self {
            lines: phrase.lines,
            damage: Some(damage),
            ..Self::new(form.syntax, form.wording.clone(), numbers)
        }
    }

    /// Its queens or rows.
    pub(super) fn len(&self) -> usize {
        match self.form.syntax {
            syntax if syntax.is_drawn() => self.rows.len(),
            syntax if syntax.is_list() => self.numbers.len(),
            _ => self.numbers.len().div_ceil(2),
        }
    }

    /// For each queen, a number that no other queen of a solution has.
    pub(super) fn keys(&self) -> impl Iterator<Item = i64> {
        let syntax = self.form.syntax;
        let numbers = self.numbers.iter().copied().filter(move |_| !syntax.is_drawn());
        let drawn = self.rows.iter().filter_map(Row::queen).map(i64::from);
        numbers.step_by(if syntax.is_list() { 1 } else { 2 }).chain(drawn)
    }

    pub(super) fn is_too_large(&self) -> bool {
        let width = self.rows.first().filter(|row| row.queen().is_some()).map_or(0, |row| row.width as usize);
        self.len().max(width) > MAX_CHECKED_N as usize
    }

    /// The squares that are drawn.
    pub(super) fn squares(&self) -> usize {
        self.rows.iter().map(|row| row.width as usize).sum()
    }

    pub(super) fn is_drawn_in_digits(&self) -> bool {
        self.rows.iter().any(|row| row.has(|mark| mark.is_ascii_digit())) && !self.has_a_queens_mark()
    }

    pub(super) fn has_a_queens_mark(&self) -> bool {
        self.rows.iter().any(|row| row.has(|mark| QUEENS.contains(&mark)))
    }

    pub(super) fn is_only_rules(&self) -> bool {
        !self.rows.is_empty() && self.rows.iter().all(Row::may_be_a_rule)
    }

    /// Whether it only counts, as a header does: `0 1 2 3`, or `c1 c2 c3 c4`.
    pub(super) fn is_ruler(&self) -> bool {
        let counts = |a: i64, b: i64| a.checked_add(1) == Some(b) || (a, b) == (9, 0);
        let is_counting = match self.form.syntax {
            Syntax::Squares => {
                self.numbers.windows(4).step_by(2).all(|two| two[0] == two[2] && counts(two[1], two[3]))
            }
            Syntax::Columns | Syntax::Digits => self.numbers.windows(2).all(|two| counts(two[0], two[1])),
            _ => false,
        };
        is_counting && self.len() >= FEWEST_QUEENS && !self.form.has_brackets()
    }

    /// Whether it is a square grid, or most of its numbers could be rows and columns of its board.
    pub(super) fn is_board_like(&self) -> bool {
        if self.form.syntax.is_drawn() {
            return self.damage.is_none() && rows::queens(&self.rows).is_ok();
        }
        let fitting =
            self.numbers.iter().filter(|number| (UNPLACED..=self.len() as i64 + 1).contains(number));
        2 * fitting.count() > self.numbers.len()
    }

    /// What its numbers are when they are read in `shape`.
    pub(super) fn recast(self, shape: Shape) -> Vec<Self> {
        let with = |numbers: &[i64]| Self {
            form: self.form.clone(),
            numbers: numbers.to_vec(),
            rows: Vec::new(),
            ..self
        };
        let is_unlabelled = self.form.wording.matches('#').count() == 1;
        let (len, side) = (self.numbers.len(), self.numbers.len().isqrt());
        let span = self
            .numbers
            .iter()
            .max()
            .map_or(0, |&most| most.saturating_add(self.numbers.contains(&0).into()));
        match shape {
            _ if !self.form.syntax.is_list() || len <= FEWEST_QUEENS => vec![self],
            Shape::Numbered if is_unlabelled => vec![with(&self.numbers[1..])],
            Shape::SideBySide if span >= FEWEST_QUEENS as i64 => {
                self.numbers.chunks(span as usize).map(with).collect()
            }
            Shape::Pairs => vec![Self { form: Form { syntax: Syntax::Pairs, ..self.form }, ..self }],
            Shape::Grid
                if side * side == len && self.numbers.iter().all(|number| (0..=1).contains(number)) =>
            {
                let row = |row: &[i64]| {
                    Row::of_runs(row.iter().map(|&cell| (if cell == 1 { 'q' } else { '0' }, 1)))
                };
                let rows = self.numbers.chunks(side).filter_map(row).collect();
                vec![Self {
                    form: Form { syntax: Syntax::Grid, ..self.form },
                    numbers: Vec::new(),
                    rows,
                    ..self
                }]
            }
            _ => vec![self],
        }
    }

    pub(super) fn check(&self) -> Reading {
        let n = self.len() as u32;
        Reading {
            line: self.lines.first,
            n,
            columns: self.queens(n).and_then(|queens| columns_of(n, &queens)),
        }
    }

    fn queens(&self, n: u32) -> Result<Vec<Square>, Flaw> {
        let syntax = self.form.syntax;
        if let Some(damage) = self.damage {
            return Err(Flaw::Unreadable(damage));
        } else if syntax.is_drawn() {
            let has_labels = self.numbers.windows(2).all(|two| two[0] != two[1]);
            return if has_labels {
                rows::queens(&self.rows)
            } else {
                Err(Flaw::Unreadable("a row is missing"))
            };
        } else if !syntax.is_list() && self.numbers.len() % 2 == 1 {
            return Err(Flaw::Unreadable("one of its pairs lacks a number"));
        }
        let every_other = |first| Vec::from_iter(self.numbers.iter().copied().skip(first).step_by(2));
        let (rows, columns) = match syntax {
            Syntax::Squares => {
                let rows = every_other(1).into_iter().map(|rank| i64::from(n).saturating_sub(rank));
                (rows.collect(), every_other(0).into_iter().map(|file| file - 1).collect())
            }
            // One pair alone could not show where each of its numbers counts from.
            Syntax::Pairs if n == 1 => from_zero(&self.numbers, n)
                .split_first()
                .map(|(&row, column)| (vec![row], column.to_vec()))
                .unwrap_or_default(),
            Syntax::Pairs => (from_zero(&every_other(0), n), from_zero(&every_other(1), n)),
            _ => ((0..n.into()).collect(), from_zero(&self.numbers, n)),
        };
        let square = |(row, column): (i64, i64)| match (u32::try_from(row), u32::try_from(column)) {
            (Ok(row), Ok(column)) => Ok(Square::new(row, column)),
            (Ok(row), _) if column < 0 && row < n => Err(Flaw::EmptyRow { row }),
            _ => Err(Flaw::Unreadable("one of its queens is on no square of the board")),
        };
        rows.into_iter().zip(columns).map(square).collect()
    }
}

/// Numbers count from 1 if there is no 0 and one of them is at least `n`.
fn from_zero(numbers: &[i64], n: u32) -> Vec<i64> {
    let first = i64::from(!numbers.contains(&0) && numbers.iter().any(|&number| number >= n.into()));
    numbers.iter().map(|number| number.saturating_sub(first)).collect()
}
