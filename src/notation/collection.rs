//! Which solutions a text has held.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use super::read::Reading;
use crate::puzzle::limits::MAX_N;
use crate::puzzle::{Board, InputError, Solution};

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

    /// How many distinct solutions of an `n` × `n` board have been added.
    pub fn distinct(&self, n: u32) -> usize {
        let small = self.small.keys().filter(|solution| solution.n() == n);
        small.count() + self.large.keys().filter(|columns| columns.len() == n as usize).count()
    }
}

fn first_line<T: Eq + Hash>(lines: &mut HashMap<T, u64>, solution: T, line: u64) -> Option<u64> {
    let before = lines.len();
    let first = *lines.entry(solution).or_insert(line);
    (lines.len() == before).then_some(first)
}
