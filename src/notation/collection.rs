//! Which solutions a text has held.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use super::read::Reading;
use crate::compute::count_unsaved;
use crate::engines::Settings;
use crate::error::{Error, InputError};
use crate::puzzle::Board;
use crate::puzzle::Published;
use crate::puzzle::Solution;
use crate::puzzle::limits::MAX_N;

/// It takes under a second.
const LARGEST_COUNTED: u32 = 18;

/// Distinct solutions, each with the line on which it first stood.
///
/// ```
/// use queencount::{Collection, SolutionChecker};
///
/// let (mut seen, mut repeats) = (Collection::new(), Vec::new());
/// for reading in SolutionChecker::new("1 3 0 2\n2413\n".as_bytes()) {
///     repeats.push(seen.add(&reading?));
/// }
/// assert_eq!(repeats, [None, Some(1)]);
/// assert_eq!(seen.first_missing(4)?.unwrap().columns(), [2, 0, 3, 1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Collection {
    small: HashMap<Solution, u64>,
    large: HashMap<Vec<u32>, u64>,
    sizes: BTreeSet<u32>,
}

/// What a [`Collection`] lacks of the solutions of one board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Gaps {
    /// The size of the board.
    pub(crate) n: u32,
    /// How many it lacks, if the board's total is known.
    pub(crate) missing: Option<u128>,
    /// The first that it lacks, in lexicographic order. None is named past [`MAX_N`].
    pub(crate) first_missing: Option<Solution>,
}

impl Collection {
    /// One with no solution in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the queens if they are a solution. If it is a repeat, this returns the line of the first.
    pub fn add(&mut self, reading: &Reading) -> Option<u64> {
        self.sizes.insert(reading.n);
        let columns = reading.columns.as_ref().ok()?;
        match reading.n {
            ..=MAX_N => first_line(&mut self.small, Solution::narrowed(columns), reading.line),
            _ => first_line(&mut self.large, columns.clone(), reading.line),
        }
    }

    /// The sizes of the boards that it was given, valid or not, in rising order.
    pub fn sizes(&self) -> impl ExactSizeIterator<Item = u32> {
        self.sizes.iter().copied()
    }

    /// The first solution of an `n` × `n` board, in lexicographic order, that it lacks.
    pub fn first_missing(&self, n: u32) -> Result<Option<Solution>, InputError> {
        Ok(Board::new(n)?.solutions().find(|solution| !self.small.contains_key(solution)))
    }

    /// What it lacks of the solutions of an `n` × `n` board. A search finds whether it lacks any. How many is by a count
    /// up to N=18, and beyond that by the published total.
    pub(crate) fn gaps(&self, n: u32) -> Result<Gaps, Error> {
        if n > MAX_N {
            return Ok(Gaps { n, missing: None, first_missing: None });
        }
        let first_missing = self.first_missing(n)?;
        let held = self.small.keys().filter(|solution| solution.n() == n).count() as u128;
        let total = match n {
            _ if first_missing.is_none() => Some(held),
            ..=LARGEST_COUNTED => Some(count_unsaved(&Settings::default(), &Board::new(n)?)?.total),
            _ => Published::total(n).map(|published| published.value),
        };
        Ok(Gaps { n, missing: total.map(|total| total - held), first_missing })
    }
}

fn first_line<T: Eq + Hash>(lines: &mut HashMap<T, u64>, solution: T, line: u64) -> Option<u64> {
    let before = lines.len();
    let first = *lines.entry(solution).or_insert(line);
    (lines.len() == before).then_some(first)
}
