//! Times one tile of a task, and works out from it what the whole task would take.

use std::time::Instant;

use super::join::Join;
use super::workload::{Task, Workload};
use crate::schedule::{Monitor, Stopped};

/// Steps of this size round a circle leave the most even gaps, wherever they stop.
const GOLDEN_STEP: f64 = 0.618_033_988_749_895;

pub(crate) struct Sampler<'a> {
    workload: &'a Workload,
    /// The tasks in the plan's order, so that even gaps meet every split in its share, each with the
    /// cost of all up to it.
    tasks: Vec<(&'a Task, f64)>,
    offset: f64,
}

impl<'a> Sampler<'a> {
    pub(crate) fn new(workload: &'a Workload) -> Self {
        let mut tasks = Vec::from_iter(workload.tasks().iter().map(|task| (task, 0.0)));
        tasks.sort_unstable_by_key(|(task, _)| task.units.start);
        let mut cost = 0.0;
        for (task, so_far) in &mut tasks {
            cost += f64::from(task.cost);
            *so_far = cost;
        }
        Self { workload, tasks, offset: fastrand::f64() }
    }

    /// The seconds for each unit of cost, in the task that is drawn as number `draw`.
    pub(crate) fn pace(&self, draw: usize, join: &mut dyn Join, monitor: &Monitor) -> Result<f64, Stopped> {
        let point = (self.offset + draw as f64 * GOLDEN_STEP).fract() * self.workload.work.to_do;
        let task =
            self.tasks[self.tasks.partition_point(|&(_, cost)| cost <= point).min(self.tasks.len() - 1)].0;
        let (plan, units) = (&self.workload.plan, Vec::from_iter(self.workload.units(task)));
        let band = plan.band_of(task.units.start);
        if band.units.end < task.units.end {
            // A task of several bands is short, and they help each other, so it is timed whole.
            let start = Instant::now();
            std::hint::black_box(self.workload.sum_in_turns(join, &units, monitor)?);
            return Ok(start.elapsed().as_secs_f64() / f64::from(task.cost));
        }
        let mut probings = Vec::from_iter(units.iter().flat_map(|&unit| plan.probings(band, unit)));
        fastrand::shuffle(&mut probings);
        let area = plan.area(band);
        let strips = area.whole().strips();
        let strip = &strips[fastrand::usize(..strips.len())];
        let (tile, tiles) = (&strip[fastrand::usize(..strip.len())], strips.len() * strip.len());

        // Lanes that are the same throughout a task are held once.
        let holds = |kinds: usize, each_unit: usize| if kinds == 1 { 1 } else { units.len() * each_unit };
        let (cheap, began, mut seconds) = (tile.split().cheap(), Instant::now(), 0.0);
        for (colour, times) in
            [(cheap.other(), holds(strips.len(), strips.len())), (cheap, holds(strip.len(), tiles))]
        {
            let start = Instant::now();
            join.hold(colour, &[*tile], monitor)?;
            seconds += start.elapsed().as_secs_f64() * times as f64;
        }

        // Probings differ widely, so they get as much time as the lanes took.
        let (holding, start, mut summed) = (began.elapsed(), Instant::now(), 0);
        while summed == 0 || summed < probings.len() && start.elapsed() < holding {
            std::hint::black_box(join.sum(tile, probings[summed], monitor)?);
            summed += 1;
        }
        seconds += start.elapsed().as_secs_f64() / summed as f64 * (probings.len() * tiles) as f64;
        Ok(seconds / f64::from(task.cost))
    }
}
