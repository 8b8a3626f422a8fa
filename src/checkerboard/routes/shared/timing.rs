//! Clocks and chance, for units' times and for samples.

use std::time::{Duration, Instant};

use crate::schedule::Stopped;

pub(crate) struct Stopwatch(Instant);

impl Stopwatch {
    pub(crate) fn start() -> Self {
        Self(Instant::now())
    }

    /// The time since the start or the last lap.
    pub(crate) fn lap(&mut self) -> Duration {
        std::mem::replace(&mut self.0, Instant::now()).elapsed()
    }
}

pub(crate) fn any<T>(choices: &[T]) -> &T {
    &choices[fastrand::usize(..choices.len())]
}

pub(crate) fn seconds_of<T>(work: impl FnOnce() -> Result<T, Stopped>) -> Result<f64, Stopped> {
    let start = Instant::now();
    std::hint::black_box(work()?);
    Ok(start.elapsed().as_secs_f64())
}

/// Projects the seconds of all `steps` from random ones, taken for `allowed` seconds. They differ widely, so
/// they deserve as much time as their lanes took.
pub(crate) fn seconds_of_all<Step>(
    mut steps: Vec<Step>,
    allowed: f64,
    mut time: impl FnMut(&Step) -> Result<f64, Stopped>,
) -> Result<f64, Stopped> {
    fastrand::shuffle(&mut steps);
    let (start, mut taken, mut seconds) = (Instant::now(), 0, 0.0);
    while taken == 0 || taken < steps.len() && start.elapsed().as_secs_f64() < allowed {
        seconds += time(&steps[taken])?;
        taken += 1;
    }
    Ok(seconds / taken as f64 * steps.len() as f64)
}
