//! Lists the solutions of one subtree in lexicographic order.
//!
//! Sweeps find solutions out of order, and as masks. So each solution becomes one 64-bit *key* that sorts as the
//! solution does: a hexadecimal digit for each row below the prefix, from the top, which says which of the free columns
//! has that row's queen. A key holds 16 rows, so [`SubtreeLister`] lists a deeper subtree as several smaller ones.

use std::ops::ControlFlow;

use super::counters::{CountSubtree, new_counter};
use super::prefix::{Prefix, Prefixes};
use super::sweep::{Sweeper, UNTRIED};
use crate::puzzle::bits::{low_bits, ones};
use crate::puzzle::{Board, OpenSquares, Solution};
use crate::simd::{DetectedKernel, SweepOps, with_simd};
use crate::workers::{Monitor, Stopped};

/// The bits of a depth that the boards of a listing carry.
const LISTING_DEPTH_BITS: usize = 4;

/// The most rows below a prefix that the depth bits can tell apart, and that a key has digits for.
pub(super) const MAX_LISTED_ROWS: usize = 1 << LISTING_DEPTH_BITS;

/// The bits of one digit of a key, which names one of at most [`MAX_LISTED_ROWS`] free columns.
const DIGIT_BITS: usize = 4;
const DIGIT_MASK: u64 = (1 << DIGIT_BITS) - 1;

trait ListSubtree: Send {
    /// As [`SubtreeLister::push_solutions`], where at most [`MAX_LISTED_ROWS`] rows lie below the prefix.
    fn push_solutions(
        &mut self,
        open: &OpenSquares,
        prefix: &Prefix,
        most: usize,
        monitor: &Monitor,
        found: &mut Vec<Solution>,
    ) -> Result<bool, Stopped>;
}

fn new_lister(kernel: DetectedKernel) -> Box<dyn ListSubtree> {
    with_simd!(kernel, simd => Box::new(Sweeper::<_, LISTING_DEPTH_BITS>::new(simd)))
}

impl<S: SweepOps> ListSubtree for Sweeper<S, LISTING_DEPTH_BITS> {
    fn push_solutions(
        &mut self,
        open: &OpenSquares,
        prefix: &Prefix,
        most: usize,
        monitor: &Monitor,
        found: &mut Vec<Solution>,
    ) -> Result<bool, Stopped> {
        let free: Vec<u32> = ones((low_bits(open.n()) & !prefix.attacks().columns).into()).collect();
        // The top row has the highest digit.
        let shift = |depth: usize| DIGIT_BITS * (MAX_LISTED_ROWS - 1 - depth);
        // A prefix of all rows is a solution itself, which the search does not report.
        let mut keys: Vec<u64> = if free.is_empty() { vec![0] } else { Vec::new() };
        let flow = self.search(open, prefix, monitor, |solutions| {
            keys.extend((0..solutions.len).map(|board| {
                // No sweep placed the last row's queen, so her depth is added here.
                let last_queen = solutions.masks[UNTRIED][board];
                let depth_bits: [u32; LISTING_DEPTH_BITS] = std::array::from_fn(|bit| {
                    solutions.depth_bits[bit][board]
                        | if (free.len() - 1) >> bit & 1 == 1 { last_queen } else { 0 }
                });
                let depth = |column: u32| {
                    (0..LISTING_DEPTH_BITS).map(|bit| (depth_bits[bit] >> column & 1) << bit).sum::<u32>()
                };
                (0u64..)
                    .zip(&free)
                    .map(|(place, &column)| place << shift(depth(column) as usize))
                    .sum::<u64>()
            }));
            if keys.len() > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        if flow.is_break() {
            return Ok(false);
        }
        keys.sort_unstable();
        let solution = |&key: &u64| {
            let mut whole = *prefix;
            for depth in 0..free.len() {
                let digit = key >> shift(depth) & DIGIT_MASK;
                whole.push(free[digit as usize]);
            }
            whole.into_solution()
        };
        // A listing is allowed the memory of `most` solutions for each subtree, and a vector that doubles could take more.
        found.reserve_exact(keys.len());
        found.extend(keys.iter().map(solution));
        Ok(true)
    }
}

/// One worker's means of listing subtrees of any depth.
pub(super) struct SubtreeLister<'a> {
    board: &'a Board,
    counter: Box<dyn CountSubtree>,
    lister: Box<dyn ListSubtree>,
    /// Whether the board is constrained and its last subtree had no solution. The next is then likely to have none
    /// either, and counting finds that out sooner than listing.
    last_was_empty: bool,
}

impl<'a> SubtreeLister<'a> {
    pub(super) fn new(kernel: DetectedKernel, board: &'a Board) -> Self {
        Self {
            board,
            counter: new_counter(kernel),
            lister: new_lister(kernel),
            last_was_empty: board.constraints().is_some(),
        }
    }

    /// Pushes the solutions that start with `prefix` on `found`, in order. If they are more than `most`, it pushes none, and
    /// returns false. If it is stopped, it may have pushed some.
    pub(super) fn push_solutions(
        &mut self,
        prefix: &Prefix,
        most: usize,
        monitor: &Monitor,
        found: &mut Vec<Solution>,
    ) -> Result<bool, Stopped> {
        let found_before = found.len();
        let is_too_deep = self.board.n() as usize - prefix.rows() > MAX_LISTED_ROWS;
        let count = if is_too_deep || self.last_was_empty {
            Some(self.counter.count(self.board.open(), prefix, monitor)?)
        } else {
            None
        };
        let were_pushed = match count {
            Some(0) => true,
            Some(count) if count > most as u128 => false,
            Some(count) if is_too_deep => {
                let mut children = Prefixes::new(self.board.open(), *prefix, prefix.rows() + 1);
                while ((found.len() - found_before) as u128) < count
                    && let Some(child) = children.next()
                {
                    // A child has no more solutions than its parent, so they are all pushed.
                    self.push_solutions(&child, most, monitor, found)?;
                }
                true
            }
            _ => self.lister.push_solutions(self.board.open(), prefix, most, monitor, found)?,
        };
        self.last_was_empty =
            self.board.constraints().is_some() && were_pushed && found.len() == found_before;
        Ok(were_pushed)
    }
}
