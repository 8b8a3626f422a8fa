//! The route of a lone term on a lopsided split. The cheap colour is tallied on all columns at once. The costly one is
//! found by backtracking, since lanes or eighths would serve this one set of rows only.

use super::piece::{Extent, Piece};
use super::route::{Bytes, Cost, Finished, Footprint, Route, Worker};
use super::shared::bytes::{self, PER_LANE, PER_PROBE, PER_SORTED_LANE};
use super::shared::cost::Prices;
use super::shared::timing::{any, seconds_of};
use super::tuning::Tuning;
use crate::checkerboard::board::{Parity, Role, Set, Split};
use crate::checkerboard::join::{SweptRows, Weighted, most_table_bytes};
use crate::checkerboard::tile::Sides;
use crate::error::Result;
use crate::schedule::Stopped;

#[derive(Debug)]
pub(super) struct Sweeps(pub(super) Split);

impl Sweeps {
    /// A sweep meets every column set, so it cannot be cut into tiles.
    pub(super) fn suits(split: Split, tuning: &Tuning) -> bool {
        let sets = |parity: Parity| Set::count(parity.lines(split.n), split.set_size(parity));
        split.lead() >= tuning.least_swept_lead.max(2)
            && sets(Parity::Even) * sets(Parity::Odd) <= tuning.most_swept_cells
    }
}

impl Route for Sweeps {
    fn sum(&self, piece: &Piece, worker: &mut Worker, finished: &mut Finished) -> Result<()> {
        let (band, mut cheap) = (piece.only_band(), Weighted::default());
        for unit in &band.units {
            let (begun, mut thirds) = (worker.begin(), 0);
            for (leg, rows) in unit
                .by_leg
                .iter()
                .enumerate()
                .flat_map(|(leg, rows)| rows.iter().map(move |&rows| (leg, rows)))
            {
                let (tile, mut is_weighed) = (band.whole(leg), false);
                let swept = SweptRows::new(&tile, rows);
                let openings = swept.openings();
                for &opening in &openings {
                    if !worker.claims.takes_next() {
                        continue;
                    }
                    if !std::mem::replace(&mut is_weighed, true) {
                        worker.join.weigh(0, &[tile], &[Some(rows)], &mut cheap, worker.monitor)?;
                    }
                    thirds += worker.join.sweep(&swept, opening, &cheap, worker.monitor)?;
                    worker.monitor.advance(self.cost(band.extent()).per_rows / openings.len() as f64);
                }
            }
            finished(worker.share(begun, unit.id, thirds))?;
        }
        Ok(())
    }

    /// Follows one opening of one set of rows.
    fn sample(&self, piece: &Piece, worker: &mut Worker) -> Result<f64, Stopped> {
        let (band, mut cheap) = (piece.only_band(), Weighted::default());
        let (tile, rows) = (band.whole(0), *any(&any(&band.units).by_leg[0]));
        let swept = SweptRows::new(&tile, rows);
        let weighing =
            seconds_of(|| worker.join.weigh(0, &[tile], &[Some(rows)], &mut cheap, worker.monitor))?;
        let openings = swept.openings();
        let sweeping = seconds_of(|| worker.join.sweep(&swept, *any(&openings), &cheap, worker.monitor))?;
        let steps = band.units.iter().flat_map(|unit| &unit.by_leg).flatten().count();
        Ok((weighing + sweeping * openings.len() as f64) * steps as f64)
    }

    fn cost(&self, band: Extent) -> Cost {
        Cost { per_rows: Prices::of(self.0).of_sum(band.sides), ..Cost::default() }
    }

    fn bytes(&self, bands: &[Extent]) -> Footprint {
        let sides = bands[0].sides;
        let (lanes, table) = (bytes::lanes(self.0, Role::Cheap, sides), most_table_bytes(&[sides]) as f64);
        Bytes {
            lanes: lanes * PER_SORTED_LANE,
            cheap_lanes: lanes * PER_LANE,
            probes: bytes::lanes(self.0, Role::Cheap, sides.swapped()) * PER_PROBE,
            short_lists: bytes::of_join(self.0, &[Sides { lanes: 1, probes: 1 }]).short_lists,
            counts: table,
            tables: table,
            ..Bytes::default()
        }
        .into()
    }
}
