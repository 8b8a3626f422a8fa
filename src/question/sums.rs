//! What a part of a count adds up to.

use std::iter::once;
use std::ops::AddAssign;

/// Subtotals are kept in thirds, since a cell that ties three ways weighs 8 / 3.
pub(crate) const THIRDS: u128 = 3;

/// Weighted counts of solutions, in thirds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sums {
    pub(crate) total: u128,
    /// By [item](super::Items) within a route, and by class of items from a whole unit on. Any that lack are 0.
    pub(crate) items: Vec<u128>,
}

impl Sums {
    pub(crate) fn list(&self) -> impl Iterator<Item = u128> {
        once(self.total).chain(self.items.iter().copied())
    }

    /// The first two numbers in which the lists differ, or else the totals.
    pub(crate) fn first_difference(&self, other: &Self) -> [u128; 2] {
        self.list().zip(other.list()).map(<[_; 2]>::from).find(|[a, b]| a != b).unwrap_or([self.total; 2])
    }
}

impl From<u128> for Sums {
    fn from(total: u128) -> Self {
        Self { total, items: Vec::new() }
    }
}

impl AddAssign<&Self> for Sums {
    fn add_assign(&mut self, other: &Self) {
        self.total += other.total;
        self.items.resize(self.items.len().max(other.items.len()), 0);
        self.items.iter_mut().zip(&other.items).for_each(|(own, other)| *own += other);
    }
}
