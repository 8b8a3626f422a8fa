//! How long a workload would take on any number of threads, given its pace on one.

use std::time::Duration;

use super::tasks::Task;
use super::workload::Workload;
use crate::schedule::{Replay, TaskTimes, Teams};

impl Workload {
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
