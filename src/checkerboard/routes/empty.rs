//! The route of a split that provably has no solution.

use std::time::Duration;

use super::piece::{Extent, Piece};
use super::route::{Cost, Finished, Footprint, Route, Worker};
use super::shared::cost::PER_TILE;
use crate::error::Result;
use crate::schedule::Stopped;

#[derive(Debug)]
pub(super) struct Empty;

impl Route for Empty {
    fn sum(&self, piece: &Piece, worker: &mut Worker, finished: &mut Finished) -> Result<()> {
        let (begun, units) = (worker.begin(), &piece.only_band().units);
        if worker.claims.takes_next() {
            worker.monitor.advance(PER_TILE * units.len() as f64);
        }
        units.iter().try_for_each(|unit| finished(worker.share(begun, unit.id, 0).timed(Duration::ZERO)))
    }

    fn sample(&self, _: &Piece, _: &mut Worker) -> Result<f64, Stopped> {
        Ok(0.0)
    }

    fn cost(&self, _: Extent) -> Cost {
        Cost { per_unit: PER_TILE, ..Cost::default() }
    }

    fn bytes(&self, _: &[Extent]) -> Footprint {
        Footprint::default()
    }
}
