//! The solutions of a tight board in lexicographic order, though the search finds them in another.
//!
//! To find all solutions and sort them could take any amount of memory. So all those under one prefix are found and
//! sorted, unless they are too many. Then they are dropped, and each prefix that is one row longer takes its turn.

use super::loose::push_solutions;
use super::partial::{Order, PartialBoard};
use crate::engines::backtrack::prefix::{Prefix, Prefixes};
use crate::puzzle::{OpenSquares, Solution};

/// The boards that one call of [`TightListing::advance`] tries, in some tens of microseconds.
const BOARDS_AT_ONCE: usize = 64;

/// With at most this many queens left, a plain search finishes a board. It is slower than sweeps, so it takes over later
/// than they do. It may find up to 8! = 40,320 solutions, 1.3 MB, beyond the most that are sorted at once.
const MOST_PLAIN_QUEENS: u32 = 8;

#[derive(Clone, Debug)]
pub(crate) struct TightListing {
    open: OpenSquares,
    order: Order,
    /// The most solutions that are sorted at once.
    most: usize,
    /// The prefixes that are still to be listed, in falling order so that the next one is popped.
    waiting: Vec<Prefix>,
    /// The prefix that is being listed, the boards under it that are still to be tried, and its solutions so far.
    prefix: Prefix,
    untried: Vec<PartialBoard>,
    found: Vec<Solution>,
    /// The most solutions that have been found under one prefix.
    most_found: usize,
}

impl TightListing {
    pub(crate) fn new(open: &OpenSquares, order: Order, most: usize) -> Self {
        Self {
            open: *open,
            order,
            most: most.max(1),
            waiting: vec![Prefix::default()],
            prefix: Prefix::default(),
            untried: Vec::new(),
            found: Vec::new(),
            most_found: 0,
        }
    }

    /// Whether the board is known to have more solutions than `many`, or than are sorted at once.
    pub(crate) fn has_found_more_than(&self, many: usize) -> bool {
        self.most_found > many.min(self.most)
    }

    /// Searches for a moment. Returns the next solutions, or none yet. `None` ends the listing.
    pub(crate) fn advance(&mut self) -> Option<Vec<Solution>> {
        if self.untried.is_empty() {
            self.prefix = self.waiting.pop()?;
            self.untried.push(PartialBoard::new(&self.open, self.prefix.squares()));
        }
        for _ in 0..BOARDS_AT_ONCE {
            let Some(board) = self.untried.pop() else { break };
            if !board.push_children(self.order, MOST_PLAIN_QUEENS, &mut self.untried) {
                self.finish_loose(&board);
            }
        }
        if !self.untried.is_empty() {
            return Some(Vec::new());
        }
        self.found.sort_unstable();
        Some(std::mem::take(&mut self.found))
    }

    /// Finds the solutions of a loose board from the top down. If the prefix then has too many, the longer ones take its place.
    fn finish_loose(&mut self, board: &PartialBoard) {
        push_solutions(board, &mut self.found);
        self.most_found = self.most_found.max(self.found.len());
        if self.found.len() > self.most {
            let longer = Vec::from_iter(Prefixes::new(&self.open, self.prefix, self.prefix.rows() + 1));
            self.waiting.extend(longer.into_iter().rev());
            self.found.clear();
            self.untried.clear();
        }
    }
}
