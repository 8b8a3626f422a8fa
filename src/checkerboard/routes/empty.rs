//! The route of a split that provably has no solution.

use super::piece::{Extent, Piece};
use super::route::{Cost, Footprint, Part, Parts, Route, Worker};
use super::shared::cost::PER_TILE;
use crate::question::Sums;
use crate::schedule::Stopped;

#[derive(Debug)]
pub(super) struct Empty;

/// The one part, of all the units.
struct Zeros([Part; 1]);

impl Route for Empty {
    fn parts<'a>(&'a self, piece: &'a Piece) -> Box<dyn Parts + 'a> {
        let units = piece.only_band().units.iter().map(|unit| unit.id).collect();
        Box::new(Zeros([Part { units, cost: piece.cost(self), cells: 0.0 }]))
    }

    fn cost(&self, _: Extent) -> Cost {
        Cost { per_unit: PER_TILE, ..Cost::default() }
    }

    fn bytes(&self, _: &[Extent]) -> Footprint {
        Footprint::default()
    }
}

impl Parts for Zeros {
    fn list(&self) -> &[Part] {
        &self.0
    }

    fn sum(&mut self, part: usize, worker: &mut Worker) -> Result<Vec<Sums>, Stopped> {
        worker.monitor.advance(self.0[part].cost);
        Ok(vec![Sums::default(); self.0[part].units.len()])
    }
}
