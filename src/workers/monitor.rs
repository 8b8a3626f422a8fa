//! Progress and cancelling. Workers only add to counters and read flags; a thread of its own reads the
//! counters and calls back, so a slow callback never holds a worker up.
//!
//! The caller's side is a [`Watch`], and each worker's side is a [`Monitor`]. They meet in the [`RunState`].

use std::cell::Cell;
use std::panic::AssertUnwindSafe;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{panic, thread};

use crate::error::{Error, Result};

/// How often progress is reported and the time limit looked at.
pub(crate) const REPORT_EVERY: Duration = Duration::from_millis(100);

/// The most progress that is reported before the end. The effort is an estimate, so the end may come a little late.
const NEARLY_DONE: f64 = 0.999;

/// How often a worker adds its progress to the shared counters.
const SHARE_EVERY: Duration = Duration::from_millis(20);

/// All the work, in the fixed point of [`RunState::done`]. One tile is 10⁻¹² of it at N=32.
const WHOLE: f64 = (1u64 << 60) as f64;

/// Stops a computation from another thread, within a second or two. Clones share one flag.
///
/// ```
/// use queencount::{CancelToken, Counter, Error};
///
/// let token = CancelToken::new();
/// let counter = Counter::new().cancel_token(token.clone()).on_progress(move |_| token.cancel());
/// assert!(matches!(counter.count(24), Err(Error::Stopped)));
/// ```
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    /// A token that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops every computation that has this token, now and later.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// Setting the flag cancels, so a signal handler can do it.
impl From<Arc<AtomicBool>> for CancelToken {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

/// How far a computation has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the work that is done, from 0 to 1. It includes what a journal held at the start.
    pub fraction: f64,
    /// The time since the start.
    pub elapsed: Duration,
    /// The time left at the pace so far, once there is a pace.
    pub remaining: Option<Duration>,
}

impl Progress {
    /// The progress of work that goes on for a `length` of time.
    pub(crate) fn of_time(elapsed: Duration, length: Duration) -> Self {
        let fraction = elapsed.div_duration_f64(length.max(elapsed));
        Self { fraction, elapsed, remaining: Some(length.saturating_sub(elapsed)) }
    }

    /// The progress of work whose rest will go at the pace of the `fraction` that is done.
    pub(crate) fn at_steady_pace(fraction: f64, elapsed: Duration) -> Self {
        let remaining = Duration::try_from_secs_f64(elapsed.as_secs_f64() * (1.0 - fraction) / fraction).ok();
        Self { fraction, elapsed, remaining }
    }
}

/// The work was told to stop.
#[derive(Debug)]
pub(crate) struct Stopped;

impl From<Stopped> for Error {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

/// How much work there is, in any measure that [`Monitor::advance`] is then given.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    /// The work of this run.
    pub(crate) to_do: f64,
    /// The work that earlier runs have done.
    pub(crate) done_before: f64,
}

impl Effort {
    /// Work whose progress is not reported.
    pub(crate) const UNMEASURED: Self = Self::new(0.0);

    pub(crate) const fn new(to_do: f64) -> Self {
        Self { to_do, done_before: 0.0 }
    }
}

/// Who follows a computation, and what may end it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Watch<'a> {
    pub(crate) cancel: Option<&'a CancelToken>,
    /// Whether to stop, which is asked about ten times a second.
    pub(crate) must_stop: Option<&'a (dyn Fn() -> bool + Sync)>,
    pub(crate) on_progress: Option<&'a (dyn Fn(&Progress) + Sync)>,
    /// Whether to record what each worker did, and when.
    pub(crate) keeps_timeline: bool,
}

/// A counter on a cache line of its own, away from the flags that workers read all the time.
#[derive(Default)]
#[repr(align(128))]
struct Padded(AtomicU64);

/// What the workers of one run share with the thread that watches them.
pub(super) struct RunState<'a> {
    cancel: Option<&'a CancelToken>,
    /// Whether a worker or a callback has failed, or the watch has said to stop.
    halted: AtomicBool,
    effort: Effort,
    /// The share of this run's work that is done, where [`WHOLE`] is all of it.
    done: Padded,
    /// The workers' time that `done` took. 2⁶⁴ of these are half a million years.
    microseconds: Padded,
}

impl<'a> Watch<'a> {
    /// Runs `compute`, which shares the `effort` among `threads`, and reports on it meanwhile.
    pub(super) fn supervise<T>(
        self,
        effort: Effort,
        threads: usize,
        compute: impl FnOnce(&RunState<'a>) -> Result<T>,
    ) -> Result<T> {
        let start = Instant::now();
        let halted = AtomicBool::new(self.is_told_to_stop());
        let shared = RunState {
            cancel: self.cancel,
            halted,
            effort,
            done: Padded::default(),
            microseconds: Padded::default(),
        };
        let on_progress = self.on_progress.filter(|_| effort.to_do > 0.0);
        if on_progress.is_none() && self.must_stop.is_none() {
            return compute(&shared);
        }
        let look = || {
            if self.is_told_to_stop() {
                shared.halt();
            }
            if let Some(report) = on_progress {
                report(&shared.progress(start.elapsed(), threads));
            }
        };
        let result = every(REPORT_EVERY, look, &shared.halted, || compute(&shared))??;
        if let Some(report) = on_progress {
            report(&Progress { fraction: 1.0, elapsed: start.elapsed(), remaining: Some(Duration::ZERO) });
        }
        Ok(result)
    }

    /// Runs `compute` on the caller's thread, where it can be stopped. Its progress is not reported.
    pub(crate) fn alone<T>(self, compute: impl FnOnce(&Monitor) -> Result<T, Stopped>) -> Result<T> {
        self.supervise(Effort::UNMEASURED, 1, |shared| Ok(compute(&shared.monitor())?))
    }

    pub(crate) fn report(self, progress: &Progress) {
        if let Some(report) = self.on_progress {
            report(progress);
        }
    }

    pub(crate) fn is_told_to_stop(self) -> bool {
        self.must_stop.is_some_and(|must_stop| must_stop())
    }
}

/// Calls `chore` on another thread after each `interval`, for as long as `main` runs. If `chore` panics, `must_stop` is set
/// for `main` to see, and the panic goes on in the caller once `main` has ended.
pub(crate) fn every<T>(
    interval: Duration,
    chore: impl Fn() + Send,
    must_stop: &AtomicBool,
    main: impl FnOnce() -> T,
) -> Result<T> {
    thread::scope(|scope| {
        // Nothing is ever sent. Dropping the sender wakes the other thread at once.
        let (running, ended) = mpsc::channel::<()>();
        let repeat = move || {
            while ended.recv_timeout(interval) == Err(mpsc::RecvTimeoutError::Timeout) {
                if let Err(cause) = panic::catch_unwind(AssertUnwindSafe(&chore)) {
                    must_stop.store(true, Relaxed);
                    return Err(cause);
                }
            }
            Ok(())
        };
        let chores = thread::Builder::new()
            .spawn_scoped(scope, repeat)
            .map_err(|cause| Error::Threads(cause.to_string()))?;
        let outcome = main();
        drop(running);
        if let Err(cause) = chores.join().flatten() {
            panic::resume_unwind(cause);
        }
        Ok(outcome)
    })
}

impl RunState<'_> {
    pub(super) fn halt(&self) {
        self.halted.store(true, Relaxed);
    }

    pub(super) fn monitor(&self) -> Monitor<'_> {
        Monitor { shared: Some(self), ..Monitor::silent() }
    }

    fn progress(&self, elapsed: Duration, threads: usize) -> Progress {
        let done = (self.done.0.load(Relaxed) as f64 / WHOLE).min(NEARLY_DONE);
        // The pace is that of finished steps, so those in flight do not skew it.
        let seconds = self.microseconds.0.load(Relaxed) as f64 / 1e6 / threads as f64;
        let Effort { to_do, done_before } = self.effort;
        let fraction = (done_before + done * to_do) / (done_before + to_do);
        Progress {
            fraction,
            elapsed,
            remaining: Duration::try_from_secs_f64(seconds * (1.0 - done) / done).ok(),
        }
    }
}

/// One worker's line to the [`Watch`].
pub(crate) struct Monitor<'a> {
    shared: Option<&'a RunState<'a>>,
    /// The work that is done but not yet in the shared counters, for which all workers would otherwise contend.
    unshared: Cell<f64>,
    /// When this worker last added to those counters.
    shared_at: Cell<Instant>,
    /// The work after which a monitor that nobody watches says to stop.
    most_work: f64,
}

impl Monitor<'_> {
    /// A monitor that nobody watches, and that never stops the work.
    pub(crate) fn silent() -> Self {
        Self::stopping_after(f64::INFINITY)
    }

    /// A monitor that nobody watches, and that stops the work once it has advanced by more than `most_work`.
    pub(crate) fn stopping_after(most_work: f64) -> Self {
        Self { shared: None, unshared: Cell::new(0.0), shared_at: Cell::new(Instant::now()), most_work }
    }

    /// Fails when the work should stop. The check costs two loads.
    #[inline]
    pub(crate) fn check(&self) -> Result<(), Stopped> {
        let must_stop = match self.shared {
            Some(shared) => {
                shared.halted.load(Relaxed) || shared.cancel.is_some_and(CancelToken::is_cancelled)
            }
            None => self.unshared.get() > self.most_work,
        };
        if must_stop { Err(Stopped) } else { Ok(()) }
    }

    /// Notes that this much more of the [`Effort`] is done.
    pub(crate) fn advance(&self, work: f64) {
        self.unshared.set(self.unshared.get() + work);
        let Some(shared) = self.shared else { return };
        let now = Instant::now();
        if now - self.shared_at.get() >= SHARE_EVERY {
            let spent = now - self.shared_at.replace(now);
            let fraction = self.unshared.take() / shared.effort.to_do;
            shared.done.0.fetch_add((fraction * WHOLE) as u64, Relaxed);
            shared.microseconds.0.fetch_add(spent.as_micros() as u64, Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn progress(effort: Effort, done: f64, finished: Duration, threads: usize) -> Progress {
        let done = Padded(((done * WHOLE) as u64).into());
        let microseconds = Padded((finished.as_micros() as u64).into());
        RunState { cancel: None, halted: false.into(), effort, done, microseconds }
            .progress(Duration::ZERO, threads)
    }

    #[test]
    fn the_time_left_follows_this_run_and_the_fraction_the_whole_count() {
        let resumed = progress(Effort { to_do: 50.0, done_before: 50.0 }, 0.25, Duration::from_secs(40), 4);
        assert_eq!((resumed.fraction, resumed.remaining), (0.625, Some(Duration::from_secs(30))));
    }

    #[test]
    fn there_is_no_time_left_before_there_is_a_pace() {
        assert_eq!(progress(Effort::new(1.0), 0.0, Duration::ZERO, 1).remaining, None);
    }
}
