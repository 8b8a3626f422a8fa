//! What more threads would do with the steps that were timed on one thread.

use std::time::Duration;

use super::statistics::median;
use crate::workers::{Replay, TaskTimes, Teams};

/// The speedup that the serial steps and the workers' waits allow. A projection is no measurement: it knows nothing of
/// memory, caches or clock speeds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Projection {
    /// The workers that the tasks were dealt to.
    pub threads: usize,
    /// The time on one thread over [`Self::seconds`].
    pub speedup: f64,
    /// The speedup for each worker, which is also how busy they would be.
    pub efficiency: f64,
    /// The time that the count would take.
    pub seconds: f64,
    /// The first part of that time, before all the workers are busy.
    pub start_seconds: f64,
}

/// What a run on one thread spent its time on.
pub(super) struct TimeSpent {
    /// The time before any worker could start.
    pub(super) planning: Duration,
    pub(super) tasks: Vec<TaskTimes>,
}

impl TimeSpent {
    /// Each step's median time over `runs`, which all had the same steps.
    pub(super) fn typical(runs: &[&Self]) -> Option<Self> {
        let typical = |time: &dyn Fn(&Self) -> Duration| {
            Duration::from_secs_f64(median(runs.iter().map(|run| time(run).as_secs_f64())))
        };
        let of_task = |(task, first): (usize, &TaskTimes)| TaskTimes {
            alone: typical(&|run| run.tasks[task].alone),
            preparations: (0..first.preparations.len())
                .map(|step| typical(&|run| run.tasks[task].preparations[step]))
                .collect(),
            parts: (0..first.parts.len()).map(|step| typical(&|run| run.tasks[task].parts[step])).collect(),
        };
        let tasks = runs.first()?.tasks.iter().enumerate().map(of_task).collect();
        Some(Self { planning: typical(&|run| run.planning), tasks })
    }

    pub(super) fn total(&self) -> Duration {
        self.planning + self.tasks.iter().map(TaskTimes::total).sum::<Duration>()
    }

    /// Replays the steps on this many `threads`. The speedup is over `alone`, the time of a count on one thread. That time is
    /// less than the sum of these steps if they were cut more finely, for more threads.
    pub(super) fn project(&self, teams: Option<Teams>, threads: usize, alone: Duration) -> Projection {
        let replay = Replay::of(&self.tasks, teams, threads);
        let [seconds, start_seconds] =
            [replay.end, replay.all_busy].map(|time| (self.planning + time).as_secs_f64());
        let speedup = if seconds > 0.0 { alone.min(self.total()).as_secs_f64() / seconds } else { 1.0 };
        Projection { threads, speedup, efficiency: speedup / threads as f64, seconds, start_seconds }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_task_bounds_a_projection_and_one_slow_run_does_not() {
        let run = |seconds: [u64; 5]| {
            let task = |seconds| TaskTimes { alone: Duration::from_secs(seconds), ..TaskTimes::default() };
            TimeSpent { planning: Duration::from_secs(4), tasks: seconds.map(task).to_vec() }
        };
        let typical =
            TimeSpent::typical(&[[4, 1, 1, 1, 1], [4, 1, 90, 1, 1], [4, 1, 1, 1, 1]].map(run).each_ref())
                .unwrap();
        let speedups =
            [1, 2, 256].map(|threads| (10.0 * typical.project(None, threads, Duration::MAX).speedup).round());
        assert_eq!(speedups, [10.0, 15.0, 15.0]);
        assert!(TimeSpent::typical(&[]).is_none());
    }
}
