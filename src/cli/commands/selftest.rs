//! `queencount selftest`: checks each engine on each kernel, or with `--for` burns the machine in.

use std::time::Duration;

use clap::Args;
use serde::Serialize;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::options::{Reporting, Threads};
use crate::cli::output::{print, print_json};
use crate::cli::progress::Reporter;
use crate::cli::{burn_in, signals, values};
use crate::compute::{SelfCheck, all_passed};
use crate::puzzle::Engine;
use crate::simd::Kernel;

/// Check every engine and kernel against the published counts, or test the machine under load
///
/// With --for, it runs a burn-in: every core repeats the same parts of a large count, and their results are compared. If two differ, it
/// exits 1, and names the core that is outvoted, if one is. The report gives each core's speed over time. Ctrl-C reports what it has so far.
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount selftest             Check this machine before a long count
  queencount selftest --for 1h    Load every core for an hour")]
pub struct SelftestArgs {
    /// Keep every core on real work for this long, such as 1h
    #[arg(long = "for", value_name = "TIME", value_parser = values::time)]
    length: Option<Duration>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    reporting: Reporting,
}

#[derive(Serialize)]
struct SelftestJson<'a> {
    passed: bool,
    checks: &'a [SelfCheck],
}

impl SelftestArgs {
    pub fn run(&self) -> Outcome {
        if let Some(length) = self.length {
            return self.burn_in(length);
        }
        let reporter = Reporter::new("selftest", self.reporting.quiet);
        let checks = self.threads.apply(reporter.counter()).run_selftest()?;
        drop(reporter);
        let outcome = all_passed(&checks);
        let printed = if self.reporting.json {
            print_json(&SelftestJson { passed: outcome.is_ok(), checks: &checks })
        } else {
            print_summary(&checks)
        };
        outcome.map_err(Failure::from).and(printed)
    }

    fn burn_in(&self, length: Duration) -> Outcome {
        let reporter = Reporter::new("burn-in", self.reporting.quiet);
        let report =
            self.threads.apply(reporter.counter()).cancel_token(signals::token()).run_burn_in(length)?;
        drop(reporter);
        let printed = if self.reporting.json {
            print_json(&burn_in::as_json(&report))
        } else {
            burn_in::print(&report)
        };
        report.outcome().map_err(Failure::from).and(printed)
    }
}

/// Prints a line for each engine on each kernel.
fn print_summary(checks: &[SelfCheck]) -> Outcome {
    for &engine in Engine::ALL {
        for kernel in Kernel::usable() {
            let own = Vec::from_iter(
                checks.iter().filter(|check| (check.engine, check.kernel) == (engine, kernel)),
            );
            let passed = own.iter().filter(|check| check.passed).count();
            let word = if passed == own.len() { "ok" } else { "FAILED" };
            print(format_args!("{engine:<13}{kernel:<9}{word}: {passed} of {} checks passed", own.len()))?;
        }
    }
    Ok(())
}
