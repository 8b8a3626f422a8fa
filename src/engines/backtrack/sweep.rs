//! Searches one subtree on vectors, by *sweeps* that each place one queen on many boards.
//!
//! A plain search mispredicts a branch at nearly every node, since nothing tells whether a row has another safe
//! square. Here each row has a stack of *boards*, which have queens on all rows above and squares left to try on
//! this one. A board is four masks, and a sweep treats every board alike:
//!
//! ```text
//! sweep(row):
//!     pop up to BATCH boards from stack[row], and for each, a vector of them at a time:
//!         queen = the lowest bit of board.untried
//!         board.untried -= queen
//!         push board back on stack[row]    if it has more to try
//!         child = board with the queen, moved down a row, with that row's safe squares untried
//!         push child on stack[row + 1]     if each of the next two rows has a safe square
//! ```
//!
//! Neither `if` is a branch. The chosen boards of a vector are moved side by side, the whole vector is stored, and
//! the stack grows by the number chosen. [`Sweeper::search`] decides which stack is swept next.
//!
//! What must hold:
//!
//! - Every board on a stack has a square to try. So a board on the last row, where one column is free, is one solution.
//! - A stack is swept only while the next holds less than a batch. So no stack ever holds two batches.
//! - A board is pushed back at or before the place that it was read from, so no unread board is overwritten.
//!
//! The masks tell which columns have queens, but not on which rows. For a caller that needs the rows, each board has
//! `DEPTH_BITS` more masks. A queen's *depth* is her row, counted from the first below the prefix. Mask `i` has the
//! columns of the queens whose depth has bit `i` set, so the masks spell each column's depth in binary.

use std::ops::ControlFlow;

use super::prefix::Prefix;
use crate::puzzle::{Board, OpenSquares};
use crate::simd::{SweepOps, hot_loop};
use crate::workers::{Monitor, Stopped};

/// Boards in one sweep: enough to hide its start and end, with the busy rows still in the first-level cache.
const BATCH: usize = 128;

/// The most boards in a vector of any kernel.
const WIDEST_VECTOR: usize = 16;

/// The entries of a stack: under two batches of boards, and room to load or store a whole vector at their end.
const ROOM: usize = 2 * BATCH + WIDEST_VECTOR;

/// Placements between two looks at the monitor: so few that thousands of threads on one core stop within a second.
pub(super) const CHECK_EVERY: usize = 1 << 16;

/// The index in [`Stack::masks`] of the columns that have queens.
pub(super) const COLUMNS: usize = 0;

/// The index in [`Stack::masks`] of the safe squares that are still to be tried.
pub(super) const UNTRIED: usize = 3;

/// The boards that have queens on all rows above one row, and squares left to try on it.
///
/// Each kind of mask has an array of its own, so that one load gets that mask of several boards.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Stack<const DEPTH_BITS: usize> {
    /// The columns, the rightward and the leftward attacks, and the untried squares.
    pub(super) masks: [[u32; ROOM]; 4],
    /// For each bit of a depth, the columns of the queens whose depth has that bit.
    pub(super) depth_bits: [[u32; ROOM]; DEPTH_BITS],
    pub(super) len: usize,
}

/// One worker's stacks, which are used again for each subtree.
pub(super) struct Sweeper<S, const DEPTH_BITS: usize> {
    simd: S,
    /// The open squares of the search under way.
    open: OpenSquares,
    /// A stack for each row below the prefix, by depth.
    stacks: Vec<Stack<DEPTH_BITS>>,
    /// The queens that the latest search placed. The last row is never swept, so its queens are not among them.
    pub(super) placed: u64,
}

impl<S: SweepOps, const DEPTH_BITS: usize> Sweeper<S, DEPTH_BITS> {
    pub(super) fn new(simd: S) -> Self {
        Self { simd, open: *Board::empty(0).open(), stacks: Vec::new(), placed: 0 }
    }

    /// Hands `found` the solutions under `prefix`, as the boards of the last row's stack, until it breaks.
    ///
    /// The search goes down a row whenever that row has a whole batch, and back up when less is left, so nearly
    /// every sweep is full. Only the top stack is swept to its end, since nothing can refill it. A prefix of all rows
    /// has no stack, so the caller must count that one solution itself.
    pub(super) fn search(
        &mut self,
        open: &OpenSquares,
        prefix: &Prefix,
        monitor: &Monitor,
        mut found: impl FnMut(&Stack<DEPTH_BITS>) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, Stopped> {
        let rows = open.n() as usize - prefix.rows();
        self.start(open, prefix, rows);
        // The stacks above `top` are empty for good.
        let mut top = 0;
        let mut depth = 0;
        let mut tried = 0;
        while top < rows {
            let fewest_to_sweep = if depth == top { 1 } else { BATCH };
            if self.stacks[depth].len < fewest_to_sweep {
                if depth == top {
                    top += 1;
                    depth = top;
                } else {
                    depth -= 1;
                }
            } else if depth == rows - 1 {
                if found(&self.stacks[depth]).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
                self.stacks[depth].len = 0;
            } else {
                tried += hot_loop!(SweepBoards, self.simd, || self.sweep(prefix.rows() + depth, depth),);
                depth += usize::from(self.stacks[depth + 1].len >= BATCH);
                if tried >= CHECK_EVERY {
                    self.placed += tried as u64;
                    monitor.advance(std::mem::take(&mut tried) as f64);
                    monitor.check()?;
                }
            }
        }
        self.placed += tried as u64;
        monitor.advance(tried as f64);
        Ok(ControlFlow::Continue(()))
    }

    /// Makes an empty stack for each of the `rows` below the prefix, and puts its board on the first.
    fn start(&mut self, open: &OpenSquares, prefix: &Prefix, rows: usize) {
        self.open = *open;
        self.placed = 0;
        self.stacks.resize_with(rows, || Stack {
            masks: [[0; ROOM]; 4],
            depth_bits: [[0; ROOM]; DEPTH_BITS],
            len: 0,
        });
        for stack in &mut self.stacks {
            stack.len = 0;
        }
        let Some(first) = self.stacks.first_mut() else { return };
        let attacks = prefix.attacks();
        let untried = attacks.safe_among(self.open.in_row(prefix.rows()));
        for (masks, mask) in
            first.masks.iter_mut().zip([attacks.columns, attacks.rightward, attacks.leftward, untried])
        {
            masks[0] = mask;
        }
        for masks in &mut first.depth_bits {
            masks[0] = 0;
        }
        first.len = usize::from(untried != 0);
    }

    /// Places one queen on each board of the top batch of a stack, and returns how many that was.
    #[inline(always)]
    fn sweep(&mut self, row: usize, depth: usize) -> usize {
        let simd = self.simd;
        let [parents, children, ..] = &mut self.stacks[depth..] else { return 0 };
        let start = parents.len.saturating_sub(BATCH);
        let end = parents.len;
        // The boards that fill up the last vector have no column free and nothing to try, so both pushes drop them.
        parents.masks[COLUMNS][end..][..S::BOARDS].fill(u32::MAX);
        parents.masks[UNTRIED][end..][..S::BOARDS].fill(0);
        let next_row = simd.splat(self.open.in_row(row + 1));
        let row_after = simd.splat(self.open.in_row(row + 2));
        // A bit for every board if the children are on the last row, where there is nothing to look ahead to.
        let no_row_after = if row + 2 < self.open.n() as usize { 0 } else { u32::MAX };

        let mut parents_end = start;
        let mut children_end = children.len;
        let mut at = start;
        while at < end {
            let (masks, mut depth_bits) = parents.load(simd, at);
            let [columns, rightward, leftward, untried] = masks;
            let queen = simd.lowest_bit(untried);
            let untried = simd.without(untried, queen);
            parents_end += parents.store(
                simd,
                parents_end,
                simd.nonempty(untried),
                [columns, rightward, leftward, untried],
                depth_bits,
            );

            let columns = simd.union(columns, queen);
            let rightward = simd.shift_up(simd.union(rightward, queen));
            let leftward = simd.shift_down(simd.union(leftward, queen));
            let untried = simd.without(next_row, simd.union(columns, simd.union(rightward, leftward)));
            let attacks_after =
                simd.union(columns, simd.union(simd.shift_up(rightward), simd.shift_down(leftward)));
            let alive = simd.nonempty(untried)
                & (simd.nonempty(simd.without(row_after, attacks_after)) | no_row_after);
            for (bit, mask) in depth_bits.iter_mut().enumerate() {
                if depth >> bit & 1 == 1 {
                    *mask = simd.union(*mask, queen);
                }
            }
            children_end += children.store(
                simd,
                children_end,
                alive,
                [columns, rightward, leftward, untried],
                depth_bits,
            );
            at += S::BOARDS;
        }
        parents.len = parents_end;
        children.len = children_end;
        end - start
    }
}

impl<const DEPTH_BITS: usize> Stack<DEPTH_BITS> {
    /// Reads the masks and the depth bits of one vector of boards, from `at` on.
    #[inline(always)]
    fn load<S: SweepOps>(&self, simd: S, at: usize) -> ([S::Masks; 4], [S::Masks; DEPTH_BITS]) {
        // One check here lets the compiler drop the bounds check of each mask.
        assert!(at < 2 * BATCH);
        let mut masks = [simd.splat(0); 4];
        let mut depth_bits = [simd.splat(0); DEPTH_BITS];
        for (vector, from) in masks.iter_mut().zip(&self.masks) {
            *vector = simd.load(&from[at..]);
        }
        for (vector, from) in depth_bits.iter_mut().zip(&self.depth_bits) {
            *vector = simd.load(&from[at..]);
        }
        (masks, depth_bits)
    }

    /// Writes the boards that have a bit in `chosen` side by side from `at` on, and returns how many they are.
    #[inline(always)]
    fn store<S: SweepOps>(
        &mut self,
        simd: S,
        at: usize,
        chosen: u32,
        masks: [S::Masks; 4],
        depth_bits: [S::Masks; DEPTH_BITS],
    ) -> usize {
        // One check here lets the compiler drop the bounds check of each mask.
        assert!(at < 2 * BATCH);
        let choice = simd.choose(chosen);
        for (&vector, to) in masks.iter().zip(&mut self.masks) {
            simd.store_chosen(choice, vector, &mut to[at..]);
        }
        for (&vector, to) in depth_bits.iter().zip(&mut self.depth_bits) {
            simd.store_chosen(choice, vector, &mut to[at..]);
        }
        chosen.count_ones() as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{DetectedKernel, with_simd};

    fn fullest_stacks(simd: impl SweepOps) -> [usize; 2] {
        let mut sweeper = Sweeper::<_, 4>::new(simd);
        sweeper.start(Board::empty(32).open(), &Prefix::default(), 32);
        sweeper.stacks[0].masks[UNTRIED].fill(u32::MAX);
        sweeper.stacks[0].len = 2 * BATCH - 1;
        sweeper.stacks[1].len = BATCH - 1;
        assert_eq!(sweeper.sweep(0, 0), BATCH);
        [sweeper.stacks[0].len, sweeper.stacks[1].len]
    }

    #[test]
    fn the_stacks_hold_a_sweep_in_which_every_board_lives_on() {
        for kernel in DetectedKernel::all() {
            assert_eq!(with_simd!(kernel, simd => fullest_stacks(simd)), [2 * BATCH - 1; 2]);
        }
    }
}
