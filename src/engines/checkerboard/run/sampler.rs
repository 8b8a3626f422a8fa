//! Times real parts of a count, for estimates, sampled studies and burn-ins.
//!
//! Tasks are drawn in proportion to their cost, and a *slice* is some parts in a row from the point that was drawn. So
//! it runs as it would in the count, on the lanes and tables that the part before has left.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Duration;

use super::method::Sharing;
use super::planned::PlannedTasks;
use super::shared_tasks::{ALL_PARTS, Pieces};
use super::tasks::Task;
use crate::engines::checkerboard::routes::{Part, Parts, Worker};
use crate::error::Result;
use crate::puzzle::Sums;
use crate::simd::DetectedKernel;
use crate::workers::{Effort, Finished, Pool, SamplePiece, Stopped, TaskTimes, Watch, is_sample_whole};

/// Steps of this size round a circle leave the most even gaps, wherever they stop.
const GOLDEN_STEP: f64 = 0.618_033_988_749_895;

/// A shorter slice would spend too much of its time in warming the caches. It is about 30 ms.
const LEAST_COST: f64 = 3e7;

/// A slice's first part also makes what the later ones find ready. In one that costs this much, that hardly shows.
const AMPLE_COST: f64 = 2e9;

/// How long a slice is: its parts cost this many times its team's lanes, and are this many unless they are ample.
#[derive(Clone, Copy)]
struct Length {
    times_lanes: f64,
    parts: usize,
}

/// An estimate sets the lanes and the first part apart, so many short slices serve it best. It needs two more parts,
/// since from leg to leg a long one and a short one alternate.
const FOR_ESTIMATES: Length = Length { times_lanes: 1.0, parts: 3 };

/// A study times its slices whole, so their start must be a small share of them.
const FOR_STUDIES: Length = Length { times_lanes: 20.0, parts: 8 };

pub(crate) struct Sampler<'a> {
    planned: &'a PlannedTasks,
    /// The places of the tasks in the plan's order, so that even gaps meet every split in its share, each with the
    /// cost of all up to it.
    tasks: Vec<(u32, f64)>,
    /// From 0 to 1. The same offset gives the same draws.
    offset: f64,
}

#[derive(Clone)]
struct Slice {
    task: Task,
    parts: Range<usize>,
    /// With that of its team's lanes.
    cost: f64,
    cells: f64,
}

impl<'a> Sampler<'a> {
    pub(crate) fn new(planned: &'a PlannedTasks) -> Self {
        // Sorting tens of millions would take seconds.
        let mut by_first_unit = vec![(u32::MAX, 0.0); planned.plan.units() as usize];
        for (place, task) in (0..).zip(planned.tasks()) {
            by_first_unit[task.units.start as usize] = (place, task.cost);
        }
        let mut so_far = 0.0;
        let tasks = Vec::from_iter(by_first_unit.into_iter().filter(|&(place, _)| place != u32::MAX).map(
            |(place, cost)| {
                so_far += f64::from(cost);
                (place, so_far)
            },
        ));
        Self { planned, tasks, offset: fastrand::f64() }
    }

    /// The task that is drawn as number `draw`, if there are any, and the share of it that is before the drawn point.
    fn task(&self, draw: usize) -> Option<(&'a Task, f64)> {
        let point = (self.offset + draw as f64 * GOLDEN_STEP).fract() * self.planned.work.to_do;
        let place = self.tasks.partition_point(|&(_, cost)| cost <= point);
        let &(place, end) = self.tasks.get(place).or(self.tasks.last())?;
        let task = &self.planned.tasks()[place as usize];
        Some((task, 1.0 - (end - point) / f64::from(task.cost)))
    }

    fn split_of(&self, task: &Task) -> u32 {
        self.planned.plan.band_of(task.units.start).split.even_rows
    }

    fn slice(&self, draw: usize, length: Length) -> Option<Slice> {
        let (task, share_before) = self.task(draw)?;
        let piece = self.planned.piece(task);
        let parts = self.planned.method.route(&piece).parts(&piece);
        let lanes: f64 = parts.team_lanes().iter().map(|&(_, cost)| cost).sum();

        let list = parts.list();
        let mut before = share_before * cost_of(list);
        let is_drawn = |part: &Part| {
            before -= part.cost;
            before < 0.0
        };
        let first = list.iter().position(is_drawn).unwrap_or(list.len() - 1);
        let (mut taken, mut cost) = (first..first + 1, list[first].cost);
        while taken.len() < list.len()
            && (cost < LEAST_COST.max(length.times_lanes * lanes)
                || taken.len() < length.parts && cost < AMPLE_COST)
        {
            let next = if taken.end < list.len() { taken.end } else { taken.start - 1 };
            taken = taken.start.min(next)..taken.end.max(next + 1);
            cost += list[next].cost;
        }
        let cells = list[taken.clone()].iter().map(|part| part.cells).sum();
        Some(Slice { task: task.clone(), parts: taken, cost: lanes + cost, cells })
    }

    /// The seconds of a `clock` for each unit of cost, in the task that is drawn as number `draw`.
    pub(crate) fn pace(
        &self,
        draw: usize,
        worker: &mut Worker,
        clock: impl Fn() -> Duration,
    ) -> Result<f64, Stopped> {
        let Some(slice) = self.slice(draw, FOR_ESTIMATES) else { return Ok(0.0) };
        let (start, mut ends) = (clock(), Vec::new());
        let piece = self.planned.piece(&slice.task);
        let mut parts = self.planned.method.route(&piece).parts(&piece);
        sum_alone(&mut *parts, slice.parts.clone(), worker, || ends.push((clock() - start).as_secs_f64()))?;

        // The task's other parts go at the pace of those that found things ready.
        let timed = &parts.list()[slice.parts];
        let first_warm = usize::from(timed.len() > 1);
        let seconds = ends[timed.len()];
        let pace = (seconds - ends[first_warm]) / cost_of(&timed[first_warm..]);
        Ok((seconds + pace * (cost_of(parts.list()) - cost_of(timed))) / f64::from(slice.task.cost))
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
        let (mut seconds, mut cost) = (0.0, f64::MIN_POSITIVE);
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

/// Makes the team's lanes and sums the `wanted` parts, on one worker. It calls `ended` after the lanes, and after each part.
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

/// What has been taken of one split, or of all.
#[derive(Clone, Copy, Default)]
struct Taken {
    draws: f64,
    cost: f64,
}

/// The same slices on any machine, in which each split has its share of the cost.
fn sequence(planned: &PlannedTasks) -> impl Iterator<Item = Slice> {
    let sampler = Sampler { offset: 0.5, ..Sampler::new(planned) };
    let (mut by_split, mut all) = (HashMap::<u32, Taken>::new(), Taken::default());
    let take = move |draw| {
        let slice = sampler.slice(draw, FOR_STUDIES)?;
        let own = by_split.entry(sampler.split_of(&slice.task)).or_default();
        own.draws += 1.0;
        all.draws += 1.0;
        // A split whose slices are long must not get more than its share of the time.
        if own.cost * all.draws > all.cost * own.draws {
            return Some(None);
        }
        own.cost += slice.cost;
        all.cost += slice.cost;
        Some(Some(slice))
    };
    (0..).map_while(take).flatten()
}

struct Kept {
    slice: Slice,
    /// In the sequence.
    place: usize,
    /// Those of the run in which it was drawn, if it was run.
    times: TaskTimes,
}

/// A sample that can be run again and again. The costliest slices come first.
pub(crate) struct Slices(Vec<Kept>);

impl Slices {
    fn of(slices: impl IntoIterator<Item = (Slice, TaskTimes)>) -> Self {
        let mut kept = Vec::from_iter(slices.into_iter().enumerate().map(|(place, (slice, times))| Kept {
            slice,
            place,
            times,
        }));
        kept.sort_by(|a, b| b.slice.cost.total_cmp(&a.slice.cost));
        Self(kept)
    }

    /// Takes the start of the sequence, until it has lasted about `length` on one thread.
    pub(crate) fn draw(
        planned: &PlannedTasks,
        length: Duration,
        kernel: DetectedKernel,
        watch: Watch,
    ) -> Result<Self> {
        let watch = Watch { keeps_timeline: true, on_progress: None, ..watch };
        let (mut slices, mut time) = (Vec::new(), Duration::ZERO);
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

    /// The first `count` of the sequence.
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
        self.0.iter().map(|kept| kept.times.clone()).collect()
    }

    /// In the order of running. Their work is in cells.
    pub(crate) fn pieces(&self) -> Vec<SamplePiece> {
        let piece = |&Kept { slice: Slice { ref task, ref parts, cells, .. }, place, .. }: &Kept| {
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
        sum_alone(&mut *planned.method.route(&piece).parts(&piece), wanted.clone(), worker, || ())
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
        let pieces = Pieces {
            method: &planned.method,
            items: planned.plan.items(),
            teams: planned.teams(),
            count: copies * self.0.len(),
            piece,
            finished: &|_| Ok(()),
        };
        let work = Effort::new(copies as f64 * self.0.iter().map(|kept| kept.slice.cost).sum::<f64>());
        pieces.run(Sharing { listed_first: Vec::new(), ..planned.sharing(1) }, pool, kernel, watch, work)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::checkerboard::{Plan, Purpose};

    #[test]
    fn a_split_that_is_drawn_too_often_counts_for_no_more() {
        let planned = PlannedTasks::new(Plan::new(20), Purpose::Count, |_| true);
        let sampler = Sampler { offset: 0.5, ..Sampler::new(&planned) };
        let is_slow = |task: &Task| sampler.split_of(task) == sampler.split_of(sampler.task(0).unwrap().0);
        let pace_of = |task: &Task| if is_slow(task) { 5.0 } else { 1.0 };
        let draws = (0..20_000).chain([0; 20_000]);
        let paces = Vec::from_iter(draws.map(|draw| (draw, pace_of(sampler.task(draw).unwrap().0))));
        let seconds: f64 = planned.tasks().iter().map(|task| f64::from(task.cost) * pace_of(task)).sum();
        let expected = seconds / planned.work.to_do;
        assert!((1.5..4.5).contains(&expected) && (sampler.mean_pace(&paces) - expected).abs() < 0.01);
    }
}
