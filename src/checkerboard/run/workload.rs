//! The tasks of a count, and running them.

use super::method::Method;
use super::sharing::Sharing;
use super::tasks::{self, Task};
use crate::checkerboard::join::Join;
use crate::checkerboard::plan::{Band, Plan, UnitId};
use crate::checkerboard::routes::{Bytes, Extent, Piece, Purpose, Subtotal};
use crate::error::Result;
use crate::schedule::{Crew, Watch, Work, Worked};
use crate::simd::Backend;
use crate::system::Need;

pub(crate) struct Workload {
    pub(crate) plan: Plan,
    pub(crate) work: Work,
    pub(in crate::checkerboard) method: Method,
    wanted: Vec<bool>,
    tasks: Vec<Task>,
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
    pub(crate) fn new(plan: Plan, wanted: impl Fn(UnitId) -> bool, threads: usize) -> Self {
        Self::by(Method::standard(plan.n(), Purpose::Count), plan, wanted, threads)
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
        Self { plan, work, method, wanted, tasks, bytes }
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
        crew.run(&self.tasks, watch, self.work, self.joins(backend), |join, task, monitor| {
            self.method.sum(&self.piece(task), &mut **join, monitor, &mut &finished)
        })
    }
}
