//! The route of plain search, which shares nothing with the join.

use std::sync::Arc;

use super::cost::Prices;
use super::route::{Bytes, Cost, Extent, Footprint, Part, Parts, Piece, Route, Worker};
use crate::engines::checkerboard::board::{ProbeRows, Split};
use crate::engines::checkerboard::plain;
use crate::engines::checkerboard::tile::Tile;
use crate::puzzle::{Breakdown, Sums};
use crate::workers::Stopped;

#[derive(Debug)]
pub(super) struct Plain {
    pub(super) split: Split,
    pub(super) breakdown: Breakdown,
}

/// A part is all the cells on one set of rows.
struct Searches<'a> {
    breakdown: Breakdown,
    cells: Vec<(Tile<'a>, ProbeRows)>,
    parts: Vec<Part>,
}

impl Route for Plain {
    fn parts<'a>(&'a self, piece: &'a Piece) -> Box<dyn Parts + 'a> {
        let band = piece.only_band();
        let (cost, cells) = (self.cost(band.extent()).per_rows, band.extent().sides.cells() as f64);
        let mut searches = Searches { breakdown: self.breakdown, cells: Vec::new(), parts: Vec::new() };
        for unit in &band.units {
            for (leg, rows) in unit.by_leg.iter().enumerate() {
                searches.cells.extend(rows.iter().map(|&rows| (band.whole(leg), rows)));
            }
            searches.parts.resize(searches.cells.len(), Part { units: Arc::new([unit.id]), cost, cells });
        }
        Box::new(searches)
    }

    /// The costs of the join rank the splits alike.
    fn cost(&self, band: Extent) -> Cost {
        Cost { per_rows: Prices::of(self.split).of_sum(band.sides), ..Cost::default() }
    }

    fn bytes(&self, bands: &[Extent]) -> Footprint {
        // A cell's list of starts has a few entries of 24 bytes.
        let per_cell = if self.breakdown == Breakdown::Branches(2) { 400 } else { size_of::<u64>() };
        Bytes { tables: (bands[0].sides.cells() * per_cell) as f64, ..Bytes::default() }.into()
    }
}

impl Parts for Searches<'_> {
    fn list(&self) -> &[Part] {
        &self.parts
    }

    fn sum(&mut self, part: usize, worker: &mut Worker) -> Result<Vec<Sums>, Stopped> {
        let (tile, rows) = self.cells[part];
        let sums = plain::sum(&tile, rows, self.breakdown, worker.monitor)?;
        worker.monitor.advance(self.parts[part].cost);
        Ok(vec![sums])
    }
}
