//! How the queens are shared between the colours.

use super::sets::{Parity, factorial};
use super::spread;

/// The part that a colour plays in a split.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// It has no more queens than the other, and so the shorter lists.
    Cheap = 0,
    Costly = 1,
}

impl Role {
    pub(crate) const BOTH: [Self; 2] = [Self::Costly, Self::Cheap];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Split {
    pub(crate) n: u32,
    /// The even rows whose queens stand on even squares.
    pub(crate) even_rows: u32,
}

impl Split {
    /// By rising `even_rows`.
    pub(crate) fn all(n: u32) -> impl Iterator<Item = Self> {
        (n % 2..=n.div_ceil(2)).map(move |even_rows| Self { n, even_rows })
    }

    pub(crate) fn colour(self, role: Role) -> Parity {
        let even_is_cheap = 2 * (2 * self.even_rows - self.n % 2) <= self.n;
        if even_is_cheap == (role == Role::Cheap) { Parity::Even } else { Parity::Odd }
    }

    /// The rows in each of a colour's two quarters, the larger first.
    pub(crate) fn rows(self, role: Role) -> [u32; 2] {
        match self.colour(role) {
            Parity::Even => [Parity::Even, Parity::Odd].map(|parity| self.set_size(parity)),
            Parity::Odd => [self.n.div_ceil(2) - self.even_rows; 2],
        }
    }

    /// The lines of a `parity` whose queens stand on even squares.
    pub(crate) fn set_size(self, parity: Parity) -> u32 {
        self.even_rows - self.n % 2 * parity as u32
    }

    fn queens(self, role: Role) -> u32 {
        self.rows(role).iter().sum()
    }

    /// How many more queens the costly colour has.
    pub(crate) fn lead(self) -> u32 {
        self.queens(Role::Costly) - self.queens(Role::Cheap)
    }

    /// False only when the split provably has no solution.
    pub(crate) fn is_possible(self) -> bool {
        spread::may_hold(self.n, self.queens(Role::Costly))
    }

    /// About how many placements a quarter of `rows` rows has on one column set: each two queens attack
    /// each other with a chance near 2.9 / N.
    pub(crate) fn typical_placements(self, rows: u32) -> f64 {
        let pairs = f64::from(rows * rows.saturating_sub(1) / 2);
        factorial(rows) as f64 * (-2.9 * pairs / f64::from(self.n.max(1))).exp()
    }

    /// The same for a colour's larger quarter.
    pub(crate) fn placements_per_set(self, role: Role) -> f64 {
        self.typical_placements(self.rows(role)[0])
    }
}
