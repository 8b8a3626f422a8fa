//! Sums units again by another route than a count takes, for an audit.

use super::plan::{Plan, UnitId};
use super::tile::{Probing, Tile};
use super::workload::sum_strip;
use super::{cost, join, plain};
use crate::error::Result;
use crate::kernel::Backend;
use crate::memory::Need;
use crate::schedule::{Crew, Monitor, Watch, Work};

/// Units to recount, cut into one piece for each odd row set.
pub(crate) struct Recount<'a> {
    plan: &'a Plan,
    /// With none, plain search does the work.
    backend: Option<Backend>,
    pieces: Vec<(UnitId, Probing)>,
}

impl<'a> Recount<'a> {
    /// With a backend, the join runs with its quarters in each other's roles: what a count probes with
    /// is held as lanes, so every list, group and table differs.
    pub(crate) fn new(plan: &'a Plan, units: &[UnitId], backend: Option<Backend>) -> Self {
        let pieces = |&unit: &UnitId| {
            plan.probings(plan.band_of(unit), unit).into_iter().map(move |probing| (unit, probing))
        };
        Self { plan, backend, pieces: units.iter().flat_map(pieces).collect() }
    }

    pub(crate) fn pieces(&self) -> usize {
        self.pieces.len()
    }

    pub(crate) fn memory(&self) -> Need {
        let bands = self.pieces.iter().map(|&(unit, _)| self.plan.band_of(unit));
        if self.backend.is_some() {
            return cost::memory(bands.map(|band| band.split));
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
        let cost = |unit| cost::BandCost::of(self.plan.band_of(unit)).of_lone_probing();
        let work = Work::new(self.pieces.iter().map(|&(unit, _)| cost(unit)).sum());
        let recount = |join: &mut Option<Box<dyn join::Join>>, &(unit, probing): &_, monitor: &Monitor| {
            let area = self.plan.area(self.plan.band_of(unit));
            let thirds = if let Some(join) = join {
                let (swapped, probing) = area.whole().swapped(probing);
                let sum = |strip: &Vec<Tile>| sum_strip(&mut **join, strip, &[probing], monitor);
                swapped.strips().iter().map(sum).sum::<Result<u128, _>>()?
            } else {
                plain::sum(&area.whole(), probing, monitor).inspect(|_| monitor.advance(cost(unit)))?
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
