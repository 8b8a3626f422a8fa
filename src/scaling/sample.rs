//! The part of a count that a study times in place of the whole.

use std::time::Duration;

use super::statistics::Doubt;
use crate::backtrack::{RandomSubtrees, rows_of_a_short_subtree};
use crate::board::Board;
use crate::checkerboard::{Slices, Workload};
use crate::counting::Job;
use crate::error::Result;
use crate::question::Question;
use crate::schedule::{Replay, Watch, Worked, Workers};
use crate::simd::Backend;

/// A sample whose pieces keep fewer of the threads busy says more about itself than about the machine.
const LEAST_BUSY_SHARE: f64 = 0.8;

/// What a study timed in place of a whole count.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Sample {
    /// `weak` if each run did it once for each of its threads, and else `strong`.
    pub(crate) scaling: String,
    /// What a run's work counts: `cells`, or for backtracking `subtrees`.
    pub(crate) unit: String,
}

impl Sample {
    pub(super) fn new(unit: &str, is_weak: bool) -> Self {
        Self { scaling: if is_weak { "weak" } else { "strong" }.to_owned(), unit: unit.to_owned() }
    }

    pub(crate) fn is_weak(&self) -> bool {
        self.scaling == "weak"
    }
}

pub(super) enum Drawn {
    Slices(Box<Workload>, Slices),
    Subtrees(RandomSubtrees),
}

impl Drawn {
    /// This runs it once, on one thread.
    pub(super) fn of(
        job: Job,
        board: &Board,
        length: Duration,
        backend: Backend,
        watch: Watch,
    ) -> Result<Self> {
        match job {
            Job::Checkerboard(workload) => {
                Slices::draw(&workload, length, backend, watch).map(|slices| Self::Slices(workload, slices))
            }
            Job::Backtrack(_) => {
                RandomSubtrees::draw(board, rows_of_a_short_subtree(board), length, backend, watch)
                    .map(Self::Subtrees)
            }
        }
    }

    pub(super) fn tasks(&self) -> usize {
        match self {
            Self::Slices(_, slices) => slices.times().len(),
            Self::Subtrees(subtrees) => subtrees.len(),
        }
    }

    pub(super) fn work(&self) -> f64 {
        match self {
            Self::Slices(_, slices) => slices.cells(),
            Self::Subtrees(subtrees) => subtrees.len() as f64,
        }
    }

    /// Does it `copies` times. The one result is the sum of all that it counted.
    pub(super) fn run(
        &self,
        question: &Question,
        copies: usize,
        workers: &Workers,
        backend: Backend,
        watch: Watch,
    ) -> Result<Worked<u128>> {
        Ok(match self {
            Self::Slices(workload, slices) => {
                slices.run(workload, copies, workers, backend, watch)?.with(|sums| vec![sums[0].total])
            }
            Self::Subtrees(subtrees) => subtrees
                .run(question.board(), copies, workers, backend, watch)?
                .with(|counts| vec![counts.iter().sum()]),
        })
    }

    /// Whether one copy is too coarse for these threads.
    pub(super) fn doubt(&self, threads: usize) -> Option<Doubt> {
        let most_speedup = match self {
            Self::Slices(workload, slices) => {
                let [alone, together] = [1, threads]
                    .map(|threads| Replay::of(&slices.times(), Some(workload.teams()), threads).end);
                alone.div_duration_f64(together)
            }
            // The last few, of unequal lengths, leave most workers idle.
            Self::Subtrees(subtrees) => 1.0 / (1.0 / threads as f64 + 2.0 / subtrees.len() as f64),
        };
        (threads > 1 && most_speedup < LEAST_BUSY_SHARE * threads as f64)
            .then_some(Doubt::CoarseSample { threads, most_speedup: most_speedup.max(1.0) })
    }
}
