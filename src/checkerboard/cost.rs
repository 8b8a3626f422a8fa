//! About how long the join takes.
//!
//! The times are roughly nanoseconds on one Zen 5 core, fitted to the splits of N=21 to 32. Most are
//! within a factor of two. Bundles and pins run faster than this says.
//! They only size tasks and weigh progress: every time shown to a user is scaled by a measured pace.

use super::geometry::Parity;
use super::pin;
use super::plan::{Band, Plan, UnitId};
use super::tile::{Split, Tile};

/// Listing a placement, finding its group and slicing it into bits.
const NANOSECONDS_PER_LANE: f64 = 65.0;

/// Even an empty tile takes a moment.
const NANOSECONDS_PER_TILE: f64 = 500.0;

/// What is left of the time where row sets are turns of each other, and what of that where tiles are folded.
const TURNED_SHARE: f64 = 0.6;
const FOLDED_SHARE: f64 = 0.7;

/// The placements on one column set, between those of a colour's two quarters.
fn placements(split: Split, colour: Parity) -> f64 {
    split.rows(colour).map(|rows| split.typical_placements(rows)).iter().product::<f64>().sqrt()
}

/// Summing `cells` cells for one probing.
pub(crate) fn of_sum(split: Split, cells: u64) -> f64 {
    let [cheap, costly] = [split.cheap(), split.cheap().other()].map(|colour| placements(split, colour));
    let per_cell = 0.89 * costly.powf(0.63) + 1.25e-4 * costly.powf(1.52) * cheap.powf(0.70);
    let share =
        if split.turns() { TURNED_SHARE } else { 1.0 } * if split.folds() { FOLDED_SHARE } else { 1.0 };
    NANOSECONDS_PER_TILE + if split.is_possible() { share * per_cell * cells as f64 } else { 0.0 }
}

/// Holding `sets` column sets of `colour` as lanes.
fn of_sets(split: Split, colour: Parity, sets: usize) -> f64 {
    if split.is_possible() {
        NANOSECONDS_PER_LANE * split.typical_placements(split.rows(colour)[0]) * sets as f64
    } else {
        0.0
    }
}

pub(crate) fn of_hold(tile: &Tile, colour: Parity) -> f64 {
    of_sets(tile.split(), colour, tile.held_columns(colour).len())
}

pub(crate) fn of_strip(tiles: &[Tile], probings: usize) -> f64 {
    let of_tile = |tile: &Tile| {
        of_hold(tile, tile.split().cheap()) + probings as f64 * of_sum(tile.split(), tile.cells())
    };
    tiles.first().map_or(0.0, |tile| of_hold(tile, tile.split().cheap().other()))
        + tiles.iter().map(of_tile).sum::<f64>()
}

/// What the units of a band cost, found without cutting its tiles.
pub(crate) struct BandCost {
    per_probing: f64,
    /// Lanes are held once for a whole task when the band is one tile with no pins or path, and else for each unit.
    pub(crate) per_unit: f64,
    pub(crate) per_task: f64,
    is_one_tile: bool,
}

impl BandCost {
    pub(crate) fn of(band: &Band) -> Self {
        let (split, cheap, sets) = (band.split, band.split.cheap(), band.column_sets());
        let ([outer, inner], [outer_side, inner_side]) =
            ([cheap.other(), cheap].map(|c| sets[c as usize]), split.tile_sides());
        // A path makes the costly lanes for each tile, and the others once for each strip.
        let outer_holds = if band.is_path() { inner.div_ceil(inner_side) } else { 1 };
        let holds = of_sets(split, cheap.other(), outer * outer_holds)
            + of_sets(split, cheap, inner * outer.div_ceil(outer_side));
        let is_one_tile =
            outer <= outer_side && inner <= inner_side && !band.is_path() && !pin::pays_for(split);
        let (per_unit, per_task) = if is_one_tile { (0.0, holds) } else { (holds * band.legs() as f64, 0.0) };
        Self { per_probing: of_sum(split, outer as u64 * inner as u64), per_unit, per_task, is_one_tile }
    }

    pub(crate) fn is_one_tile(&self) -> bool {
        self.is_one_tile
    }

    /// One probing that shares its lanes with no other.
    pub(crate) fn of_lone_probing(&self, band: &Band) -> f64 {
        self.per_task + self.per_unit / band.legs() as f64 + self.per_probing
    }

    pub(crate) fn of_unit(&self, band: &Band, unit: UnitId) -> f64 {
        self.per_unit + self.per_probing * band.probings_in(unit) as f64
    }
}

impl Plan {
    /// What the `wanted` units cost together.
    pub(crate) fn cost(&self, wanted: impl Fn(UnitId) -> bool) -> f64 {
        let of_band = |band: &Band| {
            let costs = BandCost::of(band);
            band.units.clone().filter(|&unit| wanted(unit)).map(|unit| costs.of_unit(band, unit)).sum::<f64>()
        };
        self.bands().iter().map(of_band).sum()
    }
}
