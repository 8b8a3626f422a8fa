//! A record of what each worker did, and when.

use std::time::{Duration, Instant};

/// What a worker does for a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activity {
    /// All of a task that is not shared, such as a subtree.
    Whole,
    /// Finding what a task holds.
    Opening,
    /// Doing the task's preparation with this number, such as a set of lanes that its team needs.
    Preparation(usize),
    /// Doing the task's part with this number.
    Part(usize),
}

/// The time that one worker spent on one activity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    /// The worker's number, from 0.
    pub(crate) worker: usize,
    /// The task's number, from 0, in the order in which tasks are begun.
    pub(crate) task: usize,
    /// What the worker did.
    pub(crate) activity: Activity,
    /// When the activity began, from the workers' start.
    pub(crate) start: Duration,
    /// When the activity ended.
    pub(crate) end: Duration,
}

/// One worker's intervals.
pub(super) struct WorkerLog {
    pub(super) worker: usize,
    began: Instant,
    current: Option<Interval>,
    pub(super) busy: Duration,
    /// The finished intervals, if they were asked for. A long count has far too many to keep.
    pub(super) kept: Option<Vec<Interval>>,
}

impl WorkerLog {
    pub(super) fn new(worker: usize, began: Instant, keeps_timeline: bool) -> Self {
        Self { worker, began, current: None, busy: Duration::ZERO, kept: keeps_timeline.then(Vec::new) }
    }

    /// Ends the current interval, and begins another.
    pub(super) fn begin(&mut self, task: usize, activity: Activity) {
        let now = self.end();
        self.current = Some(Interval { worker: self.worker, task, activity, start: now, end: now });
    }

    /// Ends the current interval, if there is one, and returns the time since the workers' start.
    pub(super) fn end(&mut self) -> Duration {
        let end = self.began.elapsed();
        if let Some(interval) = self.current.take() {
            self.busy += end - interval.start;
            if let Some(kept) = &mut self.kept {
                kept.push(Interval { end, ..interval });
            }
        }
        end
    }
}
