//! About how long the join takes on a split.
//!
//! Counting cells would not do, since a cell's time grows steeply with the lengths of its lists. So these formulas
//! start from those lengths. Their factors and exponents are fitted, not derived, and no count depends on them.
//!
//! The times are roughly nanoseconds on one Zen 5 core, fitted to the splits of N=21 to 32. Most are
//! within a factor of two. Bundles run faster than this says.

use super::route::{Cost, Extent};
use crate::engines::checkerboard::board::{Role, Split};
use crate::engines::checkerboard::tile::{Sides, Tiling};

/// Listing a placement, finding its group and slicing it into bits.
const PER_LANE: f64 = 65.0;

/// Even an empty tile takes a moment.
pub(crate) const PER_TILE: f64 = 500.0;

/// In eighths, listing both eighths for one outer placement.
const PER_OUTER_PLACEMENT: f64 = 107.0;

/// In eighths, tallying one cell of the cheap colour, for each placement in a typical list of that colour.
const PER_CHEAP_PLACEMENT: f64 = 0.25;

/// In eighths, finding one costly pair that fits, and looking it up.
const PER_FITTING_PAIR: f64 = 4.1;

/// An outer and an inner queen attack each other with a chance of about this over N.
const ATTACK_RATE: f64 = 5.2;

/// About how many pairs of placements, one from each quarter, a colour has in a cell, whether or not they fit.
fn pairs_per_cell(split: Split, role: Role) -> f64 {
    split.rows(role).map(|rows| split.typical_placements(rows)).iter().product()
}

/// The length of a typical list of a colour: the geometric mean of its two quarters' lists.
fn list_length(split: Split, role: Role) -> f64 {
    pairs_per_cell(split, role).sqrt()
}

/// The times of one split, from which each route works out its [`Cost`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prices {
    split: Split,
    per_cell: f64,
}

impl Prices {
    pub(crate) fn of(split: Split) -> Self {
        let cheap = list_length(split, Role::Cheap);
        let costly = list_length(split, Role::Costly);
        // A sum of two power laws in the lists' lengths, fitted to measured times.
        Self { split, per_cell: 0.89 * costly.powf(0.63) + 1.25e-4 * costly.powf(1.52) * cheap.powf(0.70) }
    }

    /// The prices of a route whose cells take `share` times as long.
    pub(crate) fn times(self, share: f64) -> Self {
        Self { per_cell: share * self.per_cell, ..self }
    }

    /// The time to sum a tile for one set of probe rows.
    pub(crate) fn of_sum(self, sides: Sides) -> f64 {
        PER_TILE + self.per_cell * sides.cells() as f64
    }

    /// The time to make one colour's lanes of a tile.
    pub(crate) fn of_lanes(self, role: Role, sides: Sides) -> f64 {
        PER_LANE * self.split.placements_per_set(role) * sides.lane_sets(role) as f64
    }

    /// A band's cost by eighths. Each cell pays for the cheap colour's tally and for the costly pairs that fit, and each
    /// outer placement pays for its lists.
    pub(crate) fn in_eighths(self, Extent { sides, .. }: Extent) -> Cost {
        let split = self.split;
        let [outer, inner] = split.rows(Role::Costly);
        let chance_to_fit = (-ATTACK_RATE * f64::from(outer * inner) / f64::from(split.n)).exp();
        let fitting = pairs_per_cell(split, Role::Costly) * chance_to_fit;
        let per_cell = PER_CHEAP_PLACEMENT * list_length(split, Role::Cheap) + PER_FITTING_PAIR * fitting;
        Cost {
            per_task: 0.0,
            per_unit: (PER_TILE + PER_OUTER_PLACEMENT * split.placements_per_set(Role::Costly))
                * sides.lanes as f64,
            per_rows: per_cell * sides.cells() as f64,
        }
    }

    /// A band's cost where each unit makes the cheap lanes for each tile, and the costly ones for each strip. With several
    /// legs, each tile makes both.
    pub(crate) fn strip_by_strip(self, tiling: Tiling, Extent { sides, legs }: Extent) -> Cost {
        let strips = sides.lanes.div_ceil(tiling.most.lanes) as f64;
        let makings_per_strip = if legs > 1 { sides.probes.div_ceil(tiling.most.probes) } else { 1 } as f64;
        let lanes = makings_per_strip * self.of_lanes(Role::Costly, sides)
            + strips * self.of_lanes(Role::Cheap, sides);
        Cost { per_task: 0.0, per_unit: lanes * legs as f64, per_rows: self.of_sum(sides) }
    }
}
