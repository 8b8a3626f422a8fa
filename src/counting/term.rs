//! One term of the checkerboard split.

use std::time::{Duration, Instant};

use crate::board::Board;
use crate::checkerboard::{LoneTerm, Purpose};
use crate::counter::Counter;
use crate::error::{InputError, Result};
use crate::kernel::Kernel;
use crate::schedule::Crew;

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
    /// bit `r` is row `r`. A whole count's total is the sum of all terms.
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
        self.require_plain_checkerboard("a term")?;
        let (backend, threads) = (self.backend()?, self.threads_for(n)?);
        let term = LoneTerm::new(n, rows, Purpose::Term);
        let crew = Crew::new(self.threads_that_fit(threads.min(term.parts()), term.memory())?)?;
        let total = term.run(&crew, backend, self.watch())?;
        Ok(Term {
            n,
            rows,
            total,
            kernel: backend.kernel(),
            threads: crew.threads(),
            elapsed: start.elapsed(),
        })
    }
}
