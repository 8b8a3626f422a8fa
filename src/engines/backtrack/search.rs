//! Chooses the order in which a board is searched.

use super::prefix::Prefix;
use super::subtrees::{SUBTREES_PER_THREAD, Subtrees};
use super::tight::{Order, TightListing, TightSubtrees};
use crate::error::Result;
use crate::puzzle::Board;
use crate::puzzle::{Answer, Question};
use crate::simd::DetectedKernel;
use crate::workers::{Effort, Finished, Pool, Watch};

/// So few placements take less time than sizing another search does.
const FEW_PLACEMENTS: f64 = 1e6;

/// Sizes are guesses, so the tightest lines come first only if that should be this many times as fast.
const GAIN_FOR_A_COUNT: f64 = 1.5;

/// Such a listing has no vectors, and one thread.
const GAIN_FOR_A_LISTING: f64 = 20.0;

/// Past this many, it is worth sizing the searches from each edge. The least of several guesses is likely to be too low, so one
/// of those must promise to be this many times as fast.
const MANY_PLACEMENTS: f64 = 1e8;
const GAIN_FROM_AN_EDGE: f64 = 4.0;

pub(crate) enum Search<'a> {
    TopDown(Subtrees<'a>),
    TightestFirst(TightSubtrees),
}

/// The `tight` search in its best order, if it should be `gain` times as fast as the one from the top down.
fn if_faster(top_down: &Subtrees, gain: f64, tight: impl FnOnce() -> TightSubtrees) -> Option<TightSubtrees> {
    let placements = top_down.board.constraints().map_or(0.0, |_| top_down.estimated_placements(0));
    let mut tight = (placements > FEW_PLACEMENTS).then(tight)?;
    let mut best = (tight.estimated_placements(0), tight.order);
    for order in Order::FROM_EDGES {
        if best.0.min(placements) > MANY_PLACEMENTS {
            tight.order = order;
            let own = GAIN_FROM_AN_EDGE * tight.estimated_placements(0);
            best = if own < best.0 { (own, order) } else { best };
        }
    }
    tight.order = best.1;
    (gain * best.0 < placements).then_some(tight)
}

impl<'a> Search<'a> {
    /// With a task for each placement of the first `rows` rows.
    pub(crate) fn at_rows(board: &'a Board, rows: u32) -> Result<Self> {
        let top_down = Subtrees::at_rows(board, rows)?;
        if board.constraints().is_some() {
            // Those of a symmetric board are only half of the starts.
            TightSubtrees::memory(2 * top_down.prefixes.len()).require()?;
        }
        let tight = if_faster(&top_down, GAIN_FOR_A_COUNT, || TightSubtrees::at_rows(board.open(), rows));
        Ok(tight.map_or(Self::TopDown(top_down), Self::TightestFirst))
    }

    /// With enough tasks to keep `threads` busy.
    pub(crate) fn for_threads(board: &'a Board, threads: usize) -> Result<Self> {
        match if_faster(&Subtrees::at_rows(board, board.n().min(2))?, GAIN_FOR_A_COUNT, || {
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
            format!(
                "{prefix}{}",
                if subtrees.images(prefix).count() > 1 { ", for its mirror image too" } else { "" }
            )
        };
        subtrees.prefixes.iter().map(name).collect()
    }

    /// The rows whose placements are its tasks, if that is what they are.
    pub(crate) fn split_rows(&self) -> Option<u32> {
        match self {
            Self::TopDown(subtrees) => Some(subtrees.rows),
            Self::TightestFirst(subtrees) => subtrees.rows,
        }
    }

    /// About how many placements from the top down take as long. Each `seed` gives another guess.
    pub(crate) fn estimated_placements(&self, seed: u64) -> f64 {
        match self {
            Self::TopDown(subtrees) => subtrees.estimated_placements(seed),
            Self::TightestFirst(subtrees) => subtrees.estimated_placements(seed),
        }
    }

    /// The one result is the answer.
    pub(crate) fn run(
        &self,
        question: &Question,
        pool: &Pool,
        kernel: DetectedKernel,
        watch: Watch,
    ) -> Result<Finished<Answer>> {
        let work =
            watch.on_progress.map_or(Effort::UNMEASURED, |_| Effort::new(self.estimated_placements(0)));
        match self {
            Self::TopDown(subtrees) => subtrees.run(question, pool, kernel, watch, work),
            Self::TightestFirst(subtrees) => subtrees.run(question, pool, kernel, watch, work),
        }
    }
}

/// A listing that sorts the `most` solutions at once, if that should be faster than one from the top down.
pub(crate) fn tight_listing(board: &Board, most: usize) -> Option<TightListing> {
    if_faster(&Subtrees::whole(board), GAIN_FOR_A_LISTING, || TightSubtrees::whole(board.open()))
        .map(|tight| TightListing::new(board.open(), tight.order, most))
}
