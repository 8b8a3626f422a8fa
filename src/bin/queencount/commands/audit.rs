//! `queencount audit`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use queencount::{AuditReport, Ledger, UnitCheck};
use serde_json::{Value, json};

use super::merge::read_journals;
use crate::failure::{Failure, Outcome};
use crate::options::{KernelChoice, Reporting, Threads};
use crate::output::{print, print_json};
use crate::progress::Reporter;
use crate::{human, messages, signals};

/// Compute some units of journals again by another route, and compare
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount audit q26/*.journal --sample 100
  queencount audit q26.journal --unit 4711 --plain")]
pub struct Audit {
    /// Journals of one N
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Pick S units at random, and at least one for each host and kernel [default: 10]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    sample: Option<NonZeroUsize>,
    /// Pick the same sample as the audit that reported this seed
    #[arg(long, allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Pick this unit; repeatable
    #[arg(long, value_name = "ID", allow_negative_numbers = true)]
    unit: Vec<u32>,
    /// Use plain search and no part of the join; many times slower
    #[arg(long, conflicts_with = "kernel")]
    plain: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    kernel: KernelChoice,
    #[command(flatten)]
    reporting: Reporting,
}

impl Audit {
    pub fn run(&self) -> Outcome {
        let ledger = read_journals(&self.files)?;
        let audit = self
            .unit
            .iter()
            .copied()
            .fold(queencount::Audit::new().plain(self.plain), queencount::Audit::unit);
        let audit = self.sample.iter().fold(audit, |audit, sample| audit.sample(sample.get()));
        let audit = self.seed.into_iter().fold(audit, queencount::Audit::seed);
        let reporter = Reporter::new("audit", self.reporting.quiet);
        let counter = self.threads.apply(reporter.counter()).kernel(self.kernel.kernel);
        let report = counter.cancel_token(signals::token()).audit(&ledger, &audit)?;
        drop(reporter);

        let printed = if self.reporting.json {
            print_json(&self.as_json(&report, &ledger))
        } else {
            self.print(&report, &ledger)
        };
        let wrong = Vec::from_iter(report.checks.iter().filter(|check| !check.passed()));
        match wrong.first() {
            Some(first) => Err(Failure::check(format_args!(
                "the audit failed on {}, first on {}",
                human::several(wrong.len(), "unit"),
                describe(first)
            ))),
            None if report.passed() => printed,
            None => Err(Failure::incomplete(format_args!(
                "stopped after {} of {} units",
                report.checks.len(),
                report.picked
            ))),
        }
    }

    fn route(&self) -> &'static str {
        if self.plain { "plain" } else { "swapped" }
    }

    fn print(&self, report: &AuditReport, ledger: &Ledger) -> Outcome {
        report.checks.iter().try_for_each(|check| print(messages::printable(&describe(check))))?;
        let (checked, held) = (report.checks.len(), ledger.units_done());
        let agree = report.checks.iter().filter(|check| check.passed()).count();
        let (share, route) = (human::number(100.0 * checked as f64 / f64::from(held)), self.route());
        let seed = report.seed.map(|seed| format!(", with --seed {seed}")).unwrap_or_default();
        print(format_args!(
            "{agree} of {checked} recomputed units agree, by the {route} route{seed}\n\
             coverage: {checked} of {held} recorded units ({share}%), {} of {} pairs of a host and a kernel",
            report.sources_covered, report.sources
        ))
    }

    fn as_json(&self, report: &AuditReport, ledger: &Ledger) -> Value {
        let check = |check: &UnitCheck| {
            json!({
                "unit": check.unit,
                "file": check.file.to_string_lossy(),
                "host": check.host,
                "kernel": check.kernel,
                "recorded": check.recorded.to_string(),
                "recomputed": check.recomputed.to_string(),
                "passed": check.passed(),
            })
        };
        json!({
            "n": ledger.n(),
            "passed": report.passed(),
            "route": self.route(),
            "seed": report.seed.map(|seed| seed.to_string()),
            "units_done": ledger.units_done(),
            "units_picked": report.picked,
            "sources": report.sources,
            "sources_covered": report.sources_covered,
            "checks": Vec::from_iter(report.checks.iter().map(check)),
        })
    }
}

fn describe(check: &UnitCheck) -> String {
    let UnitCheck { unit, file, host, kernel, recorded, recomputed, .. } = check;
    let finding = if check.passed() {
        "ok".to_owned()
    } else {
        format!("WRONG: it records {recorded}, and the audit found {recomputed}")
    };
    format!("unit {unit} in {} ({host}, {kernel}): {finding}", file.display())
}
