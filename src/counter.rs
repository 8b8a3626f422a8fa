//! The library's front: a counter holds the options, and starts every computation.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::compute::{
    self, Counted, Estimate, ProfiledCount, SelfCheck, all_passed, count_term, count_unique_of,
    estimate_board, list_branches, list_first_solutions, list_solutions, profile_board, self_checks,
};
use crate::engines::{Settings, seconds_of_question};
use crate::error::{Error, InputError, Result};
use crate::journal::{Audit, AuditReport, AutomaticFiles, Journal, Ledger, Saving, run_audit};
use crate::puzzle::{Board, BranchStep, Count, Engine, Solution};
use crate::scaling::{BurnIn, STANDARD_N, Scaling, Series, Study, burn_in, run_study};
use crate::simd::Kernel;
use crate::workers::{CancelToken, Notice, Progress};

/// The number of solutions on an `n` × `n` board, with the default options of a [`Counter`].
pub fn count(n: u32) -> Result<u128> {
    Ok(Counter::new().count(n)?.total)
}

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
/// Called inside a rayon pool, a counter works on that pool's threads unless told to take more:
///
/// ```
/// let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build()?;
/// assert_eq!(pool.install(|| queencount::Counter::new().count(13))?.threads, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Counter {
    settings: Settings,
    saving: Saving,
}

/// The options.
impl Counter {
    /// The default options: all cores, and the fastest engine and kernel.
    pub fn new() -> Self {
        Self::default()
    }

    /// The threads to work on, from 1 to 4096. The default is the size of the caller's rayon pool,
    /// else `RAYON_NUM_THREADS`, else the cores that this process may use. Fewer run when there are fewer
    /// tasks, or when more would not fit in memory.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { settings: Settings { threads: Some(threads), ..self.settings }, ..self }
    }

    /// The engine to count with.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { settings: Settings { engine, ..self.settings }, ..self }
    }

    /// The vector instructions to use.
    #[must_use]
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { settings: Settings { kernel, ..self.settings }, ..self }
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
        Self { settings: Settings { branch_rows: Some(rows), ..self.settings }, ..self }
    }

    /// Also counts the solutions that have a queen on each square, in [`Count::squares`](crate::Count::squares). This option
    /// cannot be combined with branches.
    ///
    /// ```
    /// let count = queencount::Counter::new().squares(true).count(8)?;
    /// assert_eq!(count.squares[0], [4, 8, 16, 18, 18, 16, 8, 4]);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    #[must_use]
    pub fn squares(self, squares: bool) -> Self {
        Self { settings: Settings { squares, ..self.settings }, ..self }
    }

    /// Backtracks with one task for each placement of this many rows, however many threads there are. On a board that is its
    /// own mirror image, a task also stands for the mirror image of its placement.
    #[must_use]
    pub fn split_rows(self, rows: u32) -> Self {
        Self { settings: Settings { split_rows: Some(rows), ..self.settings }, ..self }
    }

    /// Counts or lists solutions up to rotation and reflection. This needs an empty board, and no branches or squares.
    ///
    /// ```
    /// let count = queencount::Counter::new().unique(true).count(8)?;
    /// assert_eq!((count.total, count.classes.unwrap().of_four), (12, 1));
    /// # Ok::<(), queencount::Error>(())
    /// ```
    #[must_use]
    pub fn unique(self, unique: bool) -> Self {
        Self { settings: Settings { unique, ..self.settings }, ..self }
    }

    /// Has a count record its work in `journal`, and do only the units that the journal lacks. So after a stop, the
    /// same call resumes. Only the checkerboard engine can keep a journal. On a board where that engine would take days
    /// and backtracking a thousandth of the time, the count does not begin unless the engine is [asked
    /// for](Self::engine).
    ///
    /// If the journal is removed, replaced or cut short meanwhile, the count repairs it or fails. When the count succeeds, the
    /// file at that path holds every unit that it did not skip.
    #[must_use]
    pub fn journal(self, journal: Journal) -> Self {
        Self { saving: Saving::Named(journal), ..self }
    }

    /// Has a count save itself in `directory` and resume from there, if it takes one core longer than about `shortest`
    /// and the checkerboard engine is the faster. No fault of the file ends the count. This takes the place of any
    /// [`journal`](Self::journal).
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// let directory = tempfile::tempdir()?;
    /// let counter = queencount::Counter::new().save_in(directory.path(), Duration::ZERO);
    /// let count = counter.count(14)?;
    /// assert!(counter.count(14)?.resumed);
    /// let finished = count.put_journal_away()?.unwrap();
    /// assert_eq!(queencount::Ledger::open([finished])?.count()?.unwrap().total, count.total);
    /// assert!(!counter.count(14)?.resumed);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn save_in(self, directory: impl Into<PathBuf>, shortest: Duration) -> Self {
        Self { saving: Saving::Automatic { directory: directory.into(), shortest }, ..self }
    }

    /// Stops a count after this long, with [`Error::Stopped`].
    #[must_use]
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { settings: Settings { time_limit: Some(limit), ..self.settings }, ..self }
    }

    /// Lets `token` stop the work, with [`Error::Stopped`].
    #[must_use]
    pub fn cancel_token(self, token: CancelToken) -> Self {
        Self { settings: Settings { cancel: Some(token), ..self.settings }, ..self }
    }

    /// Calls `report` about ten times a second, and once more at the end. Reporting never holds a worker up.
    /// If `report` panics, the work stops and the panic goes on in the caller.
    ///
    /// ```
    /// let (sender, fractions) = std::sync::mpsc::channel();
    /// queencount::Counter::new().on_progress(move |progress| sender.send(progress.fraction).unwrap()).count(13)?;
    /// assert_eq!(fractions.try_iter().last(), Some(1.0));
    /// # Ok::<(), queencount::Error>(())
    /// ```
    #[must_use]
    pub fn on_progress(self, report: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { settings: Settings { on_progress: Some(Arc::new(report)), ..self.settings }, ..self }
    }

    /// Calls `report` with whatever the user should know, such as that fewer threads run. A panic in `report`
    /// stops the work too.
    #[must_use]
    pub fn on_notice(self, report: impl Fn(&Notice) + Send + Sync + 'static) -> Self {
        Self { settings: Settings { on_notice: Some(Arc::new(report)), ..self.settings }, ..self }
    }
}

/// The computations. Each ends with [`Error::Stopped`] if it is stopped.
impl Counter {
    /// Counts the solutions on an empty `n` × `n` board, and checks the total against the published one.
    pub fn count(&self, n: u32) -> Result<Count> {
        self.count_board(&Board::new(n)?)
    }

    /// Counts the solutions on a board that may have given queens and blocked squares.
    pub fn count_board(&self, board: &Board) -> Result<Count> {
        if matches!(&self.saving, Saving::Named(journal) if journal.is_a_shard()) {
            return Err(InputError::Conflict(
                "a shard, which gives no total,",
                "any call but count_journaled",
            )
            .into());
        }
        self.run_count(board)?.count.ok_or(Error::Stopped)
    }

    /// Counts, and also tells what a journal holds after a stop.
    pub(crate) fn run_count(&self, board: &Board) -> Result<Counted> {
        compute::count(&self.settings, board, &self.saving, self.settings.watch())
    }

    /// Counts with this [`journal`](Self::journal), which may be of a [shard](Journal::shard). A shard gives no count:
    /// merge its journal in a [`Ledger`].
    pub fn count_journaled(&self, n: u32, journal: &Journal) -> Result<Option<Count>> {
        self.count_board_journaled(&Board::new(n)?, journal)
    }

    /// As [`count_journaled`](Self::count_journaled), for a board that may have given queens and blocked squares.
    ///
    /// ```
    /// use queencount::{Board, BranchStep, Counter, Journal, Ledger, Square};
    ///
    /// let (file, board) = (tempfile::NamedTempFile::new()?, Board::new(8)?.block(Square::new(0, 0))?);
    /// let count = Counter::new().squares(true).count_board_journaled(&board, &Journal::new(file.path()))?.unwrap();
    /// assert_eq!((count.total, count.squares[0][0]), (88, 0));
    /// assert_eq!(Ledger::open([file.path()])?.count()?.unwrap().squares, count.squares);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn count_board_journaled(&self, board: &Board, journal: &Journal) -> Result<Option<Count>> {
        let counted = self.clone().journal(journal.clone()).run_count(board)?;
        if counted.saved.is_some_and(|run| run.is_finished()) {
            Ok(counted.count)
        } else {
            Err(Error::Stopped)
        }
    }

    /// Derives the count up to rotation and reflection from that of an empty board, and checks it against the published
    /// one. Only the solutions that a half turn keeps are searched for.
    ///
    /// ```
    /// let counter = queencount::Counter::new();
    /// assert_eq!(counter.count_unique_of(&counter.count(8)?)?.total, 12);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn count_unique_of(&self, count: &Count) -> Result<Count> {
        count_unique_of(&self.settings, count)
    }

    /// Counts the solutions whose queens on even squares (row + column even) stand in exactly `rows`, where
    /// bit `r` is row `r`. A term has no symmetry weight, so a board's total is the sum of all its terms.
    ///
    /// ```
    /// assert_eq!(queencount::Counter::new().term(15, 0x76c)?.total, 720);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn term(&self, n: u32, rows: u32) -> Result<Count> {
        count_term(&self.settings, n, rows)
    }

    /// Counts the [`branches`](Self::branches) by backtracking, and measures what each costs.
    ///
    /// ```
    /// let profiled = queencount::Counter::new().branches(1).profile(&queencount::Board::new(8)?)?;
    /// assert_eq!((profiled.count.total, profiled.profile.nodes_by_task.len()), (92, 4));
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn profile(&self, board: &Board) -> Result<ProfiledCount> {
        profile_board(&self.settings, board)
    }

    /// Searches, on all threads unless few squares are open, and hands `take` the solutions in lexicographic order, a
    /// batch at a time, until `take` breaks. `take` runs on the caller's thread, and may be as slow as it likes.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let mut solutions = Vec::new();
    /// queencount::Counter::new().unique(true).list(&queencount::Board::new(8)?, |batch| {
    ///     solutions.extend_from_slice(batch);
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(solutions.len(), 12);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn list(&self, board: &Board, take: impl FnMut(&[Solution]) -> ControlFlow<()>) -> Result<()> {
        list_solutions(&self.settings, board, take)
    }

    /// Lists as [`list`](Self::list) does, but no more than the first `limit` solutions. On a board with given queens or
    /// blocked squares, two searches race for them. So they may come far sooner, though all of them would take up to twice as long.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let mut solutions = Vec::new();
    /// queencount::Counter::new().list_first(&queencount::Board::new(20)?, 3, |batch| {
    ///     solutions.extend_from_slice(batch);
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(solutions.len(), 3);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn list_first(
        &self,
        board: &Board,
        limit: u64,
        take: impl FnMut(&[Solution]) -> ControlFlow<()>,
    ) -> Result<()> {
        list_first_solutions(&self.settings, board, limit, take)
    }

    /// Lists as [`list`](Self::list) does, and tells `take` where each branch begins and ends, with its count. Branches that have
    /// no solution are among them. They are of one row, unless [`branches`](Self::branches) asks for two.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// use queencount::{Board, BranchStep, Counter};
    ///
    /// let mut solutions = Vec::new();
    /// let mut branches = Vec::new();
    /// Counter::new().list_branches(&Board::new(4)?, |step| {
    ///     match step {
    ///         BranchStep::Begin(_) => {}
    ///         BranchStep::Solutions(more) => solutions.extend_from_slice(more),
    ///         BranchStep::End(branch) => branches.push((branch.count, std::mem::take(&mut solutions))),
    ///     }
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(Vec::from_iter(branches.iter().map(|(count, _)| *count)), [0, 1, 1, 0]);
    /// assert_eq!(branches[1].1[0].columns(), [1, 3, 0, 2]);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn list_branches(
        &self,
        board: &Board,
        take: impl FnMut(BranchStep) -> ControlFlow<()>,
    ) -> Result<()> {
        list_branches(&self.settings, board, take)
    }

    /// Times real work for about `sample_for`, and projects a whole count on this counter's engine and threads. The threads
    /// may be more than the machine has. Work that has begun is finished, which takes seconds from N=28.
    ///
    /// ```
    /// let estimate = queencount::Counter::new().threads(64).estimate(20, std::time::Duration::from_millis(100))?;
    /// println!("{:?} on one core, and {:?} on 64", estimate.core_time, estimate.time);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn estimate(&self, n: u32, sample_for: Duration) -> Result<Estimate> {
        self.estimate_board(&Board::new(n)?, sample_for)
    }

    /// As [`estimate`](Self::estimate), for a board that may have given queens and blocked squares.
    pub fn estimate_board(&self, board: &Board, sample_for: Duration) -> Result<Estimate> {
        estimate_board(&self.settings, board, sample_for)
    }

    /// About how long the checkerboard engine would take on one fast core, by a model and with no timing. Given queens and
    /// blocked squares can make a count far shorter than this. For a measured figure, take [`estimate`](Self::estimate).
    pub fn modelled_time(&self, board: &Board) -> Result<Duration> {
        Ok(Duration::from_secs_f64(seconds_of_question(&self.settings.question(board)?)))
    }

    /// The journal that this count would resume from if it were told to [`save_in`](Self::save_in) that `directory`.
    pub fn journal_saved_in(&self, directory: impl AsRef<Path>, board: &Board) -> Result<Option<PathBuf>> {
        let question = self.settings.question(board)?;
        Ok(AutomaticFiles::of(directory.as_ref(), &question).in_progress().into_iter().next())
    }

    /// Computes units of `ledger` again in another way, and compares. An audit that is stopped resumes if it has a
    /// [journal](Audit::journal).
    pub fn audit(&self, ledger: &Ledger, audit: &Audit) -> Result<AuditReport> {
        let report = self.run_audit(ledger, audit)?;
        if report.run.is_finished() { Ok(report) } else { Err(Error::Stopped) }
    }

    /// Audits, and reports what was found even after a stop.
    pub(crate) fn run_audit(&self, ledger: &Ledger, audit: &Audit) -> Result<AuditReport> {
        run_audit(&self.settings, ledger, audit)
    }

    /// Warms up, and then times the count in interleaved rounds. The study's threads replace this counter's.
    pub fn scale(&self, n: u32, study: &Study) -> Result<Scaling> {
        Ok(self.scale_series(&[Series::new(n)], study)?.remove(0))
    }

    /// Times the standard work for about a minute, and gives this machine's [score](Scaling::score). The study's
    /// threads, rounds, label and pinning are respected.
    ///
    /// ```
    /// let study = queencount::Study::new().threads([1]).repeat(1);
    /// assert!(queencount::Counter::new().score(&study)?.score.unwrap().one_thread > 0.0);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn score(&self, study: &Study) -> Result<Scaling> {
        self.scale(STANDARD_N, &study.clone().standard())
    }

    /// Studies several series, in their order. Each round runs every series on every thread count.
    ///
    /// ```
    /// use queencount::{Counter, Engine, Series, Study};
    ///
    /// let series = [Engine::Backtrack, Engine::Checkerboard].map(|engine| Series::new(12).engine(engine));
    /// let all = Counter::new().scale_series(&series, &Study::new().threads([2]).repeat(1))?;
    /// assert_eq!((all[1].engine, all[1].runs.len()), (Engine::Checkerboard, 2));
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn scale_series(&self, series: &[Series], study: &Study) -> Result<Vec<Scaling>> {
        let mut all = Vec::new();
        self.scale_into(series, study, &mut all).map(|()| all)
    }

    /// As [`scale_series`](Self::scale_series), but adds the results to `all`, which after a stop has the finished runs.
    pub fn scale_into(&self, series: &[Series], study: &Study, all: &mut Vec<Scaling>) -> Result<()> {
        run_study(&self.settings, series, study, all)
    }

    /// Checks every engine on every usable kernel, in a few seconds. Of the options, only the threads and the cancel
    /// token apply.
    pub fn selftest(&self) -> Result<()> {
        all_passed(&self.run_selftest()?)
    }

    /// Runs the selftest, and reports each check, passed or not.
    pub(crate) fn run_selftest(&self) -> Result<Vec<SelfCheck>> {
        self_checks(&self.settings)
    }

    /// Keeps every core on the same real work for this `length` of time. The first disagreement ends the burn-in with an
    /// [`Error::Selftest`], which names the core that is outvoted if it can.
    pub fn burn_in(&self, length: Duration) -> Result<()> {
        self.run_burn_in(length)?.outcome()
    }

    /// Runs a burn-in, and reports what it found, however it ended.
    pub(crate) fn run_burn_in(&self, length: Duration) -> Result<BurnIn> {
        burn_in(&self.settings, length)
    }
}
