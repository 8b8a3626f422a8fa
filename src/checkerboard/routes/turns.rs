//! The route of a turned split whose bands have one leg each. Both colours are tallied. The bands of a bundle
//! are turns of each other, so from each to the next, one of the two tables stays as it is.

use super::route::{Bytes, Worker};
use super::shared::cost::Prices;
use super::shared::kept::{KeptTables, Turned};
use super::shared::stepwise::{Step, Stepwise};
use super::tuning::Tuning;
use crate::checkerboard::board::{Role, Split};
use crate::checkerboard::join::{LaneSource, Links};
use crate::checkerboard::plan::Band;
use crate::checkerboard::tile::{Sides, Tile, Tiling};
use crate::schedule::Stopped;

#[derive(Debug)]
pub(super) struct Turns(Turned);

impl Turns {
    pub(super) fn new(split: Split, tuning: &Tuning) -> Self {
        Self(Turned::new(split, tuning))
    }
}

#[derive(Default)]
pub(super) struct Tables {
    kept: KeptTables,
    links: Links,
}

impl Stepwise for Turns {
    type Tables = Tables;

    fn step(
        &self,
        tiles: &[Tile],
        step: &Step,
        Tables { kept, links }: &mut Tables,
        worker: &mut Worker,
    ) -> Result<Vec<u128>, Stopped> {
        let sum =
            |slot: usize| step[slot].map_or(Ok(0), |rows| kept.sum(slot, &tiles[slot], rows, links, worker));
        (0..tiles.len()).map(sum).collect()
    }

    fn costly_lanes<'a>(&self, tiles: &'a [Tile<'a>]) -> Vec<LaneSource<'a>> {
        tiles.iter().enumerate().map(|(slot, tile)| LaneSource::alone(slot, Role::Costly, tile)).collect()
    }

    fn tiles(&self) -> Tiling {
        self.0.tiling
    }

    fn prices(&self) -> Prices {
        self.0.prices
    }

    fn bytes_of_step(&self, tiles: &[Sides]) -> Bytes {
        self.0.bytes(tiles[0], tiles.len(), 1)
    }

    fn can_share_steps(&self, bands: &[Band]) -> bool {
        bands.iter().all(|band| band.column_sets() == bands[0].column_sets())
    }

    fn has_few_lanes(&self, _: Role) -> bool {
        true
    }
}
