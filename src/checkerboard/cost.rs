//! About how long the join takes, and at most how much memory.
//!
//! The times are roughly nanoseconds on one Zen 5 core, fitted to the splits of N=21 to 32. Most are
//! within a factor of two. Bundles, paths and pins run faster than this says.
//! They only size tasks and weigh progress: every time shown to a user is scaled by a measured pace.

use super::fold::Link;
use super::geometry::{Parity, Set};
use super::list::KEPT_ROWS;
use super::pin;
use super::plan::{self, Band, Plan, UnitId};
use super::tile::{Split, Tile};
use crate::memory::Need;

/// Listing a placement, finding its group and slicing it into bits.
const NANOSECONDS_PER_LANE: f64 = 65.0;

/// Even an empty tile takes a moment.
const NANOSECONDS_PER_TILE: f64 = 500.0;

/// What is left of the time when a tile is folded.
const FOLDED_SHARE: f64 = 0.7;

/// The placements on one column set, between those of a colour's two quarters.
fn placements(split: Split, colour: Parity) -> f64 {
    split.rows(colour).map(|rows| split.typical_placements(rows)).iter().product::<f64>().sqrt()
}

/// Summing `cells` cells for one probing.
pub(crate) fn of_sum(split: Split, cells: u64) -> f64 {
    let [cheap, costly] = [split.cheap(), split.cheap().other()].map(|colour| placements(split, colour));
    let per_cell = 0.89 * costly.powf(0.63) + 1.25e-4 * costly.powf(1.52) * cheap.powf(0.70);
    let share = if split.folds() { FOLDED_SHARE } else { 1.0 };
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
        let is_one_tile = outer <= outer_side && inner <= inner_side;
        let (per_unit, per_task) = if is_one_tile && !band.is_path() && !pin::pays_for(split) {
            (0.0, holds)
        } else {
            (holds * band.legs() as f64, 0.0)
        };
        Self { per_probing: of_sum(split, outer as u64 * inner as u64), per_unit, per_task }
    }

    pub(crate) fn is_one_tile(&self) -> bool {
        self.per_unit == 0.0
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

/// A lane, with the buffers that sort it into its group. It allows for the rows and columns that have a
/// third more placements than is typical.
const BYTES_PER_LANE: f64 = 37.0;

/// The same, without those buffers.
const BYTES_PER_HELD_LANE: f64 = 12.0;

/// A probe, with its copies on the way down the sieve.
const BYTES_PER_PROBE: f64 = 36.0;

/// The share of the probes that a folded tile lists at once.
const FOLDED_PROBES: f64 = 0.8;

/// A placement that the lister keeps, with those of fewer rows.
const BYTES_PER_KEPT: f64 = 40.0;

/// The pair tables and the stack.
const BYTES_BESIDE: f64 = 3e6;

/// A cell, in a narrow table and in a wide one.
const BYTES_PER_CELL: f64 = (size_of::<u16>() + size_of::<u32>()) as f64;

/// About how many lanes `colour` has in a band.
pub(crate) fn lanes(band: &Band, colour: Parity) -> f64 {
    band.split.typical_placements(band.split.rows(colour)[0]) * band.column_sets()[colour as usize] as f64
}

/// The further bytes that a worker needs for these bundles: the most lanes of each kind, and the largest
/// pooled table.
pub(crate) fn memory_of_bundles<'a>(bundles: impl Iterator<Item = &'a [Band]>) -> u64 {
    let (mut most_apart, mut most_pooled, mut most_cells) = ([0f64; 2], 0f64, 0);
    for bands in bundles {
        for colour in [Parity::Even, Parity::Odd] {
            let lanes = bands.iter().map(|band| lanes(band, colour)).sum();
            if bands[0].split.is_dense(colour) {
                most_apart[colour as usize] = most_apart[colour as usize].max(lanes);
            } else {
                let sets = bands.iter().flat_map(Band::column_sets).max().unwrap_or(0);
                most_pooled = most_pooled.max(lanes);
                most_cells = most_cells.max(bands.len() * sets * sets.next_power_of_two());
            }
        }
    }
    let lanes = most_apart.iter().sum::<f64>() * BYTES_PER_HELD_LANE + most_pooled * BYTES_PER_LANE;
    (lanes + most_cells as f64 * BYTES_PER_CELL) as u64
}

/// The bytes of the lanes, the probes, the lister's kept rows, a tile's tables, and the tables that are kept.
type Buffers = [f64; 5];

/// It has room for one shelf.
fn buffers(split: Split, has_pins: bool) -> Buffers {
    let sides = if has_pins { pin::MAX_SIDES } else { split.tile_sides() };
    let sets = |size| Set::count(Parity::Even.lines(split.n), size) as f64;
    let [outer, inner] = sides.map(|side| sets(split.even_rows).min(side as f64));
    let [rows, cheap_rows] = [split.cheap().other(), split.cheap()].map(|colour| split.rows(colour)[0]);
    let (per_set, kept_rows) = (split.typical_placements(rows), rows.min(KEPT_ROWS as u32));
    let costly_probes = if has_pins { pin::MOST_PROBES } else { inner * per_set };
    // The cheap colour probes on the column sets that the costly one holds.
    let probes = costly_probes.max(outer * split.typical_placements(cheap_rows));
    let table = outer * inner * BYTES_PER_CELL;
    let links = if split.folds() { outer * inner * size_of::<Link>() as f64 } else { 0.0 };
    let shelf = if split.is_dense(split.cheap().other()) { 2.0 * table } else { 0.0 };
    let kept = sets(kept_rows) * split.typical_placements(kept_rows) * BYTES_PER_KEPT;
    [outer * per_set * BYTES_PER_LANE, probes * BYTES_PER_PROBE, kept, 2.0 * table + links, shelf]
}

/// A worker keeps its buffers, so each is at its largest.
fn largest(splits: impl IntoIterator<Item = Split>, buffers: impl Fn(Split) -> Buffers) -> Need {
    let each = splits.into_iter().filter(|split| split.is_possible()).map(buffers);
    let most =
        each.fold([0f64; 5], |most, bytes| std::array::from_fn(|buffer| most[buffer].max(bytes[buffer])));
    Need { shared: 0, per_thread: (BYTES_BESIDE + most.iter().sum::<f64>()) as u64 }
}

/// The memory for summing tiles of these splits, one probing at a time.
pub(crate) fn memory(splits: impl IntoIterator<Item = Split>) -> Need {
    largest(splits, |split| buffers(split, false))
}

/// The memory for summing whole units of these splits.
pub(crate) fn memory_of_units(splits: impl IntoIterator<Item = Split>) -> Need {
    largest(splits, |split| {
        if pin::pays_for(split) {
            let [lanes, probes, kept, tables, _] = buffers(split, true);
            [lanes.min(pin::MAX_LANES * BYTES_PER_LANE), probes, kept, tables / 2.0, pin::KEPT_BYTES as f64]
        } else if split.folds() {
            // Its tables are all on shelves, and its links take less than one.
            let [lanes, probes, kept, _, shelf] = buffers(split, false);
            [lanes, probes * FOLDED_PROBES, kept, shelf, shelf * plan::most_shelves(split) as f64]
        } else {
            buffers(split, false)
        }
    })
}
