//! What a study is asked to do.

use std::collections::BTreeSet;
use std::time::Duration;

use super::standard;
use crate::error::{InputError, Result};
use crate::puzzle::Engine;
use crate::puzzle::limits::MAX_THREADS;
use crate::simd::Kernel;
use crate::system::Machine;

/// A projection starts no threads, so it may be for more than a process could have.
const MOST_PROJECTED_THREADS: usize = 1 << 16;
const MOST_ROUNDS: u32 = 10_000;

/// One board and one way to count it. See [`Counter::scale_series`](crate::Counter::scale_series).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Series {
    pub(super) n: u32,
    pub(super) engine: Option<Engine>,
    pub(super) kernel: Option<Kernel>,
    pub(super) split_rows: Option<u32>,
}

impl Series {
    /// An `n` × `n` board, with the counter's own options.
    pub fn new(n: u32) -> Self {
        Self { n, engine: None, kernel: None, split_rows: None }
    }

    /// As [`Counter::engine`](crate::Counter::engine).
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine: Some(engine), ..self }
    }

    /// As [`Counter::kernel`](crate::Counter::kernel).
    #[must_use]
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel: Some(kernel), ..self }
    }

    /// As [`Counter::split_rows`](crate::Counter::split_rows).
    #[must_use]
    pub fn split_rows(self, rows: u32) -> Self {
        Self { split_rows: Some(rows), ..self }
    }
}

/// Which thread counts to time, and how often.
///
/// ```
/// use queencount::{Counter, Study};
///
/// let scaling = Counter::new().scale(12, &Study::new().threads([2]).repeat(2).project([16]))?;
/// assert_eq!(Vec::from_iter(scaling.rows.iter().map(|row| row.threads)), [1, 2]);
/// assert!(scaling.projections[0].speedup <= 16.0);
/// # Ok::<(), queencount::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Study {
    threads: BTreeSet<usize>,
    pub(super) repeat: Option<u32>,
    pub(super) project: BTreeSet<usize>,
    pub(super) label: Option<String>,
    pub(super) sample_for: Option<Duration>,
    pub(super) is_weak: bool,
    pub(super) is_standard: bool,
    pub(super) pins: bool,
    /// Whether to record what each worker did.
    pub(crate) keeps_timeline: bool,
}

impl Study {
    /// The rounds of a study that is given no other number.
    pub const DEFAULT_REPEAT: u32 = 3;

    /// Times 1, 2, 4, … threads up to the usable cores, and also as many threads as there are usable cores and usable
    /// physical cores.
    pub fn new() -> Self {
        Self::default()
    }

    /// Times these thread counts, and one thread as the baseline.
    #[must_use]
    pub fn threads(self, threads: impl IntoIterator<Item = usize>) -> Self {
        Self { threads: threads.into_iter().collect(), ..self }
    }

    /// The rounds, each of which runs every thread count once.
    #[must_use]
    pub fn repeat(self, rounds: u32) -> Self {
        Self { repeat: Some(rounds), ..self }
    }

    /// Also replays the measured tasks on these numbers of workers.
    #[must_use]
    pub fn project(self, threads: impl IntoIterator<Item = usize>) -> Self {
        Self { project: threads.into_iter().collect(), ..self }
    }

    /// Names the study.
    #[must_use]
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Times a fair sample of the real work, about this long on one thread, and not the whole count.
    ///
    /// ```
    /// let study = queencount::Study::new().threads([2]).repeat(1).sample_for(std::time::Duration::from_millis(100));
    /// let scaling = queencount::Counter::new().scale(22, &study)?;
    /// assert_eq!(scaling.runs[0].work, scaling.runs[1].work);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    #[must_use]
    pub fn sample_for(self, length: Duration) -> Self {
        Self { sample_for: Some(length), ..self }
    }

    /// Scales weakly: each run does the sample once for each of its threads.
    #[must_use]
    pub fn weak(self, is_weak: bool) -> Self {
        Self { is_weak, ..self }
    }

    /// Binds each worker to a hardware thread that this process may use: one of each core first, from the fastest, and
    /// then their siblings. Only Linux can.
    #[must_use]
    pub fn pin(self, pins: bool) -> Self {
        Self { pins, ..self }
    }

    /// Times the standard work, once for each thread. Every series must be of the standard work's board.
    #[must_use]
    pub(crate) fn standard(self) -> Self {
        Self { is_standard: true, is_weak: true, ..self }
    }

    pub(super) fn is_sampled(&self) -> bool {
        self.is_standard || self.sample_for.is_some()
    }

    /// The number of rounds. Also refuses the options that do not go together.
    pub(super) fn rounds(&self) -> Result<u32> {
        let rounds = self.repeat.unwrap_or(Self::DEFAULT_REPEAT);
        if !(1..=MOST_ROUNDS).contains(&rounds) {
            return Err(InputError::Rounds { rounds, most: MOST_ROUNDS }.into());
        }
        if self.is_standard && self.sample_for.is_some() {
            return Err(InputError::Conflict("the standard study", "a sample").into());
        }
        if self.is_sampled() && !self.project.is_empty() {
            return Err(InputError::Conflict("a sample", "projections").into());
        }
        if self.is_weak && !self.is_sampled() {
            return Err(InputError::Conflict("weak scaling", "whole counts: it needs a sample").into());
        }
        Ok(rounds)
    }

    /// The thread counts to time, which always include 1.
    pub(super) fn thread_counts(&self, machine: &Machine) -> Result<BTreeSet<usize>> {
        for (counts, most) in [(&self.threads, MAX_THREADS), (&self.project, MOST_PROJECTED_THREADS)] {
            if let Some(&threads) = counts.iter().find(|threads| !(1..=most).contains(threads)) {
                return Err(InputError::ThreadCount { threads, most }.into());
            }
        }
        if !self.threads.is_empty() {
            return Ok(self.threads.iter().copied().chain([1]).collect());
        }
        if self.is_standard {
            return Ok(standard::thread_counts(machine));
        }
        let usual = (0..=MAX_THREADS.ilog2())
            .map(|power| 1 << power)
            .chain([machine.usable_cores, machine.usable_physical_cores]);
        Ok(usual.filter(|threads| (1..=machine.usable_cores).contains(threads)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_thread_counts_are_powers_of_two_and_the_cores() {
        let counts = |usable_cores, usable_physical_cores| {
            let machine =
                Machine { usable_cores, usable_physical_cores, physical_cores: 64, ..Machine::detect() };
            Vec::from_iter(Study::new().thread_counts(&machine).unwrap())
        };
        assert_eq!(counts(24, 12), [1, 2, 4, 8, 12, 16, 24]);
        assert_eq!(counts(12, 6), [1, 2, 4, 6, 8, 12]);
        assert_eq!(counts(3, 64), [1, 2, 3]);
    }
}
