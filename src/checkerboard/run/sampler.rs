//! Draws a count's tasks in proportion to their cost, and has their routes time a part of each.

use super::tasks::Task;
use super::workload::Workload;
use crate::checkerboard::join::Join;
use crate::checkerboard::routes::Worker;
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
        Self::starting_at(workload, fastrand::f64())
    }

    /// The same `offset`, from 0 to 1, gives the same draws.
    pub(super) fn starting_at(workload: &'a Workload, offset: f64) -> Self {
        let mut tasks = Vec::from_iter(workload.tasks().iter().map(|task| (task, 0.0)));
        tasks.sort_unstable_by_key(|(task, _)| task.units.start);
        let mut cost = 0.0;
        for (task, so_far) in &mut tasks {
            cost += f64::from(task.cost);
            *so_far = cost;
        }
        Self { workload, tasks, offset }
    }

    /// The task that is drawn as number `draw`, if there are any.
    pub(super) fn draw(&self, draw: usize) -> Option<&'a Task> {
        let point = (self.offset + draw as f64 * GOLDEN_STEP).fract() * self.workload.work.to_do;
        let place = self.tasks.partition_point(|&(_, cost)| cost <= point);
        self.tasks.get(place).or(self.tasks.last()).map(|&(task, _)| task)
    }

    /// The seconds for each unit of cost, in that task.
    pub(crate) fn pace(&self, draw: usize, join: &mut dyn Join, monitor: &Monitor) -> Result<f64, Stopped> {
        let Some(task) = self.draw(draw) else { return Ok(0.0) };
        let piece = self.workload.piece(task);
        Ok(self.workload.method.route(&piece).sample(&piece, &mut Worker::alone(join, monitor))?
            / f64::from(task.cost))
    }
}
