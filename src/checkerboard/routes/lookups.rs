//! The route of a lopsided split. The costly colour has long lists in which few pairs fit. So the cheap
//! colour is tallied first, and each fitting pair of the costly one looks up its cell there.

use super::route::{Bytes, Worker};
use super::shared::bundling::Bundling;
use super::shared::bytes;
use super::shared::cost::Prices;
use super::shared::stepwise::{Step, Stepwise};
use super::tuning::Tuning;
use crate::checkerboard::board::Split;
use crate::checkerboard::join::{LaneSource, Weighted, most_table_bytes};
use crate::checkerboard::plan::{Band, Layout};
use crate::checkerboard::tile::{Sides, Tile, Tiling, bound};
use crate::schedule::Stopped;

#[derive(Debug)]
pub(super) struct Lookups {
    split: Split,
    tiling: Tiling,
    prices: Prices,
    bundling: Bundling,
}

impl Lookups {
    pub(super) fn new(split: Split, layout: Layout, tuning: &Tuning) -> Self {
        let tiling = tuning.tiling(split, tuning.looked_up_tiles);
        Self { split, tiling, prices: Prices::of(split), bundling: Bundling::of(split, layout, tuning) }
    }
}

impl Stepwise for Lookups {
    type Tables = Weighted;

    fn step(
        &self,
        tiles: &[Tile],
        step: &Step,
        cheap: &mut Weighted,
        worker: &mut Worker,
    ) -> Result<Vec<u128>, Stopped> {
        // Bundled tiles are too small to pay for the test.
        if let ([tile], &[Some(rows)]) = (tiles, step)
            && bound::is_empty(tile, rows)
        {
            return Ok(vec![0]);
        }
        worker.join.weigh(0, tiles, step, cheap, worker.monitor)?;
        worker.join.look_up(tiles, step, cheap, worker.monitor)
    }

    fn costly_lanes<'a>(&self, tiles: &'a [Tile<'a>]) -> Vec<LaneSource<'a>> {
        vec![LaneSource::looked_up(tiles)]
    }

    fn tiles(&self) -> Tiling {
        self.tiling
    }

    fn prices(&self) -> Prices {
        self.prices
    }

    fn bytes_of_step(&self, tiles: &[Sides]) -> Bytes {
        Bytes { tables: most_table_bytes(tiles) as f64, ..bytes::of_join(self.split, tiles) }
    }

    fn can_share_steps(&self, bands: &[Band]) -> bool {
        self.bundling.allows(bands)
    }
}
