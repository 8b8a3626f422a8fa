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
        let (piece, steps, mut lanes) = (self.piece(task), self.steps(task), Vec::new());
        self.method.route(&piece).team_lanes(&piece, &mut |_, cost| lanes.push(cost));
        let time = |cost: f64| Duration::try_from_secs_f64(pace * cost).unwrap_or_default();
        let step = (f64::from(task.cost) - lanes.iter().sum::<f64>()) / steps as f64;
        TaskTimes {
            alone: Duration::ZERO,
            preparations: lanes.into_iter().map(time).collect(),
            parts: vec![time(step); steps],
        }
    }
}
