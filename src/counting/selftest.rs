//! Checks every engine and kernel on this processor.

use crate::checkerboard::{LoneTerm, Purpose};
use crate::counter::Counter;
use crate::data::Engine;
use crate::data::Published;
use crate::error::{Error, Result};
use crate::kernel::Kernel;
use crate::schedule::Crew;

/// Terms that reach what small boards do not: a balanced split whose counts fill a byte, and lopsided ones
/// with up to nine rows in a quarter. Plain search finds each in a fraction of a second.
const TERMS: [(u32, u32); 4] = [(20, 0x68919), (21, 0x17d298), (22, 0x333333), (23, 0x7f81ff)];

/// One comparison made by [`Counter::selftest`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Check {
    /// The engine that was checked.
    pub engine: Engine,
    /// The kernel that was checked.
    pub kernel: Kernel,
    /// What was computed, such as `count 8`.
    pub subject: String,
    /// The published count, or what plain search found.
    pub expected: u128,
    /// What the engine found.
    pub found: u128,
}

impl Check {
    /// Whether the engine was right.
    pub fn passed(&self) -> bool {
        self.found == self.expected
    }
}

impl Counter {
    /// Runs every engine on every usable kernel against the published totals, and the join against plain
    /// search. It takes a few seconds. Of the options, it heeds the threads and the cancel token.
    ///
    /// ```
    /// assert!(queencount::Counter::new().selftest()?.iter().all(|check| check.passed()));
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn selftest(&self) -> Result<Vec<Check>> {
        let (counter, mut checks) = (self.for_inner_work(), Vec::new());
        for (engine, last) in [(Engine::Backtrack, 14), (Engine::Checkerboard, 17)] {
            for (kernel, n) in
                Kernel::usable().into_iter().flat_map(|kernel| (0..=last).map(move |n| (kernel, n)))
            {
                let found = match counter.clone().engine(engine).kernel(kernel).count(n) {
                    Err(Error::Mismatch(count)) => count.total,
                    outcome => outcome?.total,
                };
                let subject = format!("count {n}");
                checks.extend(Published::total(n).map(|total| Check {
                    engine,
                    kernel,
                    subject,
                    expected: total.value,
                    found,
                }));
            }
        }
        for (n, rows) in TERMS {
            let by_search = LoneTerm::new(n, rows, Purpose::Plain);
            let expected = by_search.run(&Crew::new(1)?, counter.backend()?, counter.watch())?;
            for kernel in Kernel::usable() {
                let (subject, found) =
                    (format!("term {n} {rows:#x}"), counter.clone().kernel(kernel).term(n, rows)?.total);
                checks.push(Check { engine: Engine::Checkerboard, kernel, subject, expected, found });
            }
        }
        Ok(checks)
    }
}
