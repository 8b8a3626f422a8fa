//! Cuts a board's search into subtrees, counts them on the workers, and merges their counts.
//!
//! One subtree for each thread would leave most threads idle at the end, since subtrees differ in size several times
//! over. So there are many for each thread, and a free worker claims the next.
//!
//! Where the board is its own mirror image, a prefix and its mirror image have equally many solutions. Only the lesser
//! of the two is searched, and its count goes to both. A prefix that is its own image counts once.

use std::sync::{Mutex, PoisonError};

use super::counters::{new_counter, new_square_counter};
use super::descent::descend;
use super::lister::MAX_LISTED_ROWS;
use super::prefix::{Prefix, Prefixes};
use crate::error::{InputError, Result};
use crate::puzzle::Board;
use crate::puzzle::limits::MAX_SUBTREES;
use crate::puzzle::{Answer, Breakdown, Question};
use crate::simd::DetectedKernel;
use crate::system::Need;
use crate::workers::{Effort, Finished, Pool, Watch, lock};

/// The most placements that are tried in finding the subtrees, which takes a second or two. A cut that needs
/// more passes through a depth with far more than [`MAX_SUBTREES`], however few it ends with.
const MAX_PLACEMENTS: f64 = 2e8;

/// The rows of a prefix unless more tasks are needed. No question's branches have more rows.
pub(super) const FEWEST_ROWS: u32 = 2;

/// Subtrees of fewer rows are over in microseconds, so no cut for more threads leaves fewer.
const FEWEST_ROWS_BELOW: u32 = 8;

/// With this many subtrees for each thread, few workers are idle while the last ones are searched.
pub(super) const SUBTREES_PER_THREAD: usize = 48;

/// Random descents that size the search to within a few percent, in about two milliseconds.
const DESCENTS: usize = 8192;

/// The placements of a subtree that is worth a task, and yet has few enough solutions to keep.
const SHORT_SUBTREE: f64 = 6e4;

/// A search from the top down, as one task for each prefix.
pub(crate) struct Subtrees<'a> {
    pub(crate) board: &'a Board,
    /// Whether the board is its own mirror image, so that each prefix also stands for the prefix's mirror image.
    mirrored: bool,
    /// The rows of each prefix.
    pub(crate) rows: u32,
    pub(crate) prefixes: Vec<Prefix>,
}

impl<'a> Subtrees<'a> {
    /// One subtree for each placement of the first `rows` rows.
    pub(crate) fn at_rows(board: &'a Board, rows: u32) -> Result<Self> {
        let count = Self::count(board, rows).ok_or(InputError::TooManySubtrees { rows })?;
        let bytes = (count * size_of::<Prefix>()) as u64 + Finished::<u128>::bytes(count);
        Need::shared(bytes).require()?;
        let mut prefixes = Vec::with_capacity(count);
        prefixes.extend(wanted_prefixes(board, rows));
        Ok(Self { board, mirrored: board.open().is_symmetric(), rows, prefixes })
    }

    /// The whole search as one subtree, which is for sizing and is too large to be a task.
    pub(super) fn whole(board: &'a Board) -> Self {
        Self { board, mirrored: false, rows: 0, prefixes: vec![Prefix::default()] }
    }

    /// How many subtrees there are at `rows`, unless that or the search for them is past its limit.
    pub(crate) fn count(board: &Board, rows: u32) -> Option<usize> {
        let halves = if board.open().is_symmetric() { 2.0 } else { 1.0 };
        let placements = estimated_placements(board, &[Prefix::default()], rows as usize, false, 0) / halves;
        let is_quick = board.open().is_hopeless() || placements <= MAX_PLACEMENTS;
        if !is_quick {
            return None;
        }
        let count = wanted_prefixes(board, rows).take(MAX_SUBTREES + 1).count();
        (count <= MAX_SUBTREES).then_some(count)
    }

    /// Cuts at two rows, or as much deeper as keeps `threads` busy.
    pub(crate) fn for_threads(board: &'a Board, threads: usize) -> Result<Self> {
        let mut subtrees = Self::at_rows(board, board.n().min(FEWEST_ROWS))?;
        while subtrees.prefixes.len() < threads * SUBTREES_PER_THREAD
            && subtrees.rows + FEWEST_ROWS_BELOW < board.n()
        {
            let Ok(deeper) = Self::at_rows(board, subtrees.rows + 1) else { break };
            subtrees = deeper;
        }
        Ok(subtrees)
    }

    /// The prefix, and its mirror image where it stands for that too.
    pub(super) fn images(&self, prefix: Prefix) -> impl Iterator<Item = Prefix> {
        let image = prefix.mirrored(self.board.n());
        let stands_for_image = self.mirrored && image != prefix;
        [prefix].into_iter().chain(stands_for_image.then_some(image))
    }

    /// About how many placements the search of all subtrees will try. Each `seed` gives another guess.
    pub(crate) fn estimated_placements(&self, seed: u64) -> f64 {
        // Sweeps place no queen on the last row.
        let swept_rows = (self.board.n() as usize).saturating_sub(1);
        estimated_placements(self.board, &self.prefixes, swept_rows, true, seed)
    }
}

/// The prefixes of `rows` rows that are searched: all, or on a symmetric board the lesser of each mirrored pair.
///
/// Mirroring reverses lexicographic order, so the lesser ones all come first.
fn wanted_prefixes(board: &Board, rows: u32) -> impl Iterator<Item = Prefix> {
    let mirrored = board.open().is_symmetric();
    let all = Prefixes::new(board.open(), Prefix::default(), rows as usize);
    all.take_while(move |prefix| !mirrored || *prefix <= prefix.mirrored(board.n()))
}

/// About how many placements a search below `prefixes` tries on the first `rows` rows.
fn estimated_placements(
    board: &Board,
    prefixes: &[Prefix],
    rows: usize,
    looks_ahead: bool,
    seed: u64,
) -> f64 {
    placements_by_row(board, prefixes, rows, looks_ahead, DESCENTS, seed).iter().sum::<f64>().max(1.0)
}

/// About how many placements a search tries on each row, by the mean of descents from evenly spaced `prefixes`.
fn placements_by_row(
    board: &Board,
    prefixes: &[Prefix],
    rows: usize,
    looks_ahead: bool,
    descents: usize,
    seed: u64,
) -> Vec<f64> {
    let mut random = fastrand::Rng::with_seed(seed);
    let descents = descents.min(descents_worth_making(rows));
    let mut by_row = vec![0.0; rows];
    for descent in 0..descents {
        let Some(prefix) = prefixes.get(descent * prefixes.len() / descents) else { break };
        let by_descent =
            descend(board.open(), prefix.attacks(), prefix.rows()..rows, looks_ahead, &mut random);
        for (placements, paths) in by_row.iter_mut().skip(prefix.rows()).zip(by_descent) {
            *placements += paths * prefixes.len() as f64 / descents as f64;
        }
    }
    by_row
}

/// A shallow search is soon over, and so gets few descents: 16, doubled for every two `rows`, up to 2¹⁶.
fn descents_worth_making(rows: usize) -> usize {
    1 << (rows / 2 + 4).min(16)
}

/// The rows under which a subtree takes a millisecond or less. With fewer squares to try, that is fewer rows.
pub(crate) fn rows_of_a_short_subtree(board: &Board) -> usize {
    let n = board.n() as usize;
    let on_empty_board = rows_on_an_empty_board(board.n());
    if board.constraints().is_none() {
        return on_empty_board;
    }
    let by_row = placements_by_row(board, &[Prefix::default()], n, true, DESCENTS / 16, 0);
    // The placements below the prefixes are shared among as many subtrees as their last row has placements.
    let is_short = |&rows: &usize| by_row[rows..].iter().sum::<f64>() <= SHORT_SUBTREE * by_row[rows - 1];
    (1..on_empty_board).find(is_short).unwrap_or(on_empty_board)
}

/// The rows above a short subtree of an empty board.
///
/// Up to N=16 such a subtree has 12 rows. Beyond that, the longer prefix attacks more of the squares below it, so the
/// subtree can have one more row for every four of N.
fn rows_on_an_empty_board(n: u32) -> usize {
    let below = MAX_LISTED_ROWS.min(12 + n.saturating_sub(16) as usize / 4);
    (n as usize).saturating_sub(below).max(n.min(FEWEST_ROWS) as usize)
}

impl Subtrees<'_> {
    /// Counts every subtree on the `pool`, and merges the counts into one answer. The prefixes must have at least
    /// the rows of the question's branches.
    pub(crate) fn run(
        &self,
        question: &Question,
        pool: &Pool,
        kernel: DetectedKernel,
        watch: Watch,
        effort: Effort,
    ) -> Result<Finished<Answer>> {
        let n = self.board.n() as usize;
        let open = self.board.open();
        let items = Mutex::new(vec![0; n * n]);
        let finished = if question.breakdown() == Breakdown::Squares {
            pool.run(
                &self.prefixes,
                watch,
                effort,
                || new_square_counter(kernel),
                |counter, prefix, monitor| {
                    let (count, squares) = counter.count_squares(open, prefix, monitor)?;
                    let mut items = lock(&items);
                    for is_image in self.images(*prefix).map(|image| image != *prefix) {
                        for (place, item) in items.iter_mut().enumerate() {
                            let row = place / n;
                            let column = if is_image { n - 1 - place % n } else { place % n };
                            *item += u128::from(squares[row][column]);
                        }
                    }
                    Ok(count)
                },
            )?
        } else {
            pool.run(
                &self.prefixes,
                watch,
                effort,
                || new_counter(kernel),
                |counter, prefix, monitor| Ok(counter.count(open, prefix, monitor)?),
            )?
        };

        let items = items.into_inner().unwrap_or_else(PoisonError::into_inner);
        let answer = self.answer(question, &finished.results, items)?;
        Ok(finished.with(|_| vec![answer]))
    }

    /// Adds each subtree's count to the total and to its branch, and again for the mirror image that it stands for.
    /// If the question asks for squares, the `items` hold their counts already. Otherwise they are zeros.
    pub(super) fn answer(
        &self,
        question: &Question,
        counts: &[u128],
        mut items: Vec<u128>,
    ) -> Result<Answer> {
        let mut total = 0;
        for (&prefix, &count) in self.prefixes.iter().zip(counts) {
            for image in self.images(prefix) {
                total += count;
                if let Breakdown::Branches(rows) = question.breakdown() {
                    items[image.place_of_branch(self.board.n() as usize, rows)] += count;
                }
            }
        }
        Ok(question.answer(total, &items)?)
    }
}
