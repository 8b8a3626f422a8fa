//! The route of a turned split on a board too large to have the lanes of many turns at once.
//!
//! From one leg of a band to the next, one colour's table stays the same. So each tile goes along the legs,
//! and the tables of each set of probe rows are kept meanwhile.

use super::piece::{Extent, Piece, UnitRows};
use super::route::{Cost, Finished, Footprint, Route, Worker};
use super::shared::kept::{KeptTables, Turned};
use super::shared::timing::{Stopwatch, any, seconds_of};
use super::tuning::Tuning;
use crate::checkerboard::board::{Role, Set, Split};
use crate::checkerboard::join::{LaneSource, Links};
use crate::checkerboard::plan::Layout;
use crate::checkerboard::tile::{Tile, Tiling, image};
use crate::error::Result;
use crate::schedule::Stopped;

/// A first leg, and one after each kind of turn.
const SAMPLED_LEGS: usize = 3;

#[derive(Debug)]
pub(super) struct Legs {
    turned: Turned,
    /// The most sets of probe rows that a unit gives a leg.
    most_rows: usize,
}

impl Legs {
    pub(super) fn new(split: Split, layout: Layout, tuning: &Tuning) -> Self {
        Self { turned: Turned::new(split, tuning), most_rows: layout.rows_per_unit(split) }
    }
}

impl Route for Legs {
    fn sum(&self, piece: &Piece, worker: &mut Worker, finished: &mut Finished) -> Result<()> {
        let (band, mut links) = (piece.only_band(), Links::default());
        let (grid, lanes) = (self.turned.tiling.cut(band.whole(0)), self.cost(band.extent()).per_unit);
        let mut kept = Vec::from_iter((0..self.most_rows).map(|_| KeptTables::default()));
        for unit in &band.units {
            let (begun, mut thirds) = (worker.begin(), 0);
            for tile in (0..grid.len()).map(|number| grid.tile(number)) {
                if !worker.claims.takes_next() {
                    continue;
                }
                for (&lane_rows, rows) in band.legs.iter().zip(&unit.by_leg) {
                    for (place, &rows) in rows.iter().enumerate() {
                        thirds +=
                            kept[place].sum(0, &Tile { lane_rows, ..tile }, rows, &mut links, worker)?;
                        worker.monitor.advance(self.turned.prices.of_sum(tile.sides()));
                    }
                }
                worker.monitor.advance(lanes / grid.len() as f64);
            }
            finished(worker.share(begun, unit.id, thirds))?;
        }
        Ok(())
    }

    /// Follows one set of probe rows of one tile, over some neighbouring legs.
    fn sample(&self, piece: &Piece, worker: &mut Worker) -> Result<f64, Stopped> {
        let band = piece.only_band();
        let (grid, unit, legs) = (self.turned.tiling.cut(band.whole(0)), any(&band.units), band.legs.len());
        let (tile, place) =
            (grid.tile(fastrand::usize(..grid.len())), fastrand::usize(..unit.by_leg[0].len()));
        let first = fastrand::usize(..=legs.saturating_sub(SAMPLED_LEGS));
        let (mut kept, mut links) = (KeptTables::default(), Links::default());
        let (mut lanes, mut sums) = (Vec::new(), Vec::new());
        for leg in (first..legs).take(SAMPLED_LEGS) {
            let (tile, mut stopwatch) = (Tile { lane_rows: band.legs[leg], ..tile }, Stopwatch::start());
            for role in Role::BOTH {
                if leg == first || needs_new_table(&tile, &band.legs, unit, leg, role) {
                    worker.join.make_lanes(LaneSource::alone(0, role, &tile), worker.monitor)?;
                }
            }
            lanes.push(stopwatch.lap().as_secs_f64());
            sums.push(seconds_of(|| kept.sum(0, &tile, unit.by_leg[leg][place], &mut links, worker))?);
        }
        // The first leg makes both tables, and the later ones stand for the rest.
        let of_all_legs = |timed: &[f64]| {
            timed[0] + timed[1..].iter().sum::<f64>() * (legs - 1) as f64 / (timed.len() - 1).max(1) as f64
        };
        let rows: usize = band.units.iter().map(|unit| unit.by_leg[0].len()).sum();
        let tiles = band.extent().sides.cells() as f64 / tile.sides().cells() as f64;
        Ok((of_all_legs(&lanes) * band.units.len() as f64 + of_all_legs(&sums) * rows as f64) * tiles)
    }

    fn cost(&self, band: Extent) -> Cost {
        let Turned { tiling, prices, .. } = self.turned;
        let cost = prices.strip_by_strip(tiling, band);
        // A strip's later tiles make the costly lanes again.
        let again = (band.sides.probes.div_ceil(tiling.most.probes) - 1) * band.legs;
        Cost { per_unit: cost.per_unit + again as f64 * prices.of_lanes(Role::Costly, band.sides), ..cost }
    }

    fn tiling(&self) -> Option<Tiling> {
        Some(self.turned.tiling)
    }

    fn bytes(&self, bands: &[Extent]) -> Footprint {
        self.turned.bytes(bands[0].sides.within(self.turned.tiling.most), 1, self.most_rows).into()
    }
}

/// Whether a colour's rows have another image on `leg` than on the one before, for any probe rows of `unit`.
fn needs_new_table(tile: &Tile, legs: &[Set], unit: &UnitRows, leg: usize, role: Role) -> bool {
    let images = |leg: usize| {
        let tile = Tile { lane_rows: legs[leg], ..*tile };
        unit.by_leg[leg].iter().map(move |&rows| image::of_rows(&tile, role, rows))
    };
    images(leg - 1).ne(images(leg))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checkerboard::plan::Plan;

    #[test]
    fn one_colour_keeps_its_table_from_each_turn_to_the_next() {
        let plan = Plan::new(28);
        let band = plan.bands().iter().find(|band| band.split.even_rows == 6).unwrap();
        let piece = Piece::of_units(&plan, &[band.units.start]);
        let (band, unit) = (piece.only_band(), &piece.only_band().units[0]);
        assert_eq!(band.legs.len(), 14);
        for place in 0..unit.by_leg[0].len() {
            let unit = UnitRows { id: 0, by_leg: unit.by_leg.iter().map(|rows| vec![rows[place]]).collect() };
            let is_new = |leg, role| needs_new_table(&band.whole(0), &band.legs, &unit, leg, role);
            assert!((1..14).all(|leg| !is_new(leg, Role::Cheap) || !is_new(leg, Role::Costly)));
        }
    }
}
