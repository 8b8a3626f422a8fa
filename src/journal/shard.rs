//! The interleaved shares of a count, and which units each has.

use std::fmt;
use std::str::FromStr;

use crate::engines::checkerboard::{Plan, UnitId};
use crate::error::InputError;

/// Share I of K of a count's units. A shard prints and parses as `I/K`.
///
/// The K shares have each unit once, and take about equally long. Units are dealt to them in turn: one at a time, or
/// for a total up to N=24 a few at a time, where that lets them share work. So a unit's number alone does not tell its
/// shard. `docs/maintainers/journal-format.md` has the exact rule.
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
        if index < count {
            Ok(Self { index, count })
        } else {
            Err(InputError::NoShard(format!("{index}/{count}")))
        }
    }

    /// Whether `unit` is in this share. The plan groups units into *lots*, which are dealt to the shards in turn.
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
