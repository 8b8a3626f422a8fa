//! The route of a split that provably has no solution: each of its units has a subtotal of 0.
//!
//! Such units cannot just be left out, because the plan numbers them and a journal is whole only when it has them all.

use super::cost::PER_TILE;
use super::route::{Cost, Extent, Footprint, Part, Parts, Piece, Route, Worker};
use crate::puzzle::Sums;
use crate::workers::Stopped;

#[derive(Debug)]
pub(super) struct Empty;

/// A single part, which adds 0 to all of a piece's units.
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
