//! The route of plain search, which finds a colour's placements one at a time.
//!
//! Plain search is far slower than the join, but shares no counting code with it, so a plain audit checks the method as well as
//! the machine. This is also the shortest example of a [`Route`] that counts.

use std::sync::Arc;

use super::cost::Prices;
use super::route::{Bytes, Cost, Extent, Footprint, Part, Parts, Piece, Route, Worker};
use crate::engines::checkerboard::board::{ProbeRows, Split};
use crate::engines::checkerboard::plain;
use crate::engines::checkerboard::tile::Tile;
use crate::puzzle::{Breakdown, Sums};
use crate::workers::Stopped;

/// For the branches of two rows, each cell lists its counts by their starts, in a few entries of 24 bytes.
const BYTES_PER_LIST_OF_STARTS: usize = 400;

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
        let cost = self.cost(band.extent()).per_rows;
        let cells = band.extent().sides.cells() as f64;
        let mut searches = Searches { breakdown: self.breakdown, cells: Vec::new(), parts: Vec::new() };
        for unit in &band.units {
            for (leg, rows) in unit.by_leg.iter().enumerate() {
                searches.cells.extend(rows.iter().map(|&rows| (band.whole(leg), rows)));
            }
            // Each set of rows that the unit added gets a part.
            searches.parts.resize(searches.cells.len(), Part { units: Arc::new([unit.id]), cost, cells });
        }
        Box::new(searches)
    }

    /// The join's prices serve here too, since they put the splits in the same order.
    fn cost(&self, band: Extent) -> Cost {
        Cost { per_rows: Prices::of(self.split).of_sum(band.sides), ..Cost::default() }
    }

    fn bytes(&self, bands: &[Extent]) -> Footprint {
        let per_cell = if self.breakdown == Breakdown::Branches(2) {
            BYTES_PER_LIST_OF_STARTS
        } else {
            size_of::<u64>()
        };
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
