//! `queencount audit`.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use queencount::{AuditReport, Ledger, Source, UnitCheck};
use serde_json::{Value, json};

use super::merge::read_journals;
use crate::failure::{Failure, Outcome};
use crate::journaling::Journaling;
use crate::options::{KernelChoice, Reporting, Threads};
use crate::output::{print, print_json};
use crate::progress::Reporter;
use crate::{human, json, messages, signals};

/// Compute units of journals again by another route, and compare
///
/// It exits 1 on any difference. With --journal it stops, resumes and is spread as a count is.
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount audit q26/*.journal --sample 100
  queencount audit q26.journal --unit 4711 --plain
  queencount audit q26.journal --all --shard 3/16 --journal audit-3.journal --time-limit 4h")]
pub struct Audit {
    /// Journals of one count
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Pick every unit
    #[arg(long, conflicts_with_all = ["sample", "seed", "unit"])]
    all: bool,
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
    #[command(flatten)]
    journaling: Journaling,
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
        let audit = if self.all { audit.all() } else { audit };
        let journal = self.journaling.is_asked_for().then(|| self.journaling.journal()).transpose()?;
        let (audit, label) = (
            journal.into_iter().fold(audit, queencount::Audit::journal),
            self.journaling.label("audit".to_owned()),
        );
        let reporter = Reporter::new(&label, self.reporting.quiet);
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
            None if self.journaling.is_asked_for() => Err(self.journaling.stopped(&label, &report.run)),
            None => Err(Failure::incomplete(format_args!(
                "stopped after {} of {} units",
                report.checks.len(),
                report.picked
            ))),
        }
    }

    /// An audit that was resumed may have taken both.
    fn route(&self, report: &AuditReport) -> String {
        let taken =
            BTreeSet::from_iter(report.recounted_by.iter().filter_map(|source| source.route.as_deref()));
        let asked = if self.plain { "plain" } else { "swapped" };
        if taken.is_empty() { asked.to_owned() } else { Vec::from_iter(taken).join(" and ") }
    }

    fn print(&self, report: &AuditReport, ledger: &Ledger) -> Outcome {
        let mut shown = report.checks.iter().filter(|check| !self.all || !check.passed());
        shown.try_for_each(|check| print(messages::printable(&describe(check))))?;
        let (checked, held) = (report.checks.len(), ledger.units_done());
        let agree = report.checks.iter().filter(|check| check.passed()).count();
        // Only the whole is 100%.
        let share = (100.0 * checked as f64 / f64::from(held)).min(if checked < held as usize {
            99.9
        } else {
            100.0
        });
        let (share, route) = (human::number(share), self.route(report));
        let seed = report.seed.map(|seed| format!(", with --seed {seed}")).unwrap_or_default();
        print(format_args!(
            "{agree} of {checked} recomputed units agree, by the {route} route{seed}\n\
             coverage: {checked} of {held} recorded units ({share}%), {} of {} pairs of a host and a kernel",
            report.sources_covered, report.sources
        ))?;
        if !self.is_a_job() {
            return Ok(());
        }
        let state = if report.run.is_finished() { "finished" } else { "NOT finished" };
        let (subject, units) = (self.journaling.label(format!("N={}", report.run.n)), ledger.units());
        print(format_args!(
            "audit of {subject}: {state}; the journals hold {held} of the count's {units} units"
        ))?;
        for (verb, sources) in [("counted", &report.counted_by), ("recounted", &report.recounted_by)] {
            sources
                .iter()
                .try_for_each(|source| print(messages::printable(&describe_source(verb, source))))?;
        }
        Ok(())
    }

    /// Such a report has times in it. That of a plain sample has none, so that its seed repeats it exactly.
    fn is_a_job(&self) -> bool {
        self.all || self.journaling.is_asked_for()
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
        let findings = json!({
            "n": ledger.n(),
            "passed": report.passed(),
            "route": self.route(report),
            "seed": report.seed.map(|seed| seed.to_string()),
            "units_done": ledger.units_done(),
            "units_picked": report.picked,
            "sources": report.sources,
            "sources_covered": report.sources_covered,
            "differences": Vec::from_iter(report.checks.iter().filter(|check| !check.passed()).map(|check| check.unit)),
            "checks": Vec::from_iter(report.checks.iter().map(check)),
        });
        if !self.is_a_job() {
            return findings;
        }
        let job = json!({
            "units": ledger.units(),
            "counted_by": Vec::from_iter(report.counted_by.iter().map(source_as_json)),
            "recounted_by": Vec::from_iter(report.recounted_by.iter().map(source_as_json)),
        });
        json::joined(json::joined(job, self.journaling.as_json(&report.run)), findings)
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

fn describe_source(
    verb: &str,
    Source { host, kernel, version, route, units, core_time, .. }: &Source,
) -> String {
    let route = route.as_ref().map(|route| format!(", {route} route")).unwrap_or_default();
    let (units, time) = (human::several(*units, "unit"), human::time(*core_time));
    format!("{verb} on {host} (queencount {version}, {kernel} kernel{route}): {units} in {time} of core time")
}

fn source_as_json(source: &Source) -> Value {
    json!({
        "host": source.host,
        "kernel": source.kernel,
        "version": source.version,
        "route": source.route,
        "units": source.units,
        "core_hours": source.core_time.as_secs_f64() / 3600.0,
    })
}
