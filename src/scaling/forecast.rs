//! Turns the progress of each run into that of a whole study.

use std::time::{Duration, Instant};

use crate::counter::Counter;
use crate::schedule::Progress;

pub(super) struct Forecast<'a> {
    counter: &'a Counter,
    /// Roughly how many seconds the runs before each take, and then all of them.
    starts: Vec<f64>,
    start: Instant,
}

impl<'a> Forecast<'a> {
    /// For runs of these `seconds` in turn.
    pub(super) fn new(counter: &'a Counter, seconds: Vec<f64>) -> Self {
        let mut starts = vec![0.0];
        seconds.into_iter().for_each(|seconds| starts.push(starts[starts.len() - 1] + seconds.max(1e-4)));
        Self { counter, starts, start: Instant::now() }
    }

    pub(super) fn length(&self) -> Duration {
        Duration::try_from_secs_f64(self.starts[self.starts.len() - 1]).unwrap_or(Duration::MAX)
    }

    /// Reports that this `fraction` of run number `run` is done.
    pub(super) fn report(&self, run: usize, fraction: f64) {
        let done = self.starts[run] + fraction * (self.starts[run + 1] - self.starts[run]);
        let (share, elapsed) = ((done / self.starts[self.starts.len() - 1]).min(1.0), self.start.elapsed());
        let remaining = Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - share) / share).ok();
        let progress = Progress { fraction: share, elapsed, remaining };
        self.counter.watch().on_progress.iter().for_each(|report| report(&progress));
    }
}
