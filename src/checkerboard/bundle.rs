//! Neighbouring bands that are summed together, one set of odd rows at a time.

use std::time::{Duration, Instant};

use super::cost;
use super::join::Join;
use super::plan::{Area, Plan, UnitId};
use super::tile::{Probing, Tile};
use super::workload::Subtotal;
use crate::schedule::{Monitor, Stopped};

/// One band's share of a turn.
#[derive(Clone, Copy)]
pub(super) struct Share {
    probing: Probing,
    /// The band's place, and the unit's, in the bundle.
    band: usize,
    unit: usize,
}

pub(super) struct Bundle<'a> {
    units: &'a [UnitId],
    /// Each is one tile.
    areas: Vec<Area>,
    /// By rising odd rows.
    shares: Vec<Share>,
}

impl<'a> Bundle<'a> {
    pub(super) fn new(plan: &Plan, units: &'a [UnitId]) -> Self {
        let (mut areas, mut shares, mut last_band) = (Vec::new(), Vec::new(), None);
        for (place, &unit) in units.iter().enumerate() {
            let band = plan.band_of(unit);
            if last_band.replace(&band.units) != Some(&band.units) {
                areas.push(plan.area(band));
            }
            let share = |probing| Share { probing, band: areas.len() - 1, unit: place };
            shares.extend(plan.probings(band, unit).into_iter().map(share));
        }
        shares.sort_by_key(|share| share.probing.rows);
        Self { units, areas, shares }
    }

    /// The shares that have the same odd rows.
    pub(super) fn turns(&self) -> impl Iterator<Item = &[Share]> {
        self.shares.chunk_by(|a, b| a.probing.rows == b.probing.rows)
    }

    /// Makes the lanes of all bands, and returns their tiles.
    pub(super) fn hold(&self, join: &mut dyn Join, monitor: &Monitor) -> Result<Vec<Tile<'_>>, Stopped> {
        let tiles = Vec::from_iter(self.areas.iter().flat_map(|area| area.whole().strips().concat()));
        assert_eq!(tiles.len(), self.areas.len());
        let cheap = tiles[0].split().cheap();
        for colour in [cheap.other(), cheap] {
            join.hold(colour, &tiles, monitor)?;
            monitor.advance(tiles.iter().map(|tile| cost::of_hold(tile, colour)).sum());
        }
        Ok(tiles)
    }

    pub(super) fn sum(&self, join: &mut dyn Join, monitor: &Monitor) -> Result<Vec<Subtotal>, Stopped> {
        let empty = |&unit: &UnitId| Subtotal { unit, thirds: 0, took: Duration::ZERO };
        let (mut subtotals, mut start) = (Vec::from_iter(self.units.iter().map(empty)), Instant::now());
        let tiles = self.hold(join, monitor)?;
        for turn in self.turns() {
            let sums = sum_turn(join, &tiles, turn, monitor)?;
            let took = std::mem::replace(&mut start, Instant::now()).elapsed() / turn.len() as u32;
            for share in turn {
                subtotals[share.unit].thirds += sums[share.band];
                subtotals[share.unit].took += took;
            }
        }
        Ok(subtotals)
    }
}

/// Each band's sum in one turn.
pub(super) fn sum_turn(
    join: &mut dyn Join,
    tiles: &[Tile],
    turn: &[Share],
    monitor: &Monitor,
) -> Result<Vec<u128>, Stopped> {
    let (mut probings, mut cost) = (vec![None; tiles.len()], 0.0);
    for share in turn {
        probings[share.band] = Some(share.probing);
        cost += cost::of_sum(tiles[share.band].split(), tiles[share.band].cells());
    }
    let sums = join.sums(tiles, &probings, monitor)?;
    monitor.advance(cost);
    Ok(sums)
}
