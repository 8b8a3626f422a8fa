//! The route of plain search, which shares nothing with the join.

use super::piece::{Extent, Piece};
use super::route::{Bytes, Cost, Finished, Footprint, Route, Worker};
use super::shared::cost::Prices;
use super::shared::timing::{any, seconds_of};
use crate::checkerboard::board::Split;
use crate::checkerboard::plain;
use crate::error::Result;
use crate::question::{Breakdown, Sums};
use crate::schedule::Stopped;

/// Its costs are those of the join, which rank the splits alike.
#[derive(Debug)]
pub(super) struct Plain(Prices, Breakdown);

impl Plain {
    pub(super) fn new(split: Split, breakdown: Breakdown) -> Self {
        Self(Prices::of(split), breakdown)
    }
}

impl Route for Plain {
    fn sum(&self, piece: &Piece, worker: &mut Worker, finished: &mut Finished) -> Result<()> {
        let band = piece.only_band();
        for unit in &band.units {
            let (begun, mut sums) = (worker.begin(), Sums::default());
            for (leg, rows) in unit.by_leg.iter().enumerate() {
                for &rows in rows.iter().filter(|_| worker.claims.takes_next()) {
                    sums += &plain::sum(&band.whole(leg), rows, self.1, worker.monitor)?;
                    worker.monitor.advance(self.0.of_sum(band.extent().sides));
                }
            }
            finished(worker.share(begun, unit.id, sums))?;
        }
        Ok(())
    }

    fn sample(&self, piece: &Piece, worker: &mut Worker) -> Result<f64, Stopped> {
        let band = piece.only_band();
        let (rows, all) =
            (*any(&any(&band.units).by_leg[0]), band.units.iter().flat_map(|unit| &unit.by_leg).flatten());
        Ok(seconds_of(|| plain::sum(&band.whole(0), rows, self.1, worker.monitor))? * all.count() as f64)
    }

    fn cost(&self, band: Extent) -> Cost {
        Cost { per_rows: self.0.of_sum(band.sides), ..Cost::default() }
    }

    fn bytes(&self, bands: &[Extent]) -> Footprint {
        // A cell's list of starts has a few entries of 24 bytes.
        let per_cell = if self.1 == Breakdown::Branches(2) { 400 } else { size_of::<u64>() };
        Bytes { tables: (bands[0].sides.cells() * per_cell) as f64, ..Bytes::default() }.into()
    }
}
