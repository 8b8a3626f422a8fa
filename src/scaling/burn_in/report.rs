//! The findings of a burn-in.

use std::time::Duration;

use crate::error::{Error, Result};
use crate::simd::Kernel;
use crate::system::{Machine, Seat};

/// What a burn-in found, however it ended.
#[derive(PartialEq)]
pub(crate) struct BurnIn {
    pub(crate) machine: Machine,
    /// When it began.
    pub(crate) date: String,
    pub(crate) kernel: Kernel,
    /// One for each worker.
    pub(crate) cores: Vec<CoreReport>,
    /// Whether the workers were bound to cores. If not, they stand for the cores, and no fault can be placed.
    pub(crate) is_pinned: bool,
    /// The length of each but the last, in which paces are given.
    pub(crate) period: Duration,
    pub(crate) elapsed: Duration,
    /// The results that agreed with an earlier one of another worker.
    pub(crate) checked: u64,
    pub(crate) was_stopped: bool,
    pub(crate) dispute: Option<Dispute>,
}

#[derive(PartialEq)]
pub(crate) struct CoreReport {
    /// Its thread is the worker's own number, if that was not bound.
    pub(crate) seat: Seat,
    pub(crate) pieces: u64,
    /// The points of a score that it earned in a second, on average over the times that it did the standard work.
    pub(crate) points: Option<f64>,
    /// Over the whole time, where 1 is typical of such seats on this machine.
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
