//! `queencount selftest`.

use clap::Args;
use serde_json::json;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::options::{Reporting, Threads};
use crate::cli::output::{print, print_json};
use crate::cli::progress::Reporter;
use crate::counting::{SelfCheck, all_passed, self_checks};
use crate::method::{Engine, Kernel};

/// Check every engine and kernel against each other and the published counts
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount selftest    SelfCheck this machine before a long count")]
pub struct SelftestArgs {
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    reporting: Reporting,
}

impl SelftestArgs {
    pub fn run(&self) -> Outcome {
        let checks =
            self_checks(&self.threads.apply(Reporter::new("selftest", self.reporting.quiet).counter()).0)?;
        let outcome = all_passed(&checks);
        let printed = if self.reporting.json {
            print_json(&json!({ "passed": outcome.is_ok(), "checks": checks }))
        } else {
            print_summary(&checks)
        };
        outcome.map_err(Failure::from).and(printed)
    }
}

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
