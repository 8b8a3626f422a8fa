//! The numbers in which the plans of different boards differ.

use crate::checkerboard::board::Split;

/// A plan is exact in any layout, so tests give small boards those of large ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    /// The greatest lead of a turned split.
    most_turned_lead: u32,
    /// Whether a band of a turned split has several legs.
    pub(crate) joins_legs: bool,
    /// The most sets of odd rows that a unit gives a leg: enough to pay for its lanes and keep journals
    /// small, and few enough that small boards have many units and the largest have short ones.
    rows_per_unit: usize,
    rows_per_turned_unit: usize,
}

impl Layout {
    pub(crate) fn of(n: u32) -> Self {
        let rows_per_unit = match n {
            24..=29 => 32,
            30 => 8,
            _ => 16,
        };
        let rows_per_turned_unit = match n {
            26 | 28 => 6,
            30.. => 2,
            _ => rows_per_unit,
        };
        let most_turned_lead = if matches!(n, 24 | 28) { 4 } else { 2 };
        Self { most_turned_lead, joins_legs: n >= 26, rows_per_unit, rows_per_turned_unit }
    }

    /// Whether a ring of sets shares a rank, and its row sets follow each other by turns. That makes more ties,
    /// and so it pays only where both colours are tallied.
    pub(crate) fn is_turned(self, split: Split) -> bool {
        split.n.is_multiple_of(2) && split.even_rows > 0 && split.lead() <= self.most_turned_lead
    }

    pub(super) fn legs_per_band(self, split: Split) -> usize {
        if self.joins_legs && self.is_turned(split) { split.n as usize / 2 } else { 1 }
    }

    pub(crate) fn rows_per_unit(self, split: Split) -> usize {
        if self.is_turned(split) { self.rows_per_turned_unit } else { self.rows_per_unit }
    }
}
