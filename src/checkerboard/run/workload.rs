//! The tasks of a count or an audit, and running them.

use super::method::Method;
use super::partial::PartialUnits;
use super::sharing::Sharing;
use super::tasks::{self, Task};
use crate::checkerboard::join::Join;
use crate::checkerboard::plan::{Band, Plan, UnitId};
use crate::checkerboard::routes::{Bytes, Extent, Piece, Purpose, Subtotal};
use crate::error::Result;
use crate::schedule::{Crew, Monitor, Watch, Work, Worked};
use crate::simd::Backend;
use crate::system::Need;

/// No unit gives a leg more sets of rows.
const MOST_SHARES: usize = 32;

pub(crate) struct Workload {
    pub(crate) plan: Plan,
    pub(crate) work: Work,
    pub(in crate::checkerboard) method: Method,
    wanted: Vec<bool>,
    tasks: Vec<Task>,
    /// Each task is cut into this many, by its sets of rows.
    shares: usize,
    bytes: Bytes,
}

/// About what the `wanted` units of a count cost together, in the measure of its [`Work`].
pub(crate) fn cost_of_units(plan: &Plan, wanted: impl Fn(UnitId) -> bool) -> f64 {
    cost_by(&Method::standard(plan.n(), Purpose::Count), plan, wanted)
}

fn cost_by(method: &Method, plan: &Plan, wanted: impl Fn(UnitId) -> bool) -> f64 {
    let of_band = |band: &Band| {
        let cost = method.routes.of(band.split).cost(Extent::of(band));
        band.units.clone().filter(|&unit| wanted(unit)).map(|unit| cost.of_unit(band, unit)).sum::<f64>()
    };
    plan.bands().iter().map(of_band).sum()
}

impl Workload {
    /// The `wanted` units, in tasks that are short enough for `threads`.
    pub(crate) fn new(
        plan: Plan,
        purpose: Purpose,
        wanted: impl Fn(UnitId) -> bool,
        threads: usize,
    ) -> Result<Self> {
        let method = Method::standard(plan.n(), purpose);
        let tasks = Need::shared((plan.units() as usize * (1 + size_of::<Task>())) as u64);
        if tasks.require().is_err() {
            // The tasks that would tell a worker's need do not fit either, so the widest bands stand in.
            let widest = plan.bands().chunk_by(|a, b| a.split == b.split).filter_map(<[_]>::last);
            let bytes = widest.map(|band| method.routes.of(band.split).bytes(&[Extent::of(band)]));
            Need { per_thread: bytes.fold(Bytes::default(), Bytes::max).total(), ..tasks }.require()?;
        }
        let mut workload = Self::by(method, plan, wanted, threads);
        // An audit may be of a few long units, whose sets of rows share little.
        if purpose != Purpose::Count && threads > 1 {
            workload.shares = (2 * threads).div_ceil(workload.tasks.len().max(1)).min(MOST_SHARES);
        }
        Ok(workload)
    }

    pub(in crate::checkerboard) fn by(
        method: Method,
        plan: Plan,
        wanted: impl Fn(UnitId) -> bool,
        threads: usize,
    ) -> Self {
        let wanted: Vec<bool> = (0..plan.units()).map(wanted).collect();
        let share = cost_by(&method, &plan, |unit| wanted[unit as usize])
            / (threads * method.tuning.tasks_per_thread) as f64;
        let (tasks, bytes) = tasks::gather(&plan, &method, &wanted, share.min(method.tuning.longest_task));
        let work = Work::new(tasks.iter().map(|task| f64::from(task.cost)).sum());
        Self { plan, work, method, wanted, tasks, shares: 1, bytes }
    }

    /// The most workers that it can keep busy.
    pub(crate) fn most_threads(&self) -> usize {
        (self.tasks.len() * self.shares).max(1)
    }

    /// About what these units cost, in the measure of its [`Work`].
    pub(crate) fn cost(&self, units: impl Fn(UnitId) -> bool) -> f64 {
        cost_by(&self.method, &self.plan, units)
    }

    /// What a worker must do before it finishes a unit: on average, and at most.
    pub(crate) fn cost_of_a_unit(&self) -> [f64; 2] {
        let first_unit = |task: &Task| {
            // A bundle finishes a unit of each band at a time.
            let band = self.plan.band_of(task.units.start);
            f64::from(task.cost)
                / self.units(task).take_while(|unit| band.units.contains(unit)).count() as f64
        };
        let costs = self.tasks.iter().map(first_unit).map(|cost| cost / self.shares as f64);
        [costs.clone().sum::<f64>() / self.tasks.len().max(1) as f64, costs.fold(0.0, f64::max)]
    }

    pub(crate) fn tasks(&self) -> &[Task] {
        &self.tasks
    }

    pub(in crate::checkerboard) fn units<'a>(
        &'a self,
        task: &Task,
    ) -> impl Iterator<Item = UnitId> + use<'a> {
        task.units.clone().filter(|&unit| self.wanted[unit as usize])
    }

    pub(in crate::checkerboard) fn piece(&self, task: &Task) -> Piece {
        Piece::of_units(&self.plan, &Vec::from_iter(self.units(task)))
    }

    pub(crate) fn memory(&self) -> Need {
        let own = self.wanted.len() + size_of_val(&self.tasks[..]);
        Need {
            shared: own as u64 + Sharing::of(&self.plan, &self.method).bytes as u64,
            per_thread: self.bytes.total(),
        }
    }

    /// Makes each worker's join for one run.
    pub(crate) fn joins(&self, backend: Backend) -> impl Fn() -> Box<dyn Join> + Sync + use<> {
        self.method.joins(backend, Sharing::of(&self.plan, &self.method).probes)
    }

    /// Sums each task, in thirds, and hands each unit to `finished` at once.
    pub(crate) fn run(
        &self,
        crew: &Crew,
        backend: Backend,
        watch: Watch,
        finished: impl Fn(Subtotal) -> Result<()> + Sync,
    ) -> Result<Worked<u128>> {
        let units = PartialUnits::new(self.shares);
        let sum = |join: &mut Box<dyn Join>, piece, monitor: &Monitor| {
            self.method
                .sum(&piece, &mut **join, monitor, &mut |share| units.add(share).map_or(Ok(()), &finished))
        };
        if self.shares == 1 {
            return crew.run(&self.tasks, watch, self.work, self.joins(backend), |join, task, monitor| {
                sum(join, self.piece(task), monitor)
            });
        }
        let shares = Vec::from_iter(
            self.tasks.iter().flat_map(|task| (0..self.shares).map(move |index| (task, index))),
        );
        crew.run(&shares, watch, self.work, self.joins(backend), |join, &(task, index), monitor| {
            sum(join, self.piece(task).into_share(index, self.shares), monitor)
        })
    }
}
