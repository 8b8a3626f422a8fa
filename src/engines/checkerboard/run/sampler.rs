//! Times real parts of a count, for estimates, sampled studies and burn-ins.
//!
//! The modelled costs alone cannot tell the time, since the pace differs by machine and by split. Whole tasks take too
//! long to time, and a lone part would run on cold caches. So tasks are drawn in proportion to their cost, and a *slice*
//! is some successive parts from the point that was drawn. A slice runs as it would in the count, with each part on the
//! lanes and tables that the part before has left.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Duration;

use super::planned::PlannedTasks;
use super::probe_sharing::ProbeSharing;
use super::shared_tasks::{ALL_PARTS, PiecesToSum};
use super::tasks::Task;
use crate::engines::checkerboard::routes::{Part, Parts, Worker};
use crate::error::Result;
use crate::puzzle::Sums;
use crate::simd::DetectedKernel;
use crate::workers::{Effort, Finished, Pool, SamplePiece, Stopped, TaskTimes, Watch, is_sample_whole};

/// The golden ratio less 1. Steps of this share of a circle leave the most even gaps, wherever they stop.
const GOLDEN_STEP: f64 = 0.618_033_988_749_895;

/// The least cost of a slice, about 30 ms. A shorter one would spend too much of its time in warming the caches.
const LEAST_COST: f64 = 3e7;

/// A slice's first part also makes what the later ones find ready. In a slice that costs this much, about 2 s,
/// that hardly shows.
const AMPLE_COST: f64 = 2e9;

/// The offset of the draws in a sample that must be the same on every run. Any fixed value from 0 to 1 would do.
const FIXED_OFFSET: f64 = 0.5;

/// How long a slice must be, unless its task has no more parts.
#[derive(Clone, Copy)]
struct SliceLength {
    /// The parts cost at least this many times as much as the team's lanes.
    times_lanes: f64,
    /// The fewest parts, unless fewer reach [`AMPLE_COST`].
    parts: usize,
}

/// An estimate times the lanes and the first part separately, so many short slices serve it best. It needs two more parts,
/// since from leg to leg a long one and a short one alternate.
const FOR_ESTIMATES: SliceLength = SliceLength { times_lanes: 1.0, parts: 3 };

/// A study times its slices whole, so their start must be a small share of them.
const FOR_STUDIES: SliceLength = SliceLength { times_lanes: 20.0, parts: 8 };

/// Draws slices of some planned tasks.
pub(crate) struct Sampler<'a> {
    planned: &'a PlannedTasks,
    /// Each task's place in the order of running, with the cost of all tasks up to its end. They are listed in the plan's
    /// order, so that draws at even gaps meet every split in its share.
    tasks: Vec<(u32, f64)>,
    /// Where the first draw falls, from 0 to 1. The same offset gives the same draws.
    offset: f64,
}

/// Some successive parts of one task.
#[derive(Clone)]
struct Slice {
    task: Task,
    parts: Range<usize>,
    /// The cost of the parts and of the team's lanes.
    cost: f64,
    cells: f64,
}

impl<'a> Sampler<'a> {
    pub(crate) fn new(planned: &'a PlannedTasks) -> Self {
        const NO_TASK: u32 = u32::MAX;
        // Sorting tens of millions of tasks would take seconds, so each is put straight at its first unit.
        let mut by_first_unit = vec![(NO_TASK, 0.0); planned.plan.units() as usize];
        for (place, task) in (0..).zip(planned.tasks()) {
            by_first_unit[task.units.start as usize] = (place, task.cost);
        }
        let in_plan_order = by_first_unit.into_iter().filter(|&(place, _)| place != NO_TASK);
        let mut so_far = 0.0;
        let tasks = Vec::from_iter(in_plan_order.map(|(place, cost)| {
            so_far += f64::from(cost);
            (place, so_far)
        }));
        Self { planned, tasks, offset: fastrand::f64() }
    }

    /// The task that is drawn as number `draw`, if there are any, and the share of it that is before the drawn point.
    fn task(&self, draw: usize) -> Option<(&'a Task, f64)> {
        let point = (self.offset + draw as f64 * GOLDEN_STEP).fract() * self.planned.effort.to_do;
        let before = self.tasks.partition_point(|&(_, end)| end <= point);
        // Rounding may put the point past the end of the last task.
        let &(place, end) = self.tasks.get(before).or(self.tasks.last())?;
        let task = &self.planned.tasks()[place as usize];
        Some((task, 1.0 - (end - point) / f64::from(task.cost)))
    }

    /// A number that tells a task's split from the others.
    fn split_of(&self, task: &Task) -> u32 {
        self.planned.plan.band_of(task.units.start).split.even_rows
    }

    /// The slice that is drawn as number `draw`, if there are any tasks.
    fn slice(&self, draw: usize, length: SliceLength) -> Option<Slice> {
        let (task, share_before) = self.task(draw)?;
        let piece = self.planned.piece(task);
        let parts = self.planned.setup.route(&piece).parts(&piece);
        let cost_of_lanes: f64 = parts.team_lanes().iter().map(|&(_, cost)| cost).sum();

        let list = parts.list();
        let mut before = share_before * cost_of(list);
        let is_drawn = |part: &Part| {
            before -= part.cost;
            before < 0.0
        };
        let first = list.iter().position(is_drawn).unwrap_or(list.len() - 1);
        let least_cost = LEAST_COST.max(length.times_lanes * cost_of_lanes);
        let is_too_short =
            |parts: usize, cost: f64| cost < least_cost || parts < length.parts && cost < AMPLE_COST;
        let mut taken = first..first + 1;
        let mut cost = list[first].cost;
        while taken.len() < list.len() && is_too_short(taken.len(), cost) {
            // The slice grows forwards, and backwards once it has reached the last part.
            let next = if taken.end < list.len() { taken.end } else { taken.start - 1 };
            taken = taken.start.min(next)..taken.end.max(next + 1);
            cost += list[next].cost;
        }
        let cells = list[taken.clone()].iter().map(|part| part.cells).sum();
        Some(Slice { task: task.clone(), parts: taken, cost: cost_of_lanes + cost, cells })
    }

    /// Times one slice, and returns its task's *pace*: the seconds of the `clock` for a cost of 1.
    pub(crate) fn pace(
        &self,
        draw: usize,
        worker: &mut Worker,
        clock: impl Fn() -> Duration,
    ) -> Result<f64, Stopped> {
        let Some(slice) = self.slice(draw, FOR_ESTIMATES) else { return Ok(0.0) };
        let start = clock();
        // The seconds until the lanes were made, and then until each part ended.
        let mut ends = Vec::new();
        let piece = self.planned.piece(&slice.task);
        let mut parts = self.planned.setup.route(&piece).parts(&piece);
        sum_alone(&mut *parts, slice.parts.clone(), worker, || ends.push((clock() - start).as_secs_f64()))?;

        // The task's other parts go at the pace of the timed parts after the first, which found things ready.
        let timed = &parts.list()[slice.parts];
        let first_warm = usize::from(timed.len() > 1);
        let seconds = ends[timed.len()];
        let warm_pace = (seconds - ends[first_warm]) / cost_of(&timed[first_warm..]);
        let untimed_cost = cost_of(parts.list()) - cost_of(timed);
        Ok((seconds + warm_pace * untimed_cost) / f64::from(slice.task.cost))
    }

    /// The pace of the whole count, from those of some draws. Splits differ severalfold in pace, so each counts for its
    /// share of the cost, and not for how often it happened to be drawn.
    pub(crate) fn mean_pace(&self, paces: &[(usize, f64)]) -> f64 {
        let mut by_split = HashMap::<u32, Vec<f64>>::new();
        for &(draw, pace) in paces {
            if let Some((task, _)) = self.task(draw) {
                by_split.entry(self.split_of(task)).or_default().push(pace);
            }
        }
        let mut seconds = 0.0;
        // With no draws, this start makes the pace 0 and not 0 / 0.
        let mut cost = f64::MIN_POSITIVE;
        for task in self.tasks.iter().map(|&(place, _)| &self.planned.tasks()[place as usize]) {
            if let Some(own) = by_split.get(&self.split_of(task)) {
                seconds += f64::from(task.cost) * own.iter().sum::<f64>() / own.len() as f64;
                cost += f64::from(task.cost);
            }
        }
        seconds / cost
    }
}

fn cost_of(parts: &[Part]) -> f64 {
    parts.iter().map(|part| part.cost).sum()
}

/// Makes the team's lanes and sums the `wanted` parts, on one worker. Calls `ended` after the lanes, and after
/// each part.
fn sum_alone(
    parts: &mut dyn Parts,
    wanted: Range<usize>,
    worker: &mut Worker,
    mut ended: impl FnMut(),
) -> Result<u128, Stopped> {
    for (source, _) in parts.team_lanes() {
        let lanes = worker.join.make_shared_lanes(source, worker.monitor)?;
        worker.join.borrow_lanes(&lanes);
    }
    ended();
    let mut total = 0;
    for part in wanted.start..wanted.end.min(parts.list().len()) {
        total += parts.sum(part, worker)?.iter().map(|sums| sums.total).sum::<u128>();
        ended();
    }
    worker.join.leave_team();
    Ok(total)
}

/// How often one split has been drawn, or all splits, and the cost of the slices that were taken.
#[derive(Clone, Copy, Default)]
struct Taken {
    draws: f64,
    cost: f64,
}

/// An endless sequence of slices that is the same on any machine, and in which each split has its share of the cost.
/// With no tasks, the sequence is empty.
fn sequence(planned: &PlannedTasks) -> impl Iterator<Item = Slice> {
    let sampler = Sampler { offset: FIXED_OFFSET, ..Sampler::new(planned) };
    let mut by_split = HashMap::<u32, Taken>::new();
    let mut all = Taken::default();
    // `None` ends the sequence, and `Some(None)` skips a draw.
    let take = move |draw| {
        let slice = sampler.slice(draw, FOR_STUDIES)?;
        let own = by_split.entry(sampler.split_of(&slice.task)).or_default();
        own.draws += 1.0;
        all.draws += 1.0;
        // A split whose slices are long is skipped while its share of the cost is above its share of the draws.
        if own.cost * all.draws > all.cost * own.draws {
            return Some(None);
        }
        own.cost += slice.cost;
        all.cost += slice.cost;
        Some(Some(slice))
    };
    (0..).map_while(take).flatten()
}

/// One slice of a sample.
struct SampledSlice {
    slice: Slice,
    /// The slice's place in the [`sequence`].
    place: usize,
    /// How long the slice took when it was drawn, if it was run then.
    times: TaskTimes,
}

/// A sample that can be run again and again. The costliest slices come first.
pub(crate) struct Slices(Vec<SampledSlice>);

impl Slices {
    fn of(slices: impl IntoIterator<Item = (Slice, TaskTimes)>) -> Self {
        let numbered = slices.into_iter().enumerate();
        let mut sampled =
            Vec::from_iter(numbered.map(|(place, (slice, times))| SampledSlice { slice, place, times }));
        sampled.sort_by(|a, b| b.slice.cost.total_cmp(&a.slice.cost));
        Self(sampled)
    }

    /// Takes the start of the sequence, until it has lasted about `length` on one thread.
    pub(crate) fn draw(
        planned: &PlannedTasks,
        length: Duration,
        kernel: DetectedKernel,
        watch: Watch,
    ) -> Result<Self> {
        let watch = Watch { keeps_timeline: true, on_progress: None, ..watch };
        let mut slices = Vec::new();
        let mut time = Duration::ZERO;
        for slice in sequence(planned) {
            let alone = Self::of([(slice.clone(), TaskTimes::default())]);
            let finished = alone.run(planned, 1, &Pool::new(1)?, kernel, watch)?;
            slices.push((slice, TaskTimes::of(&finished.timeline).remove(0)));
            time += finished.busy;
            if is_sample_whole(slices.len(), time, length) {
                break;
            }
        }
        Ok(Self::of(slices))
    }

    /// The first `count` slices of the sequence.
    pub(crate) fn first(planned: &PlannedTasks, count: usize) -> Self {
        Self::of(sequence(planned).take(count).map(|slice| (slice, TaskTimes::default())))
    }

    /// Every task, whole.
    pub(crate) fn all(planned: &PlannedTasks) -> Self {
        let whole =
            |task: &Task| Slice { task: task.clone(), parts: ALL_PARTS, cost: task.cost.into(), cells: 0.0 };
        Self::of(planned.tasks().iter().map(|task| (whole(task), TaskTimes::default())))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn times(&self) -> Vec<TaskTimes> {
        self.0.iter().map(|sampled| sampled.times.clone()).collect()
    }

    /// What a study records of each slice, in the order of running. A slice's size is measured in cells.
    pub(crate) fn pieces(&self) -> Vec<SamplePiece> {
        let piece = |sampled: &SampledSlice| {
            let Slice { ref task, ref parts, cells, .. } = sampled.slice;
            let place = sampled.place;
            let identity = crc32fast::hash(format!("{:?} {parts:?} {cells}", task.units).as_bytes());
            SamplePiece { place, identity, work: cells }
        };
        self.0.iter().map(piece).collect()
    }

    /// Sums the slice at this `index` on one worker.
    pub(crate) fn sum(
        &self,
        planned: &PlannedTasks,
        index: usize,
        worker: &mut Worker,
    ) -> Result<u128, Stopped> {
        let Slice { task, parts: wanted, .. } = &self.0[index].slice;
        let piece = planned.piece(task);
        let mut parts = planned.setup.route(&piece).parts(&piece);
        sum_alone(&mut *parts, wanted.clone(), worker, || ())
    }

    /// Does each slice `copies` times in a row.
    pub(crate) fn run(
        &self,
        planned: &PlannedTasks,
        copies: usize,
        pool: &Pool,
        kernel: DetectedKernel,
        watch: Watch,
    ) -> Result<Finished<Sums>> {
        let piece = &|index: usize| {
            let slice = &self.0[index / copies].slice;
            (planned.piece(&slice.task), slice.parts.clone())
        };
        let pieces = PiecesToSum {
            setup: &planned.setup,
            items: planned.plan.items(),
            teams: planned.teams(),
            tasks: copies * self.0.len(),
            piece,
            finished: &|_| Ok(()),
        };
        let cost: f64 = self.0.iter().map(|sampled| sampled.slice.cost).sum();
        let effort = Effort::new(copies as f64 * cost);
        // A sample needs few of the shared probes, so none is listed ahead.
        let sharing = ProbeSharing { listed_first: Vec::new(), ..planned.sharing(1) };
        pieces.run(sharing, pool, kernel, watch, effort)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::checkerboard::{Plan, Purpose};

    #[test]
    fn a_split_that_is_drawn_too_often_counts_for_no_more() {
        let planned = PlannedTasks::new(Plan::total_in_format_1(20), Purpose::Count, |_| true);
        let sampler = Sampler { offset: FIXED_OFFSET, ..Sampler::new(&planned) };
        let is_slow = |task: &Task| sampler.split_of(task) == sampler.split_of(sampler.task(0).unwrap().0);
        let pace_of = |task: &Task| if is_slow(task) { 5.0 } else { 1.0 };
        let draws = (0..20_000).chain([0; 20_000]);
        let paces = Vec::from_iter(draws.map(|draw| (draw, pace_of(sampler.task(draw).unwrap().0))));
        let seconds: f64 = planned.tasks().iter().map(|task| f64::from(task.cost) * pace_of(task)).sum();
        let expected = seconds / planned.effort.to_do;
        assert!((1.5..4.5).contains(&expected) && (sampler.mean_pace(&paces) - expected).abs() < 0.01);
    }
}
