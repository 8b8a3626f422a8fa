//! The options that every computation shares, and what follows from them.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::error::{InputError, Result};
use crate::puzzle::limits::MAX_THREADS;
use crate::puzzle::{Board, Breakdown, Engine, Question};
use crate::simd::{DetectedKernel, Kernel};
use crate::system::{Need, Shortfall, usable_cores};
use crate::workers::{CancelToken, Notice, Pool, Progress, Watch};

/// Boards up to this size are counted in less time than many threads take to start.
const LAST_TINY_BOARD: u32 = 12;
/// The most threads that a tiny board gets by default.
const THREADS_FOR_TINY_BOARDS: usize = 4;

pub(crate) type Callback<T> = Option<Arc<dyn Fn(&T) + Send + Sync>>;

/// What a [`Counter`](crate::Counter) has been told.
#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub(crate) threads: Option<usize>,
    pub(crate) engine: Engine,
    pub(crate) kernel: Kernel,
    pub(crate) branch_rows: Option<u32>,
    pub(crate) squares: bool,
    pub(crate) split_rows: Option<u32>,
    pub(crate) unique: bool,
    /// A count stops after this long.
    pub(crate) time_limit: Option<Duration>,
    /// A study binds a count's workers to these hardware threads in turn, if there are any.
    pub(crate) pinned_to: Vec<usize>,
    /// A study may time one thread on the finer tasks of this many.
    pub(crate) threads_to_cut_for: Option<usize>,
    pub(crate) cancel: Option<CancelToken>,
    pub(crate) on_progress: Callback<Progress>,
    pub(crate) on_notice: Callback<Notice>,
}

impl Settings {
    /// Settings with the same threads and cancel token, and no other option.
    pub(crate) fn for_inner_work(&self) -> Self {
        Self { threads: self.threads, cancel: self.cancel.clone(), ..Self::default() }
    }

    pub(crate) fn notify(&self, notice: Notice) {
        if let Some(report) = &self.on_notice {
            report(&notice);
        }
    }

    pub(crate) fn watch(&self) -> Watch<'_> {
        let on_progress = self.on_progress.as_deref().map(|report| report as _);
        Watch { cancel: self.cancel.as_ref(), on_progress, ..Watch::default() }
    }

    /// The threads that were asked for, in any way, or else the usable cores.
    pub(crate) fn threads_for(&self, n: u32) -> Result<usize> {
        self.threads_up_to(n, MAX_THREADS)
    }

    /// As [`Self::threads_for`], with another limit. The option comes first, then the caller's rayon pool, then the
    /// environment.
    pub(crate) fn threads_up_to(&self, n: u32, most: usize) -> Result<usize> {
        match self.threads.or_else(Pool::ambient_threads).or_else(|| self.threads_in_environment()) {
            Some(threads) if threads == 0 || threads > most => {
                Err(InputError::ThreadCount { threads, most }.into())
            }
            Some(threads) => Ok(threads),
            None if n <= LAST_TINY_BOARD => Ok(usable_cores().min(THREADS_FOR_TINY_BOARDS)),
            None => Ok(usable_cores().min(most)),
        }
    }

    /// Takes fewer threads than `asked` if their `need` is more than the free memory, and says so. Fails if not even one fits.
    pub(crate) fn threads_that_fit(&self, asked: usize, need: Need) -> Result<usize> {
        match need.fit(asked) {
            (0, Some(shortfall)) => Err(InputError::from(shortfall).into()),
            (used, Some(Shortfall { threads, needed, free })) => {
                self.notify(Notice::FewerThreads {
                    asked,
                    used,
                    each: needed.saturating_sub(need.shared) / threads as u64,
                    free,
                });
                Ok(used)
            }
            (used, None) => Ok(used),
        }
    }

    /// Fails unless all these `threads` fit in the free memory, for work that is of no use on fewer.
    pub(crate) fn require_memory_for(threads: usize, need: Need) -> Result<()> {
        let (_, shortfall) = need.fit(threads);
        match shortfall {
            Some(shortfall) => Err(InputError::from(shortfall).into()),
            None => Ok(()),
        }
    }

    pub(crate) fn pool(&self, threads: usize) -> Result<Pool> {
        if self.pinned_to.is_empty() { Pool::new(threads) } else { Pool::pinned(threads, &self.pinned_to) }
    }

    pub(crate) fn detect_kernel(&self) -> Result<DetectedKernel> {
        self.kernel.detect().ok_or_else(|| InputError::MissingKernel(self.kernel).into())
    }

    /// Reads `RAYON_NUM_THREADS`. As for rayon, 0 leaves the choice open.
    fn threads_in_environment(&self) -> Option<usize> {
        let text = std::env::var("RAYON_NUM_THREADS").ok().filter(|text| !text.trim().is_empty())?;
        let Ok(threads) = text.trim().parse() else {
            self.notify(Notice::BadThreadVariable(text));
            return None;
        };
        (threads > 0).then_some(threads)
    }

    /// What the options ask about `board`.
    pub(crate) fn question(&self, board: &Board) -> Result<Question> {
        self.check_unique(board)?;
        let breakdown = match (self.branch_rows, self.squares) {
            (Some(_), true) => return Err(InputError::Conflict("squares", "branches").into()),
            (Some(rows), false) => Breakdown::Branches(rows),
            (None, true) => Breakdown::Squares,
            (None, false) => Breakdown::None,
        };
        Ok(Question::new(board, breakdown)?)
    }

    /// The name of an option that is set and asks for more than a total.
    pub(crate) fn breakdown_option(&self) -> Option<&'static str> {
        self.branch_rows.map(|_| "branches").or(self.squares.then_some("squares"))
    }

    /// The name of an option that is set and that only the backtracking engine has.
    pub(crate) fn backtracking_option(&self) -> Option<&'static str> {
        self.split_rows.map(|_| "splitting by rows")
    }

    /// Refuses to take solutions up to symmetry where the question itself has none.
    pub(crate) fn check_unique(&self, board: &Board) -> Result<()> {
        refuse("unique solutions", board.constraints().or(self.breakdown_option()).filter(|_| self.unique))
    }

    /// Refuses the options that a `computation`, which only the checkerboard engine can do, would have to ignore.
    pub(crate) fn require_checkerboard(&self, computation: &'static str) -> Result<()> {
        let engine = (self.engine == Engine::Backtrack).then_some("the backtrack engine");
        refuse(
            computation,
            engine.or(self.backtracking_option()).or(self.unique.then_some("unique solutions")),
        )
    }

    /// Refuses as [`Self::require_checkerboard`] does, and also branches and squares, for a computation that has its
    /// own question.
    pub(crate) fn require_checkerboard_alone(&self, computation: &'static str) -> Result<()> {
        self.require_checkerboard(computation)?;
        refuse(computation, self.breakdown_option())
    }
}

/// Fails if there is an `option`, which the `computation` cannot be combined with.
fn refuse(computation: &'static str, option: Option<&'static str>) -> Result<()> {
    match option {
        Some(option) => Err(InputError::Conflict(computation, option).into()),
        None => Ok(()),
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Settings")
            .field("threads", &self.threads)
            .field("engine", &self.engine)
            .field("kernel", &self.kernel)
            .field("branch_rows", &self.branch_rows)
            .field("squares", &self.squares)
            .field("split_rows", &self.split_rows)
            .field("unique", &self.unique)
            .finish_non_exhaustive()
    }
}
