//! The numbers in which the plans of different boards differ.

use crate::engines::checkerboard::board::Split;
use crate::puzzle::{Breakdown, Question};

/// A journal format, which also says which plan a question has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    One = 1,
    Two = 2,
}

impl Format {
    /// Those that `question` can be counted in, the best first. Up to N=20 the unconstrained total gains nothing from eighths.
    pub(crate) fn all_for(question: &Question) -> &'static [Self] {
        match (question.is_unconstrained_total(), question.n()) {
            (true, ..=20) => &[Self::One],
            (true, _) => &[Self::Two, Self::One],
            (false, _) => &[Self::Two],
        }
    }

    pub(crate) fn numbered(number: u64, question: &Question) -> Option<Self> {
        Self::all_for(question).iter().copied().find(|&format| format as u64 == number)
    }
}

/// A plan is exact in any layout, so tests give small boards those of large ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) format: Format,
    /// The least lead of a split whose units are outer cells, if there are any. It is at least 1.
    pub(crate) least_outer_lead: Option<u32>,
    /// The fewest and the most of those in a unit.
    pub(crate) outer_cells_per_unit: [usize; 2],
    /// The greatest lead of a turned split, if there are any.
    most_turned_lead: Option<u32>,
    /// Whether a band of a turned split has several legs.
    pub(crate) joins_legs: bool,
    /// The most sets of odd rows that a unit gives a leg: enough to pay for its lanes and keep journals
    /// small, and few enough that small boards have many units and the largest have short ones.
    rows_per_unit: usize,
    rows_per_turned_unit: usize,
    /// Whether the units of neighbouring bands go to the same shards, so that those can still bundle them.
    pub(super) has_lots_of_several_bands: bool,
}

impl Layout {
    pub(crate) fn for_question(question: &Question) -> Self {
        Self::in_format(question, Format::all_for(question)[0])
    }

    /// The format is one that `question` has.
    pub(crate) fn in_format(question: &Question, format: Format) -> Self {
        match (question.is_unconstrained_total(), format) {
            (true, Format::One) => Self::of(question.n()),
            (true, Format::Two) => Self::with_outer_cells(question.n()),
            (false, _) => Self::of_format_2(question, question.n()),
        }
    }

    /// For the unconstrained total, in journal format 2.
    pub(crate) fn with_outer_cells(n: u32) -> Self {
        Self {
            format: Format::Two,
            least_outer_lead: Some(3),
            outer_cells_per_unit: match n {
                // A team shares each unit, and each member lays out the inner cells for itself.
                ..=24 => [64, 64],
                25..=27 => [1, 64],
                _ => [1, 32],
            },
            has_lots_of_several_bands: n <= 24,
            ..Self::of(n)
        }
    }

    /// For `question` as if it were of a board of size `n`.
    pub(crate) fn of_format_2(question: &Question, n: u32) -> Self {
        // Each shard makes a band's lanes again, which takes as long as some five sets of rows.
        let rows_per_unit = if n <= 24 { 64 } else { 32 };
        Self {
            format: Format::Two,
            most_turned_lead: None,
            joins_legs: false,
            rows_per_unit,
            rows_per_turned_unit: rows_per_unit,
            has_lots_of_several_bands: n <= 24 && question.breakdown() == Breakdown::None,
            ..Self::of(n)
        }
    }

    /// For the unconstrained total, in journal format 1.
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
        let most_turned_lead = Some(if matches!(n, 24 | 28) { 4 } else { 2 });
        Self {
            format: Format::One,
            least_outer_lead: None,
            outer_cells_per_unit: [1; 2],
            most_turned_lead,
            joins_legs: n >= 26,
            rows_per_unit,
            rows_per_turned_unit,
            has_lots_of_several_bands: false,
        }
    }

    /// Whether its units are whole outer cells, as eighths want them.
    pub(crate) fn has_outer_units(self, split: Split) -> bool {
        self.least_outer_lead.is_some_and(|least| split.lead() >= least)
    }

    /// Whether a ring of sets shares a rank, and its row sets follow each other by turns. That makes more ties,
    /// and so it pays only where both colours are tallied.
    pub(crate) fn is_turned(self, split: Split) -> bool {
        split.n.is_multiple_of(2)
            && split.even_rows > 0
            && Some(split.lead()) <= self.most_turned_lead
            && !self.has_outer_units(split)
    }

    pub(super) fn bands_per_lot(self, split: Split) -> usize {
        if self.has_lots_of_several_bands && !self.has_outer_units(split) { 16 } else { 1 }
    }

    pub(super) fn legs_per_band(self, split: Split) -> usize {
        if self.joins_legs && self.is_turned(split) { split.n as usize / 2 } else { 1 }
    }

    pub(crate) fn rows_per_unit(self, split: Split) -> usize {
        if self.is_turned(split) { self.rows_per_turned_unit } else { self.rows_per_unit }
    }
}
