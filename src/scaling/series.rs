//! What a study found of one series.

use super::projection::Projection;
use super::sample::Sample;
use super::standard::Score;
use super::statistics::{Amdahl, ScalingRow, TimedRun};
use crate::puzzle::Engine;
use crate::simd::Kernel;
use crate::system::Machine;
use crate::workers::Interval;

/// What a study measured of one series. Each run did what a count does on its threads, and was checked.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Scaling {
    /// The size of the board.
    pub n: u32,
    /// The engine that ran, never [`Engine::Auto`].
    pub engine: Engine,
    /// The kernel that ran, never [`Kernel::Auto`].
    pub kernel: Kernel,
    /// The rows whose placements were the backtracking engine's tasks, on the most threads.
    pub split_rows: Option<u32>,
    /// The rows at which backtracking was split, if the options fixed them for all the runs.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub fixed_split_rows: Option<u32>,
    /// The tasks in a run on the most threads.
    #[cfg_attr(feature = "serde", serde(default))]
    pub tasks: usize,
    /// False if the study was stopped before its last run.
    #[cfg_attr(feature = "serde", serde(default))]
    pub finished: bool,
    /// What tells this series from the other series of its study, such as `N=16, backtrack split at 2 rows, avx2`.
    #[cfg_attr(feature = "serde", serde(default))]
    pub name: String,
    /// The name that [`Study::label`](crate::Study::label) gave the study.
    pub label: Option<String>,
    /// What was timed, if not the whole count.
    pub(crate) sample: Option<Sample>,
    /// Whether the workers were bound to cores.
    #[cfg_attr(feature = "serde", serde(default, rename = "pinned"))]
    pub is_pinned: bool,
    /// Why the numbers may mislead.
    #[cfg_attr(feature = "serde", serde(default))]
    pub warnings: Vec<String>,
    /// When the study began, in UTC, as in `2026-12-30T08:00:00Z`.
    pub date: Option<String>,
    /// What the [standard study](crate::Counter::score) gives.
    pub score: Option<Score>,
    /// The machine.
    pub machine: Machine,
    /// The runs, summed up by rising thread count.
    #[cfg_attr(feature = "serde", serde(default))]
    pub rows: Vec<ScalingRow>,
    pub(crate) amdahl: Option<Amdahl>,
    /// What [`Study::project`](crate::Study::project) asked for.
    #[cfg_attr(feature = "serde", serde(default))]
    pub projections: Vec<Projection>,
    /// Each timed run, in the order of running.
    pub runs: Vec<TimedRun>,
    /// The last run on the most threads so far, if the study keeps that.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) timeline: Vec<Interval>,
    /// For each of the timeline's tasks that is a subtree, the columns of its first queens.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) task_names: Vec<String>,
}

impl Scaling {
    /// The share of the work that acts as if it were serial, by a fit of Amdahl's law. The fit needs three rows that had a
    /// core for each thread.
    pub fn serial_fraction(&self) -> Option<f64> {
        self.amdahl.map(|fit| fit.serial_fraction)
    }

    pub(crate) fn name_from_options(&self) -> String {
        let split = self
            .fixed_split_rows
            .map(|rows| format!(" split at {rows} row{}", if rows == 1 { "" } else { "s" }));
        format!("N={}, {}{}, {}", self.n, self.engine, split.unwrap_or_default(), self.kernel)
    }
}
