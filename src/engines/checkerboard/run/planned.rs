//! The tasks of a count or an audit: running them, and what they would need in time and memory on any number of threads.
//!
//! [`PlannedTasks::make`] chooses the routes and gathers the units, and [`PlannedTasks::run`] hands them to the workers.
//! A large board has tens of millions of units, so their cells cannot all be kept. A task is only a range of units and a
//! cost, and its piece is built from the plan when a worker opens it.

use std::time::Duration;

use super::probe_sharing::ProbeSharing;
use super::setup::RouteSetup;
use super::shared_tasks::{ALL_PARTS, PiecesToSum, Subtotal};
use super::tasks;
use super::tasks::Task;
use crate::engines::checkerboard::join::NewJoin;
use crate::engines::checkerboard::plan::{Band, Plan, UnitId};
use crate::engines::checkerboard::routes::{Extent, Footprint, Piece, Purpose, Tuning};
use crate::error::Result;
use crate::puzzle::Sums;
use crate::simd::{DetectedKernel, Kernel};
use crate::system::Need;
use crate::workers::{Effort, Finished, Monitor, Pool, Replay, Stopped, TaskTimes, Teams, Watch};

/// The wanted units of a plan, gathered into tasks and ready to run.
pub(crate) struct PlannedTasks {
    pub(crate) plan: Plan,
    /// The cost of all the tasks, against which progress is measured.
    pub(crate) effort: Effort,
    pub(in crate::engines::checkerboard) setup: RouteSetup,
    /// For each unit of the plan, whether it is to be summed.
    wanted: Vec<bool>,
    /// The tasks in the order of running.
    tasks: Vec<Task>,
    /// Enough memory for any task.
    bytes: Footprint,
}

/// About what the `wanted` units of a count cost together, in the measure of its [`Effort`].
pub(crate) fn cost_of_units(plan: &Plan, wanted: impl Fn(UnitId) -> bool) -> f64 {
    cost_with(&RouteSetup::standard(plan.question(), plan.layout(), Purpose::Count), plan, wanted)
}

/// About what each unit of a count costs, in the measure of its [`Effort`].
pub(crate) fn unit_costs(plan: &Plan) -> Vec<f32> {
    let setup = RouteSetup::standard(plan.question(), plan.layout(), Purpose::Count);
    let mut costs = Vec::with_capacity(plan.units() as usize);
    for band in plan.bands() {
        let cost = setup.routes.of(band.split).cost(Extent::of(band));
        costs.extend(band.units.clone().map(|unit| cost.of_unit(band, unit) as f32));
    }
    costs
}

fn cost_with(setup: &RouteSetup, plan: &Plan, wanted: impl Fn(UnitId) -> bool) -> f64 {
    let of_band = |band: &Band| {
        let cost = setup.routes.of(band.split).cost(Extent::of(band));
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
        kernel: Kernel,
        wanted: impl Fn(UnitId) -> bool,
        monitor: &Monitor,
    ) -> Result<Self, Stopped> {
        let tuning = Tuning::for_board(plan.n()).on(kernel);
        Self::make_with(
            RouteSetup::new(plan.question(), plan.layout(), purpose, tuning),
            plan,
            wanted,
            monitor,
        )
    }

    /// The most memory that the list of a plan's tasks takes: a task for each unit, and a flag for whether it is wanted.
    pub(crate) fn memory_for_tasks(plan: &Plan) -> Need {
        let per_unit = size_of::<bool>() + size_of::<Task>();
        Need::shared((plan.units() as usize * per_unit) as u64)
    }

    /// About what [`Self::memory`] would say, with no tasks made: the last and widest band of each split stands in for them.
    pub(crate) fn rough_memory(plan: &Plan, purpose: Purpose) -> Need {
        let setup = RouteSetup::standard(plan.question(), plan.layout(), purpose);
        let widest = plan.bands().chunk_by(|a, b| a.split == b.split).filter_map(<[_]>::last);
        let bytes = widest.map(|band| setup.routes.of(band.split).bytes(&[Extent::of(band)]));
        Need {
            shared: Self::memory_for_tasks(plan).shared,
            ..bytes.fold(Footprint::default(), Footprint::max).need()
        }
    }

    fn make_with(
        setup: RouteSetup,
        plan: Plan,
        wanted: impl Fn(UnitId) -> bool,
        monitor: &Monitor,
    ) -> Result<Self, Stopped> {
        let plan = if setup.purpose == Purpose::Audit { plan.mirrored() } else { plan };
        let wanted: Vec<bool> = (0..plan.units()).map(wanted).collect();
        let (tasks, bytes) = tasks::gather(&plan, &setup, &wanted, monitor)?;
        let effort = Effort::new(tasks.iter().map(|task| f64::from(task.cost)).sum());
        Ok(Self { plan, effort, setup, wanted, tasks, bytes })
    }

    /// When workers share a task. Only lanes that are made once for a team are a reason to share throughout.
    pub(crate) fn teams(&self) -> Teams {
        if self.setup.tuning.shares_lanes { Teams::Throughout } else { Teams::AtTheEnd }
    }

    /// How many sets of probe rows a task's widest band has. No more workers than that are worth starting for the task.
    pub(super) fn probe_row_sets(&self, task: &Task) -> usize {
        let widest = self.plan.band_of(task.units.end - 1);
        self.units(task).filter(|unit| widest.units.contains(unit)).map(|unit| widest.rows_in(unit)).sum()
    }

    /// How many of these threads the tasks can keep busy.
    pub(crate) fn useful_threads(&self, threads: usize) -> usize {
        self.tasks.iter().take(threads).map(|task| self.probe_row_sets(task)).sum::<usize>().clamp(1, threads)
    }

    /// About what these units cost, in the measure of its [`Effort`].
    pub(crate) fn cost(&self, units: impl Fn(UnitId) -> bool) -> f64 {
        cost_with(&self.setup, &self.plan, units)
    }

    /// What each of `threads` must do before a unit is finished: on average, and at most.
    pub(crate) fn cost_of_a_unit(&self, threads: usize) -> [f64; 2] {
        let first_unit = |task: &Task| {
            if task.units.len() == 1 {
                return f64::from(task.cost);
            }
            // A bundle finishes a unit of each band at a time.
            let band = self.plan.band_of(task.units.start);
            let units_per_band = self.units(task).take_while(|unit| band.units.contains(unit)).count();
            f64::from(task.cost) / units_per_band as f64
        };
        let open_tasks = self.teams().most_open(threads).min(self.tasks.len()).max(1);
        let team_size = threads as f64 / open_tasks as f64;
        let costs = self.tasks.iter().map(first_unit).map(|cost| cost / team_size);
        let mean = costs.clone().sum::<f64>() / self.tasks.len().max(1) as f64;
        let most = costs.fold(0.0, f64::max);
        [mean, most]
    }

    pub(crate) fn tasks(&self) -> &[Task] {
        &self.tasks
    }

    /// The wanted units of a task.
    pub(in crate::engines::checkerboard) fn units<'a>(
        &'a self,
        task: &Task,
    ) -> impl Iterator<Item = UnitId> + use<'a> {
        task.units.clone().filter(|&unit| self.wanted[unit as usize])
    }

    /// The cells of a task, for its route to sum.
    pub(in crate::engines::checkerboard) fn piece(&self, task: &Task) -> Piece {
        let piece = Piece::of_units(&self.plan, &Vec::from_iter(self.units(task)));
        // The mirror alone would leave each count of a table where it was, and a faulty bit would spoil it again.
        if self.setup.purpose == Purpose::Audit { piece.with_columns_reversed() } else { piece }
    }

    pub(super) fn sharing(&self, threads: usize) -> ProbeSharing {
        let wants_all = !self.wanted.contains(&false);
        ProbeSharing::of(&self.plan, &self.setup, wants_all, threads)
    }

    /// The memory that a run needs, for any number of threads.
    pub(crate) fn memory(&self) -> Need {
        let task_list = self.wanted.len() + size_of_val(&self.tasks[..]);
        let need = self.bytes.need();
        // More probes are shared from `many` threads on. Each thread is charged a share of those, so that the sum covers
        // them by then.
        let many = self.setup.tuning.threads_to_share_sieved_probes;
        let probes_of_one = self.sharing(1).bytes as u64;
        let probes_of_many = if many > 1 { self.sharing(many).bytes as u64 } else { probes_of_one };
        let per_thread = need.per_thread + probes_of_many.saturating_sub(probes_of_one) / many as u64;
        Need { shared: task_list as u64 + probes_of_one, per_thread, ..need }
    }

    /// Makes each worker's join for sampling.
    pub(crate) fn joins(&self, kernel: DetectedKernel) -> NewJoin {
        self.setup.joins(kernel, self.sharing(1).probes)
    }

    /// Sums all the tasks, and hands each unit to `finished` as soon as it is whole. The one result is the sum of the units.
    pub(crate) fn run(
        &self,
        pool: &Pool,
        kernel: DetectedKernel,
        watch: Watch,
        finished: impl Fn(Subtotal) -> Result<()> + Sync,
    ) -> Result<Finished<Sums>> {
        let pieces = PiecesToSum {
            setup: &self.setup,
            items: self.plan.items(),
            teams: self.teams(),
            tasks: self.tasks.len(),
            piece: &|index| (self.piece(&self.tasks[index]), ALL_PARTS),
            finished: &finished,
        };
        pieces.run(self.sharing(pool.threads()), pool, kernel, watch, self.effort)
    }
}

#[cfg(test)]
impl PlannedTasks {
    pub(crate) fn new(plan: Plan, purpose: Purpose, wanted: impl Fn(UnitId) -> bool) -> Self {
        Self::make(plan, purpose, Kernel::Auto, wanted, &Monitor::silent()).unwrap()
    }

    pub(in crate::engines::checkerboard) fn with_setup(
        setup: RouteSetup,
        plan: Plan,
        wanted: impl Fn(UnitId) -> bool,
    ) -> Self {
        Self::make_with(setup, plan, wanted, &Monitor::silent()).unwrap()
    }
}

impl PlannedTasks {
    /// The seconds that a run would take on `threads`, if a cost of 1 takes `pace` seconds. Members of a team may wait for
    /// their lanes, so the workers' queue is replayed to find out.
    pub(crate) fn seconds_on(&self, threads: usize, pace: f64) -> f64 {
        let threads = self.useful_threads(threads);
        if self.teams() == Teams::AtTheEnd {
            // Nothing is prepared, so nobody waits until the last parts, which are a tile each.
            return pace * self.effort.to_do / threads as f64;
        }
        let tasks = Vec::from_iter(self.tasks().iter().map(|task| self.times(task, pace)));
        Replay::of(&tasks, Some(self.teams()), threads).end.as_secs_f64()
    }

    /// How long a task's lanes and each of its parts take at this `pace`.
    fn times(&self, task: &Task, pace: f64) -> TaskTimes {
        let piece = self.piece(task);
        let parts = self.setup.route(&piece).parts(&piece);
        let time = |cost: f64| Duration::try_from_secs_f64(pace * cost).unwrap_or_default();
        TaskTimes {
            alone: Duration::ZERO,
            preparations: parts.team_lanes().iter().map(|&(_, cost)| time(cost)).collect(),
            parts: parts.list().iter().map(|part| time(part.cost)).collect(),
        }
    }
}
