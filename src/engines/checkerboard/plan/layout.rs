//! The layout of a plan: which splits are turned, which are cut by outer cells, and how large the units are.
//!
//! The choices of a layout change which cells a unit has, so they cannot be left to the routes or to tuning: a journal's units must
//! mean the same on every machine. They depend only on the question and the journal format.
//!
//! So two places decide how a split is counted. This file comes first, with [`Layout::has_outer_units`] and
//! [`Layout::is_turned`]. Then `routes/choose.rs` follows it: outer units go by eighths, and a turned split by turns. That
//! file alone decides the rest, such as which splits are empty, credited, tallied or looked up. A route that needs other
//! units needs a new layout here, and with it a new journal format.

use crate::engines::checkerboard::board::Split;
use crate::puzzle::{Breakdown, Question};

/// A journal format, which also says which plan a question has. `--journal-format` asks for one by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// For an empty board's total alone. Every unit is some sets of odd rows.
    One = 1,
    /// The header names the question, so this serves branches, squares, given queens and blocked squares. From N=21 it
    /// serves an empty board's total too, where the units of lopsided splits are outer cells, which is faster.
    Two = 2,
}

impl Format {
    /// The formats that `question` can be counted in, the fastest first. Up to N=20 an empty board's total gains nothing
    /// from outer cells.
    pub(crate) fn all_for(question: &Question) -> &'static [Self] {
        match (question.is_unconstrained_total(), question.n()) {
            (true, ..=20) => &[Self::One],
            (true, _) => &[Self::Two, Self::One],
            (false, _) => &[Self::Two],
        }
    }

    /// The format with this `number`, if `question` can be counted in it.
    pub(crate) fn numbered(number: u64, question: &Question) -> Option<Self> {
        Self::all_for(question).iter().copied().find(|&format| format as u64 == number)
    }
}

/// A lead of this many queens makes a split lopsided enough for eighths to be the faster route.
const LEAST_OUTER_LEAD: u32 = 3;

/// The most bands whose units share lots, which is as many as a bundle holds.
const BANDS_PER_LOT: usize = 16;

/// How a plan is cut into units. A plan is exact in any layout, so tests give small boards those of large ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) format: Format,
    /// The least lead of a split whose units are outer cells, if any split's are. The lead is at least 1.
    pub(crate) least_outer_lead: Option<u32>,
    /// The fewest and the most outer cells in a unit.
    pub(crate) outer_cells_per_unit: [usize; 2],
    /// The greatest lead of a turned split, if any split is turned.
    most_turned_lead: Option<u32>,
    /// Whether a band of a turned split has several legs.
    pub(crate) joins_legs: bool,
    /// The most sets of odd rows that a unit gives a leg: enough to pay for its lanes and keep journals
    /// small, and few enough that small boards have many units and the largest have short ones.
    rows_per_unit: usize,
    /// The same limit for a turned split, whose units may have several legs.
    rows_per_turned_unit: usize,
    /// Whether the units of neighbouring bands go to the same shard, so that the shard can still bundle them.
    pub(super) has_lots_of_several_bands: bool,
}

impl Layout {
    /// The layout of the fastest format that `question` has.
    pub(crate) fn for_question(question: &Question) -> Self {
        Self::in_format(question, Format::all_for(question)[0])
    }

    /// The layout of `question` in `format`, which must be among [`Format::all_for`] it.
    pub(crate) fn in_format(question: &Question, format: Format) -> Self {
        match (question.is_unconstrained_total(), format) {
            (true, Format::One) => Self::total_by_odd_rows(question.n()),
            (true, Format::Two) => Self::total_by_outer_cells(question.n()),
            (false, _) => Self::without_turns(question, question.n()),
        }
    }

    /// The layout of an empty board's total in format 2. Lopsided splits are cut by outer cells, and the others as in
    /// [`Self::total_by_odd_rows`].
    pub(crate) fn total_by_outer_cells(n: u32) -> Self {
        Self {
            format: Format::Two,
            least_outer_lead: Some(LEAST_OUTER_LEAD),
            outer_cells_per_unit: match n {
                // A team shares each unit, and each member lays out the inner cells for itself.
                ..=24 => [64, 64],
                25..=27 => [1, 64],
                _ => [1, 32],
            },
            has_lots_of_several_bands: n <= 24,
            ..Self::total_by_odd_rows(n)
        }
    }

    /// The layout of any question but an empty board's total, with the sizes that suit a board of size `n`. No split is
    /// turned: a turn moves queens to other squares, which matters once squares are forbidden or credited.
    pub(crate) fn without_turns(question: &Question, n: u32) -> Self {
        // Each shard makes a band's lanes again, which takes as long as some five sets of rows.
        let rows_per_unit = if n <= 24 { 64 } else { 32 };
        Self {
            format: Format::Two,
            most_turned_lead: None,
            joins_legs: false,
            rows_per_unit,
            rows_per_turned_unit: rows_per_unit,
            has_lots_of_several_bands: n <= 24 && question.breakdown() == Breakdown::None,
            ..Self::total_by_odd_rows(n)
        }
    }

    /// The layout of an empty board's total in format 1. Every split is cut by sets of odd rows, and the nearly balanced
    /// splits of an even board are turned.
    pub(crate) fn total_by_odd_rows(n: u32) -> Self {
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

    /// Whether the units of `split` are whole outer cells, as the route by eighths needs them.
    pub(crate) fn has_outer_units(self, split: Split) -> bool {
        self.least_outer_lead.is_some_and(|least| split.lead() >= least)
    }

    /// Whether the sets of each ring share a rank in `split`, and its legs follow each other by turns, so that one table
    /// serves two legs. Shared ranks make more ties and so more cells, which is worth it only where both colours are tallied.
    pub(crate) fn is_turned(self, split: Split) -> bool {
        split.n.is_multiple_of(2)
            && split.even_rows > 0
            && self.most_turned_lead.is_some_and(|most| split.lead() <= most)
            && !self.has_outer_units(split)
    }

    pub(super) fn bands_per_lot(self, split: Split) -> usize {
        if self.has_lots_of_several_bands && !self.has_outer_units(split) { BANDS_PER_LOT } else { 1 }
    }

    pub(super) fn legs_per_band(self, split: Split) -> usize {
        if self.joins_legs && self.is_turned(split) { split.n as usize / 2 } else { 1 }
    }

    /// The most sets of odd rows that a unit of `split` gives each leg.
    pub(crate) fn rows_per_unit(self, split: Split) -> usize {
        if self.is_turned(split) { self.rows_per_turned_unit } else { self.rows_per_unit }
    }
}
