//! The part of a count that a study times in place of the whole.

use std::time::Duration;

use super::options::Study;
use super::standard;
use super::statistics::{Doubt, median};
use crate::engines::Job;
use crate::engines::backtrack::{RandomSubtrees, rows_of_a_short_subtree};
use crate::engines::checkerboard::{PlannedTasks, Slices};
use crate::error::Result;
use crate::puzzle::{Board, Engine, Question};
use crate::simd::DetectedKernel;
use crate::workers::{Finished, Pool, Replay, SamplePiece, TaskTimes, Watch, is_sample_length};

/// A sample whose pieces keep fewer of the threads busy says more about itself than about the machine.
const LEAST_BUSY_SHARE: f64 = 0.8;

/// The end of a sample of subtrees is modelled as this many that run on one thread alone.
const SUBTREES_OF_IDLING: f64 = 2.0;

/// What a study timed in place of a whole count.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Sample {
    /// `weak` if each run did the sample once for each of its threads, and else `strong`.
    pub(crate) scaling: String,
    /// What a run's work counts: `cells`, for backtracking `subtrees`, or for the standard work `points`.
    pub(crate) unit: String,
    /// The version of the standard work, if the sample is the standard work.
    pub(crate) standard: Option<u32>,
    /// Each shorter sample that this one starts with, and then the whole sample. Empty if the pieces are not known.
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) starts: Vec<FirstPieces>,
}

/// The first pieces of a sample, which are a shorter sample of the same count.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct FirstPieces {
    pub(crate) pieces: usize,
    /// A checksum of which pieces these are.
    pub(crate) identity: u32,
    /// The pieces' share of one thread's time on the whole sample.
    pub(crate) share: f64,
}

impl Sample {
    pub(super) fn new(engine: Engine, study: &Study) -> Self {
        let unit = match engine {
            _ if study.is_standard => "points",
            Engine::Backtrack => "subtrees",
            _ => "cells",
        };
        Self {
            scaling: if study.is_weak { "weak" } else { "strong" }.to_owned(),
            unit: unit.to_owned(),
            standard: study.is_standard.then_some(standard::VERSION),
            starts: Vec::new(),
        }
    }

    pub(crate) fn is_weak(&self) -> bool {
        self.scaling == "weak"
    }
}

/// The pieces of a sample, ready to run.
pub(super) enum DrawnSample {
    Slices(Box<PlannedTasks>, Slices),
    Subtrees(RandomSubtrees),
}

impl DrawnSample {
    /// Draws a sample of the `job` that takes one thread about this `length` of time. Drawing runs the sample once.
    pub(super) fn of(
        job: Job,
        board: &Board,
        length: Duration,
        kernel: DetectedKernel,
        watch: Watch,
    ) -> Result<Self> {
        match job {
            Job::Checkerboard(planned) => {
                Slices::draw(&planned, length, kernel, watch).map(|slices| Self::Slices(planned, slices))
            }
            Job::Backtrack(_) => {
                RandomSubtrees::draw(board, rows_of_a_short_subtree(board), length, kernel, watch)
                    .map(Self::Subtrees)
            }
        }
    }

    /// The pieces, in the order of running.
    pub(super) fn pieces(&self) -> Vec<SamplePiece> {
        match self {
            Self::Slices(_, slices) => slices.pieces(),
            Self::Subtrees(subtrees) => subtrees.pieces(),
        }
    }

    /// Works out [`Sample::starts`] from the times of the pieces in some `runs` on one thread.
    pub(super) fn starts(&self, runs: &[Vec<TaskTimes>]) -> Vec<FirstPieces> {
        if runs.is_empty() {
            return Vec::new();
        }
        let mut pieces = Vec::from_iter(self.pieces().into_iter().enumerate());
        pieces.sort_by_key(|(_, piece)| piece.place);
        let mut starts = Vec::new();
        let mut identity = crc32fast::Hasher::new();
        // Each `share` holds seconds at first, and is divided by the whole at the end, which must not be 0.
        let mut seconds = f64::MIN_POSITIVE;
        for (task, piece) in pieces {
            identity.update(&piece.identity.to_le_bytes());
            seconds += median(runs.iter().map(|run| run[task].total().as_secs_f64()));
            if is_sample_length(piece.place + 1) {
                starts.push(FirstPieces {
                    pieces: piece.place + 1,
                    identity: identity.clone().finalize(),
                    share: seconds,
                });
            }
        }
        starts.into_iter().map(|start| FirstPieces { share: start.share / seconds, ..start }).collect()
    }

    /// Does the sample `copies` times. The one result is the sum of all that was counted.
    pub(super) fn run(
        &self,
        question: &Question,
        copies: usize,
        pool: &Pool,
        kernel: DetectedKernel,
        watch: Watch,
    ) -> Result<Finished<u128>> {
        Ok(match self {
            Self::Slices(planned, slices) => {
                slices.run(planned, copies, pool, kernel, watch)?.with(|sums| vec![sums[0].total])
            }
            Self::Subtrees(subtrees) => subtrees
                .run(question.board(), copies, pool, kernel, watch)?
                .with(|counts| vec![counts.iter().sum()]),
        })
    }

    /// A doubt, if one copy of the sample has too few pieces to keep these `threads` busy.
    pub(super) fn doubt(&self, threads: usize) -> Option<Doubt> {
        let most_speedup = match self {
            Self::Slices(planned, slices) => {
                let [alone, together] = [1, threads]
                    .map(|threads| Replay::of(&slices.times(), Some(planned.teams()), threads).end);
                alone.div_duration_f64(together)
            }
            // The last few subtrees, of unequal lengths, leave most workers idle.
            Self::Subtrees(subtrees) => {
                1.0 / (1.0 / threads as f64 + SUBTREES_OF_IDLING / subtrees.prefixes().len() as f64)
            }
        };
        (threads > 1 && most_speedup < LEAST_BUSY_SHARE * threads as f64)
            .then_some(Doubt::CoarseSample { threads, most_speedup: most_speedup.max(1.0) })
    }
}
