//! The solutions from the top down, on one thread and a moment at a time.
//!
//! A listing on the workers cannot pause, and on a tight board may search for hours between two subtrees. A racer must be able
//! to. So here the plain search of the first rows counts its steps, and the subtrees that sweeps finish are always shallow.

use std::task::Poll;

use super::lister::SubtreeLister;
use super::prefix::{Prefix, Prefixes};
use super::subtrees::rows_on_an_empty_board;
use crate::puzzle::{Board, Solution};
use crate::simd::DetectedKernel;
use crate::workers::Monitor;

/// The most steps of plain search, and the most subtrees, in one call of [`TopDownListing::advance`].
const STEPS_AT_ONCE: u32 = 16_384;
const SUBTREES_AT_ONCE: u32 = 32;

#[derive(Clone, Debug)]
pub(super) struct TopDownListing {
    board: Board,
    kernel: DetectedKernel,
    /// The most solutions of one subtree that are kept at once.
    most: usize,
    /// The prefixes that are still to be listed. Each later entry has those under a prefix that had too many solutions.
    waiting: Vec<Prefixes>,
}

impl TopDownListing {
    pub(super) fn new(board: &Board, kernel: DetectedKernel, most: usize) -> Self {
        let prefixes = Prefixes::new(board.open(), Prefix::default(), rows_on_an_empty_board(board.n()));
        Self { board: board.clone(), kernel, most: most.max(1), waiting: vec![prefixes] }
    }

    /// Searches for a moment. Returns the next solutions, or none yet. `None` ends the listing.
    pub(super) fn advance(&mut self) -> Option<Vec<Solution>> {
        let mut lister = SubtreeLister::new(self.kernel, &self.board);
        let mut found = Vec::new();
        let mut steps = 0;
        for _ in 0..SUBTREES_AT_ONCE {
            let must_pause = || {
                steps += 1;
                steps > STEPS_AT_ONCE
            };
            match self.waiting.last_mut()?.next_or_pause(must_pause) {
                Poll::Pending => break,
                Poll::Ready(None) => drop(self.waiting.pop()),
                Poll::Ready(Some(prefix)) => {
                    let were_pushed = lister
                        .push_solutions(&prefix, self.most, &Monitor::silent(), &mut found)
                        .expect("nothing stops a silent monitor");
                    if !were_pushed {
                        self.waiting.push(Prefixes::new(self.board.open(), prefix, prefix.rows() + 1));
                    } else if !found.is_empty() {
                        break;
                    }
                }
            }
        }
        Some(found)
    }
}
