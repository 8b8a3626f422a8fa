//! The route of a nearly balanced split. Many pairs of both colours fit, so both are tallied, and the sum is
//! the dot product of their tables.

use super::route::{Bytes, Worker};
use super::shared::bundling::Bundling;
use super::shared::bytes;
use super::shared::cost::Prices;
use super::shared::stepwise::{Step, Stepwise};
use super::tuning::Tuning;
use crate::checkerboard::board::Split;
use crate::checkerboard::join::{LaneSource, Table, Weighted, common_rows, most_table_bytes};
use crate::checkerboard::plan::{Band, Layout};
use crate::checkerboard::tile::{Sides, Tile, Tiling};
use crate::schedule::Stopped;

#[derive(Debug)]
pub(super) struct Tallies {
    split: Split,
    tiling: Tiling,
    prices: Prices,
    bundling: Bundling,
}

impl Tallies {
    pub(super) fn new(split: Split, layout: Layout, tuning: &Tuning) -> Self {
        let tiling = tuning.tiling(split, tuning.tallied_tiles);
        Self { split, tiling, prices: Prices::of(split), bundling: Bundling::of(split, layout, tuning) }
    }
}

#[derive(Default)]
pub(super) struct Tables {
    /// Of one tile at a time.
    cheap: Weighted,
    /// Of all the tiles, one below another.
    costly: Table,
}

impl Stepwise for Tallies {
    type Tables = Tables;

    fn step(
        &self,
        tiles: &[Tile],
        step: &Step,
        tables: &mut Tables,
        worker: &mut Worker,
    ) -> Result<Vec<u128>, Stopped> {
        let (Worker { join, monitor, .. }, lanes) = (worker, LaneSource::tallied(tiles));
        join.tally(lanes, common_rows(step), &mut tables.costly, monitor)?;
        let mut sums = vec![0; tiles.len()];
        for place in (0..tiles.len()).filter(|&place| step[place].is_some()) {
            join.weigh(place, &tiles[place..=place], &step[place..=place], &mut tables.cheap, monitor)?;
            sums[place] = join.dot(&tables.cheap, &tables.costly, lanes.first_label(place));
        }
        Ok(sums)
    }

    fn costly_lanes<'a>(&self, tiles: &'a [Tile<'a>]) -> Vec<LaneSource<'a>> {
        vec![LaneSource::tallied(tiles)]
    }

    fn tiles(&self) -> Tiling {
        self.tiling
    }

    fn prices(&self) -> Prices {
        self.prices
    }

    fn bytes_of_step(&self, tiles: &[Sides]) -> Bytes {
        let tables = most_table_bytes(tiles) + most_table_bytes(&tiles[tiles.len() - 1..]);
        Bytes { tables: tables as f64, ..bytes::of_join(self.split, tiles) }
    }

    fn can_share_steps(&self, bands: &[Band]) -> bool {
        self.bundling.allows(bands)
    }
}
