//! A record of what each worker did, and when.

use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activity {
    /// A task that has no parts.
    Whole,
    Opening,
    Preparation(usize),
    Part(usize),
}

/// One worker on one thing. The times are from the start of the run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stint {
    pub(crate) worker: usize,
    pub(crate) task: usize,
    pub(crate) activity: Activity,
    pub(crate) start: Duration,
    pub(crate) end: Duration,
}

/// One worker's stints.
pub(super) struct Logbook {
    worker: usize,
    began: Instant,
    current: Option<Stint>,
    pub(super) busy: Duration,
    /// A long count has far too many to keep.
    pub(super) kept: Option<Vec<Stint>>,
}

impl Logbook {
    pub(super) fn new(worker: usize, began: Instant, keeps_stints: bool) -> Self {
        Self { worker, began, current: None, busy: Duration::ZERO, kept: keeps_stints.then(Vec::new) }
    }

    /// Also ends the stint before.
    pub(super) fn begin(&mut self, task: usize, activity: Activity) {
        let now = self.end();
        self.current = Some(Stint { worker: self.worker, task, activity, start: now, end: now });
    }

    /// Returns the time.
    pub(super) fn end(&mut self) -> Duration {
        let end = self.began.elapsed();
        if let Some(stint) = self.current.take() {
            self.busy += end - stint.start;
            self.kept.iter_mut().for_each(|kept| kept.push(Stint { end, ..stint }));
        }
        end
    }
}
