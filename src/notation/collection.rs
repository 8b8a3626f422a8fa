//! Remembers the solutions that were read from a text, to find repeats and missing ones.

use std::collections::hash_map::Entry;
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
    /// The solutions that fit a [`Solution`], each with its first line.
    small: HashMap<Solution, u64>,
    /// The solutions of boards past [`MAX_N`], likewise.
    large: HashMap<Vec<u32>, u64>,
    sizes: BTreeSet<u32>,
}

impl Collection {
    /// An empty collection.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the queens if they are a solution. For a repeat, returns the line on which the solution first stood.
    pub fn add(&mut self, reading: &Reading) -> Option<u64> {
        self.sizes.insert(reading.n);
        let columns = reading.columns.as_ref().ok()?;
        match reading.n {
            ..=MAX_N => first_line(&mut self.small, Solution::narrowed(columns), reading.line),
            _ => first_line(&mut self.large, columns.clone(), reading.line),
        }
    }

    /// The sizes of the boards of all readings, valid or not, in rising order.
    pub fn sizes(&self) -> impl ExactSizeIterator<Item = u32> {
        self.sizes.iter().copied()
    }

    /// The first solution of an `n` × `n` board, in lexicographic order, that the collection lacks.
    pub fn first_missing(&self, n: u32) -> Result<Option<Solution>, InputError> {
        Ok(Board::new(n)?.solutions().find(|solution| !self.small.contains_key(solution)))
    }

    /// How many distinct solutions of an `n` × `n` board have been added.
    pub fn distinct(&self, n: u32) -> usize {
        let small = self.small.keys().filter(|solution| solution.n() == n);
        small.count() + self.large.keys().filter(|columns| columns.len() == n as usize).count()
    }
}

/// Adds a new `solution` with its `line`, or returns the line of a known one.
fn first_line<T: Eq + Hash>(lines: &mut HashMap<T, u64>, solution: T, line: u64) -> Option<u64> {
    match lines.entry(solution) {
        Entry::Occupied(first) => Some(*first.get()),
        Entry::Vacant(vacant) => {
            vacant.insert(line);
            None
        }
    }
}
