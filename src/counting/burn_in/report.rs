//! The findings of a burn-in.

use std::time::Duration;

use crate::error::{Error, Result};
use crate::method::Kernel;

/// What a burn-in found, however it ended.
pub(crate) struct BurnIn {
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
    pub(crate) fault: Option<Fault>,
}

pub(crate) struct CoreReport {
    /// The hardware thread, or else the worker.
    pub(crate) core: usize,
    pub(crate) pieces: u64,
    /// Over the whole time, where 1 is typical of this machine.
    pub(crate) pace: Option<f64>,
    pub(crate) pace_by_period: Vec<Option<f64>>,
}

pub(crate) struct Fault {
    pub(crate) outvoted: Vec<usize>,
    pub(crate) finding: String,
}

impl BurnIn {
    pub(crate) fn outcome(&self) -> Result<()> {
        match &self.fault {
            Some(fault) => Err(Error::Selftest(format!("  {}", fault.finding))),
            None if self.was_stopped => Err(Error::Stopped),
            None => Ok(()),
        }
    }
}
