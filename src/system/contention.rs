//! Whether other programs had the cores during a timed run.

use std::fmt;
use std::time::Duration;

/// A worker that is in a task and not running has had its core taken. The system itself takes less than this share.
const TAKEN_SHARE: f64 = 0.1;

/// In a shorter run, one slice of another program's time could pass for more than [`TAKEN_SHARE`].
const SHORTEST_JUDGED: Duration = Duration::from_millis(50);

/// A share of the time that workers wanted and did not get, which is too large to be the system's own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CoresTaken(pub(crate) f64);

impl CoresTaken {
    /// The share of the processor time that a run's workers `wanted` and have not `got`, or 0 if its `span` is too short to tell.
    pub(crate) fn share(span: Duration, wanted: Duration, got: Duration) -> f64 {
        if span < SHORTEST_JUDGED { 0.0 } else { (1.0 - got.div_duration_f64(wanted)).max(0.0) }
    }

    pub(crate) fn of(span: Duration, wanted: Duration, got: Duration) -> Option<Self> {
        Self::of_share(Self::share(span, wanted, got))
    }

    /// `None` if the share is small enough to be the system's own.
    pub(crate) fn of_share(share: f64) -> Option<Self> {
        (share > TAKEN_SHARE).then_some(Self(share))
    }

    /// Whether a run of so many `seconds` is long enough to warn of.
    pub(crate) fn can_tell(seconds: f64) -> bool {
        seconds >= SHORTEST_JUDGED.as_secs_f64()
    }
}

impl fmt::Display for CoresTaken {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "other programs took {:.0}% of the cores' time", 100.0 * self.0)
    }
}
