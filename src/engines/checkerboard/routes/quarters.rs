//! The basic route, which takes any split of a total that no other route takes.
//!
//! The cheap colour is tallied into a table of cells, and its counts are multiplied by their weights. No one way to join
//! the costly colour's two quarters is quick on every split, so there are two:
//!
//! ```text
//! by tallies:  costly = tally(costly colour);  sum over the cells of cheap[cell] × costly[cell]
//! by lookups:  sum over the costly pairs that fit of cheap[the pair's cell]
//! ```
//!
//! On a nearly balanced split, too many costly pairs fit to pick out each. On a lopsided one few fit, and lookups win
//! because their lanes need not be kept by column set, and so share more diagonals.

use super::bytes;
use super::cost::Prices;
use super::route::{Bytes, Extent, Worker};
use super::stepwise::{JoinStep, Stepwise};
use super::tuning::Tuning;
use crate::engines::checkerboard::board::{Role, Split};
use crate::engines::checkerboard::join::{
    LaneSource, MAX_BUNDLED, Meeting, Table, Weighted, common_rows, most_table_bytes,
};
use crate::engines::checkerboard::plan::{Band, Layout};
use crate::engines::checkerboard::tile::{Sides, Tile, Tiling, bound};
use crate::workers::Stopped;

#[derive(Debug)]
pub(super) struct Quarters {
    /// What becomes of the costly pairs: a tally or a lookup.
    meeting: Meeting,
    split: Split,
    tiling: Tiling,
    prices: Prices,
    most_bundled_bands: usize,
    most_bundled_lanes: f64,
}

#[derive(Default)]
pub(super) struct QuarterTables {
    cheap: Weighted,
    /// The costly colour's counts, if it is tallied: those of all the tiles, one below another.
    costly: Table,
}

impl Quarters {
    pub(super) fn new(meeting: Meeting, split: Split, layout: Layout, tuning: &Tuning) -> Self {
        let limits = if meeting == Meeting::Tally { tuning.tallied_tiles } else { tuning.looked_up_tiles };
        Self {
            meeting,
            split,
            tiling: tuning.tiling(split, limits),
            prices: Prices::of(split),
            // The bands of a turned split differ in their probe rows.
            most_bundled_bands: if layout.is_turned(split) {
                1
            } else {
                tuning.bundled_bands.min(MAX_BUNDLED)
            },
            most_bundled_lanes: tuning.bundled_lanes,
        }
    }
}

/// A step by tallies. The costly colour is tallied for all the tiles at once, and the cheap one tile by tile.
fn tally(
    step: JoinStep,
    tables: &mut QuarterTables,
    Worker { join, monitor }: &mut Worker,
) -> Result<Vec<u128>, Stopped> {
    let JoinStep { tiles, rows, .. } = step;
    let lanes = LaneSource::tallied(tiles);
    join.tally(lanes, common_rows(rows), &mut tables.costly, monitor)?;
    let mut sums = vec![0; tiles.len()];
    for place in (0..tiles.len()).filter(|&place| rows[place].is_some()) {
        join.weigh(place, &tiles[place..=place], &rows[place..=place], &mut tables.cheap, monitor)?;
        sums[place] = join.dot(&tables.cheap, &tables.costly, lanes.first_set_id(place));
    }
    Ok(sums)
}

/// A step by lookups.
fn look_up(
    step: JoinStep,
    cheap: &mut Weighted,
    Worker { join, monitor }: &mut Worker,
) -> Result<Vec<u128>, Stopped> {
    // The spread bound may show that a lone tile is empty. Bundled tiles are too small to pay for that test.
    if let ([tile], &[Some(rows)]) = (step.tiles, step.rows)
        && bound::is_empty(tile, rows)
    {
        return Ok(vec![0]);
    }
    join.weigh(0, step.tiles, step.rows, cheap, monitor)?;
    join.look_up(step.tiles, step.rows, cheap, monitor)
}

impl Stepwise for Quarters {
    type Tables = QuarterTables;

    fn step(
        &self,
        step: JoinStep,
        tables: &mut QuarterTables,
        worker: &mut Worker,
    ) -> Result<Vec<u128>, Stopped> {
        if self.meeting == Meeting::Tally {
            tally(step, tables, worker)
        } else {
            look_up(step, &mut tables.cheap, worker)
        }
    }

    fn costly_lanes<'a>(&self, tiles: &'a [Tile<'a>]) -> Vec<LaneSource<'a>> {
        vec![LaneSource { meeting: self.meeting, ..LaneSource::tallied(tiles) }]
    }

    fn tiling(&self) -> Tiling {
        self.tiling
    }

    fn prices(&self) -> Prices {
        self.prices
    }

    fn bytes_of_step(&self, tiles: &[Sides]) -> Bytes {
        // Lookups need a cheap table for every tile. Tallies need a costly one for every tile, and one cheap table.
        let one_more =
            if self.meeting == Meeting::Tally { most_table_bytes(&tiles[tiles.len() - 1..]) } else { 0 };
        Bytes { tables: (most_table_bytes(tiles) + one_more) as f64, ..bytes::of_join(self.split, tiles) }
    }

    fn can_share_steps(&self, bands: &[Band]) -> bool {
        let widest = Extent::of(&bands[bands.len() - 1]).sides;
        let lanes = bands.len() as f64 * bytes::lanes(self.split, Role::Costly, widest);
        bands.len() <= self.most_bundled_bands && lanes <= self.most_bundled_lanes
    }
}
