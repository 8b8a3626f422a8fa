//! Cuts a board's search into subtrees.

use std::sync::{Mutex, PoisonError};

use super::descent::descend;
use super::prefix::{Prefix, Prefixes};
use super::wave::{MAX_LISTED_ROWS, new_counter, new_square_counter};
use crate::error::{InputError, Result};
use crate::puzzle::Board;
use crate::puzzle::limits::MAX_SUBTREES;
use crate::puzzle::{Answer, Breakdown, Question};
use crate::simd::DetectedKernel;
use crate::system::Need;
use crate::workers::{Effort, Finished, Pool, Watch};

/// The most placements that are tried in finding the subtrees, which takes a second or two. A split that needs
/// more passes through a depth with far more than [`MAX_SUBTREES`], however few it ends with.
const MAX_PLACEMENTS: f64 = 2e8;

/// Subtrees differ in size several times over. With this many each, the last ones idle few workers.
pub(super) const SUBTREES_PER_THREAD: usize = 48;

/// Random descents that size the search to within a few percent, in about two milliseconds.
const DESCENTS: usize = 8192;

/// The placements of a subtree that is worth a task, and yet has few enough solutions to keep.
const SHORT_SUBTREE: f64 = 6e4;

pub(crate) struct Subtrees<'a> {
    pub(crate) board: &'a Board,
    /// Whether the board is its own mirror image, so that each prefix also stands for its own.
    mirrored: bool,
    pub(crate) rows: u32,
    pub(crate) prefixes: Vec<Prefix>,
}

impl<'a> Subtrees<'a> {
    /// One subtree for each placement of the first `rows` rows.
    pub(crate) fn at_rows(board: &'a Board, rows: u32) -> Result<Self> {
        let count = Self::count(board, rows).ok_or(InputError::TooManySubtrees { rows })?;
        Need::shared((count * size_of::<Prefix>()) as u64 + Finished::<u128>::bytes(count)).require()?;
        let mut prefixes = Vec::with_capacity(count);
        prefixes.extend(wanted_prefixes(board, rows));
        Ok(Self { board, mirrored: board.open().is_symmetric(), rows, prefixes })
    }

    /// As one subtree, which is too large to be a task.
    pub(super) fn whole(board: &'a Board) -> Self {
        Self { board, mirrored: false, rows: 0, prefixes: vec![Prefix::default()] }
    }

    /// How many subtrees there are at `rows`, unless that or the search for them is past its limit.
    pub(crate) fn count(board: &Board, rows: u32) -> Option<usize> {
        let halves = if board.open().is_symmetric() { 2.0 } else { 1.0 };
        let placements = estimated_placements(board, &[Prefix::default()], rows as usize, false, 0) / halves;
        let count = || wanted_prefixes(board, rows).take(MAX_SUBTREES + 1).count();
        (board.open().is_hopeless() || placements <= MAX_PLACEMENTS)
            .then(count)
            .filter(|&count| count <= MAX_SUBTREES)
    }

    /// Splits at two rows, or as much deeper as keeps `threads` busy.
    pub(crate) fn for_threads(board: &'a Board, threads: usize) -> Result<Self> {
        let mut subtrees = Self::at_rows(board, board.n().min(2))?;
        // Subtrees of fewer than eight rows are over in microseconds.
        while subtrees.prefixes.len() < threads * SUBTREES_PER_THREAD && subtrees.rows + 8 < board.n() {
            let Ok(deeper) = Self::at_rows(board, subtrees.rows + 1) else { break };
            subtrees = deeper;
        }
        Ok(subtrees)
    }

    /// The prefix, and its mirror image where it stands for that too.
    pub(super) fn images(&self, prefix: Prefix) -> impl Iterator<Item = Prefix> {
        [prefix]
            .into_iter()
            .chain(Some(prefix.mirrored(self.board.n())).filter(|&image| self.mirrored && image != prefix))
    }

    /// About how many placements the search of all subtrees will try. Each `seed` gives another guess.
    pub(crate) fn estimated_placements(&self, seed: u64) -> f64 {
        estimated_placements(
            self.board,
            &self.prefixes,
            (self.board.n() as usize).saturating_sub(1),
            true,
            seed,
        )
    }
}

/// On a board that is its own mirror image, each also stands for its own.
fn wanted_prefixes(board: &Board, rows: u32) -> impl Iterator<Item = Prefix> {
    let (mirrored, all) =
        (board.open().is_symmetric(), Prefixes::new(board.open(), Prefix::default(), rows as usize));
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

/// About how many placements a search tries on each row.
fn placements_by_row(
    board: &Board,
    prefixes: &[Prefix],
    rows: usize,
    looks_ahead: bool,
    descents: usize,
    seed: u64,
) -> Vec<f64> {
    let mut random = fastrand::Rng::with_seed(seed);
    let (descents, mut by_row) = (descents.min(1 << (rows / 2 + 4).min(16)), vec![0.0; rows]);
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

/// The rows under which a subtree takes a millisecond or less. With fewer squares to try, that is fewer rows.
pub(crate) fn rows_of_a_short_subtree(board: &Board) -> usize {
    let (n, on_empty_board) = (board.n() as usize, rows_on_an_empty_board(board.n()));
    if board.constraints().is_none() {
        return on_empty_board;
    }
    let by_row = placements_by_row(board, &[Prefix::default()], n, true, DESCENTS / 16, 0);
    let is_short = |&rows: &usize| by_row[rows..].iter().sum::<f64>() <= SHORT_SUBTREE * by_row[rows - 1];
    (1..on_empty_board).find(is_short).unwrap_or(on_empty_board)
}

/// On larger boards it takes more rows, as more is attacked.
fn rows_on_an_empty_board(n: u32) -> usize {
    let below = MAX_LISTED_ROWS.min(12 + n.saturating_sub(16) as usize / 4);
    (n as usize).saturating_sub(below).max(n.min(2) as usize)
}

impl Subtrees<'_> {
    /// They have at least the rows of the question's branches.
    pub(crate) fn run(
        &self,
        question: &Question,
        pool: &Pool,
        kernel: DetectedKernel,
        watch: Watch,
        work: Effort,
    ) -> Result<Finished<Answer>> {
        let (n, open) = (self.board.n() as usize, self.board.open());
        let items = Mutex::new(vec![0; n * n]);
        let finished = if question.breakdown() == Breakdown::Squares {
            pool.run(
                &self.prefixes,
                watch,
                work,
                || new_square_counter(kernel),
                |counter, prefix, monitor| {
                    let (count, squares) = counter.count_squares(open, prefix, monitor)?;
                    let mut items = items.lock().unwrap_or_else(PoisonError::into_inner);
                    for is_image in self.images(*prefix).map(|image| image != *prefix) {
                        for (place, item) in items.iter_mut().enumerate() {
                            *item += u128::from(
                                squares[place / n][if is_image { n - 1 - place % n } else { place % n }],
                            );
                        }
                    }
                    Ok(count)
                },
            )?
        } else {
            pool.run(
                &self.prefixes,
                watch,
                work,
                || new_counter(kernel),
                |counter, prefix, monitor| Ok(counter.count(open, prefix, monitor)?),
            )?
        };

        let answer = self.answer(
            question,
            &finished.results,
            items.into_inner().unwrap_or_else(PoisonError::into_inner),
        )?;
        Ok(finished.with(|_| vec![answer]))
    }

    /// Merges each subtree's count. The `items` have any counts for the squares.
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
