//! The options that every computation shares, and what follows from them.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::error::{InputError, Result};
use crate::puzzle::Board;
use crate::puzzle::Engine;
use crate::puzzle::limits::MAX_THREADS;
use crate::puzzle::{Breakdown, Question};
use crate::simd::DetectedKernel;
use crate::simd::Kernel;
use crate::system::{Need, Shortfall, usable_cores};
use crate::workers::Notice;
use crate::workers::{CancelToken, Pool, Progress, Watch};

/// Boards up to this size are counted in less time than many threads take to start...
const LAST_TINY_BOARD: u32 = 12;
/// ...so by default they get no more than these.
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
    /// These threads and this cancel token, and no other option.
    pub(crate) fn for_inner_work(&self) -> Self {
        Self { threads: self.threads, cancel: self.cancel.clone(), ..Self::default() }
    }

    pub(crate) fn notify(&self, notice: Notice) {
        self.on_notice.iter().for_each(|report| report(&notice));
    }

    pub(crate) fn watch(&self) -> Watch<'_> {
        let on_progress = self.on_progress.as_deref().map(|report| report as _);
        Watch { cancel: self.cancel.as_ref(), on_progress, ..Watch::default() }
    }

    /// The threads that were asked for, in any way, or else the usable cores.
    pub(crate) fn threads_for(&self, n: u32) -> Result<usize> {
        self.threads_up_to(n, MAX_THREADS)
    }

    pub(crate) fn threads_up_to(&self, n: u32, most: usize) -> Result<usize> {
        match self.threads.or_else(Pool::ambient_threads).or_else(|| self.threads_in_environment()) {
            Some(threads) if threads == 0 || threads > most => {
                Err(InputError::ThreadCount { threads, most }.into())
            }
            Some(threads) => Ok(threads),
            None => Ok(usable_cores().min(if n <= LAST_TINY_BOARD { THREADS_FOR_TINY_BOARDS } else { most })),
        }
    }

    /// Takes fewer threads than `asked` if it must, and says so.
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

    pub(crate) fn pool(&self, threads: usize) -> Result<Pool> {
        if self.pinned_to.is_empty() { Pool::new(threads) } else { Pool::pinned(threads, &self.pinned_to) }
    }

    pub(crate) fn detect_kernel(&self) -> Result<DetectedKernel> {
        self.kernel.detect().ok_or_else(|| InputError::MissingKernel(self.kernel).into())
    }

    /// As for rayon, 0 leaves the choice open.
    fn threads_in_environment(&self) -> Option<usize> {
        let text = std::env::var("RAYON_NUM_THREADS").ok().filter(|text| !text.trim().is_empty())?;
        let threads =
            text.trim().parse().inspect_err(|_| self.notify(Notice::BadThreadVariable(text.clone())));
        threads.ok().filter(|&threads| threads > 0)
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

    /// The option that asks for more than a total.
    pub(crate) fn breakdown_option(&self) -> Option<&'static str> {
        self.branch_rows.map(|_| "branches").or(self.squares.then_some("squares"))
    }

    /// The option that only the backtracking engine has.
    pub(crate) fn backtracking_option(&self) -> Option<&'static str> {
        self.split_rows.map(|_| "split rows")
    }

    /// Refuses to take solutions up to symmetry where the question itself has none.
    pub(crate) fn check_unique(&self, board: &Board) -> Result<()> {
        refuse("unique solutions", board.constraints().or(self.breakdown_option()).filter(|_| self.unique))
    }

    /// Refuses the options that `job`, which only the checkerboard engine can do, would have to ignore.
    pub(crate) fn require_checkerboard(&self, job: &'static str) -> Result<()> {
        let engine = (self.engine == Engine::Backtrack).then_some("the backtrack engine");
        refuse(job, engine.or(self.backtracking_option()).or(self.unique.then_some("unique solutions")))
    }

    /// Refuses as [`Self::require_checkerboard`] does, and also branches and squares, for a job that has its own question.
    pub(crate) fn require_checkerboard_alone(&self, job: &'static str) -> Result<()> {
        self.require_checkerboard(job).and(refuse(job, self.breakdown_option()))
    }
}

fn refuse(job: &'static str, option: Option<&'static str>) -> Result<()> {
    option.map_or(Ok(()), |option| Err(InputError::Conflict(job, option).into()))
}

impl fmt::Debug for Settings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Settings");
        fields.field("threads", &self.threads).field("engine", &self.engine).field("kernel", &self.kernel);
        fields
            .field("branch_rows", &self.branch_rows)
            .field("squares", &self.squares)
            .field("split_rows", &self.split_rows)
            .field("unique", &self.unique)
            .finish_non_exhaustive()
    }
}
