//! `queencount audit`: turns the flags into an [`Audit`], runs it, and ends by what it found. `report` has the text and the JSON.

mod report;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use report::{Report, Total, describe};

use super::merge::read_journals;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::options::{Journaling, KernelChoice, Reporting, Threads};
use crate::cli::output::print_json;
use crate::cli::progress::Reporter;
use crate::cli::{human, signals, values};
use crate::journal::Audit;
use crate::system::Machine;

/// Count the units of journals again in another way, and compare
///
/// The report has the question, the total, the journal's SHA-256, the coverage, the machines and the date, and so can be
/// published beside the journal. It exits 1 on any difference. With --journal it stops, resumes and runs in shards as a count does.
#[derive(Args)]
#[command(mut_arg("time_limit", |limit| limit.help("With --journal, save and stop after this long, such as 2h")))]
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
    #[arg(long, value_name = "S", value_parser = values::sample_size, allow_negative_numbers = true)]
    sample: Option<NonZeroUsize>,
    /// Pick the sample by this seed [default: from the journal's SHA-256]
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
        let audit = self.audit()?;
        let label = self.journaling.label("audit".to_owned());
        let reporter = Reporter::new(&label, self.reporting.quiet);
        let counter = self.threads.apply(reporter.counter()).kernel(self.kernel.kernel);
        let found = counter.cancel_token(signals::token()).run_audit(&ledger, &audit);
        drop(reporter);
        let Some(found) = self.journaling.unless_passed_over(&label, found)? else { return Ok(()) };

        let report = Report {
            audit: &found,
            ledger: &ledger,
            total: Total::of(&ledger),
            machine: Machine::detect(),
            shard: self.journaling.shard(),
            is_plain: self.plain,
            vouches_for_total: self.vouches_for_total(),
            has_given_seed: self.seed.is_some(),
        };
        let printed =
            if self.reporting.json { print_json(&report.as_json()) } else { report.print(!self.picks_all()) };
        let wrong = Vec::from_iter(found.checks.iter().filter(|check| !check.passed));
        match wrong.first() {
            Some(first) => Err(Failure::check(format_args!(
                "the audit failed on {}, first on {}",
                human::several(wrong.len(), "unit"),
                describe(first)
            ))),
            None if found.passed() => match report.fault_of_vouched_total() {
                Some(fault) => Err(Failure::check(format_args!("the recomputed units agree, but {fault}"))),
                None => printed,
            },
            None if self.journaling.is_asked_for() => Err(self.journaling.stopped(&label, &found.run)),
            None => Err(Failure::incomplete(format_args!(
                "stopped after {} of {} units",
                found.checks.len(),
                found.picked
            ))),
        }
    }

    fn audit(&self) -> Outcome<Audit> {
        let mut audit = Audit::new().plain(self.plain);
        for &unit in &self.unit {
            audit = audit.unit(unit);
        }
        for host in &self.host {
            audit = audit.host(host);
        }
        if let Some(sample) = self.sample {
            audit = audit.sample(sample.get());
        }
        if let Some(seed) = self.seed {
            audit = audit.seed(seed);
        }
        if self.journaling.is_asked_for() || self.journaling.time_limit.is_some() {
            audit = audit.journal(self.journaling.journal("--time-limit")?);
        }
        Ok(if self.all { audit.all() } else { audit })
    }

    /// Whether the audit picks every unit of the journals, or every unit of some hosts.
    fn picks_all(&self) -> bool {
        self.all || !self.host.is_empty() && self.sample.is_none()
    }

    /// Whether the audit speaks for the journals as a whole, and not for some units, some hosts or a shard.
    fn vouches_for_total(&self) -> bool {
        self.unit.is_empty() && self.host.is_empty() && self.journaling.shard().is_none()
    }
}
