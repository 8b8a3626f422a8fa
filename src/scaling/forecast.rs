//! Turns the progress of each run into that of a whole study.

use std::sync::Once;
use std::time::{Duration, Instant};

use crate::counter::Counter;
use crate::notice::Notice;
use crate::schedule::Progress;

/// By this time the warm-up has a pace, however long it is.
const ANNOUNCE_AFTER: Duration = Duration::from_secs(1);

pub(super) struct Forecast<'a> {
    counter: &'a Counter,
    /// How long each run should take, where one thread takes 1.
    lengths: Vec<f64>,
    start: Instant,
    announced: Once,
}

impl<'a> Forecast<'a> {
    /// For runs on these `threads` in turn.
    pub(super) fn new(counter: &'a Counter, threads: impl Iterator<Item = usize>, cores: usize) -> Self {
        let lengths = threads.map(|threads| 1.0 / threads.min(cores) as f64).collect();
        Self { counter, lengths, start: Instant::now(), announced: Once::new() }
    }

    /// Reports that this `fraction` of run number `run` is done.
    pub(super) fn report(&self, run: usize, fraction: f64) {
        let done = self.lengths[..run].iter().sum::<f64>() + fraction * self.lengths[run];
        let (share, elapsed) = (done / self.lengths.iter().sum::<f64>(), self.start.elapsed());
        let remaining =
            Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - share).max(0.0) / share).ok();
        if let Some(time) = remaining.filter(|_| fraction == 1.0 || elapsed >= ANNOUNCE_AFTER) {
            self.announced
                .call_once(|| self.counter.notify(Notice::StudyTime { runs: self.lengths.len() - 1, time }));
        }
        let progress = Progress { fraction: share.min(1.0), elapsed, remaining };
        self.counter.watch().on_progress.iter().for_each(|report| report(&progress));
    }
}
