//! The options that every computation shares.

use std::fmt;
use std::sync::Arc;

use crate::board::Board;
use crate::data::Engine;
use crate::error::{InputError, Result};
use crate::kernel::Kernel;
use crate::limits::MAX_THREADS;
use crate::notice::Notice;
use crate::question::{Breakdown, Question};
use crate::schedule::{CancelToken, Crew, Progress, Watch};
use crate::simd::Backend;
use crate::system::{Need, Shortfall};

/// Boards up to this size are counted in less time than many threads take to start...
const LAST_TINY_BOARD: u32 = 12;
/// ...so by default they get no more than these.
const THREADS_FOR_TINY_BOARDS: usize = 4;

type Callback<T> = Option<Arc<dyn Fn(&T) + Send + Sync>>;

/// Options, and the computations that take them. Options are checked when a computation starts.
///
/// ```
/// use queencount::{Counter, Engine, Kernel};
///
/// let count = Counter::new().threads(2).engine(Engine::Backtrack).kernel(Kernel::Portable).count(10)?;
/// assert_eq!((count.total, count.threads), (724, 2));
/// # Ok::<(), queencount::Error>(())
/// ```
///
/// Called inside a rayon pool, it works on that pool's threads unless told to take more:
///
/// ```
/// let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build()?;
/// assert_eq!(pool.install(|| queencount::Counter::new().count(13))?.threads, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
pub struct Counter {
    threads: Option<usize>,
    pub(crate) engine: Engine,
    pub(crate) kernel: Kernel,
    branch_rows: Option<u32>,
    squares: bool,
    pub(crate) split_rows: Option<u32>,
    pub(crate) unique: bool,
    cancel: Option<CancelToken>,
    on_progress: Callback<Progress>,
    on_notice: Callback<Notice>,
}

impl Counter {
    /// The default options: all cores, and the fastest engine and kernel.
    pub fn new() -> Self {
        Self::default()
    }

    /// The threads to work on, from 1 to [`MAX_THREADS`]. The default is the size of the caller's rayon pool,
    /// else `RAYON_NUM_THREADS`, else the cores that this process may use. Fewer run when there are fewer
    /// tasks, or when more would not fit in memory.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// The method of counting.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// The vector instructions to use.
    #[must_use]
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Also counts each placement of the first 1 or 2 rows, in [`Count::branches`](crate::Count::branches).
    ///
    /// ```
    /// let count = queencount::Counter::new().branches(1).count(4)?;
    /// assert_eq!(Vec::from_iter(count.branches.iter().map(|branch| branch.count)), [0, 1, 1, 0]);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    #[must_use]
    pub fn branches(self, rows: u32) -> Self {
        Self { branch_rows: Some(rows), ..self }
    }

    /// Also counts the solutions that have a queen on each square, in [`Count::squares`](crate::Count::squares). It
    /// cannot be combined with branches.
    ///
    /// ```
    /// let count = queencount::Counter::new().squares(true).count(8)?;
    /// assert_eq!(count.squares[0], [4, 8, 16, 18, 18, 16, 8, 4]);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    #[must_use]
    pub fn squares(self, squares: bool) -> Self {
        Self { squares, ..self }
    }

    /// Backtracks with one task for each placement of this many rows, however many threads there are.
    #[must_use]
    pub fn split_rows(self, rows: u32) -> Self {
        Self { split_rows: Some(rows), ..self }
    }

    /// Counts or lists solutions up to rotation and reflection. It needs an empty board, and no branches or squares.
    ///
    /// ```
    /// let count = queencount::Counter::new().unique(true).count(8)?;
    /// assert_eq!((count.total, count.classes.unwrap().of_four), (12, 1));
    /// # Ok::<(), queencount::Error>(())
    /// ```
    #[must_use]
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// Lets `token` stop the work, with [`Error::Stopped`](crate::Error::Stopped).
    #[must_use]
    pub fn cancel_token(self, token: CancelToken) -> Self {
        Self { cancel: Some(token), ..self }
    }

    /// Calls `report` about ten times a second, on a thread that is no worker, and once more at the end.
    ///
    /// ```
    /// let (sender, fractions) = std::sync::mpsc::channel();
    /// queencount::Counter::new().on_progress(move |progress| sender.send(progress.fraction).unwrap()).count(13)?;
    /// assert_eq!(fractions.try_iter().last(), Some(1.0));
    /// # Ok::<(), queencount::Error>(())
    /// ```
    #[must_use]
    pub fn on_progress(self, report: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Arc::new(report)), ..self }
    }

    /// Calls `report` with whatever the user should know, such as that fewer threads run.
    #[must_use]
    pub fn on_notice(self, report: impl Fn(&Notice) + Send + Sync + 'static) -> Self {
        Self { on_notice: Some(Arc::new(report)), ..self }
    }

    /// The same threads and cancel token, and no other option.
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
        match self.threads.or_else(Crew::ambient_threads).or_else(|| self.threads_in_environment()) {
            Some(threads) if threads == 0 || threads > most => {
                Err(InputError::ThreadCount { threads, most }.into())
            }
            Some(threads) => Ok(threads),
            None => {
                Ok(num_cpus::get().min(if n <= LAST_TINY_BOARD { THREADS_FOR_TINY_BOARDS } else { most }))
            }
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

    pub(crate) fn backend(&self) -> Result<Backend> {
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

    /// The same, for a job that takes no question from the options.
    pub(crate) fn require_plain_checkerboard(&self, job: &'static str) -> Result<()> {
        self.require_checkerboard(job).and(refuse(job, self.breakdown_option()))
    }
}

fn refuse(job: &'static str, option: Option<&'static str>) -> Result<()> {
    option.map_or(Ok(()), |option| Err(InputError::Conflict(job, option).into()))
}

impl fmt::Debug for Counter {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Counter");
        fields.field("threads", &self.threads).field("engine", &self.engine).field("kernel", &self.kernel);
        fields
            .field("branch_rows", &self.branch_rows)
            .field("squares", &self.squares)
            .field("split_rows", &self.split_rows)
            .field("unique", &self.unique)
            .finish_non_exhaustive()
    }
}
