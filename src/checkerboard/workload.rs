//! Gathers a plan's units into tasks, orders them, and sums them.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::bundle::Bundle;
use super::cost::{self, BandCost};
use super::join::{self, Join};
use super::lookup::MAX_POOLED;
use super::plan::{Plan, UnitId};
use super::probes::SharedProbes;
use super::tile::{LAST_N_WITH_BUNDLES, Probing, Tile};
use super::{allowance, path, pin};
use crate::error::Result;
use crate::kernel::Backend;
use crate::memory::Need;
use crate::schedule::{Crew, Monitor, Stopped, Watch, Work, Worked};

/// A task's units share their lanes. Past about a second, that saves nothing more, except in a bundle.
const LONGEST_TASK: f64 = 1e9;

/// With this many tasks for each thread, and the short ones last, all end together.
const TASKS_PER_THREAD: usize = 8;

/// The most bands that pool their lanes. More would save little, and each has as many probes as the last.
const BANDS_TOGETHER: usize = 16;
const _: () = assert!(BANDS_TOGETHER <= MAX_POOLED);

/// The most lanes of the costly colour in a bundle.
const MAX_POOLED_LANES: f64 = 2e6;

/// Some consecutive units: of one band, or of a few that are one tile each.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub(super) units: Range<UnitId>,
    pub(crate) cost: f32,
}

/// A finished unit.
pub(crate) struct Subtotal {
    pub(crate) unit: UnitId,
    pub(crate) thirds: u128,
    pub(crate) took: Duration,
}

pub(crate) struct Workload {
    pub(crate) plan: Plan,
    wanted: Vec<bool>,
    tasks: Vec<Task>,
    pub(crate) work: Work,
}

impl Workload {
    /// The `wanted` units, in tasks that are short enough for `threads`.
    pub(crate) fn new(plan: Plan, wanted: impl Fn(UnitId) -> bool, threads: usize) -> Self {
        let wanted: Vec<bool> = (0..plan.units()).map(wanted).collect();
        let has_bundles = plan.n() <= LAST_N_WITH_BUNDLES;
        let share = plan.cost(|unit| wanted[unit as usize]) / (threads * TASKS_PER_THREAD) as f64;
        let longest = if has_bundles { share } else { share.min(LONGEST_TASK) };
        let mut tasks = Vec::with_capacity(wanted.iter().filter(|&&wanted| wanted).count());
        for band in plan.bands() {
            let (costs, first) = (BandCost::of(band), tasks.len());
            for unit in band.units.clone().filter(|&unit| wanted[unit as usize]) {
                let cost = costs.of_unit(band, unit);
                match tasks[first..].last_mut() {
                    Some(Task { units, cost: so_far }) if f64::from(*so_far) + cost <= longest => {
                        (units.end, *so_far) = (unit + 1, *so_far + cost as f32);
                    }
                    _ => tasks.push(Task { units: unit..unit + 1, cost: (costs.per_task + cost) as f32 }),
                }
            }
        }
        if has_bundles {
            bundle(&mut tasks, &plan, &wanted, longest);
        }
        order(&mut tasks);
        let work = Work::new(tasks.iter().map(|task| f64::from(task.cost)).sum());
        Self { plan, wanted, tasks, work }
    }

    pub(crate) fn tasks(&self) -> &[Task] {
        &self.tasks
    }

    pub(crate) fn units<'a>(&'a self, task: &Task) -> impl Iterator<Item = UnitId> + use<'a> {
        task.units.clone().filter(|&unit| self.wanted[unit as usize])
    }

    pub(super) fn is_bundle(&self, task: &Task) -> bool {
        self.plan.bands_of(task.units.clone()).len() > 1
    }

    pub(crate) fn memory(&self) -> Need {
        let mut splits: Vec<_> = self.plan.bands().iter().map(|band| band.split).collect();
        splits.dedup();
        let own = (self.wanted.len() + size_of_val(&self.tasks[..])) as u64;
        let bundles = self.tasks.iter().filter(|task| self.is_bundle(task));
        let bundles = allowance::of_bundles(bundles.map(|task| self.plan.bands_of(task.units.clone())));
        Need {
            shared: own + SharedProbes::of(&self.plan).bytes as u64,
            per_thread: allowance::of_units(splits).per_thread + bundles,
        }
    }

    /// Makes each worker's join for one run.
    pub(crate) fn joins(&self, backend: Backend) -> impl Fn() -> Box<dyn Join> + Sync + use<> {
        let shared = Arc::new(SharedProbes::of(&self.plan));
        move || join::new(backend, shared.clone())
    }

    /// Sums each task, in thirds, and hands each unit to `finished` at once.
    pub(crate) fn run(
        &self,
        crew: &Crew,
        backend: Backend,
        watch: Watch,
        finished: impl Fn(Subtotal) -> Result<()> + Sync,
    ) -> Result<Worked<u128>> {
        crew.run(&self.tasks, (watch, self.work), self.joins(backend), |join, task, monitor| {
            let mut sum = 0;
            let finished = |subtotal: Subtotal| {
                sum += subtotal.thirds;
                finished(subtotal)
            };
            let units = Vec::from_iter(self.units(task));
            if self.is_bundle(task) {
                Bundle::new(&self.plan, &units).sum(&mut **join, monitor, finished)?;
            } else {
                self.sum_in_order(&mut **join, &units, monitor, finished)?;
            }
            Ok(sum)
        })
    }

    /// Sums units of one band.
    fn sum_in_order(
        &self,
        join: &mut dyn Join,
        units: &[UnitId],
        monitor: &Monitor,
        mut finished: impl FnMut(Subtotal) -> Result<()>,
    ) -> Result<()> {
        let (mut start, band) = (Instant::now(), self.plan.band_of(units[0]));
        let area = self.plan.area(band);
        let (whole, strips, holds) = (area.whole(), area.whole().strips(), BandCost::of(band).per_unit);
        for &unit in units {
            // Only `sum_strip` reports its own lanes.
            let thirds = if band.is_path() {
                let legs = Vec::from_iter(self.plan.legs(band, unit));
                let sums = strips.iter().flatten().map(|tile| path::sum(join, tile, &legs, monitor));
                sums.sum::<Result<_, _>>().inspect(|_| monitor.advance(holds))
            } else if pin::pays_for(band.split) {
                pin::sum(join, &whole, self.plan.probings(band, unit), pin::KEPT_BYTES, monitor)
                    .inspect(|_| monitor.advance(holds))
            } else {
                let probings = self.plan.probings(band, unit);
                strips.iter().map(|strip| sum_strip(join, strip, &probings, monitor)).sum()
            }?;
            finished(Subtotal {
                unit,
                thirds,
                took: std::mem::replace(&mut start, Instant::now()).elapsed(),
            })?;
        }
        Ok(())
    }
}

/// Joins the tasks of neighbouring bands that want the same odd rows, where they stay within `longest`.
fn bundle(tasks: &mut Vec<Task>, plan: &Plan, wanted: &[bool], longest: f64) {
    let wanted = |units: &Range<UnitId>| &wanted[units.start as usize..units.end as usize];
    let mut bands = 1;
    tasks.dedup_by(|next, task| {
        let [first, last] = [task.units.start, next.units.start].map(|unit| plan.band_of(unit));
        let is_neighbour = plan.bands_of(task.units.start..next.units.end).len() == bands + 1;
        let is_alike = first.split == last.split && wanted(&first.units) == wanted(&last.units);
        let left_out = [first.units.start..task.units.start, next.units.end..last.units.end];
        let is_whole = left_out.iter().all(|units| !wanted(units).contains(&true));
        // Turned bands share tables if they have the same columns, and others share lanes or probes.
        let may_grow = if first.split.turns() {
            first.column_sets() == last.column_sets()
        } else {
            bands < BANDS_TOGETHER
                && (bands + 1) as f64 * allowance::lanes(last, last.split.cheap().other()) <= MAX_POOLED_LANES
        };
        let has_room = may_grow && BandCost::of(last).is_one_tile();
        if !(is_neighbour && is_alike && is_whole && has_room) || f64::from(task.cost + next.cost) > longest {
            bands = 1;
            return false;
        }
        (task.units.end, task.cost, bands) = (next.units.end, task.cost + next.cost, bands + 1);
        true
    });
}

/// Shuffles the tasks, so that the pace so far tells the time left, and ends on the shortest quarter of
/// them, longest first, so that no worker is left with a long one.
fn order(tasks: &mut [Task]) {
    let longer = |a: &Task, b: &Task| b.cost.total_cmp(&a.cost).then(a.units.start.cmp(&b.units.start));
    let long = tasks.len() * 3 / 4;
    if long < tasks.len() {
        tasks.select_nth_unstable_by(long, longer);
    }
    fastrand::Rng::with_seed(0).shuffle(&mut tasks[..long]);
    tasks[long..].sort_unstable_by(longer);
}

/// Sums tiles of one strip for each probing, and advances the monitor by what [`cost`] says that takes.
pub(crate) fn sum_strip(
    join: &mut dyn Join,
    tiles: &[Tile],
    probings: &[Probing],
    monitor: &Monitor,
) -> Result<u128, Stopped> {
    let mut sum = 0;
    for tile in tiles {
        let (split, each) = (tile.split(), cost::of_sum(tile.split(), tile.cells()));
        for colour in [split.cheap().other(), split.cheap()] {
            if join.hold(colour, &[*tile], monitor)? {
                monitor.advance(cost::of_hold(tile, colour));
            }
        }
        for &probing in probings {
            sum += join.sum(tile, probing, monitor)?;
            monitor.advance(each);
        }
    }
    Ok(sum)
}
