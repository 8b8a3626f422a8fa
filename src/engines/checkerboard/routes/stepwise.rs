//! Cuts a piece into parts, for the routes that go through a tile's probe rows one set at a time.
//!
//! A *step* sums some tiles on one set of probe rows: one tile of a lone band, or one tile for each band of a bundle. Lanes
//! take longer to make than a step can pay for, so the order of the steps lets many of them use the same lanes:
//!
//! ```text
//! for each unit, tile and leg:
//!     for each of the unit's sets of probe rows:
//!         total += step(tiles, rows)
//! ```
//!
//! Where a team shares all the lanes, each step is a part. Otherwise each worker makes lanes for itself, and so a part is
//! the whole inner loop.
//!
//! The bands of a bundle have equally many units, and deal their rows to them alike. So their first units are summed
//! together, then their second ones, and units are finished as steadily as in a lone band.

use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use super::bytes::{PER_LANE, PER_SORTED_LANE};
use super::cost::Prices;
use super::route::{Bytes, Cost, Extent, Footprint, Part, Parts, Piece, Route, Worker};
use crate::engines::checkerboard::board::{ProbeRows, Role};
use crate::engines::checkerboard::join::{LaneSource, ProbeUse};
use crate::engines::checkerboard::plan::Band;
use crate::engines::checkerboard::tile::{Sides, Tile, Tiling};
use crate::puzzle::Sums;
use crate::workers::Stopped;

/// Some tiles, each on one set of probe rows.
#[derive(Clone, Copy)]
pub(crate) struct JoinStep<'a> {
    pub(crate) tiles: &'a [Tile<'a>],
    /// The probe rows of each tile, or `None` where a narrower band has run out of them.
    pub(crate) rows: &'a [Option<ProbeRows>],
    /// Along a band's legs, the steps of one *track* are turns of each other. With one leg the track is 0.
    pub(crate) track: usize,
}

/// What a route must supply to be summed step by step. All that a [`Route`] answers follows from these methods.
pub(crate) trait Stepwise: Debug + Send + Sync {
    /// The tables that a worker keeps from step to step, for as long as it stays on one piece.
    type Tables: Default;

    /// For each tile, the sum over its cells of weight × cheap count × costly count.
    fn step(
        &self,
        step: JoinStep,
        tables: &mut Self::Tables,
        worker: &mut Worker,
    ) -> Result<Vec<u128>, Stopped>;

    /// What the steps since the last call have credited to each item of the question.
    fn take_items(&self, _tables: &mut Self::Tables) -> Vec<u128> {
        Vec::new()
    }

    /// The costly colour's lanes that a step on these tiles uses.
    fn costly_lanes<'a>(&self, tiles: &'a [Tile<'a>]) -> Vec<LaneSource<'a>>;

    /// The cheap colour's lanes that a step on these tiles uses.
    fn cheap_lanes<'a>(&self, tiles: &'a [Tile<'a>]) -> Vec<LaneSource<'a>> {
        tiles.iter().enumerate().map(|(slot, tile)| LaneSource::alone(slot, Role::Cheap, tile)).collect()
    }

    fn tiling(&self) -> Tiling;
    fn prices(&self) -> Prices;
    fn bytes_of_step(&self, tiles: &[Sides]) -> Bytes;

    /// Whether these bands, which are one tile each, can share a step.
    fn can_share_steps(&self, _bands: &[Band]) -> bool {
        false
    }

    /// Whether a colour is tallied on so few lanes that shared probes had better not be sieved.
    fn has_few_lanes(&self, role: Role) -> bool {
        role == Role::Cheap
    }
}

impl<R: Stepwise> Route for R {
    fn parts<'a>(&'a self, piece: &'a Piece) -> Box<dyn Parts + 'a> {
        Box::new(Steps::of(self, piece))
    }

    fn cost(&self, band: Extent) -> Cost {
        let cost = self.prices().strip_by_strip(self.tiling(), band);
        if keeps_its_lanes(self, band) {
            Cost { per_task: cost.per_unit, per_unit: 0.0, ..cost }
        } else {
            cost
        }
    }

    fn bytes(&self, bands: &[Extent]) -> Footprint {
        let tiles = Vec::from_iter(bands.iter().map(|band| band.sides.within(self.tiling().most)));
        let mut own = self.bytes_of_step(&tiles);
        let mut team = Bytes::default();
        if is_shared(self, Role::Costly, bands[0]) {
            team.lanes = own.lanes;
            team.more_lanes = std::mem::take(&mut own.more_lanes);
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

    fn probe_use(&self, role: Role) -> Option<ProbeUse> {
        Some(if self.has_few_lanes(role) { ProbeUse::Unsieved } else { ProbeUse::Sieved })
    }
}

/// Whether all of a band's cells are counted with the same lanes.
fn keeps_its_lanes(route: &impl Stepwise, band: Extent) -> bool {
    band.legs == 1 && route.tiling().is_one_tile(band.sides)
}

/// Whether a colour has the same lanes throughout a band, and its team shares them.
fn is_shared(route: &impl Stepwise, role: Role, band: Extent) -> bool {
    // The tiles of a strip share their costly lanes, so it does not matter to those how the probes are cut.
    let sides = if role == Role::Costly { Sides { probes: 1, ..band.sides } } else { band.sides };
    route.tiling().shares_lanes && keeps_its_lanes(route, Extent { sides, ..band })
}

/// Where a part lies in its piece.
struct Place {
    /// The place of the part's units in their bands.
    unit: usize,
    tile: usize,
    leg: usize,
    steps: Range<usize>,
}

/// A piece's parts on a stepwise route, with one worker's tables.
struct Steps<'a, R: Stepwise> {
    route: &'a R,
    piece: &'a Piece,
    /// The tiles of the first leg, by their number and then by band.
    tiles: Vec<Vec<Tile<'a>>>,
    places: Vec<Place>,
    parts: Vec<Part>,
    tables: R::Tables,
}

impl<'a, R: Stepwise> Steps<'a, R> {
    fn of(route: &'a R, piece: &'a Piece) -> Self {
        let grids = Vec::from_iter(piece.bands.iter().map(|band| route.tiling().cut(band.whole(0))));
        assert!(grids.len() == 1 || grids.iter().all(|grid| grid.len() == 1), "a bundled band is one tile");
        let tiles =
            (0..grids[0].len()).map(|number| grids.iter().map(|grid| grid.tile(number)).collect()).collect();
        let mut steps =
            Self { route, piece, tiles, places: Vec::new(), parts: Vec::new(), tables: R::Tables::default() };
        for unit in 0..piece.bands[0].units.len() {
            steps.add_parts(unit);
        }

        // The cost of the lanes that members make for themselves is spread over the parts, so that all adds up to the piece's.
        let of_team: f64 = steps.team_lanes().iter().map(|&(_, cost)| cost).sum();
        let of_steps: f64 = steps.parts.iter().map(|part| part.cost).sum();
        let scale = (piece.cost(route) - of_team) / of_steps.max(1.0);
        for part in &mut steps.parts {
            part.cost *= scale;
        }
        steps
    }

    /// Adds the parts of the units that have this place in their bands.
    fn add_parts(&mut self, unit: usize) {
        let bands = &self.piece.bands;
        let prices = self.route.prices();
        let units = Arc::from_iter(bands.iter().map(|band| band.units[unit].id));
        let rows_by_leg = bands.iter().flat_map(|band| &band.units[unit].by_leg);
        let all_steps = rows_by_leg.map(Vec::len).max().unwrap_or(0);
        let per_part =
            if is_shared(self.route, Role::Cheap, bands[0].extent()) { 1 } else { all_steps.max(1) };
        for (tile, tiles) in self.tiles.iter().enumerate() {
            for leg in 0..bands[0].legs.len() {
                let by_band = Vec::from_iter(bands.iter().zip(tiles).map(|(band, tile)| {
                    let all_rows = band.units[unit].by_leg[leg].len();
                    (all_rows, prices.of_sum(tile.sides()), tile.sides().cells() as f64)
                }));
                for first in (0..all_steps).step_by(per_part) {
                    let steps = first..first + per_part;
                    let mut part = Part { units: units.clone(), cost: 0.0, cells: 0.0 };
                    for &(all_rows, cost, cells) in &by_band {
                        let rows = all_rows.min(steps.end).saturating_sub(steps.start) as f64;
                        part.cost += rows * cost;
                        part.cells += rows * cells;
                    }
                    self.parts.push(part);
                    self.places.push(Place { unit, tile, leg, steps });
                }
            }
        }
    }
}

impl<R: Stepwise> Parts for Steps<'_, R> {
    fn list(&self) -> &[Part] {
        &self.parts
    }

    fn team_lanes(&self) -> Vec<(LaneSource<'_>, f64)> {
        let route = self.route;
        let tiles = &self.tiles[0];
        let lanes = route.costly_lanes(tiles).into_iter().chain(route.cheap_lanes(tiles));
        let cost = |lanes: LaneSource| {
            lanes.tiles.iter().map(|tile| route.prices().of_lanes(lanes.role, tile.sides())).sum()
        };
        let shared = lanes.filter(|lanes| is_shared(route, lanes.role, self.piece.bands[0].extent()));
        shared.map(|lanes| (lanes, cost(lanes))).collect()
    }

    fn sum(&mut self, part: usize, worker: &mut Worker) -> Result<Vec<Sums>, Stopped> {
        let bands = &self.piece.bands;
        let Place { unit, tile, leg, ref steps } = self.places[part];
        let on_leg = bands
            .iter()
            .zip(&self.tiles[tile])
            .map(|(band, &tile)| Tile { lane_rows: band.legs[leg], ..tile });
        let tiles = &Vec::from_iter(on_leg);
        let has_legs = bands[0].legs.len() > 1;
        let mut totals = vec![0; bands.len()];
        for number in steps.clone() {
            let rows =
                &Vec::from_iter(bands.iter().map(|band| band.units[unit].by_leg[leg].get(number).copied()));
            if rows.iter().any(Option::is_some) {
                let step = JoinStep { tiles, rows, track: if has_legs { number } else { 0 } };
                let sums = self.route.step(step, &mut self.tables, worker)?;
                for (total, sum) in totals.iter_mut().zip(sums) {
                    *total += sum;
                }
            }
            worker.monitor.advance(self.parts[part].cost / steps.len() as f64);
        }
        Ok(totals
            .into_iter()
            .map(|total| Sums { total, items: self.route.take_items(&mut self.tables) })
            .collect())
    }
}
