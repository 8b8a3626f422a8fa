//! The solutions from the top down, on one thread and a moment at a time.
//!
//! A listing on the workers cannot pause, and on a tight board may search for hours between two subtrees. A racer must be able
//! to. It takes the same subtrees, since smaller ones would leave the vectors nearly empty. But their size is a guess, so one
//! that turns out long is given up, and those with one more queen take its place. The plain search of the first rows counts its steps.

use std::task::Poll;
use std::time::{Duration, Instant};

use super::lister::SubtreeLister;
use super::prefix::{Prefix, Prefixes};
use super::subtrees::rows_of_a_short_subtree;
use crate::puzzle::{Board, Solution};
use crate::simd::DetectedKernel;
use crate::workers::{Monitor, Stopped};

/// A call of [`TopDownListing::advance`] starts no subtree after this time.
const MOMENT: Duration = Duration::from_micros(250);

/// The most steps of plain search in one call.
const STEPS_AT_ONCE: u32 = 16_384;

/// A subtree is given up after this many placements, which take a few milliseconds.
const MOST_PLACEMENTS: f64 = 4e6;

#[derive(Clone, Debug)]
pub(super) struct TopDownListing {
    board: Board,
    kernel: DetectedKernel,
    /// The most solutions of one subtree that are kept at once.
    most: usize,
    most_placements: f64,
    /// The prefixes that are still to be listed. Each later entry has those under a prefix whose subtree was too long, or had too
    /// many solutions. The first entry takes time to size, and a rival may never get a turn, so it is made on the first one.
    waiting: Option<Vec<Prefixes>>,
}

impl TopDownListing {
    pub(super) fn new(board: &Board, kernel: DetectedKernel, most: usize) -> Self {
        Self {
            board: board.clone(),
            kernel,
            most: most.max(1),
            most_placements: MOST_PLACEMENTS,
            waiting: None,
        }
    }

    /// Searches for a moment. Returns the next solutions, or none yet. `None` ends the listing.
    pub(super) fn advance(&mut self) -> Option<Vec<Solution>> {
        let open = self.board.open();
        let waiting = self.waiting.get_or_insert_with(|| {
            vec![Prefixes::new(open, Prefix::default(), rows_of_a_short_subtree(&self.board))]
        });
        let mut lister = SubtreeLister::new(self.kernel, &self.board);
        let mut found = Vec::new();
        let mut steps = 0;
        let start = Instant::now();
        while found.is_empty() && start.elapsed() < MOMENT {
            let must_pause = || {
                steps += 1;
                steps > STEPS_AT_ONCE
            };
            match waiting.last_mut()?.next_or_pause(must_pause) {
                Poll::Pending => break,
                Poll::Ready(None) => drop(waiting.pop()),
                Poll::Ready(Some(prefix)) => {
                    let monitor = Monitor::stopping_after(self.most_placements);
                    if let Ok(false) | Err(Stopped) =
                        lister.push_solutions(&prefix, self.most, &monitor, &mut found)
                    {
                        found.clear();
                        waiting.push(Prefixes::new(open, prefix, prefix.rows() + 1));
                    }
                }
            }
        }
        Some(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Square;

    #[test]
    fn a_subtree_that_is_given_up_at_any_point_loses_and_repeats_no_solution() {
        let mut random = fastrand::Rng::with_seed(0);
        // A board of over 16 rows is listed in several searches, so it can be given up when some solutions are found.
        let squares = (0..18).flat_map(|row| (0..18).map(move |column| Square::new(row, column)));
        let blocked = squares.filter(|_| random.f64() < 0.55);
        let board = blocked.fold(Board::empty(18), |board, square| board.block(square).unwrap());
        let all = Prefixes::new(board.open(), Prefix::default(), 18);
        let expected = Vec::from_iter(all.map(Prefix::into_solution));
        assert!(expected.len() > 20, "{}", expected.len());

        let batches_with = |most_placements| {
            let whole_board = Prefixes::new(board.open(), Prefix::default(), 0);
            let mut listing = TopDownListing {
                most_placements,
                waiting: Some(vec![whole_board]),
                ..TopDownListing::new(&board, DetectedKernel::all()[0], usize::MAX)
            };
            Vec::from_iter(std::iter::from_fn(|| listing.advance()).filter(|batch| !batch.is_empty()))
        };
        assert_eq!(batches_with(f64::INFINITY).len(), 1);
        assert!(batches_with(0.0).len() > 1);
        for doublings in 14..26 {
            let most_placements = f64::from(1 << doublings);
            assert_eq!(batches_with(most_placements).concat(), expected, "{most_placements}");
        }
    }
}
