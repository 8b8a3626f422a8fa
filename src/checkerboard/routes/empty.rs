//! The route of a split that provably has no solution.

use super::piece::{Extent, Piece};
use super::route::{Bytes, Cost, Finished, Route, Subtotal, Worker};
use super::shared::cost::PER_TILE;
use super::shared::timing::Stopwatch;
use crate::error::Result;
use crate::schedule::Stopped;

#[derive(Debug)]
pub(super) struct Empty;

impl Route for Empty {
    fn sum(&self, piece: &Piece, worker: &mut Worker, finished: &mut Finished) -> Result<()> {
        let mut stopwatch = Stopwatch::start();
        piece.only_band().units.iter().try_for_each(|unit| {
            worker.monitor.advance(PER_TILE);
            finished(Subtotal { unit: unit.id, thirds: 0, took: stopwatch.lap() })
        })
    }

    fn sample(&self, _: &Piece, _: &mut Worker) -> Result<f64, Stopped> {
        Ok(0.0)
    }

    fn cost(&self, _: Extent) -> Cost {
        Cost { per_unit: PER_TILE, ..Cost::default() }
    }

    fn bytes(&self, _: &[Extent]) -> Bytes {
        Bytes::default()
    }
}
