//! The weighted counts that the units of the checkerboard engine add up, and that journals hold.

use std::iter::once;
use std::ops::AddAssign;

/// What one solution adds to a sum: all sums are kept in thirds of a solution, so that they are whole numbers.
///
/// The checkerboard engine sorts the solutions into *cells*. The board's eight symmetries map a cell to eight images with
/// equal counts, so a plan counts only the image whose sets rank first, with a weight of 8. But several
/// images can tie for first place, and then they share the 8. Where three tie, each weighs 8 / 3.
///
/// In thirds, the 8 is 24, which two, three, four or eight images share evenly. One unit's sum need not be a multiple of 3,
/// but the sum of all units is, and only that sum is divided.
pub(crate) const THIRDS: u128 = 3;

/// Weighted counts of solutions, in thirds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sums {
    pub(crate) total: u128,
    /// While a unit is being counted, a sum for each [item](super::Items), by its place. In a finished unit, a sum for each
    /// class of items. The list may be short, and then the missing sums are 0.
    pub(crate) items: Vec<u128>,
}

impl Sums {
    /// The total, and then the items' sums.
    pub(crate) fn list(&self) -> impl Iterator<Item = u128> {
        once(self.total).chain(self.items.iter().copied())
    }

    /// The first two numbers in which the lists differ, or else the totals.
    pub(crate) fn first_difference(&self, other: &Self) -> [u128; 2] {
        let mut pairs = self.list().zip(other.list()).map(<[_; 2]>::from);
        pairs.find(|[own, other]| own != other).unwrap_or([self.total; 2])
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
        for (own, other) in self.items.iter_mut().zip(&other.items) {
            *own += other;
        }
    }
}
