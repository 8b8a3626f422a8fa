//! The findings of a burn-in.

use std::time::Duration;

use crate::error::{Error, Result};
use crate::simd::Kernel;
use crate::system::{Machine, Seat};

/// A pace this far below another is more than noise.
const CLEARLY_SLOWER: f64 = 0.85;

/// What a burn-in found, however it ended.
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
    pub(crate) fault: Option<Fault>,
}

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

pub(crate) struct Fault {
    pub(crate) outvoted: Vec<usize>,
    pub(crate) finding: String,
}

fn mean(paces: impl Iterator<Item = f64>) -> f64 {
    let paces = Vec::from_iter(paces);
    paces.iter().sum::<f64>() / paces.len() as f64
}

impl CoreReport {
    /// Compares it with the others of `all` that should be as fast.
    pub(crate) fn is_clearly_slower(&self, all: &[Self]) -> bool {
        let others =
            all.iter().filter(|other| !std::ptr::eq(*other, self) && other.seat.class() == self.seat.class());
        self.pace.is_some_and(|pace| pace < CLEARLY_SLOWER * mean(others.filter_map(|other| other.pace)))
    }
}

impl BurnIn {
    /// The time after which all cores together were clearly slower than in some period before.
    pub(crate) fn slowed_after(&self) -> Option<Duration> {
        let in_period =
            |period: usize| mean(self.cores.iter().filter_map(|core| core.pace_by_period[period]));
        let has_slowed = |&period: &usize| {
            (0..period).any(|before| in_period(period) < CLEARLY_SLOWER * in_period(before))
        };
        // The last period is seldom whole.
        let mut whole = 1..self.cores[0].pace_by_period.len().saturating_sub(1);
        whole.find(has_slowed).map(|slower| self.period * slower as u32)
    }

    /// Those of all cores together, if each has some.
    pub(crate) fn points(&self) -> Option<f64> {
        self.cores.iter().map(|core| core.points).sum()
    }

    pub(crate) fn outcome(&self) -> Result<()> {
        match &self.fault {
            Some(fault) => Err(Error::Selftest(format!("  {}", fault.finding))),
            None if self.was_stopped => Err(Error::Stopped),
            None => Ok(()),
        }
    }
}
