//! Backtracking on vectors. A plain search mispredicts a branch at nearly every node. This one keeps a
//! stack of open boards for each row, and sweeps a batch of them at a time: each places its lowest untried
//! square, and the parents that have more and the children that can go on are packed back without a branch.

use std::ops::ControlFlow;

use super::prefix::{Prefix, Prefixes};
use crate::puzzle::Solution;
use crate::puzzle::bits::{low_bits, ones};
use crate::puzzle::limits::MAX_N;
use crate::puzzle::{Board, OpenSquares};
use crate::simd::{DetectedKernel, WaveOps, hot_loop, with_simd};
use crate::workers::{Monitor, Stopped};

/// Boards in one sweep: enough to hide its start and end, with the busy rows still in the first-level cache.
const BATCH: usize = 128;

/// A stack is swept when it has a batch, so it never holds two. The rest is for a vector's overhang.
const ROOM: usize = 2 * BATCH + 16;

/// Placements between two looks at the monitor: so few that thousands of threads on one core stop within a second.
pub(super) const CHECK_EVERY: usize = 1 << 16;

/// When listing, mark `i` of a board has the columns of the queens whose depth has bit `i` set.
const LISTING_MARKS: usize = 4;

/// These tell the rows of any board apart.
const ALL_MARKS: usize = MAX_N.ilog2() as usize;

/// The most rows below a prefix whose queens the marks can tell apart.
pub(crate) const MAX_LISTED_ROWS: usize = 1 << LISTING_MARKS;

pub(crate) trait CountSubtree {
    /// The solutions that start with `prefix`. Each placement tried advances the monitor by one.
    fn count(&mut self, open: &OpenSquares, prefix: &Prefix, monitor: &Monitor) -> Result<u128, Stopped>;

    /// The queens that the last count placed, on all rows but the last. No search places 2⁶⁴ one at a time.
    fn placed(&self) -> u64;
}

pub(crate) trait CountSquares {
    /// The solutions that start with `prefix`, and for each square, by row and column, those with a queen on it.
    fn count_squares(
        &mut self,
        open: &OpenSquares,
        prefix: &Prefix,
        monitor: &Monitor,
    ) -> Result<(u128, Vec<[u64; 32]>), Stopped>;
}

pub(crate) trait ListSubtree {
    /// The solutions that start with `prefix`, in order, or `None` if there are more than `most`.
    /// At most [`MAX_LISTED_ROWS`] rows lie below the prefix.
    fn list(
        &mut self,
        open: &OpenSquares,
        prefix: &Prefix,
        most: usize,
        monitor: &Monitor,
    ) -> Result<Option<Vec<Solution>>, Stopped>;
}

pub(crate) fn new_counter(kernel: DetectedKernel) -> Box<dyn CountSubtree> {
    with_simd!(kernel, simd => Box::new(Wave::<_, 0>::new(simd)))
}

pub(crate) fn new_square_counter(kernel: DetectedKernel) -> Box<dyn CountSquares> {
    with_simd!(kernel, simd => Box::new(Wave::<_, ALL_MARKS>::new(simd)))
}

pub(crate) fn new_lister(kernel: DetectedKernel) -> Box<dyn ListSubtree> {
    with_simd!(kernel, simd => Box::new(Wave::<_, LISTING_MARKS>::new(simd)))
}

/// The boards that have queens on all rows above one row, and squares left to try on it.
#[derive(Clone)]
#[repr(align(64))]
struct Stack<const MARKS: usize> {
    /// The columns, the rightward and the leftward attacks, and the untried squares.
    masks: [[u32; ROOM]; 4],
    marks: [[u32; ROOM]; MARKS],
    len: usize,
}

struct Wave<S, const MARKS: usize> {
    simd: S,
    /// Those of the search under way.
    open: OpenSquares,
    /// One for each row below the prefix.
    stacks: Vec<Stack<MARKS>>,
    placed: u64,
}

impl<S: WaveOps> CountSubtree for Wave<S, 0> {
    fn count(&mut self, open: &OpenSquares, prefix: &Prefix, monitor: &Monitor) -> Result<u128, Stopped> {
        let mut count = u128::from(prefix.rows() == open.n() as usize);
        let _ = self.search(open, prefix, monitor, |solutions| {
            count += solutions.len as u128;
            ControlFlow::Continue(())
        })?;
        Ok(count)
    }

    fn placed(&self) -> u64 {
        self.placed
    }
}

impl<S: WaveOps> CountSquares for Wave<S, ALL_MARKS> {
    fn count_squares(
        &mut self,
        open: &OpenSquares,
        prefix: &Prefix,
        monitor: &Monitor,
    ) -> Result<(u128, Vec<[u64; 32]>), Stopped> {
        let (n, taken) = (open.n(), prefix.attacks().columns);
        // No search finds 2⁶⁴ solutions one at a time.
        let (mut squares, mut count) = (vec![[0; 32]; n as usize], u64::from(prefix.rows() == n as usize));
        let (above, below) = squares.split_at_mut(prefix.rows());
        let _ = self.search(open, prefix, monitor, |solutions| {
            count += solutions.len as u64;
            let last = below.len() - 1;
            for (depth, row) in below.iter_mut().enumerate() {
                let mut queens = solutions.masks[3];
                if depth < last {
                    queens = solutions.masks[0].map(|columns| columns & !taken);
                    for (bit, marks) in solutions.marks.iter().enumerate() {
                        let flip = if depth >> bit & 1 == 1 { 0 } else { u32::MAX };
                        queens[..solutions.len]
                            .iter_mut()
                            .zip(marks)
                            .for_each(|(queen, mark)| *queen &= mark ^ flip);
                    }
                }
                queens[..solutions.len]
                    .iter()
                    .for_each(|queen| row[queen.trailing_zeros() as usize % 32] += 1);
            }
            ControlFlow::Continue(())
        })?;
        above.iter_mut().zip(prefix.columns()).for_each(|(row, &column)| row[usize::from(column)] = count);
        Ok((count.into(), squares))
    }
}

impl<S: WaveOps> ListSubtree for Wave<S, LISTING_MARKS> {
    fn list(
        &mut self,
        open: &OpenSquares,
        prefix: &Prefix,
        most: usize,
        monitor: &Monitor,
    ) -> Result<Option<Vec<Solution>>, Stopped> {
        let free: Vec<u32> = ones((low_bits(open.n()) & !prefix.attacks().columns).into()).collect();
        // A nibble for each row, from the top, has its queen's place in `free`. So keys sort as solutions do.
        let shift = |depth: usize| 4 * (MAX_LISTED_ROWS - 1 - depth);
        let mut keys: Vec<u64> = if free.is_empty() { vec![0] } else { Vec::new() };
        let flow = self.search(open, prefix, monitor, |solutions| {
            keys.extend((0..solutions.len).map(|board| {
                let last_queen = solutions.masks[3][board];
                let marks: [u32; LISTING_MARKS] = std::array::from_fn(|bit| {
                    solutions.marks[bit][board]
                        | if (free.len() - 1) >> bit & 1 == 1 { last_queen } else { 0 }
                });
                let depth = |column: u32| {
                    (0..LISTING_MARKS).map(|bit| (marks[bit] >> column & 1) << bit).sum::<u32>()
                };
                (0u64..)
                    .zip(&free)
                    .map(|(place, &column)| place << shift(depth(column) as usize))
                    .sum::<u64>()
            }));
            if keys.len() > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        keys.sort_unstable();
        let solution = |&key: &u64| {
            let mut whole = *prefix;
            (0..free.len()).for_each(|depth| whole.push(free[(key >> shift(depth) & 15) as usize]));
            Solution::unchecked(whole.columns())
        };
        Ok(flow.is_continue().then(|| keys.iter().map(solution).collect()))
    }
}

impl<S: WaveOps, const MARKS: usize> Wave<S, MARKS> {
    fn new(simd: S) -> Self {
        Self { simd, open: *Board::empty(0).open(), stacks: Vec::new(), placed: 0 }
    }

    /// Hands `found` the last row's stack whenever it fills. One column is left there, so each board on it
    /// is one solution.
    fn search(
        &mut self,
        open: &OpenSquares,
        prefix: &Prefix,
        monitor: &Monitor,
        mut found: impl FnMut(&Stack<MARKS>) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, Stopped> {
        let rows = open.n() as usize - prefix.rows();
        self.start(open, prefix, rows);
        // Rows above `top` are empty. It is swept to the end, and those below only in whole batches.
        let (mut top, mut depth, mut tried) = (0, 0, 0);
        while top < rows {
            if self.stacks[depth].len < if depth == top { 1 } else { BATCH } {
                (top, depth) = if depth == top { (top + 1, top + 1) } else { (top, depth - 1) };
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

    fn start(&mut self, open: &OpenSquares, prefix: &Prefix, rows: usize) {
        (self.open, self.placed) = (*open, 0);
        self.stacks.resize_with(rows, || Stack { masks: [[0; ROOM]; 4], marks: [[0; ROOM]; MARKS], len: 0 });
        self.stacks.iter_mut().for_each(|stack| stack.len = 0);
        let Some(first) = self.stacks.first_mut() else { return };
        let attacks = prefix.attacks();
        let untried = attacks.spare(self.open.in_row(prefix.rows()));
        for (masks, mask) in
            first.masks.iter_mut().zip([attacks.columns, attacks.rightward, attacks.leftward, untried])
        {
            masks[0] = mask;
        }
        first.marks.iter_mut().for_each(|marks| marks[0] = 0);
        first.len = usize::from(untried != 0);
    }

    /// Places one queen on each board of the top batch of a stack, and returns how many that was.
    #[inline(always)]
    fn sweep(&mut self, row: usize, depth: usize) -> usize {
        let simd = self.simd;
        let [parents, children, ..] = &mut self.stacks[depth..] else { return 0 };
        let (start, end) = (parents.len.saturating_sub(BATCH), parents.len);
        // The boards that fill up the last vector have no column free and nothing to try.
        parents.masks[0][end..][..S::BOARDS].fill(u32::MAX);
        parents.masks[3][end..][..S::BOARDS].fill(0);
        let (next_row, row_after) =
            (simd.splat(self.open.in_row(row + 1)), simd.splat(self.open.in_row(row + 2)));
        let no_row_after = if row + 2 < self.open.n() as usize { 0 } else { u32::MAX };

        let (mut kept, mut born, mut at) = (start, children.len, start);
        while at < end {
            let (masks, mut marks) = parents.load(simd, at);
            let [columns, rightward, leftward, untried] = masks;
            let queen = simd.lowest_bit(untried);
            let untried = simd.without(untried, queen);
            kept += parents.store(
                simd,
                kept,
                simd.nonempty(untried),
                [columns, rightward, leftward, untried],
                marks,
            );

            let columns = simd.union(columns, queen);
            let rightward = simd.shift_up(simd.union(rightward, queen));
            let leftward = simd.shift_down(simd.union(leftward, queen));
            let untried = simd.without(next_row, simd.union(columns, simd.union(rightward, leftward)));
            let further =
                simd.union(columns, simd.union(simd.shift_up(rightward), simd.shift_down(leftward)));
            let alive =
                simd.nonempty(untried) & (simd.nonempty(simd.without(row_after, further)) | no_row_after);
            for (bit, mark) in marks.iter_mut().enumerate() {
                if depth >> bit & 1 == 1 {
                    *mark = simd.union(*mark, queen);
                }
            }
            born += children.store(simd, born, alive, [columns, rightward, leftward, untried], marks);
            at += S::BOARDS;
        }
        (parents.len, children.len) = (kept, born);
        end - start
    }
}

impl<const MARKS: usize> Stack<MARKS> {
    #[inline(always)]
    fn load<S: WaveOps>(&self, simd: S, at: usize) -> ([S::Masks; 4], [S::Masks; MARKS]) {
        assert!(at < 2 * BATCH);
        let (mut masks, mut marks) = ([simd.splat(0); 4], [simd.splat(0); MARKS]);
        for (vector, from) in masks.iter_mut().zip(&self.masks) {
            *vector = simd.load(&from[at..]);
        }
        for (vector, from) in marks.iter_mut().zip(&self.marks) {
            *vector = simd.load(&from[at..]);
        }
        (masks, marks)
    }

    /// Packs the `chosen` boards in from `at`, and returns how many they are.
    #[inline(always)]
    fn store<S: WaveOps>(
        &mut self,
        simd: S,
        at: usize,
        chosen: u32,
        masks: [S::Masks; 4],
        marks: [S::Masks; MARKS],
    ) -> usize {
        assert!(at < 2 * BATCH);
        let choice = simd.choose(chosen);
        for (&vector, to) in masks.iter().zip(&mut self.masks) {
            simd.store_chosen(choice, vector, &mut to[at..]);
        }
        for (&vector, to) in marks.iter().zip(&mut self.marks) {
            simd.store_chosen(choice, vector, &mut to[at..]);
        }
        chosen.count_ones() as usize
    }
}

pub(crate) struct SubtreeLister<'a> {
    board: &'a Board,
    counter: Box<dyn CountSubtree>,
    lister: Box<dyn ListSubtree>,
    /// Then the next is likely to be empty too, and counting finds that out sooner than listing.
    last_was_empty: bool,
}

impl<'a> SubtreeLister<'a> {
    pub(crate) fn new(kernel: DetectedKernel, board: &'a Board) -> Self {
        Self {
            board,
            counter: new_counter(kernel),
            lister: new_lister(kernel),
            last_was_empty: board.constraints().is_some(),
        }
    }

    /// The solutions that start with `prefix`, in order, or `None` if there are more than `most`.
    pub(crate) fn list(
        &mut self,
        prefix: &Prefix,
        most: usize,
        monitor: &Monitor,
    ) -> Result<Option<Vec<Solution>>, Stopped> {
        let is_too_deep = self.board.n() as usize - prefix.rows() > MAX_LISTED_ROWS;
        let count = (is_too_deep || self.last_was_empty)
            .then(|| self.counter.count(self.board.open(), prefix, monitor))
            .transpose()?;
        let solutions = match count {
            Some(0) => Some(Vec::new()),
            Some(count) if count > most as u128 => None,
            Some(count) if is_too_deep => {
                let (mut solutions, mut children) =
                    (Vec::new(), Prefixes::new(self.board.open(), *prefix, prefix.rows() + 1));
                while (solutions.len() as u128) < count
                    && let Some(child) = children.next()
                {
                    solutions.extend(self.list(&child, most, monitor)?.into_iter().flatten());
                }
                Some(solutions)
            }
            _ => self.lister.list(self.board.open(), prefix, most, monitor)?,
        };
        self.last_was_empty =
            self.board.constraints().is_some() && solutions.as_ref().is_some_and(Vec::is_empty);
        Ok(solutions)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fullest_stacks(simd: impl WaveOps) -> [usize; 2] {
        let mut wave = Wave::<_, LISTING_MARKS>::new(simd);
        wave.start(Board::empty(32).open(), &Prefix::default(), 32);
        wave.stacks[0].masks[3].fill(u32::MAX);
        (wave.stacks[0].len, wave.stacks[1].len) = (2 * BATCH - 1, BATCH - 1);
        assert_eq!(wave.sweep(0, 0), BATCH);
        [wave.stacks[0].len, wave.stacks[1].len]
    }

    #[test]
    fn the_stacks_hold_a_sweep_in_which_every_board_lives_on() {
        for kernel in DetectedKernel::all() {
            assert_eq!(with_simd!(kernel, simd => fullest_stacks(simd)), [2 * BATCH - 1; 2]);
        }
    }
}
