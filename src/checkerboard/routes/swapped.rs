//! The route of an audit. The quarters take each other's places: the odd rows, with which a count probes, become
//! lanes, and the even rows probe. So every list, group and table differs from the count's.
//!
//! It shares work as a count does, the other way round. Sets of odd rows make their lanes together, and those
//! serve every leg of a bundle. For that, all its bands are padded to the columns of the widest.

use std::collections::BTreeMap;
use std::time::Duration;

use super::piece::{Extent, Piece, UnitRows};
use super::route::{Cost, Finished, Footprint, Route, Worker};
use super::shared::bytes;
use super::shared::stepwise::{Stepwise, make_lanes};
use super::shared::timing::{Stopwatch, seconds_of, seconds_of_all};
use super::tuning::Tuning;
use crate::checkerboard::board::{ColumnSet, Parity, ProbeRows, Role, Set, Split};
use crate::checkerboard::join::MAX_BUNDLED;
use crate::checkerboard::plan::{Band, UnitId};
use crate::checkerboard::tile::{Grid, Sides, Tile};
use crate::error::Result;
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
    /// The unit's place in its band.
    unit: usize,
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

/// A piece as this route goes through it.
struct Itinerary<'a> {
    piece: &'a Piece,
    /// By band.
    padded: Vec<[Vec<ColumnSet>; 2]>,
    /// Those that go with the same legs are neighbours. The rare ones come first, as they would hold units up.
    odd_rows: Vec<OddRows>,
}

impl<'a> Itinerary<'a> {
    fn of(piece: &'a Piece) -> Self {
        let mut by_rows = BTreeMap::<Set, Vec<Visit>>::new();
        for (band, own) in piece.bands.iter().enumerate() {
            for (leg, unit) in
                (0..own.legs.len()).flat_map(|leg| (0..own.units.len()).map(move |unit| (leg, unit)))
            {
                for &ProbeRows { rows, weights } in &own.units[unit].by_leg[leg] {
                    by_rows.entry(rows).or_default().push(Visit { band, leg, unit, weights });
                }
            }
        }
        let mut odd_rows = Vec::from_iter(by_rows.into_iter().map(|(rows, visits)| OddRows { rows, visits }));
        odd_rows.sort_by_cached_key(|odd| (odd.visits.len(), Vec::from_iter(odd.legs()), odd.visits[0].unit));

        let widest = &piece.bands[piece.bands.len() - 1].columns;
        let pad = |own: &[ColumnSet], all: &[ColumnSet]| {
            let padding =
                all[own.len()..].iter().map(|&column| ColumnSet { ties: ColumnSet::PADDING, ..column });
            own.iter().copied().chain(padding).collect()
        };
        let padded =
            piece.bands.iter().map(|band| [0, 1].map(|side| pad(&band.columns[side], &widest[side])));
        Self { piece, padded: padded.collect(), odd_rows }
    }

    /// With the first of its odd rows as lanes.
    fn whole(&self, band: usize) -> Tile<'_> {
        let [even, odd] = &self.padded[band];
        Tile {
            lane_parity: Parity::Odd,
            lane_rows: self.odd_rows[0].rows,
            columns: [even, odd],
            ..self.piece.bands[band].whole(0)
        }
    }
}

/// Sets of odd rows that make their lanes together, on one tile of each band's grid.
#[derive(Clone, Copy)]
struct Batch<'a> {
    itinerary: &'a Itinerary<'a>,
    grids: &'a [Grid<'a>],
    odd_rows: &'a [OddRows],
    tile: usize,
}

impl<'a> Batch<'a> {
    fn steps(self) -> std::ops::Range<usize> {
        0..self.odd_rows[0].visits.len()
    }

    fn tiles(self, step: usize) -> Vec<Tile<'a>> {
        let tile = self.grids[self.odd_rows[0].visits[step].band].tile(self.tile);
        self.odd_rows.iter().map(|odd| Tile { lane_rows: odd.rows, ..tile }).collect()
    }

    /// For each set of odd rows, the sum with the leg that is visited at `step`.
    fn sum<R: Stepwise>(
        self,
        inner: &R,
        step: usize,
        tables: &mut R::Tables,
        worker: &mut Worker,
    ) -> Result<Vec<u128>, Stopped> {
        let (tiles, Visit { band, leg, .. }) = (self.tiles(step), self.odd_rows[0].visits[step]);
        if tiles[0].columns.iter().any(|side| side[0].ties == ColumnSet::PADDING) {
            return Ok(vec![0; tiles.len()]);
        }
        let rows = self.itinerary.piece.bands[band].legs[leg];
        let even_rows =
            self.odd_rows.iter().map(|odd| Some(ProbeRows { rows, weights: odd.visits[step].weights }));
        inner.step(&tiles, &Vec::from_iter(even_rows), tables, worker)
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
        let tile = sides.swapped().within(self.inner.tiles().most);
        let fit = self.most_lanes / bytes::lanes(self.split, Role::Costly, tile);
        vec![tile; (fit as usize).clamp(1, if R::TAKES_BUNDLES { self.most_together } else { 1 })]
    }

    fn grids<'a>(&self, itinerary: &'a Itinerary) -> Vec<Grid<'a>> {
        (0..itinerary.padded.len()).map(|band| self.inner.tiles().cut(itinerary.whole(band))).collect()
    }

    fn together<'a>(&self, itinerary: &'a Itinerary) -> Vec<&'a [OddRows]> {
        let most = self.tiles_together(itinerary.whole(0).sides().swapped()).len();
        itinerary
            .odd_rows
            .chunk_by(|a, b| a.legs().eq(b.legs()))
            .flat_map(|alike| alike.chunks(most))
            .collect()
    }
}

/// A unit that is being summed.
struct Open {
    id: UnitId,
    sums: Sums,
    took: Duration,
    visits_left: usize,
}

impl<R: Stepwise> Route for Swapped<R> {
    fn sum(&self, piece: &Piece, worker: &mut Worker, finished: &mut Finished) -> Result<()> {
        let (itinerary, mut stopwatch, mut tables) =
            (&Itinerary::of(piece), Stopwatch::start(), R::Tables::default());
        let open = |unit: &UnitRows| Open {
            id: unit.id,
            sums: Sums::default(),
            took: Duration::ZERO,
            visits_left: unit.by_leg.iter().map(Vec::len).sum(),
        };
        let begun = worker.begin();
        let mut units =
            Vec::from_iter(piece.bands.iter().map(|band| Vec::from_iter(band.units.iter().map(open))));
        let (grids, costs) = (
            &self.grids(itinerary),
            Vec::from_iter(piece.bands.iter().map(|band| self.cost(band.extent()).per_rows)),
        );
        for odd_rows in self.together(itinerary) {
            for batch in (0..grids[0].len()).map(|tile| Batch { itinerary, grids, odd_rows, tile }) {
                if !worker.claims.takes_next() {
                    continue;
                }
                for step in batch.steps() {
                    for (odd, sum) in
                        odd_rows.iter().zip(batch.sum(&self.inner, step, &mut tables, worker)?)
                    {
                        let Visit { band, unit, .. } = odd.visits[step];
                        units[band][unit].sums +=
                            &Sums { total: sum, items: self.inner.take_items(&mut tables) };
                        worker.monitor.advance(costs[band] / grids[0].len() as f64);
                    }
                }
            }
            let took = stopwatch.lap() / (odd_rows.len() * odd_rows[0].visits.len()) as u32;
            for visit in odd_rows.iter().flat_map(|odd| &odd.visits) {
                let unit = &mut units[visit.band][visit.unit];
                (unit.took, unit.visits_left) = (unit.took + took, unit.visits_left - 1);
                if unit.visits_left == 0 {
                    finished(worker.share(begun, unit.id, std::mem::take(&mut unit.sums)).timed(unit.took))?;
                }
            }
        }
        Ok(())
    }

    /// Follows one tile of one batch.
    fn sample(&self, piece: &Piece, worker: &mut Worker) -> Result<f64, Stopped> {
        let (itinerary, mut tables) = (&Itinerary::of(piece), R::Tables::default());
        let (grids, together) = (&self.grids(itinerary), self.together(itinerary));
        let batch = Batch {
            itinerary,
            grids,
            odd_rows: together[fastrand::usize(..together.len())],
            tile: fastrand::usize(..grids[0].len()),
        };
        let costly = seconds_of(|| make_lanes(&self.inner, Role::Costly, &batch.tiles(0), worker))?;
        let cheap = seconds_of(|| make_lanes(&self.inner, Role::Cheap, &batch.tiles(0), worker))?;
        let sums = seconds_of_all(batch.steps().collect(), costly + cheap, |&step| {
            seconds_of(|| batch.sum(&self.inner, step, &mut tables, worker))
        })?;
        Ok((costly * grids[0].strips() as f64 + (cheap + sums) * grids[0].len() as f64)
            * together.len() as f64)
    }

    fn cost(&self, band: Extent) -> Cost {
        let alone = self
            .inner
            .prices()
            .strip_by_strip(self.inner.tiles(), Extent { sides: band.sides.swapped(), legs: 1 });
        // In a bundle, the bands share the lanes.
        Cost { per_rows: alone.per_rows + alone.per_unit / self.most_together as f64, ..Cost::default() }
    }

    fn bytes(&self, bands: &[Extent]) -> Footprint {
        self.inner.bytes_of_step(&self.tiles_together(bands[bands.len() - 1].sides)).into()
    }

    fn may_bundle(&self, bands: &[Band]) -> bool {
        // Otherwise each band's ties would cut it into other tiles.
        bands.len() <= self.most_together && self.inner.tiles().mixes_ties
    }
}
