//! The routes that make the lanes of some tiles, and then go through their probe rows step by step.
//!
//! Those tiles are one of a lone band, or one for each band of a bundle. Bands with equally many units deal
//! their rows alike. So their first units are summed together, then their second ones, and units are finished
//! as steadily as in a lone band.
//!
//! Where a team shares all the lanes, each step is a part. Otherwise a part is all the steps of a unit on one tile.

use std::fmt::Debug;

use super::bytes::{PER_LANE, PER_SORTED_LANE};
use super::cost::Prices;
use super::timing::{seconds_of, seconds_of_all};
use crate::checkerboard::board::{ProbeRows, Role};
use crate::checkerboard::join::{LaneSource, ProbeUse};
use crate::checkerboard::plan::Band;
use crate::checkerboard::routes::piece::{BandPiece, Extent, Piece};
use crate::checkerboard::routes::route::{Bytes, Cost, Finished, Footprint, Route, Worker};
use crate::checkerboard::tile::{Grid, Sides, Tile, Tiling};
use crate::error::Result;
use crate::question::Sums;
use crate::schedule::Stopped;

/// A bundle's first steps find the caches cold, and on small boards make the probes that later ones share.
const SECONDS_TO_WARM_UP: f64 = 0.1;

/// Each tile's probe rows. A narrower band may have run out of them.
pub(crate) type Step = [Option<ProbeRows>];

/// What such a route must say. Everything else that a [`Route`] answers follows from it.
pub(crate) trait Stepwise: Debug + Send + Sync {
    /// They last for one piece.
    type Tables: Default;

    /// Whether a step can have several tiles.
    const TAKES_BUNDLES: bool = true;

    /// For each tile, the sum over its cells of weight × cheap count × costly count.
    fn step(
        &self,
        tiles: &[Tile],
        step: &Step,
        tables: &mut Self::Tables,
        worker: &mut Worker,
    ) -> Result<Vec<u128>, Stopped>;

    /// What the steps since the last call have credited to each item of the question.
    fn take_items(&self, _tables: &mut Self::Tables) -> Vec<u128> {
        Vec::new()
    }

    /// The lanes that a step uses.
    fn costly_lanes<'a>(&self, tiles: &'a [Tile<'a>]) -> Vec<LaneSource<'a>>;

    fn cheap_lanes<'a>(&self, tiles: &'a [Tile<'a>]) -> Vec<LaneSource<'a>> {
        tiles.iter().enumerate().map(|(slot, tile)| LaneSource::alone(slot, Role::Cheap, tile)).collect()
    }

    fn tiles(&self) -> Tiling;
    fn prices(&self) -> Prices;
    fn bytes_of_step(&self, tiles: &[Sides]) -> Bytes;

    /// Whether these bands, which are one tile each, can share a step.
    fn can_share_steps(&self, _bands: &[Band]) -> bool {
        Self::TAKES_BUNDLES
    }

    /// Whether a colour is tallied on so few lanes that shared probes had better not be sieved.
    fn has_few_lanes(&self, role: Role) -> bool {
        role == Role::Cheap
    }
}

impl<R: Stepwise> Route for R {
    fn sum(&self, piece: &Piece, worker: &mut Worker, finished: &mut Finished) -> Result<()> {
        let (mut tables, first) = (R::Tables::default(), &piece.bands[0]);
        let own_roles =
            Vec::from_iter(Role::BOTH.into_iter().filter(|&role| !is_shared(self, role, first.extent())));
        for unit in 0..first.units.len() {
            let (begun, mut subtotals) = (worker.begin(), vec![0; piece.bands.len()]);
            for leg in 0..first.legs.len() {
                let (grids, steps) = (cut(self, piece, leg), steps(piece, unit, leg));
                for number in 0..grids[0].len() {
                    let tiles = Vec::from_iter(grids.iter().map(|grid| grid.tile(number)));
                    for part in steps.chunks(if own_roles.is_empty() { 1 } else { usize::MAX }) {
                        if !worker.claims.takes_next() {
                            continue;
                        }
                        for &role in &own_roles {
                            let cost = make_lanes(self, role, &tiles, worker)?;
                            worker.monitor.advance(cost);
                        }
                        for step in part {
                            let sums = self.step(&tiles, step, &mut tables, worker)?;
                            subtotals.iter_mut().zip(sums).for_each(|(subtotal, sum)| *subtotal += sum);
                            worker.monitor.advance(cost_of_step(self.prices(), &tiles, step));
                        }
                    }
                }
            }
            let took = begun.at.elapsed() / piece.bands.len() as u32;
            for (band, total) in piece.bands.iter().zip(subtotals) {
                let sums = Sums { total, items: self.take_items(&mut tables) };
                finished(worker.share(begun, band.units[unit].id, sums).timed(took))?;
            }
        }
        Ok(())
    }

    fn team_lanes(&self, piece: &Piece, list: &mut dyn FnMut(LaneSource, f64)) {
        let tiles = Vec::from_iter(cut(self, piece, 0).iter().map(|grid| grid.tile(0)));
        for role in Role::BOTH.into_iter().filter(|&role| is_shared(self, role, piece.bands[0].extent())) {
            lanes(self, role, &tiles)
                .into_iter()
                .for_each(|source| list(source, cost_of_lanes(self.prices(), source)));
        }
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

    fn bytes(&self, bands: &[Extent]) -> Footprint {
        let tiles = Vec::from_iter(bands.iter().map(|band| band.sides.within(self.tiles().most)));
        let Footprint { mut own, mut team } = self.bytes_of_step(&tiles).into();
        if is_shared(self, Role::Costly, bands[0]) {
            (team.lanes, team.more_lanes, own.more_lanes) = (own.lanes, own.more_lanes, 0.0);
            // Any member may have to sort one tile's cheap lanes.
            own.lanes = own.cheap_lanes / tiles.len() as f64 * PER_SORTED_LANE / PER_LANE;
        }
        if is_shared(self, Role::Cheap, bands[0]) {
            team.cheap_lanes = std::mem::take(&mut own.cheap_lanes);
        }
        Footprint { own, team }
    }

    fn may_bundle(&self, bands: &[Band]) -> bool {
        bands.iter().all(|band| keeps_its_lanes(self, Extent::of(band))) && self.can_share_steps(bands)
    }

    fn tiling(&self) -> Option<Tiling> {
        Some(self.tiles())
    }

    fn probe_use(&self, role: Role) -> Option<ProbeUse> {
        Some(if self.has_few_lanes(role) { ProbeUse::Unsieved } else { ProbeUse::Sieved })
    }
}

/// Whether all of a band's cells are counted with the same lanes.
fn keeps_its_lanes(route: &impl Stepwise, band: Extent) -> bool {
    band.legs == 1 && route.tiles().is_one_tile(band.sides)
}

/// Whether a colour has the same lanes throughout a band, and its team shares them.
fn is_shared(route: &impl Stepwise, role: Role, band: Extent) -> bool {
    let sides = if role == Role::Costly { Sides { probes: 1, ..band.sides } } else { band.sides };
    route.tiles().shares_lanes && keeps_its_lanes(route, Extent { sides, ..band })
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

fn cost_of_step(prices: Prices, tiles: &[Tile], step: &Step) -> f64 {
    tiles
        .iter()
        .zip(step)
        .filter(|(_, rows)| rows.is_some())
        .map(|(tile, _)| prices.of_sum(tile.sides()))
        .sum()
}

fn cost_of_lanes(prices: Prices, source: LaneSource) -> f64 {
    source.tiles.iter().map(|tile| prices.of_lanes(source.role, tile.sides())).sum()
}

fn lanes<'a>(route: &impl Stepwise, role: Role, tiles: &'a [Tile<'a>]) -> Vec<LaneSource<'a>> {
    if role == Role::Costly { route.costly_lanes(tiles) } else { route.cheap_lanes(tiles) }
}

/// A step would make them itself. Making them first lets progress and samples tell the two apart. It
/// returns the cost of those that were new.
pub(crate) fn make_lanes(
    route: &impl Stepwise,
    role: Role,
    tiles: &[Tile],
    worker: &mut Worker,
) -> Result<f64, Stopped> {
    let mut cost = 0.0;
    for source in lanes(route, role, tiles) {
        if worker.join.make_lanes(source, worker.monitor)? {
            cost += cost_of_lanes(route.prices(), source);
        }
    }
    Ok(cost)
}
