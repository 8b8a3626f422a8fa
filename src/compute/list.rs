//! The solutions themselves, in lexicographic order.
//!
//! Workers never wait for the reader. They list a bounded window of subtrees, and the caller's thread hands
//! those on before it opens the next. So memory stays small, and a pool of one thread cannot deadlock.

use std::fmt::Debug;
use std::iter::FusedIterator;
use std::ops::ControlFlow;
use std::time::Instant;

use crate::engines::Settings;
use crate::engines::backtrack::{
    Prefix, Prefixes, Race, RacedListing, Wanted, WindowLister, rows_of_a_short_subtree, tight_listing,
};
use crate::error::{InputError, Result};
use crate::puzzle::{Board, Engine, Solution};
use crate::simd::Kernel;
use crate::system::Need;
use crate::workers::{Monitor, Pool, Progress, REPORT_EVERY, Watch};

/// The most solutions that a subtree keeps, 270 kB. A subtree that has more is listed lazily instead.
const MOST_KEPT: usize = 8192;

/// Subtrees in a full window, for each thread.
const WINDOW: usize = 16;

/// Lists the subtree under `start` lazily, by plain search on the caller's thread.
fn solutions_under(
    board: &Board,
    start: Prefix,
) -> impl FusedIterator<Item = Solution> + Clone + Debug + use<> {
    Prefixes::new(board.open(), start, board.n() as usize).map(Prefix::into_solution).fuse()
}

/// About what share of a listing comes before the columns of a `prefix`, where the first row has this many `first_columns`.
fn share_before(prefix: &[u8], n: u32, first_columns: u32) -> f64 {
    // The columns are read as the digits of a fraction in base `n`.
    let share_of_all = prefix.iter().rfold(0.0, |later, &column| (f64::from(column) + later) / f64::from(n));
    share_of_all * f64::from(n) / f64::from(first_columns.max(1))
}

/// Reports a listing's progress from the caller's thread, between its batches.
struct ProgressTicker<'a> {
    watch: Watch<'a>,
    start: Instant,
    last_report: Instant,
}

impl<'a> ProgressTicker<'a> {
    fn new(watch: Watch<'a>) -> Self {
        Self { watch, start: Instant::now(), last_report: Instant::now() }
    }

    fn report_if_due(&mut self, fraction: f64) {
        if self.last_report.elapsed() >= REPORT_EVERY {
            self.report(fraction);
        }
    }

    fn report(&mut self, fraction: f64) {
        self.last_report = Instant::now();
        self.watch.report(&Progress::at_steady_pace(fraction, self.start.elapsed()));
    }
}

impl Board {
    /// The solutions in lexicographic order, found on the caller's thread as they are asked for.
    ///
    /// ```
    /// let first = queencount::Board::new(6)?.solutions().next();
    /// assert_eq!(first.unwrap().columns(), [1, 3, 5, 0, 2, 4]);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn solutions(&self) -> impl FusedIterator<Item = Solution> + Clone + Debug + Send + Sync + use<> {
        // An empty board needs no race. One of the two iterators is always empty.
        let kernel = Kernel::Auto.detect().expect("every processor has the portable kernel");
        let raced = self.constraints().map(|_| {
            RacedListing::new(self, tight_listing(self, MOST_KEPT), kernel, MOST_KEPT, Wanted::FirstOnes)
        });
        let plain = raced.is_none().then(|| solutions_under(self, Prefix::default()));
        let batches = std::iter::repeat(()).scan(raced, |raced, ()| raced.as_mut()?.advance());
        batches.flatten().chain(plain.into_iter().flatten()).fuse()
    }
}

/// Hands `take` all the solutions in order, or those until it breaks.
pub(crate) fn list_solutions(
    settings: &Settings,
    board: &Board,
    take: impl FnMut(&[Solution]) -> ControlFlow<()>,
) -> Result<()> {
    list_in_order(settings, MOST_KEPT, board, Wanted::All, take)
}

/// Hands `take` the first `limit` solutions in order, or those until it breaks.
pub(crate) fn list_first_solutions(
    settings: &Settings,
    board: &Board,
    limit: u64,
    mut take: impl FnMut(&[Solution]) -> ControlFlow<()>,
) -> Result<()> {
    if limit == 0 {
        return Ok(());
    }
    let mut left = limit;
    list_in_order(settings, MOST_KEPT, board, Wanted::FirstOnes, |batch| {
        let taken = left.min(batch.len() as u64);
        take(&batch[..taken as usize])?;
        left -= taken;
        if left > 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })
}

/// Hands `take` the solutions in order until it breaks. A subtree keeps up to `most_kept` solutions in memory.
fn list_in_order(
    settings: &Settings,
    most_kept: usize,
    board: &Board,
    wanted: Wanted,
    mut take: impl FnMut(&[Solution]) -> ControlFlow<()>,
) -> Result<()> {
    let engine = (settings.engine == Engine::Checkerboard).then_some("the checkerboard engine");
    if let Some(option) = engine.or(settings.breakdown_option()).or(settings.backtracking_option()) {
        return Err(InputError::Conflict("a listing", option).into());
    }
    settings.check_unique(board)?;
    let n = board.n();
    let kernel = settings.detect_kernel()?;
    let threads = settings.threads_for(n)?;
    if let Some(listing) = tight_listing(board, most_kept) {
        return list_tight_board(
            settings,
            n,
            RacedListing::new(board, Some(listing), kernel, most_kept, wanted),
            take,
        );
    }
    let need = Need { per_thread: (WINDOW * most_kept * size_of::<Solution>()) as u64, ..Need::shared(0) };
    let pool = Pool::new(settings.threads_that_fit(threads, need)?)?;
    let unwatched = Watch { on_progress: None, ..settings.watch() };
    let is_listed = |solution: &Solution| !settings.unique || solution.canonical() == *solution;
    // The least solution of a class starts no further right than its mirror image.
    let may_be_listed = |prefix: &Prefix| {
        !settings.unique || prefix.columns().first().is_none_or(|&column| 2 * u32::from(column) < n)
    };
    let mut prefixes = Prefixes::new(board.open(), Prefix::default(), rows_of_a_short_subtree(board))
        .take_while(may_be_listed);

    // The window starts small, so that the first solution comes at once.
    let mut subtrees_per_thread = 1;
    let mut ticker = ProgressTicker::new(settings.watch());
    // Only an empty board has unique solutions, and it has no race, so a rival needs no filter.
    let mut race = Race::against_top_down(board, wanted);
    let mut lister = WindowLister::new(&pool, kernel, board, most_kept);
    loop {
        let start = Instant::now();
        let window: Vec<Prefix> = prefixes.by_ref().take(subtrees_per_thread * pool.threads()).collect();
        if window.is_empty() {
            ticker.report(1.0);
            return Ok(());
        }
        let listed = lister.list(&window, unwatched, is_listed)?;
        let window_time = start.elapsed();
        let mut take_new = |solutions: &[Solution]| match &solutions[race.known_among(solutions)..] {
            [] => ControlFlow::Continue(()),
            new => take(new),
        };
        for (&prefix, kept) in window.iter().zip(listed) {
            let flow = match kept {
                Some(solutions) => take_new(solutions),
                // The subtree had too many solutions to keep.
                None => take_one_by_one(solutions_under(board, prefix).filter(is_listed), &mut take_new),
            };
            if flow.is_break() {
                return Ok(());
            }
            ticker.report_if_due(share_before(
                prefix.columns(),
                n,
                if settings.unique { n.div_ceil(2) } else { n },
            ));
        }
        let Some(of_rival) = race.rivals_turn(window_time, false) else {
            ticker.report(1.0);
            return Ok(());
        };
        if !of_rival.is_empty() && take(&of_rival).is_break() {
            return Ok(());
        }
        subtrees_per_thread = WINDOW.min(2 * subtrees_per_thread);
    }
}

fn take_one_by_one(
    solutions: impl Iterator<Item = Solution>,
    mut take: impl FnMut(&[Solution]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    for solution in solutions {
        take(&[solution])?;
    }
    ControlFlow::Continue(())
}

/// Lists a board with few open squares, on the caller's thread.
fn list_tight_board(
    settings: &Settings,
    n: u32,
    mut listing: RacedListing,
    mut take: impl FnMut(&[Solution]) -> ControlFlow<()>,
) -> Result<()> {
    let mut ticker = ProgressTicker::new(settings.watch());
    loop {
        let next_solutions = |monitor: &Monitor| loop {
            monitor.check()?;
            match listing.advance() {
                Some(batch) if batch.is_empty() => {}
                batch => return Ok(batch),
            }
        };
        let Some(batch) = settings.watch().alone(next_solutions)? else {
            ticker.report(1.0);
            return Ok(());
        };
        if take(&batch).is_break() {
            return Ok(());
        }
        ticker.report_if_due(share_before(batch[batch.len() - 1].columns(), n, n));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subtrees_with_too_many_solutions_to_keep_are_listed_all_the_same() {
        let board = Board::new(10).unwrap();
        let mut listed = Vec::new();
        let collect = |batch: &[Solution]| {
            listed.extend_from_slice(batch);
            ControlFlow::Continue(())
        };
        list_in_order(&Settings::default(), 6, &board, Wanted::All, collect).unwrap();
        assert_eq!(listed, Vec::from_iter(board.solutions()));
    }
}
