//! Chooses the order in which a board is searched: from the top down, or from its tightest lines.
//!
//! No one order suits every board. From the top down, sweeps place queens fastest, but a nearly closed row at the bottom
//! is met again under every placement above it. So on a board with given queens or blocked squares, random descents
//! size each order, and the shortest is taken. All sizes are in one measure, the time of one placement in a sweep.

use super::prefix::Prefix;
use super::subtrees::{FEWEST_ROWS, SUBTREES_PER_THREAD, Subtrees};
use super::tight::{Order, TightListing, TightSubtrees};
use crate::error::Result;
use crate::puzzle::Board;
use crate::puzzle::{Answer, Question};
use crate::simd::DetectedKernel;
use crate::workers::{Effort, Finished, Pool, Watch};

/// A search of up to this many placements takes less time than sizing another order does.
const FEW_PLACEMENTS: f64 = 1e6;

/// Sizes are guesses, so the tightest lines come first only if that should be this many times as fast.
const GAIN_FOR_A_COUNT: f64 = 1.5;

/// A listing from the tightest lines has no vectors and only one thread, so it must promise far more.
const GAIN_FOR_A_LISTING: f64 = 20.0;

/// Past this many placements, it is worth sizing the search from each edge too.
const MANY_PLACEMENTS: f64 = 1e8;

/// The least of several guesses is likely to be too low, so a search from an edge must promise to be this many times
/// as fast.
const GAIN_FROM_AN_EDGE: f64 = 4.0;

/// A board's search in the chosen order, cut into tasks.
pub(crate) enum Search<'a> {
    TopDown(Subtrees<'a>),
    TightestFirst(TightSubtrees),
}

/// The `tight` search in its best order, if it should be `gain` times as fast as the one from the top down.
fn if_faster(top_down: &Subtrees, gain: f64, tight: impl FnOnce() -> TightSubtrees) -> Option<TightSubtrees> {
    let is_constrained = top_down.board.constraints().is_some();
    let top_down_size = if is_constrained { top_down.estimated_placements(0) } else { 0.0 };
    let mut tight = (top_down_size > FEW_PLACEMENTS).then(tight)?;
    let mut best_size = tight.estimated_placements(0);
    let mut best_order = tight.order;
    for order in Order::FROM_EDGES {
        if best_size.min(top_down_size) > MANY_PLACEMENTS {
            tight.order = order;
            let size = GAIN_FROM_AN_EDGE * tight.estimated_placements(0);
            if size < best_size {
                best_size = size;
                best_order = order;
            }
        }
    }
    tight.order = best_order;
    (gain * best_size < top_down_size).then_some(tight)
}

impl<'a> Search<'a> {
    /// A search with a task for each placement of the first `rows` rows.
    pub(crate) fn at_rows(board: &'a Board, rows: u32) -> Result<Self> {
        let top_down = Subtrees::at_rows(board, rows)?;
        if board.constraints().is_some() {
            // The tight search uses no mirror, so it may have twice as many tasks.
            TightSubtrees::memory(2 * top_down.prefixes.len()).require()?;
        }
        let tight = if_faster(&top_down, GAIN_FOR_A_COUNT, || TightSubtrees::at_rows(board.open(), rows));
        Ok(tight.map_or(Self::TopDown(top_down), Self::TightestFirst))
    }

    /// A search with enough tasks to keep `threads` busy.
    pub(crate) fn for_threads(board: &'a Board, threads: usize) -> Result<Self> {
        match if_faster(&Subtrees::at_rows(board, board.n().min(FEWEST_ROWS))?, GAIN_FOR_A_COUNT, || {
            TightSubtrees::whole(board.open())
        }) {
            Some(tight) => Ok(Self::TightestFirst(tight.cut_into(threads * SUBTREES_PER_THREAD))),
            None => Subtrees::for_threads(board, threads).map(Self::TopDown),
        }
    }

    pub(crate) fn tasks(&self) -> usize {
        match self {
            Self::TopDown(subtrees) => subtrees.prefixes.len(),
            Self::TightestFirst(subtrees) => subtrees.len(),
        }
    }

    /// The columns of each task's first queens. A search from the tightest lines has none.
    pub(crate) fn task_names(&self) -> Vec<String> {
        let Self::TopDown(subtrees) = self else { return Vec::new() };
        let name = |&prefix: &Prefix| {
            let mirror = if subtrees.images(prefix).count() > 1 { ", for its mirror image too" } else { "" };
            format!("{prefix}{mirror}")
        };
        subtrees.prefixes.iter().map(name).collect()
    }

    /// How many rows each task has filled, if the tasks are the placements of the first rows.
    pub(crate) fn split_rows(&self) -> Option<u32> {
        match self {
            Self::TopDown(subtrees) => Some(subtrees.rows),
            Self::TightestFirst(subtrees) => subtrees.rows,
        }
    }

    /// About how long the search takes, in placements of a sweep. Each `seed` gives another guess.
    pub(crate) fn estimated_placements(&self, seed: u64) -> f64 {
        match self {
            Self::TopDown(subtrees) => subtrees.estimated_placements(seed),
            Self::TightestFirst(subtrees) => subtrees.estimated_placements(seed),
        }
    }

    /// Searches every task on the `pool`. The results have one entry, which is the merged answer.
    pub(crate) fn run(
        &self,
        question: &Question,
        pool: &Pool,
        kernel: DetectedKernel,
        watch: Watch,
    ) -> Result<Finished<Answer>> {
        // Only reports of progress need the size of the search.
        let effort =
            watch.on_progress.map_or(Effort::UNMEASURED, |_| Effort::new(self.estimated_placements(0)));
        match self {
            Self::TopDown(subtrees) => subtrees.run(question, pool, kernel, watch, effort),
            Self::TightestFirst(subtrees) => subtrees.run(question, pool, kernel, watch, effort),
        }
    }
}

/// A listing from the tightest lines, if that should be faster than from the top down. Up to `most` solutions are
/// sorted at once.
pub(crate) fn tight_listing(board: &Board, most: usize) -> Option<TightListing> {
    let whole = || TightSubtrees::whole(board.open());
    let tight = if_faster(&Subtrees::whole(board), GAIN_FOR_A_LISTING, whole)?;
    Some(TightListing::new(board.open(), tight.order, most))
}
