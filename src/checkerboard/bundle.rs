//! Neighbouring bands that are summed together, one set of odd rows each at a time.
//!
//! Bands with equally many units deal their odd rows alike. So their first units are summed together, then
//! their second ones, and units are finished as steadily as in a lone band.

use std::time::{Duration, Instant};

use super::cost;
use super::join::Join;
use super::plan::{Area, Plan, UnitId};
use super::tile::{Probing, Tile};
use super::workload::Subtotal;
use crate::error::Result;
use crate::schedule::{Monitor, Stopped};

/// One band's share of a step.
#[derive(Clone, Copy)]
pub(super) struct Share {
    /// The band's place in the bundle.
    band: usize,
    /// The unit's place in its band.
    round: UnitId,
    /// The probing's place in its unit.
    step: usize,
    unit: UnitId,
    probing: Probing,
}

pub(super) struct Bundle {
    /// Each is one tile.
    areas: Vec<Area>,
    /// By round, and then by step.
    shares: Vec<Share>,
}

impl Bundle {
    /// The `units` are in rising order.
    pub(super) fn new(plan: &Plan, units: &[UnitId]) -> Self {
        let (mut areas, mut shares) = (Vec::new(), Vec::new());
        for units in units.chunk_by(|&a, &b| b < plan.band_of(a).units.end) {
            let band = plan.band_of(units[0]);
            for &unit in units {
                let round = unit - band.units.start;
                let share = |(step, probing)| Share { band: areas.len(), round, step, unit, probing };
                shares.extend(plan.probings(band, unit).into_iter().enumerate().map(share));
            }
            areas.push(plan.area(band));
        }
        shares.sort_by_key(|share| (share.round, share.step));
        Self { areas, shares }
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = &[Share]> {
        steps(&self.shares)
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

    pub(super) fn sum(
        &self,
        join: &mut dyn Join,
        monitor: &Monitor,
        mut finished: impl FnMut(Subtotal) -> Result<()>,
    ) -> Result<()> {
        let mut start = Instant::now();
        let tiles = self.hold(join, monitor)?;
        for round in self.shares.chunk_by(|a, b| a.round == b.round) {
            let mut subtotals = Vec::from_iter(tiles.iter().map(|_| None));
            for step in steps(round) {
                let sums = sum_step(join, &tiles, step, monitor)?;
                let took = std::mem::replace(&mut start, Instant::now()).elapsed() / step.len() as u32;
                for &Share { band, unit, .. } in step {
                    let subtotal =
                        subtotals[band].get_or_insert(Subtotal { unit, thirds: 0, took: Duration::ZERO });
                    subtotal.thirds += sums[band];
                    subtotal.took += took;
                }
            }
            subtotals.into_iter().flatten().try_for_each(&mut finished)?;
        }
        Ok(())
    }
}

/// The shares of each step. Their odd rows are the same, or turns of each other.
fn steps(shares: &[Share]) -> impl Iterator<Item = &[Share]> {
    shares.chunk_by(|a, b| (a.round, a.step) == (b.round, b.step))
}

/// Each band's sum in one step.
pub(super) fn sum_step(
    join: &mut dyn Join,
    tiles: &[Tile],
    step: &[Share],
    monitor: &Monitor,
) -> Result<Vec<u128>, Stopped> {
    let (mut probings, mut cost) = (vec![None; tiles.len()], 0.0);
    for share in step {
        probings[share.band] = Some(share.probing);
        cost += cost::of_sum(tiles[share.band].split(), tiles[share.band].cells());
    }
    let sums = join.sums(tiles, &probings, monitor)?;
    monitor.advance(cost);
    Ok(sums)
}
