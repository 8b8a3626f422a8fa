//! The routes that make the lanes of some tiles, and then go through their probe rows step by step.
//!
//! Those tiles are one of a lone band, or one for each band of a bundle. Bands with equally many units deal
//! their rows alike. So their first units are summed together, then their second ones, and units are finished
//! as steadily as in a lone band.

use std::fmt::Debug;

use super::cost::Prices;
use super::timing::{Stopwatch, seconds_of, seconds_of_all};
use crate::checkerboard::board::{ProbeRows, Role};
use crate::checkerboard::join::LaneSource;
use crate::checkerboard::plan::Band;
use crate::checkerboard::routes::piece::{BandPiece, Extent, Piece};
use crate::checkerboard::routes::route::{Bytes, Cost, Finished, Route, Subtotal, Worker};
use crate::checkerboard::tile::{Grid, Sides, Tile, Tiling};
use crate::error::Result;
use crate::schedule::Stopped;

/// A bundle's first steps find the caches cold, and on small boards make the probes that later ones share.
const SECONDS_TO_WARM_UP: f64 = 0.1;

/// Each tile's probe rows. A narrower band may have run out of them.
pub(crate) type Step = [Option<ProbeRows>];

/// What such a route must say. Everything else that a [`Route`] answers follows from it.
pub(crate) trait Stepwise: Debug + Send + Sync {
    /// They last for one piece.
    type Tables: Default;

    /// For each tile, the sum over its cells of weight × cheap count × costly count.
    fn step(
        &self,
        tiles: &[Tile],
        step: &Step,
        tables: &mut Self::Tables,
        worker: &mut Worker,
    ) -> Result<Vec<u128>, Stopped>;

    /// The costly lanes that a step uses. Each tile's cheap ones are in a slot of their own.
    fn costly_lanes<'a>(&self, tiles: &'a [Tile<'a>]) -> Vec<LaneSource<'a>>;

    fn tiles(&self) -> Tiling;
    fn prices(&self) -> Prices;
    fn bytes_of_step(&self, tiles: &[Sides]) -> Bytes;

    /// Whether these bands, which are one tile each, can share a step.
    fn can_share_steps(&self, bands: &[Band]) -> bool;

    /// As [`Route::shares_probes`].
    fn has_few_lanes(&self, role: Role) -> bool {
        role == Role::Cheap
    }
}

impl<R: Stepwise> Route for R {
    fn sum(&self, piece: &Piece, worker: &mut Worker, finished: &mut Finished) -> Result<()> {
        let (mut stopwatch, mut tables, first) = (Stopwatch::start(), R::Tables::default(), &piece.bands[0]);
        for unit in 0..first.units.len() {
            let mut subtotals = vec![0; piece.bands.len()];
            for leg in 0..first.legs.len() {
                let (grids, steps) = (cut(self, piece, leg), steps(piece, unit, leg));
                for number in 0..grids[0].len() {
                    let tiles = Vec::from_iter(grids.iter().map(|grid| grid.tile(number)));
                    for role in Role::BOTH {
                        let cost = make_lanes(self, role, &tiles, worker)?;
                        worker.monitor.advance(cost);
                    }
                    for step in &steps {
                        let sums = self.step(&tiles, step, &mut tables, worker)?;
                        subtotals.iter_mut().zip(sums).for_each(|(subtotal, sum)| *subtotal += sum);
                        let summed = tiles.iter().zip(step).filter(|(_, rows)| rows.is_some());
                        worker
                            .monitor
                            .advance(summed.map(|(tile, _)| self.prices().of_sum(tile.sides())).sum());
                    }
                }
            }
            let took = stopwatch.lap() / piece.bands.len() as u32;
            for (band, thirds) in piece.bands.iter().zip(subtotals) {
                finished(Subtotal { unit: band.units[unit].id, thirds, took })?;
            }
        }
        Ok(())
    }

    fn sample(&self, piece: &Piece, worker: &mut Worker) -> Result<f64, Stopped> {
        let (units, legs) = (piece.bands[0].units.len(), piece.bands[0].legs.len());
        let leg = fastrand::usize(..legs);
        let grids = cut(self, piece, leg);
        let (grid, number) = (&grids[0], fastrand::usize(..grids[0].len()));
        let tiles = Vec::from_iter(grids.iter().map(|grid| grid.tile(number)));

        let costly = seconds_of(|| make_lanes(self, Role::Costly, &tiles, worker))?;
        let cheap = seconds_of(|| make_lanes(self, Role::Cheap, &tiles, worker))?;
        // Lanes that are the same throughout a piece are made once.
        let times = |kinds: usize, each_leg: usize| if kinds * legs == 1 { 1 } else { units * legs * each_leg } as f64;
        let lanes =
            costly * times(grid.strips(), grid.strips()) + cheap * times(grid.tiles_per_strip(), grid.len());

        let allowed = (costly + cheap).max(if tiles.len() > 1 { SECONDS_TO_WARM_UP } else { 0.0 });
        let (steps, mut tables) =
            ((0..units).flat_map(|unit| steps(piece, unit, leg)).collect(), R::Tables::default());
        let sums = seconds_of_all(steps, allowed, |step: &Vec<_>| {
            seconds_of(|| self.step(&tiles, step, &mut tables, worker))
        })?;
        Ok(lanes + sums * (legs * grid.len()) as f64)
    }

    fn cost(&self, band: Extent) -> Cost {
        let cost = self.prices().strip_by_strip(self.tiles(), band);
        if keeps_its_lanes(self, band) {
            Cost { per_task: cost.per_unit, per_unit: 0.0, ..cost }
        } else {
            cost
        }
    }

    fn bytes(&self, bands: &[Extent]) -> Bytes {
        self.bytes_of_step(&Vec::from_iter(bands.iter().map(|band| band.sides.within(self.tiles().most))))
    }

    fn may_bundle(&self, bands: &[Band]) -> bool {
        bands.iter().all(|band| keeps_its_lanes(self, Extent::of(band))) && self.can_share_steps(bands)
    }

    fn tiling(&self) -> Option<Tiling> {
        Some(self.tiles())
    }

    fn shares_probes(&self, role: Role) -> bool {
        self.has_few_lanes(role)
    }
}

/// Whether all of a band's cells are counted with the same lanes.
fn keeps_its_lanes(route: &impl Stepwise, band: Extent) -> bool {
    band.legs == 1 && route.tiles().is_one_tile(band.sides)
}

fn cut<'a>(route: &impl Stepwise, piece: &'a Piece, leg: usize) -> Vec<Grid<'a>> {
    let grids = Vec::from_iter(piece.bands.iter().map(|band| route.tiles().cut(band.whole(leg))));
    assert!(grids.len() == 1 || grids.iter().all(|grid| grid.len() == 1), "a bundled band is one tile");
    grids
}

/// The steps of each band's unit number `unit`.
fn steps(piece: &Piece, unit: usize, leg: usize) -> Vec<Vec<Option<ProbeRows>>> {
    let rows = |band: &BandPiece, step: usize| band.units[unit].by_leg[leg].get(step).copied();
    let steps = (0..).map(|step| Vec::from_iter(piece.bands.iter().map(|band| rows(band, step))));
    steps.take_while(|step| step.iter().any(Option::is_some)).collect()
}

/// A step would make them itself. Making them first lets progress and samples tell the two apart. It
/// returns the cost of those that were new.
pub(crate) fn make_lanes(
    route: &impl Stepwise,
    role: Role,
    tiles: &[Tile],
    worker: &mut Worker,
) -> Result<f64, Stopped> {
    let sources = match role {
        Role::Costly => route.costly_lanes(tiles),
        Role::Cheap => {
            tiles.iter().enumerate().map(|(slot, tile)| LaneSource::alone(slot, role, tile)).collect()
        }
    };
    let mut cost = 0.0;
    for source in sources {
        if worker.join.make_lanes(source, worker.monitor)? {
            cost += source.tiles.iter().map(|tile| route.prices().of_lanes(role, tile.sides())).sum::<f64>();
        }
    }
    Ok(cost)
}
