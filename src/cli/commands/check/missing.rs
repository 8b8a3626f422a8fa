//! What a file lacks of all the solutions of a board, for `--complete`.

use crate::cli::failure::Outcome;
use crate::counter::count;
use crate::notation::Collection;
use crate::puzzle::limits::MAX_N;
use crate::puzzle::{Published, Solution};

/// Up to this size a count takes under a second.
const LARGEST_COUNTED: u32 = 18;

pub struct Missing {
    /// The size of the board.
    pub n: u32,
    /// How many solutions are missing, if the board's total is known.
    pub count: Option<u128>,
    /// The first solution that is missing, in lexicographic order. None is named past [`MAX_N`].
    pub first: Option<Solution>,
}

impl Missing {
    /// What `seen` lacks of size `n`. A search finds whether any solution is missing. How many are missing follows from a count up to
    /// [`LARGEST_COUNTED`], and beyond that from the published total.
    pub fn among(seen: &Collection, n: u32) -> Outcome<Self> {
        if n > MAX_N {
            return Ok(Self { n, count: None, first: None });
        }
        let first = seen.first_missing(n)?;
        let held = seen.distinct(n) as u128;
        let total = match n {
            _ if first.is_none() => Some(held),
            ..=LARGEST_COUNTED => Some(count(n)?),
            _ => Published::total(n).map(|published| published.value),
        };
        Ok(Self { n, count: total.map(|total| total - held), first })
    }
}
