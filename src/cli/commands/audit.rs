//! `queencount audit`.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::merge::read_journals;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::options::{Journaling, KernelChoice, Reporting, Threads};
use crate::cli::output::{print, print_json};
use crate::cli::progress::Reporter;
use crate::cli::{human, json, messages, signals};
use crate::journal::{Audit, AuditReport, Ledger, Source, UnitCheck, run_audit};

/// Compute units of journals again by another route, and compare
///
/// It exits 1 on any difference. With --journal it stops, resumes and is spread as a count is.
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount audit q26/*.journal --sample 100
  queencount audit q26/*.journal --host node17
  queencount audit q26.journal --unit 4711 --plain
  queencount audit q26.journal --all --shard 3/16 --journal audit-3.journal --time-limit 4h")]
pub struct AuditArgs {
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
    /// Pick this unit, beside any others; repeatable
    #[arg(long, value_name = "ID", allow_negative_numbers = true)]
    unit: Vec<u32>,
    /// Pick all that this host computed, or with --sample some of it; repeatable
    #[arg(long, value_name = "NAME")]
    host: Vec<String>,
    /// Use plain search, which shares no code with the count; many times slower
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

impl AuditArgs {
    pub fn run(&self) -> Outcome {
        let ledger = read_journals(&self.files)?;
        let (audit, label) = (self.audit()?, self.journaling.label("audit".to_owned()));
        let reporter = Reporter::new(&label, self.reporting.quiet);
        let counter = self.threads.apply(reporter.counter()).kernel(self.kernel.kernel);
        let report = run_audit(&counter.cancel_token(signals::token()).0, &ledger, &audit);
        drop(reporter);
        let Some(report) = self.journaling.unless_passed_over(&label, report)? else { return Ok(()) };

        let printed = if self.reporting.json {
            print_json(&self.as_json(&report, &ledger))
        } else {
            self.print(&report, &ledger)
        };
        let wrong = Vec::from_iter(report.checks.iter().filter(|check| !check.passed));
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

    fn audit(&self) -> Outcome<Audit> {
        let mut audit = self.unit.iter().copied().fold(Audit::new().plain(self.plain), Audit::unit);
        audit = self.host.iter().fold(audit, Audit::host);
        if let Some(sample) = self.sample {
            audit = audit.sample(sample.get());
        }
        if let Some(seed) = self.seed {
            audit = audit.seed(seed);
        }
        if self.journaling.is_asked_for() {
            audit = audit.journal(self.journaling.journal()?);
        }
        Ok(if self.all { audit.all() } else { audit })
    }

    /// An audit that was resumed may have taken both.
    fn route(&self, report: &AuditReport) -> String {
        let taken =
            BTreeSet::from_iter(report.recounted_by.iter().filter_map(|source| source.route.as_deref()));
        let asked = if self.plain { "plain" } else { "swapped" };
        if taken.is_empty() { asked.to_owned() } else { Vec::from_iter(taken).join(" and ") }
    }

    fn print(&self, report: &AuditReport, ledger: &Ledger) -> Outcome {
        let mut shown = report.checks.iter().filter(|check| !self.picks_all() || !check.passed);
        shown.try_for_each(|check| print(messages::printable(&describe(check))))?;
        let (checked, held) = (report.checks.len(), ledger.units_done());
        let agree = report.checks.iter().filter(|check| check.passed).count();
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
        let (subject, units) =
            (self.journaling.label(format!("N={}", ledger.n().unwrap_or_default())), ledger.units());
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

    /// Of the journals, or of some hosts.
    fn picks_all(&self) -> bool {
        self.all || !self.host.is_empty() && self.sample.is_none()
    }

    /// Such a report has times in it. That of a plain sample has none, so that its seed repeats it exactly.
    fn is_a_job(&self) -> bool {
        self.picks_all() || self.journaling.is_asked_for()
    }

    fn as_json(&self, report: &AuditReport, ledger: &Ledger) -> Value {
        let findings = json!({
            "n": ledger.n(),
            "passed": report.passed(),
            "subtotals_in": "thirds of a solution",
            "route": self.route(report),
            "units_done": ledger.units_done(),
            "differences": Vec::from_iter(report.checks.iter().filter(|check| !check.passed).map(|check| check.unit)),
        });
        let findings = json::joined(findings, json::of(report));
        if !self.is_a_job() {
            return json::without(findings, &["counted_by", "recounted_by"]);
        }
        let run = json::joined(self.journaling.as_json(&report.run), json!({ "units": ledger.units() }));
        json::joined(run, findings)
    }
}

fn describe(check: &UnitCheck) -> String {
    let UnitCheck { unit, file, host, kernel, recorded, recomputed, .. } = check;
    let finding = if check.passed {
        "ok".to_owned()
    } else {
        format!("WRONG: it records {recorded}, and the audit found {recomputed}, in thirds of a solution")
    };
    format!("unit {unit} in {file} ({host}, {kernel}): {finding}")
}

fn describe_source(
    verb: &str,
    Source { host, kernel, version, route, units, core_time, .. }: &Source,
) -> String {
    let route = route.as_ref().map(|route| format!(", {route} route")).unwrap_or_default();
    let (units, time) = (human::several(*units, "unit"), human::time(*core_time));
    format!("{verb} on {host} (queencount {version}, {kernel} kernel{route}): {units} in {time} of core time")
}
