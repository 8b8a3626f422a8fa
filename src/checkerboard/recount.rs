//! Sums units again by another route than a count takes, for an audit.

use super::geometry::Set;
use super::plan::{Leg, Plan, UnitId};
use super::tile::{Probing, Tile};
use super::workload::sum_strip;
use super::{allowance, cost, join, plain};
use crate::error::Result;
use crate::kernel::Backend;
use crate::memory::Need;
use crate::schedule::{Crew, Monitor, Watch, Work};

/// Units to recount, cut into one piece for each set of rows.
pub(crate) struct Recount<'a> {
    plan: &'a Plan,
    /// With none, plain search does the work.
    backend: Option<Backend>,
    /// Each has its unit, its even rows and its odd rows.
    pieces: Vec<(UnitId, Set, Probing)>,
}

impl<'a> Recount<'a> {
    /// With a backend, the join runs with its quarters in each other's roles: what a count probes with
    /// is held as lanes, so every list, group and table differs. It uses no pins, and no images of columns.
    pub(crate) fn new(plan: &'a Plan, units: &[UnitId], backend: Option<Backend>) -> Self {
        let pieces = |&unit: &UnitId| {
            let of_leg =
                move |Leg { rows, probings }| probings.into_iter().map(move |probing| (unit, rows, probing));
            plan.legs(plan.band_of(unit), unit).flat_map(of_leg)
        };
        Self { plan, backend, pieces: units.iter().flat_map(pieces).collect() }
    }

    pub(crate) fn pieces(&self) -> usize {
        self.pieces.len()
    }

    pub(crate) fn memory(&self) -> Need {
        let bands = self.pieces.iter().map(|&(unit, ..)| self.plan.band_of(unit));
        if self.backend.is_some() {
            return allowance::of_tiles(bands.map(|band| band.split));
        }
        let cells = bands.map(|band| band.column_sets().iter().product::<usize>()).max().unwrap_or(0);
        Need { shared: 0, per_thread: (cells * size_of::<u32>()) as u64 }
    }

    /// Hands `finished` each piece's unit and sum, in thirds.
    pub(crate) fn run(
        &self,
        crew: &Crew,
        watch: Watch,
        finished: impl Fn(UnitId, u128) + Sync,
    ) -> Result<()> {
        let cost = |unit| {
            let band = self.plan.band_of(unit);
            cost::BandCost::of(band).of_lone_probing(band)
        };
        let work = Work::new(self.pieces.iter().map(|&(unit, ..)| cost(unit)).sum());
        let recount =
            |join: &mut Option<Box<dyn join::Join>>, &(unit, held_rows, probing): &_, monitor: &Monitor| {
                let area = self.plan.area(self.plan.band_of(unit));
                let whole = Tile { held_rows, ..area.whole() };
                let thirds = if let Some(join) = join {
                    let (swapped, probing) = whole.swapped(probing);
                    let sum = |strip: &Vec<Tile>| sum_strip(&mut **join, strip, &[probing], monitor);
                    swapped.strips().iter().map(sum).sum::<Result<u128, _>>()?
                } else {
                    plain::sum(&whole, probing, monitor).inspect(|_| monitor.advance(cost(unit)))?
                };
                finished(unit, thirds);
                Ok(())
            };
        crew.run(
            &self.pieces,
            (watch, work),
            || self.backend.map(|backend| join::new(backend, Default::default())),
            recount,
        )
        .map(drop)
    }
}
