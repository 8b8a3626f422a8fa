//! The tasks of a count or an audit: running them, and how long they would take on any number of threads.

use std::time::Duration;

use super::method::{Method, Sharing};
use super::shared_tasks::{ALL_PARTS, Pieces, Subtotal};
use super::tasks;
use super::tasks::Task;
use crate::engines::checkerboard::join::NewJoin;
use crate::engines::checkerboard::plan::{Band, Plan, UnitId};
use crate::engines::checkerboard::routes::{Extent, Footprint, Piece, Purpose};
use crate::error::Result;
use crate::puzzle::Sums;
use crate::simd::DetectedKernel;
use crate::system::Need;
use crate::workers::{Effort, Finished, Monitor, Pool, Replay, Stopped, TaskTimes, Teams, Watch};

pub(crate) struct PlannedTasks {
    pub(crate) plan: Plan,
    pub(crate) work: Effort,
    pub(in crate::engines::checkerboard) method: Method,
    wanted: Vec<bool>,
    tasks: Vec<Task>,
    bytes: Footprint,
}

/// About what the `wanted` units of a count cost together, in the measure of its [`Effort`].
pub(crate) fn cost_of_units(plan: &Plan, wanted: impl Fn(UnitId) -> bool) -> f64 {
    cost_by(&Method::standard(plan.question(), plan.layout(), Purpose::Count), plan, wanted)
}

/// About what each unit of a count costs, in the same measure.
pub(crate) fn unit_costs(plan: &Plan) -> Vec<f32> {
    let method = Method::standard(plan.question(), plan.layout(), Purpose::Count);
    let mut costs = Vec::with_capacity(plan.units() as usize);
    for band in plan.bands() {
        let cost = method.routes.of(band.split).cost(Extent::of(band));
        costs.extend(band.units.clone().map(|unit| cost.of_unit(band, unit) as f32));
    }
    costs
}

fn cost_by(method: &Method, plan: &Plan, wanted: impl Fn(UnitId) -> bool) -> f64 {
    let of_band = |band: &Band| {
        let cost = method.routes.of(band.split).cost(Extent::of(band));
        band.units.clone().filter(|&unit| wanted(unit)).map(|unit| cost.of_unit(band, unit)).sum::<f64>()
    };
    plan.bands().iter().map(of_band).sum()
}

impl PlannedTasks {
    /// The `wanted` units, in tasks that are the same for any number of threads.
    /// Making them takes seconds on the largest boards.
    pub(crate) fn make(
        plan: Plan,
        purpose: Purpose,
        wanted: impl Fn(UnitId) -> bool,
        monitor: &Monitor,
    ) -> Result<Self, Stopped> {
        Self::make_by(Method::standard(plan.question(), plan.layout(), purpose), plan, wanted, monitor)
    }

    /// What the list of its tasks takes at most.
    pub(crate) fn memory_for_tasks(plan: &Plan) -> Need {
        Need::shared((plan.units() as usize * (1 + size_of::<Task>())) as u64)
    }

    /// About its [`memory`](Self::memory), with no tasks made: the widest bands stand in for them.
    pub(crate) fn rough_memory(plan: &Plan, purpose: Purpose) -> Need {
        let method = Method::standard(plan.question(), plan.layout(), purpose);
        let widest = plan.bands().chunk_by(|a, b| a.split == b.split).filter_map(<[_]>::last);
        let bytes = widest.map(|band| method.routes.of(band.split).bytes(&[Extent::of(band)]));
        Need {
            shared: Self::memory_for_tasks(plan).shared,
            ..bytes.fold(Footprint::default(), Footprint::max).need()
        }
    }

    fn make_by(
        method: Method,
        plan: Plan,
        wanted: impl Fn(UnitId) -> bool,
        monitor: &Monitor,
    ) -> Result<Self, Stopped> {
        let plan = if method.purpose == Purpose::Audit { plan.mirrored() } else { plan };
        let wanted: Vec<bool> = (0..plan.units()).map(wanted).collect();
        let (tasks, bytes) = tasks::gather(&plan, &method, &wanted, monitor)?;
        let work = Effort::new(tasks.iter().map(|task| f64::from(task.cost)).sum());
        Ok(Self { plan, work, method, wanted, tasks, bytes })
    }

    pub(crate) fn teams(&self) -> Teams {
        if self.method.tuning.shares_lanes { Teams::Throughout } else { Teams::AtTheEnd }
    }

    /// The sets of probe rows in a task's widest band. No more workers than that are worth starting for it.
    pub(super) fn steps(&self, task: &Task) -> usize {
        let widest = self.plan.band_of(task.units.end - 1);
        self.units(task).filter(|unit| widest.units.contains(unit)).map(|unit| widest.rows_in(unit)).sum()
    }

    /// How many of these threads it can keep busy.
    pub(crate) fn useful_threads(&self, threads: usize) -> usize {
        self.tasks.iter().take(threads).map(|task| self.steps(task)).sum::<usize>().clamp(1, threads)
    }

    /// About what these units cost, in the measure of its [`Effort`].
    pub(crate) fn cost(&self, units: impl Fn(UnitId) -> bool) -> f64 {
        cost_by(&self.method, &self.plan, units)
    }

    /// What each of `threads` must do before a unit is finished: on average, and at most.
    pub(crate) fn cost_of_a_unit(&self, threads: usize) -> [f64; 2] {
        let first_unit = |task: &Task| {
            if task.units.len() == 1 {
                return f64::from(task.cost);
            }
            // A bundle finishes a unit of each band at a time.
            let band = self.plan.band_of(task.units.start);
            f64::from(task.cost)
                / self.units(task).take_while(|unit| band.units.contains(unit)).count() as f64
        };
        let team = threads as f64 / self.teams().most_open(threads).min(self.tasks.len()).max(1) as f64;
        let costs = self.tasks.iter().map(first_unit).map(|cost| cost / team);
        [costs.clone().sum::<f64>() / self.tasks.len().max(1) as f64, costs.fold(0.0, f64::max)]
    }

    pub(crate) fn tasks(&self) -> &[Task] {
        &self.tasks
    }

    pub(in crate::engines::checkerboard) fn units<'a>(
        &'a self,
        task: &Task,
    ) -> impl Iterator<Item = UnitId> + use<'a> {
        task.units.clone().filter(|&unit| self.wanted[unit as usize])
    }

    pub(in crate::engines::checkerboard) fn piece(&self, task: &Task) -> Piece {
        let piece = Piece::of_units(&self.plan, &Vec::from_iter(self.units(task)));
        // The mirror alone would leave each count of a table where it was, and a faulty bit would spoil it again.
        if self.method.purpose == Purpose::Audit { piece.with_columns_reversed() } else { piece }
    }

    pub(super) fn sharing(&self, threads: usize) -> Sharing {
        Sharing::of(&self.plan, &self.method, !self.wanted.contains(&false), threads)
    }

    pub(crate) fn memory(&self) -> Need {
        let own = self.wanted.len() + size_of_val(&self.tasks[..]);
        let (many, need) = (self.method.tuning.threads_to_share_sieved_probes, self.bytes.need());
        let of_one = self.sharing(1).bytes as u64;
        let of_many = if many > 1 { self.sharing(many).bytes as u64 } else { of_one };
        let per_thread = need.per_thread + of_many.saturating_sub(of_one) / many as u64;
        Need { shared: own as u64 + of_one, per_thread, ..need }
    }

    /// Makes each worker's join for sampling.
    pub(crate) fn joins(&self, kernel: DetectedKernel) -> NewJoin {
        self.method.joins(kernel, self.sharing(1).probes)
    }

    /// Hands each unit to `finished` as soon as it is whole. The one result is their sum.
    pub(crate) fn run(
        &self,
        pool: &Pool,
        kernel: DetectedKernel,
        watch: Watch,
        finished: impl Fn(Subtotal) -> Result<()> + Sync,
    ) -> Result<Finished<Sums>> {
        let pieces = Pieces {
            method: &self.method,
            items: self.plan.items(),
            teams: self.teams(),
            count: self.tasks.len(),
            piece: &|index| (self.piece(&self.tasks[index]), ALL_PARTS),
            finished: &finished,
        };
        pieces.run(self.sharing(pool.threads()), pool, kernel, watch, self.work)
    }
}

#[cfg(test)]
impl PlannedTasks {
    pub(crate) fn new(plan: Plan, purpose: Purpose, wanted: impl Fn(UnitId) -> bool) -> Self {
        Self::make(plan, purpose, wanted, &Monitor::silent()).unwrap()
    }

    pub(in crate::engines::checkerboard) fn by(
        method: Method,
        plan: Plan,
        wanted: impl Fn(UnitId) -> bool,
    ) -> Self {
        Self::make_by(method, plan, wanted, &Monitor::silent()).unwrap()
    }
}

impl PlannedTasks {
    /// The seconds on `threads`, where each unit of cost takes `pace` seconds.
    pub(crate) fn seconds_on(&self, threads: usize, pace: f64) -> f64 {
        let threads = self.useful_threads(threads);
        if self.teams() == Teams::AtTheEnd {
            // Nothing is prepared, so nobody waits until the last parts, which are a tile each.
            return pace * self.work.to_do / threads as f64;
        }
        let tasks = Vec::from_iter(self.tasks().iter().map(|task| self.times(task, pace)));
        Replay::of(&tasks, Some(self.teams()), threads).end.as_secs_f64()
    }

    fn times(&self, task: &Task, pace: f64) -> TaskTimes {
        let piece = self.piece(task);
        let parts = self.method.route(&piece).parts(&piece);
        let time = |cost: f64| Duration::try_from_secs_f64(pace * cost).unwrap_or_default();
        TaskTimes {
            alone: Duration::ZERO,
            preparations: parts.team_lanes().iter().map(|&(_, cost)| time(cost)).collect(),
            parts: parts.list().iter().map(|part| time(part.cost)).collect(),
        }
    }
}
