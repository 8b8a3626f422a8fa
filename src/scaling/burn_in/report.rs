//! The findings of a burn-in.

use std::time::Duration;

use crate::error::{Error, Result};
use crate::simd::Kernel;
use crate::system::{Machine, Seat};

/// What a burn-in found, however it ended.
#[derive(PartialEq)]
pub(crate) struct BurnIn {
    pub(crate) machine: Machine,
    /// When the burn-in began.
    pub(crate) date: String,
    pub(crate) kernel: Kernel,
    /// A report for each worker.
    pub(crate) cores: Vec<CoreReport>,
    /// Whether the workers were bound to cores. If not, they stand for the cores, and no fault can be placed.
    pub(crate) is_pinned: bool,
    /// The length of the periods for which paces are given. The last period may be shorter.
    pub(crate) period: Duration,
    pub(crate) elapsed: Duration,
    /// The results that agreed with an earlier one of another worker.
    pub(crate) checked: u64,
    pub(crate) was_stopped: bool,
    pub(crate) dispute: Option<Dispute>,
}

/// How one worker did.
#[derive(PartialEq)]
pub(crate) struct CoreReport {
    /// Where the worker ran. For a worker that was not bound, the seat's thread is the worker's own number.
    pub(crate) seat: Seat,
    pub(crate) pieces: u64,
    /// The points of a score that the worker earned in a second, on average over the times that it did the standard work.
    pub(crate) points: Option<f64>,
    /// The pace over the whole time, where 1 is typical of such seats on this machine.
    pub(crate) pace: Option<f64>,
    pub(crate) pace_by_period: Vec<Option<f64>>,
}

/// Results of the same piece that differ.
#[derive(PartialEq)]
pub(crate) struct Dispute {
    pub(crate) outvoted: Vec<usize>,
    pub(crate) finding: String,
}

impl BurnIn {
    pub(crate) fn outcome(&self) -> Result<()> {
        match &self.dispute {
            Some(dispute) => Err(Error::Selftest(format!("  {}", dispute.finding))),
            None if self.was_stopped => Err(Error::Stopped),
            None => Ok(()),
        }
    }
}
