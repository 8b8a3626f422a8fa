//! The route of plain search, which shares nothing with the join.

use super::piece::{Extent, Piece};
use super::route::{Bytes, Cost, Finished, Footprint, Route, Worker};
use super::shared::cost::Prices;
use super::shared::timing::{any, seconds_of};
use crate::checkerboard::board::Split;
use crate::checkerboard::plain;
use crate::error::Result;
use crate::schedule::Stopped;

/// Its costs are those of the join, which rank the splits alike.
#[derive(Debug)]
pub(super) struct Plain(Prices);

impl Plain {
    pub(super) fn new(split: Split) -> Self {
        Self(Prices::of(split))
    }
}

impl Route for Plain {
    fn sum(&self, piece: &Piece, worker: &mut Worker, finished: &mut Finished) -> Result<()> {
        let band = piece.only_band();
        for unit in &band.units {
            let (begun, mut thirds) = (worker.begin(), 0);
            for (leg, rows) in unit.by_leg.iter().enumerate() {
                for &rows in rows.iter().filter(|_| worker.claims.takes_next()) {
                    thirds += plain::sum(&band.whole(leg), rows, worker.monitor)?;
                    worker.monitor.advance(self.0.of_sum(band.extent().sides));
                }
            }
            finished(worker.share(begun, unit.id, thirds))?;
        }
        Ok(())
    }

    fn sample(&self, piece: &Piece, worker: &mut Worker) -> Result<f64, Stopped> {
        let band = piece.only_band();
        let (rows, all) =
            (*any(&any(&band.units).by_leg[0]), band.units.iter().flat_map(|unit| &unit.by_leg).flatten());
        Ok(seconds_of(|| plain::sum(&band.whole(0), rows, worker.monitor))? * all.count() as f64)
    }

    fn cost(&self, band: Extent) -> Cost {
        Cost { per_rows: self.0.of_sum(band.sides), ..Cost::default() }
    }

    fn bytes(&self, bands: &[Extent]) -> Footprint {
        Bytes { tables: (bands[0].sides.cells() * size_of::<u32>()) as f64, ..Bytes::default() }.into()
    }
}
