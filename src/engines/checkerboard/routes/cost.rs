//! About how long the join takes on a split.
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

#[derive(Clone, Copy, Debug)]
pub(crate) struct Prices {
    split: Split,
    per_cell: f64,
}

impl Prices {
    pub(crate) fn of(split: Split) -> Self {
        let placements =
            |role| split.rows(role).map(|rows| split.typical_placements(rows)).iter().product::<f64>().sqrt();
        let (cheap, costly) = (placements(Role::Cheap), placements(Role::Costly));
        Self { split, per_cell: 0.89 * costly.powf(0.63) + 1.25e-4 * costly.powf(1.52) * cheap.powf(0.70) }
    }

    /// For a route whose cells take only this `share` of the time.
    pub(crate) fn times(self, share: f64) -> Self {
        Self { per_cell: share * self.per_cell, ..self }
    }

    /// Summing a tile for one set of probe rows.
    pub(crate) fn of_sum(self, sides: Sides) -> f64 {
        PER_TILE + self.per_cell * sides.cells() as f64
    }

    pub(crate) fn of_lanes(self, role: Role, sides: Sides) -> f64 {
        PER_LANE * self.split.placements_per_set(role) * sides.lane_sets(role) as f64
    }

    /// Each cell has the cheap colour's tally and the costly pairs that fit, and each outer placement its lists.
    pub(crate) fn in_eighths(self, Extent { sides, .. }: Extent) -> Cost {
        let ([outer, inner], split) = (self.split.rows(Role::Costly), self.split);
        let pairs =
            |role| split.rows(role).map(|rows| split.typical_placements(rows)).iter().product::<f64>();
        let fitting = pairs(Role::Costly) * (-5.2 * f64::from(outer * inner) / f64::from(split.n)).exp();
        Cost {
            per_task: 0.0,
            per_unit: (PER_TILE + 107.0 * split.placements_per_set(Role::Costly)) * sides.lanes as f64,
            per_rows: (0.25 * pairs(Role::Cheap).sqrt() + 4.1 * fitting) * sides.cells() as f64,
        }
    }

    /// Where each unit makes the cheap lanes for each tile, and the costly ones for each strip. With several legs, each
    /// tile makes both.
    pub(crate) fn strip_by_strip(self, tiling: Tiling, Extent { sides, legs }: Extent) -> Cost {
        let strips = sides.lanes.div_ceil(tiling.most.lanes) as f64;
        let times = if legs > 1 { sides.probes.div_ceil(tiling.most.probes) } else { 1 } as f64;
        let lanes = times * self.of_lanes(Role::Costly, sides) + strips * self.of_lanes(Role::Cheap, sides);
        Cost { per_task: 0.0, per_unit: lanes * legs as f64, per_rows: self.of_sum(sides) }
    }
}
