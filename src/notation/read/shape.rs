//! The ways to read a line of numbers.

use super::candidate::{Candidate, FEWEST_QUEENS, Queens};
use crate::notation::grammar::drawing::Drawing;
use crate::notation::grammar::list::List;
use crate::notation::text::ParseError;
use crate::puzzle::Square;

/// How to read numbers, where the text could mean two things. Marks, squares and FEN are read in any shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Shape {
    /// Whichever the text has. Where two give different verdicts, that is an error.
    #[default]
    Auto,
    /// Each line is a list of columns.
    Columns,
    /// Each line is a list of columns, under a first line that numbers the rows.
    Headed,
    /// Each line is a solution's number, and then its columns.
    Numbered,
    /// Each line has several lists of columns.
    SideBySide,
    /// The numbers are pairs of a row and a column.
    Pairs,
    /// The numbers are the squares of a drawn board.
    Grid,
}

impl Shape {
    /// Every shape.
    pub const ALL: &[Self] =
        &[Self::Auto, Self::Columns, Self::Headed, Self::Numbered, Self::SideBySide, Self::Pairs, Self::Grid];

    /// The name that flags use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Columns => "columns",
            Self::Headed => "headed",
            Self::Numbered => "numbered",
            Self::SideBySide => "side-by-side",
            Self::Pairs => "pairs",
            Self::Grid => "grid",
        }
    }

    /// The shapes that give a list of numbers another meaning.
    pub(super) const OTHERS: [Self; 4] = [Self::Numbered, Self::SideBySide, Self::Pairs, Self::Grid];

    pub(super) fn allows_rows_of_digits(self) -> bool {
        self == Self::Auto || self == Self::Grid
    }

    /// The solutions that `numbers` are in this shape, if it gives them another meaning than one list of columns.
    pub(super) fn recast(self, numbers: &[i64]) -> Option<Vec<Queens>> {
        let columns = |columns: &[i64]| Queens::Listed(List::Columns(columns.to_vec()));
        match self {
            _ if numbers.len() <= FEWEST_QUEENS => None,
            Self::Numbered => Some(vec![columns(&numbers[1..])]),
            Self::SideBySide => {
                let n = numbers.iter().max()?.saturating_add(numbers.contains(&0).into());
                let n = usize::try_from(n).ok().filter(|&n| n >= FEWEST_QUEENS)?;
                Some(numbers.chunks(n).map(columns).collect())
            }
            Self::Pairs => {
                let (pairs, []) = numbers.as_chunks() else { return None };
                Some(vec![Queens::Listed(List::Pairs(pairs.to_vec()))])
            }
            Self::Grid => {
                let n = numbers.len().isqrt();
                let is_board = n * n == numbers.len() && numbers.iter().all(|mark| (0..=1).contains(mark));
                let places = (0..numbers.len()).filter(|&place| numbers[place] == 1);
                let queens = places.map(|place| Square::new((place / n) as u32, (place % n) as u32));
                is_board.then(|| vec![Queens::Drawn(Drawing { n, queens: queens.collect() })])
            }
            Self::Auto | Self::Columns | Self::Headed => None,
        }
    }

    /// Whether `numbers` are only valid solutions in this shape.
    pub(super) fn passes(self, numbers: &[i64]) -> bool {
        let is_valid = |queens: Queens| {
            let reading = Candidate::new(0, queens).check();
            reading.is_ok_and(|reading| reading.columns.is_ok() && reading.n as usize >= FEWEST_QUEENS)
        };
        self.recast(numbers).is_some_and(|solutions| solutions.into_iter().all(is_valid))
    }

    /// The error for a line that is no list of columns, but passes in this shape.
    pub(super) fn ambiguity(self, line: u64) -> ParseError {
        let reading = match self {
            Self::Headed => "it may be a header that numbers the rows",
            Self::Numbered => "it is valid if its first number only counts the solutions",
            Self::SideBySide => "it is valid as several lists side by side",
            Self::Pairs => "it is valid as pairs of a row and a column",
            _ => "it is valid as a drawn board, row after row",
        };
        ParseError::Ambiguous { line, reading, shape: self.name() }
    }
}
