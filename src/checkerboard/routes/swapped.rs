//! The route of an audit. The quarters take each other's places: the odd rows, with which a count probes, become
//! lanes, and the even rows probe. So every list, group and table differs from the count's.
//!
//! It shares work as a count does, the other way round. Sets of odd rows make their lanes together, and those
//! serve every leg of a bundle. For that, all its bands are padded to the columns of the widest.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::bytes;
use super::route::{Cost, Extent, Footprint, Part, Parts, Piece, Route, Worker};
use super::stepwise::{JoinStep, Stepwise};
use super::tuning::Tuning;
use crate::checkerboard::board::{ColumnSet, Parity, ProbeRows, Role, Set, Split};
use crate::checkerboard::join::MAX_BUNDLED;
use crate::checkerboard::plan::{Band, UnitId};
use crate::checkerboard::tile::{Sides, Tile};
use crate::question::Sums;
use crate::schedule::Stopped;

#[derive(Debug)]
pub(super) struct Swapped<R> {
    split: Split,
    /// It sums the swapped tiles.
    inner: R,
    most_together: usize,
    most_lanes: f64,
}

/// The cells of one leg on one set of odd rows.
#[derive(Clone, Copy)]
struct Visit {
    band: usize,
    leg: usize,
    unit: UnitId,
    weights: [u32; 3],
}

/// A set of odd rows, with all that a piece wants of it, by band and leg.
struct OddRows {
    rows: Set,
    visits: Vec<Visit>,
}

impl OddRows {
    fn legs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.visits.iter().map(|visit| [visit.band, visit.leg])
    }
}

/// A part is one tile of a *batch*: the sets of odd rows that make their lanes together.
struct Batches<'a, R: Stepwise> {
    route: &'a Swapped<R>,
    piece: &'a Piece,
    /// Each band's columns, padded to those of the widest.
    padded: Vec<[Vec<ColumnSet>; 2]>,
    odd_rows: Vec<OddRows>,
    /// Each part's batch, and the places of its tile's sets among the padded columns.
    places: Vec<(Range<usize>, [Range<usize>; 2])>,
    parts: Vec<Part>,
    tables: R::Tables,
}

/// Those that go with the same legs are neighbours. The rare ones come first, as they would hold units up.
fn odd_rows_of(piece: &Piece) -> Vec<OddRows> {
    let mut by_rows = BTreeMap::<Set, Vec<Visit>>::new();
    for (band, own) in piece.bands.iter().enumerate() {
        for leg in 0..own.legs.len() {
            for unit in &own.units {
                for &ProbeRows { rows, weights } in &unit.by_leg[leg] {
                    by_rows.entry(rows).or_default().push(Visit { band, leg, unit: unit.id, weights });
                }
            }
        }
    }
    let mut odd_rows = Vec::from_iter(by_rows.into_iter().map(|(rows, visits)| OddRows { rows, visits }));
    odd_rows.sort_by_cached_key(|odd| (odd.visits.len(), Vec::from_iter(odd.legs()), odd.visits[0].unit));
    odd_rows
}

fn padded_columns(piece: &Piece) -> Vec<[Vec<ColumnSet>; 2]> {
    let widest = &piece.bands[piece.bands.len() - 1].columns;
    let pad = |own: &[ColumnSet], all: &[ColumnSet]| {
        let padding = all[own.len()..].iter().map(|&column| ColumnSet { ties: ColumnSet::PADDING, ..column });
        own.iter().copied().chain(padding).collect()
    };
    piece.bands.iter().map(|band| [0, 1].map(|side| pad(&band.columns[side], &widest[side]))).collect()
}

impl<R: Stepwise> Parts for Batches<'_, R> {
    fn list(&self) -> &[Part] {
        &self.parts
    }

    fn sum(&mut self, part: usize, worker: &mut Worker) -> Result<Vec<Sums>, Stopped> {
        let (batch, sets) = &self.places[part];
        let (batch, inner) = (&self.odd_rows[batch.clone()], &self.route.inner);
        let mut all = Vec::new();
        for (number, &Visit { band, leg, .. }) in batch[0].visits.iter().enumerate() {
            let columns = [0, 1].map(|side| &self.padded[band][side][sets[side].clone()]);
            let band = &self.piece.bands[band];
            let tile = |odd: &OddRows| Tile {
                lane_parity: Parity::Odd,
                lane_rows: odd.rows,
                columns,
                ..band.whole(0)
            };
            let even_rows =
                |odd: &OddRows| Some(ProbeRows { rows: band.legs[leg], weights: odd.visits[number].weights });
            let totals = if columns.iter().any(|side| side[0].ties == ColumnSet::PADDING) {
                vec![0; batch.len()]
            } else {
                let (tiles, rows) =
                    (&Vec::from_iter(batch.iter().map(tile)), &Vec::from_iter(batch.iter().map(even_rows)));
                inner.step(JoinStep { tiles, rows, track: 0 }, &mut self.tables, worker)?
            };
            all.extend(
                totals.into_iter().map(|total| Sums { total, items: inner.take_items(&mut self.tables) }),
            );
            worker.monitor.advance(self.parts[part].cost / batch[0].visits.len() as f64);
        }
        Ok(all)
    }
}

impl<R: Stepwise> Swapped<R> {
    pub(super) fn new(split: Split, inner: R, tuning: &Tuning) -> Self {
        Self {
            split,
            inner,
            most_together: tuning.bundled_bands.min(MAX_BUNDLED),
            most_lanes: tuning.bundled_lanes,
        }
    }

    /// The tiles of one batch, where the widest band has these sides in a count.
    fn tiles_together(&self, sides: Sides) -> Vec<Sides> {
        let tile = sides.swapped().within(self.inner.tiling().most);
        let fit = self.most_lanes / bytes::lanes(self.split, Role::Costly, tile);
        vec![tile; (fit as usize).clamp(1, if R::TAKES_BUNDLES { self.most_together } else { 1 })]
    }
}

impl<R: Stepwise> Route for Swapped<R> {
    fn parts<'a>(&'a self, piece: &'a Piece) -> Box<dyn Parts + 'a> {
        let (odd_rows, widest) = (odd_rows_of(piece), piece.bands[piece.bands.len() - 1].whole(0));
        let grid =
            self.inner.tiling().cut(Tile { lane_parity: Parity::Odd, lane_rows: odd_rows[0].rows, ..widest });
        let extents = Vec::from_iter(piece.bands.iter().map(|band| band.extent()));
        let costs = Vec::from_iter(extents.iter().map(|&band| self.cost(band).per_rows));
        let most = self.tiles_together(widest.sides()).len();
        let (mut places, mut parts, mut first) = (Vec::new(), Vec::new(), 0);
        for batch in odd_rows.chunk_by(|a, b| a.legs().eq(b.legs())).flat_map(|alike| alike.chunks(most)) {
            let visits =
                (0..batch[0].visits.len()).flat_map(|number| batch.iter().map(move |odd| odd.visits[number]));
            let of_tile = |of_band: &dyn Fn(usize) -> f64| {
                visits.clone().map(|visit| of_band(visit.band)).sum::<f64>() / grid.len() as f64
            };
            let part = Part {
                units: Arc::from_iter(visits.clone().map(|visit| visit.unit)),
                cost: of_tile(&|band| costs[band]),
                cells: of_tile(&|band| extents[band].sides.cells() as f64),
            };
            parts.resize(parts.len() + grid.len(), part);
            places.extend((0..grid.len()).map(|tile| (first..first + batch.len(), grid.sets(tile))));
            first += batch.len();
        }
        let padded = padded_columns(piece);
        Box::new(Batches {
            route: self,
            piece,
            padded,
            odd_rows,
            places,
            parts,
            tables: R::Tables::default(),
        })
    }

    fn cost(&self, band: Extent) -> Cost {
        let alone = self
            .inner
            .prices()
            .strip_by_strip(self.inner.tiling(), Extent { sides: band.sides.swapped(), legs: 1 });
        // In a bundle, the bands share the lanes.
        Cost { per_rows: alone.per_rows + alone.per_unit / self.most_together as f64, ..Cost::default() }
    }

    fn bytes(&self, bands: &[Extent]) -> Footprint {
        self.inner.bytes_of_step(&self.tiles_together(bands[bands.len() - 1].sides)).into()
    }

    fn may_bundle(&self, bands: &[Band]) -> bool {
        // Otherwise each band's ties would cut it into other tiles.
        bands.len() <= self.most_together && self.inner.tiling().mixes_ties
    }
}
