//! `queencount selftest`.

use clap::Args;
use queencount::{Check, Engine, Kernel};
use serde_json::json;

use crate::failure::{Failure, Outcome};
use crate::options::{Reporting, Threads};
use crate::output::{print, print_json};
use crate::progress::Reporter;

/// Check every engine and kernel against each other and the published counts
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount selftest    Check this machine before a long count")]
pub struct Selftest {
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    reporting: Reporting,
}

impl Selftest {
    pub fn run(&self) -> Outcome {
        let checks =
            self.threads.apply(Reporter::new("selftest", self.reporting.quiet).counter()).selftest()?;
        let failures = Vec::from_iter(checks.iter().filter(|check| !check.passed()).map(describe));
        let printed = if self.reporting.json {
            print_json(
                &json!({ "passed": failures.is_empty(), "checks": Vec::from_iter(checks.iter().map(as_json)) }),
            )
        } else {
            print_summary(&checks)
        };
        if failures.is_empty() {
            printed
        } else {
            Err(Failure::check(format_args!("the selftest failed:\n{}", failures.join("\n"))))
        }
    }
}

fn print_summary(checks: &[Check]) -> Outcome {
    for &engine in Engine::ALL {
        for kernel in Kernel::usable() {
            let own = Vec::from_iter(
                checks.iter().filter(|check| (check.engine, check.kernel) == (engine, kernel)),
            );
            let passed = own.iter().filter(|check| check.passed()).count();
            let word = if passed == own.len() { "ok" } else { "FAILED" };
            print(format_args!("{engine:<13}{kernel:<9}{word}: {passed} of {} checks passed", own.len()))?;
        }
    }
    Ok(())
}

fn describe(Check { engine, kernel, subject, expected, found, .. }: &Check) -> String {
    format!("  {subject} ({engine}, {kernel}) gave {found}, not {expected}")
}

fn as_json(check: &Check) -> serde_json::Value {
    json!({
        "engine": check.engine.name(),
        "kernel": check.kernel.name(),
        "subject": check.subject,
        "expected": check.expected.to_string(),
        "found": check.found.to_string(),
        "passed": check.passed(),
    })
}
