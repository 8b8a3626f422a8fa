//! The route of a turned split, which tallies one table in a step where `quarters` would tally two.
//!
//! A colour's count depends on the shape of its rows, and not on where they stand. A *turn* mirrors all rows but an outer
//! one, so the colour that lacks that row keeps its shape, and its table. The plan makes each set of rows a turn of the last:
//!
//! ```text
//! for each set of rows:
//!     for each colour:
//!         if the shape of its rows, the weights or the columns have changed: tally its table
//!     sum += the dot product of the two tables
//! ```
//!
//! Up to N=24 the turns are the bands of a bundle. On larger boards they are the legs of one band.

use super::bytes;
use super::bytes::{PER_LANE, PER_SORTED_LANE};
use super::cost::Prices;
use super::route::{Bytes, Worker};
use super::stepwise::{JoinStep, Stepwise};
use super::tuning::Tuning;
use crate::engines::checkerboard::board::{ProbeRows, Role, Split};
use crate::engines::checkerboard::join::{LaneSource, Links, Table, Weighted, most_table_bytes};
use crate::engines::checkerboard::plan::Band;
use crate::engines::checkerboard::tile::{LastColumns, Sides, Tile, Tiling, image};
use crate::workers::Stopped;

/// The share of a cell's time that is left where row sets are turns of each other.
const TURNED_TIME: f64 = 0.6;

/// The share of [`TURNED_TIME`] that is left where tiles are folded too.
const FOLDED_TIME: f64 = 0.7;

/// The shares of a folded tile's lanes and probes that are in its larger rectangle.
const FOLDED_LANES: f64 = 0.6;
const FOLDED_PROBES: f64 = 0.8;

#[derive(Debug)]
pub(super) struct Turns {
    split: Split,
    tiling: Tiling,
    prices: Prices,
    /// Where bands have several legs, the most sets of probe rows that a unit gives each.
    tracks: Option<usize>,
}

impl Turns {
    pub(super) fn new(split: Split, tracks: Option<usize>, tuning: &Tuning) -> Self {
        let limits = if tuning.folds { tuning.folded_tiles } else { tuning.tallied_tiles };
        let time = if tuning.folds { FOLDED_TIME } else { 1.0 };
        let tiling = Tiling { is_folded: tuning.folds, ..tuning.tiling(split, limits) };
        Self { split, tiling, prices: Prices::of(split).times(TURNED_TIME * time), tracks }
    }
}

#[derive(Default)]
pub(super) struct TurnTables {
    by_track: Vec<KeptTables>,
    /// For a folded tile, where each cell has its entries in the two tables.
    links: Links,
}

impl Stepwise for Turns {
    type Tables = TurnTables;

    fn step(
        &self,
        step: JoinStep,
        tables: &mut TurnTables,
        worker: &mut Worker,
    ) -> Result<Vec<u128>, Stopped> {
        let TurnTables { by_track, links } = tables;
        by_track.resize_with(by_track.len().max(step.track + 1), KeptTables::default);
        let sum = |(slot, tile): (usize, &Tile)| match step.rows[slot] {
            Some(rows) => by_track[step.track].sum(slot, tile, rows, links, worker),
            None => Ok(0),
        };
        step.tiles.iter().enumerate().map(sum).collect()
    }

    fn costly_lanes<'a>(&self, tiles: &'a [Tile<'a>]) -> Vec<LaneSource<'a>> {
        tiles.iter().enumerate().map(|(slot, tile)| LaneSource::alone(slot, Role::Costly, tile)).collect()
    }

    fn tiling(&self) -> Tiling {
        self.tiling
    }

    fn prices(&self) -> Prices {
        self.prices
    }

    /// The tiles are equal, and each has lanes of its own.
    fn bytes_of_step(&self, tiles: &[Sides]) -> Bytes {
        let one = bytes::of_join(self.split, &tiles[..1]);
        let lanes = bytes::lanes(self.split, Role::Costly, tiles[0]);
        let whole = Bytes {
            cheap_lanes: tiles.len() as f64 * one.cheap_lanes,
            more_lanes: (tiles.len() - 1) as f64 * lanes * PER_LANE,
            tables: (2 * self.tracks.unwrap_or(1) * most_table_bytes(&tiles[..1])) as f64,
            ..one
        };
        if !self.tiling.is_folded {
            return whole;
        }
        Bytes {
            // One rectangle's lanes are sorted at a time.
            lanes: lanes * (PER_LANE + FOLDED_LANES * (PER_SORTED_LANE - PER_LANE)),
            probes: FOLDED_PROBES * whole.probes,
            counts: 0.0,
            tables: FOLDED_PROBES * whole.tables + Links::bytes(tiles[0]) as f64,
            ..whole
        }
    }

    fn can_share_steps(&self, bands: &[Band]) -> bool {
        self.tracks.is_none() && bands.iter().all(|band| band.column_sets() == bands[0].column_sets())
    }

    fn has_few_lanes(&self, _: Role) -> bool {
        true
    }
}

/// All that a table depends on, apart from the columns.
#[derive(Clone, Copy, PartialEq)]
struct TableContent {
    /// The shape of the colour's rows.
    image: u64,
    weights: [u32; 3],
}

/// Both colours' tables, kept for as long as they serve: for all rows that have the same image.
#[derive(Default)]
struct KeptTables {
    columns: LastColumns,
    /// What each table holds, by role, or `None` if the table is not whole.
    contents: [Option<TableContent>; 2],
    /// The cheap colour's table, which is weighed unless the tile is folded.
    cheap: Weighted,
    costly: Table,
}

impl KeptTables {
    /// Tallies each colour whose table is not here, with its lanes in `slot`, and takes the dot product.
    fn sum(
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
            let wanted =
                Some(TableContent { image: image::of_rows(tile, role, rows), weights: rows.weights });
            // The content is taken out first, so that a tally that is stopped leaves no table that seems whole.
            let kept = self.contents[role as usize].take();
            if kept != wanted {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::checkerboard::plan::Plan;
    use crate::engines::checkerboard::routes::route::Piece;

    #[test]
    fn one_colour_keeps_its_table_from_each_leg_to_the_next() {
        let plan = Plan::total_in_format_1(28);
        let band = plan.bands().iter().find(|band| band.split.even_rows == 6).unwrap();
        let piece = Piece::of_units(&plan, &[band.units.start]);
        let band = piece.only_band();
        let unit = &band.units[0];
        assert_eq!(band.legs.len(), 14);
        for track in 0..unit.by_leg[0].len() {
            let image = |leg: usize, role| image::of_rows(&band.whole(leg), role, unit.by_leg[leg][track]);
            assert!(
                (1..14).all(|leg| Role::BOTH.iter().any(|&role| image(leg - 1, role) == image(leg, role)))
            );
        }
    }
}
