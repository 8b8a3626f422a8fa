//! The interleaved shares of a count: which units each has, and which still lack some.

use std::fmt;
use std::str::FromStr;

use crate::checkerboard::{Plan, UnitId};
use crate::error::InputError;

/// Share I of K: the units whose numbers leave I when divided by K. It prints and parses as `I/K`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// All the units.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Which share this is, from 0.
    pub fn index(self) -> u32 {
        self.index
    }

    /// How many shares there are.
    pub fn count(self) -> u32 {
        self.count
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}

impl Shard {
    /// Share `index`, from 0, of `count`.
    pub fn new(index: u32, count: u32) -> Result<Self, InputError> {
        (index < count)
            .then_some(Self { index, count })
            .ok_or_else(|| InputError::NoShard(format!("{index}/{count}")))
    }

    pub(super) fn has(self, plan: &Plan, unit: UnitId) -> bool {
        plan.lot_of(unit) % self.count() == self.index()
    }
}

impl FromStr for Shard {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let (index, count) = numbers.ok_or_else(|| InputError::NoShard(text.to_owned()))?;
        Self::new(index, count)
    }
}

/// The shards of one K that still lack units. It prints them as `sbatch --array` takes them: `0-2,5`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unfinished {
    /// K.
    pub(crate) count: u32,
    /// Each I, in rising order.
    pub(crate) indices: Vec<u32>,
}

impl fmt::Display for Unfinished {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range = |run: &[u32]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        out.write_str(&Vec::from_iter(self.indices.chunk_by(|&a, &b| a + 1 == b).map(range)).join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unfinished_shards_print_as_an_array() {
        assert_eq!(Unfinished { count: 12, indices: vec![0, 1, 2, 5, 7, 8, 11] }.to_string(), "0-2,5,7-8,11");
    }
}
