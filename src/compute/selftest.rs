//! Checks every engine and kernel on this processor.

use std::fmt;

use super::count_board::count_unsaved;
use super::term::count_term;
use crate::engines::Settings;
use crate::engines::checkerboard::{LoneTerm, Purpose};
use crate::error::{Error, Result};
use crate::puzzle::{Board, Engine, Published};
use crate::simd::Kernel;
use crate::workers::Pool;

/// Terms, as N and a mask of rows, that reach what small boards do not: a balanced split whose counts fill a byte, and
/// lopsided ones with up to nine rows in a quarter. Plain search finds each in a fraction of a second.
const TERMS: [(u32, u32); 4] = [(20, 0x68919), (21, 0x17d298), (22, 0x333333), (23, 0x7f81ff)];

/// Each engine, and the largest board on which it is checked.
const LARGEST_BOARDS: [(Engine, u32); 2] = [(Engine::Backtrack, 14), (Engine::Checkerboard, 17)];

/// One comparison of a result with what it should be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub(crate) struct SelfCheck {
    /// The engine that was checked.
    pub(crate) engine: Engine,
    /// The kernel that was checked.
    pub(crate) kernel: Kernel,
    /// What was computed, such as `count 8`.
    pub(crate) subject: String,
    /// The published count, or what plain search found.
    #[cfg_attr(feature = "serde", serde(with = "crate::puzzle::serial::AsText"))]
    pub(crate) expected: u128,
    /// What the engine found.
    #[cfg_attr(feature = "serde", serde(with = "crate::puzzle::serial::AsText"))]
    pub(crate) found: u128,
    pub(crate) passed: bool,
}

impl SelfCheck {
    fn new(engine: Engine, kernel: Kernel, subject: String, expected: u128, found: u128) -> Self {
        Self { engine, kernel, subject, expected, found, passed: found == expected }
    }
}

impl fmt::Display for SelfCheck {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { engine, kernel, subject, expected, found, .. } = self;
        write!(out, "{subject} ({engine}, {kernel}) gave {found}, not {expected}")
    }
}

/// Runs every engine on every usable kernel against the published totals, and the join against plain search.
pub(crate) fn self_checks(settings: &Settings) -> Result<Vec<SelfCheck>> {
    let on = |engine, kernel| Settings { engine, kernel, ..settings.for_inner_work() };
    let mut checks = Vec::new();
    for (engine, largest) in LARGEST_BOARDS {
        for kernel in Kernel::usable() {
            for n in 0..=largest {
                let found = match count_unsaved(&on(engine, kernel), &Board::new(n)?) {
                    Err(Error::Mismatch(count)) => count.total,
                    outcome => outcome?.total,
                };
                if let Some(published) = Published::total(n) {
                    checks.push(SelfCheck::new(engine, kernel, format!("count {n}"), published.value, found));
                }
            }
        }
    }
    let inner = on(Engine::Checkerboard, Kernel::Auto);
    for (n, rows) in TERMS {
        let plain = LoneTerm::new(n, rows, Purpose::Plain);
        let expected = plain.run(&Pool::new(1)?, inner.detect_kernel()?, inner.watch())?;
        for kernel in Kernel::usable() {
            let found = count_term(&on(inner.engine, kernel), n, rows)?.total;
            checks.push(SelfCheck::new(inner.engine, kernel, format!("term {n} {rows:#x}"), expected, found));
        }
    }
    Ok(checks)
}

/// Fails with a line for each check that did not pass.
pub(crate) fn all_passed(checks: &[SelfCheck]) -> Result<()> {
    let failures =
        Vec::from_iter(checks.iter().filter(|check| !check.passed).map(|check| format!("  {check}")));
    if failures.is_empty() { Ok(()) } else { Err(Error::Selftest(failures.join("\n"))) }
}
