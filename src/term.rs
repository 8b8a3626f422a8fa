//! One term of the checkerboard split.

use std::time::{Duration, Instant};

use crate::board::Board;
use crate::checkerboard::{self, Area, Tile};
use crate::counter::Counter;
use crate::error::{InputError, Result};
use crate::kernel::Kernel;
use crate::schedule::{Crew, Work};

/// The solutions whose queens on even squares stand in exactly some rows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Term {
    /// The size of the board.
    pub n: u32,
    /// The rows: bit `r` is row `r`.
    pub rows: u32,
    /// The number of solutions, with no symmetry weight.
    pub total: u128,
    /// The kernel that ran, never [`Kernel::Auto`].
    pub kernel: Kernel,
    /// The threads that ran.
    pub threads: usize,
    /// The time that it took.
    pub elapsed: Duration,
}

impl Counter {
    /// Counts the solutions whose queens on even squares (row + column even) stand in exactly `rows`, where
    /// bit `r` is row `r`. It runs the same join as a whole count, whose total is the sum of all terms.
    ///
    /// ```
    /// assert_eq!(queencount::Counter::new().term(15, 0x76c)?.total, 720);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn term(&self, n: u32, rows: u32) -> Result<Term> {
        let start = Instant::now();
        Board::new(n)?;
        if u64::from(rows) >> n != 0 {
            return Err(InputError::RowsOffBoard { n, rows: rows.into() }.into());
        }
        self.require_checkerboard("a term")?;
        let (backend, threads) = (self.kernel.backend()?, self.threads_for(n)?);
        let term = |total, threads| Term {
            n,
            rows,
            total,
            kernel: backend.kernel(),
            threads,
            elapsed: start.elapsed(),
        };
        let Some((area, probing)) = Area::of_term(n, rows) else { return Ok(term(0, 1)) };

        // A strip's tiles share their lanes, so it is cut only as far as the threads need.
        let strips = area.whole().strips();
        let pieces = if threads == 1 { 1 } else { (2 * threads).div_ceil(strips.len()) };
        let tasks: Vec<&[Tile]> =
            strips.iter().flat_map(|strip| strip.chunks(strip.len().div_ceil(pieces))).collect();
        let work = Work::new(tasks.iter().map(|tiles| checkerboard::cost::of_strip(tiles, 1)).sum());
        let need = checkerboard::allowance::of_tiles([area.whole().split()]);
        let crew = Crew::new(self.threads_that_fit(threads.min(tasks.len()), need)?)?;
        let worked = crew.run(
            &tasks,
            (self.watch(), work),
            || checkerboard::join::new(backend, Default::default()),
            |join, tiles, monitor| Ok(checkerboard::sum_strip(&mut **join, tiles, &[probing], monitor)?),
        )?;
        Ok(term(worked.results.iter().sum(), crew.threads()))
    }
}
