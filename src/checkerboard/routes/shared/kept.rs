//! The tables of a turned split, kept for as long as they serve: for all rows that have the same image.

use super::bytes::{self, PER_LANE, PER_SORTED_LANE};
use super::cost::Prices;
use crate::checkerboard::board::{ProbeRows, Role, Split};
use crate::checkerboard::join::{LaneSource, Links, Table, Weighted, most_table_bytes};
use crate::checkerboard::routes::route::{Bytes, Worker};
use crate::checkerboard::routes::tuning::Tuning;
use crate::checkerboard::tile::{LastColumns, Sides, Tile, Tiling, image};
use crate::schedule::Stopped;

/// What is left of the time where row sets are turns of each other, and what of that where tiles are folded.
const TURNED_TIME: f64 = 0.6;
const FOLDED_TIME: f64 = 0.7;

/// The shares of a folded tile's lanes and probes that are in its larger part.
const FOLDED_LANES: f64 = 0.6;
const FOLDED_PROBES: f64 = 0.8;

/// What the routes that keep tables have in common.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turned {
    split: Split,
    pub(crate) tiling: Tiling,
    pub(crate) prices: Prices,
}

impl Turned {
    pub(crate) fn new(split: Split, tuning: &Tuning) -> Self {
        let (limits, time) =
            if tuning.folds { (tuning.folded_tiles, FOLDED_TIME) } else { (tuning.tallied_tiles, 1.0) };
        let tiling = Tiling { is_folded: tuning.folds, ..tuning.tiling(split, limits) };
        Self { split, tiling, prices: Prices::of(split).times(TURNED_TIME * time) }
    }

    /// For `tiles` equal tiles with lanes of their own, and this many [`KeptTables`].
    pub(crate) fn bytes(self, sides: Sides, tiles: usize, kept: usize) -> Bytes {
        let (one, lanes) =
            (bytes::of_join(self.split, &[sides]), bytes::lanes(self.split, Role::Costly, sides));
        let whole = Bytes {
            cheap_lanes: tiles as f64 * one.cheap_lanes,
            more_lanes: (tiles - 1) as f64 * lanes * PER_LANE,
            tables: (2 * kept * most_table_bytes(&[sides])) as f64,
            ..one
        };
        if !self.tiling.is_folded {
            return whole;
        }
        Bytes {
            // One part's lanes are sorted at a time.
            lanes: lanes * (PER_LANE + FOLDED_LANES * (PER_SORTED_LANE - PER_LANE)),
            probes: FOLDED_PROBES * whole.probes,
            counts: 0.0,
            tables: FOLDED_PROBES * whole.tables + Links::bytes(sides) as f64,
            ..whole
        }
    }
}

/// With the columns, all that a table depends on.
#[derive(Clone, Copy, PartialEq)]
struct Content {
    image: u64,
    weights: [u32; 3],
}

#[derive(Default)]
pub(crate) struct KeptTables {
    columns: LastColumns,
    /// By role. A table that is not whole has none.
    contents: [Option<Content>; 2],
    /// It is not weighed if the tile is folded.
    cheap: Weighted,
    costly: Table,
}

impl KeptTables {
    /// Tallies each colour whose table is not here, with its lanes in `slot`, and takes the dot product.
    pub(crate) fn sum(
        &mut self,
        slot: usize,
        tile: &Tile,
        rows: ProbeRows,
        links: &mut Links,
        worker: &mut Worker,
    ) -> Result<u128, Stopped> {
        let Worker { join, monitor, .. } = worker;
        if self.columns.change_to(tile) {
            self.contents = [None; 2];
        }
        for role in Role::BOTH {
            let wanted = Some(Content { image: image::of_rows(tile, role, rows), weights: rows.weights });
            if self.contents[role as usize].take() != wanted {
                let lanes = LaneSource::alone(slot, role, tile);
                match role {
                    Role::Costly => join.tally(lanes, rows, &mut self.costly, monitor)?,
                    Role::Cheap if tile.is_folded => {
                        join.tally(lanes, rows, &mut self.cheap.table, monitor)?
                    }
                    Role::Cheap => join.weigh(slot, lanes.tiles, &[Some(rows)], &mut self.cheap, monitor)?,
                }
            }
            self.contents[role as usize] = wanted;
        }
        Ok(if tile.is_folded {
            join.dot_folded(tile, rows.weights, links, &self.cheap.table, &self.costly)
        } else {
            join.dot(&self.cheap, &self.costly, 0)
        })
    }
}
