//! Counts the solutions of one subtree: in all, or for each square.
//!
//! A total is only the number of boards that reach the last row. The squares need each queen's row too, but to copy a
//! list of queens with every board would cost far more than the search's four masks do. So the boards carry five masks
//! of depth bits, as `sweep.rs` describes, and the queens are read from those once a solution is found.
//!
//! The counters are trait objects, so that their callers need not be compiled for each kernel.

use std::ops::ControlFlow;

use super::prefix::Prefix;
use super::sweep::{COLUMNS, Sweeper, UNTRIED};
use crate::puzzle::OpenSquares;
use crate::puzzle::limits::MAX_N;
use crate::simd::{DetectedKernel, SweepOps, with_simd};
use crate::workers::{Monitor, Stopped};

/// The bits of a depth that tell the rows of any board apart.
const ALL_DEPTH_BITS: usize = MAX_N.ilog2() as usize;

pub(crate) trait CountSubtree: Send {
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

pub(crate) fn new_counter(kernel: DetectedKernel) -> Box<dyn CountSubtree> {
    with_simd!(kernel, simd => Box::new(Sweeper::<_, 0>::new(simd)))
}

pub(crate) fn new_square_counter(kernel: DetectedKernel) -> Box<dyn CountSquares> {
    with_simd!(kernel, simd => Box::new(Sweeper::<_, ALL_DEPTH_BITS>::new(simd)))
}

impl<S: SweepOps> CountSubtree for Sweeper<S, 0> {
    fn count(&mut self, open: &OpenSquares, prefix: &Prefix, monitor: &Monitor) -> Result<u128, Stopped> {
        // A prefix of all rows is a solution itself, which the search does not report.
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

impl<S: SweepOps> CountSquares for Sweeper<S, ALL_DEPTH_BITS> {
    fn count_squares(
        &mut self,
        open: &OpenSquares,
        prefix: &Prefix,
        monitor: &Monitor,
    ) -> Result<(u128, Vec<[u64; 32]>), Stopped> {
        let n = open.n();
        let prefix_columns = prefix.attacks().columns;
        let mut squares = vec![[0; 32]; n as usize];
        // No search finds 2⁶⁴ solutions one at a time.
        let mut count = u64::from(prefix.rows() == n as usize);
        let (above, below) = squares.split_at_mut(prefix.rows());
        let _ = self.search(open, prefix, monitor, |solutions| {
            count += solutions.len as u64;
            let last = below.len() - 1;
            for (depth, row) in below.iter_mut().enumerate() {
                // Each solution's queen on this row. The last row's is its one untried square.
                let mut queens = solutions.masks[UNTRIED];
                if depth < last {
                    // Of the columns that the search filled, just one agrees with `depth` in every bit.
                    queens = solutions.masks[COLUMNS].map(|columns| columns & !prefix_columns);
                    for (bit, masks) in solutions.depth_bits.iter().enumerate() {
                        let flip = if depth >> bit & 1 == 1 { 0 } else { u32::MAX };
                        for (queen, mask) in queens[..solutions.len].iter_mut().zip(masks) {
                            *queen &= mask ^ flip;
                        }
                    }
                }
                for queen in &queens[..solutions.len] {
                    // The remainder changes nothing, and spares a bounds check.
                    row[queen.trailing_zeros() as usize % 32] += 1;
                }
            }
            ControlFlow::Continue(())
        })?;
        // The prefix's queens are in every solution.
        for (row, &column) in above.iter_mut().zip(prefix.columns()) {
            row[usize::from(column)] = count;
        }
        Ok((count.into(), squares))
    }
}
