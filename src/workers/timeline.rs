//! A record of what each worker did, and when.

use std::time::{Duration, Instant};

/// What a worker does for a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activity {
    /// All of a task that is not shared, such as a subtree.
    Whole,
    /// Finding what a task holds.
    Opening,
    /// Making this one of the sets of lanes that its team needs.
    Preparation(usize),
    /// Doing this one of its parts.
    Part(usize),
}

/// One worker on one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    /// From 0.
    pub(crate) worker: usize,
    /// From 0, in the order in which tasks are begun.
    pub(crate) task: usize,
    /// What it did.
    pub(crate) activity: Activity,
    /// When it began, from the workers' start.
    pub(crate) start: Duration,
    /// When it ended.
    pub(crate) end: Duration,
}

/// One worker's intervals.
pub(super) struct WorkerLog {
    pub(super) worker: usize,
    began: Instant,
    current: Option<Interval>,
    pub(super) busy: Duration,
    /// A long count has far too many to keep.
    pub(super) kept: Option<Vec<Interval>>,
}

impl WorkerLog {
    pub(super) fn new(worker: usize, began: Instant, keeps_timeline: bool) -> Self {
        Self { worker, began, current: None, busy: Duration::ZERO, kept: keeps_timeline.then(Vec::new) }
    }

    /// Also ends the interval before.
    pub(super) fn begin(&mut self, task: usize, activity: Activity) {
        let now = self.end();
        self.current = Some(Interval { worker: self.worker, task, activity, start: now, end: now });
    }

    /// Returns the time.
    pub(super) fn end(&mut self) -> Duration {
        let end = self.began.elapsed();
        if let Some(interval) = self.current.take() {
            self.busy += end - interval.start;
            self.kept.iter_mut().for_each(|kept| kept.push(Interval { end, ..interval }));
        }
        end
    }
}
