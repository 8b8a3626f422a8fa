//! The report of an audit: one statement of what was counted, what was found, and how far that has been checked.

use std::collections::BTreeSet;
use std::io;

use serde::Serialize;

use crate::cli::failure::Outcome;
use crate::cli::output::{print, stdout_failure};
use crate::cli::study::{Passage, document};
use crate::cli::{human, messages};
use crate::error::Error;
use crate::journal::{AuditReport, Ledger, NO_KERNEL, Shard, Source, UnitCheck};
use crate::puzzle::serial::CountText;
use crate::puzzle::{Count, Square, Verdict};
use crate::simd::Kernel;
use crate::system::Machine;

/// What the audited journals add up to.
pub enum Total {
    Sound(Count),
    /// The total fails a check, for the reason given. The count is there if the units could be added up.
    Faulty(Option<Count>, String),
    /// Some units are in no journal.
    HasGaps,
}

impl Total {
    pub fn of(ledger: &Ledger) -> Self {
        match ledger.count() {
            Ok(count) => count.map_or(Self::HasGaps, Self::Sound),
            Err(error) => {
                let fault = error.to_string();
                let count = if let Error::WrongTotal { count, .. } = error { Some(*count) } else { None };
                Self::Faulty(count, fault)
            }
        }
    }

    fn count(&self) -> Option<&Count> {
        match self {
            Self::Sound(count) | Self::Faulty(Some(count), _) => Some(count),
            Self::Faulty(None, _) | Self::HasGaps => None,
        }
    }

    fn fault(&self) -> Option<&str> {
        if let Self::Faulty(_, fault) = self { Some(fault) } else { None }
    }
}

pub struct Report<'a> {
    pub audit: &'a AuditReport,
    pub ledger: &'a Ledger,
    pub total: Total,
    /// The machine that writes the report.
    pub machine: Machine,
    pub shard: Option<Shard>,
    pub is_plain: bool,
    /// Whether the audit speaks for the journals as a whole, and so fails if their total does.
    pub vouches_for_total: bool,
    pub has_given_seed: bool,
}

#[derive(Serialize)]
pub struct ReportJson<'a> {
    n: Option<u32>,
    question: String,
    queens: &'a [Square],
    blocked: &'a [Square],
    count: Option<CountText>,
    #[serde(flatten)]
    verdict: Option<Verdict>,
    total_fault: Option<&'a str>,
    passed: bool,
    finished: bool,
    route: String,
    seed_from: Option<&'static str>,
    differences: Vec<u32>,
    subtotals_in: &'static str,
    units: u32,
    units_done: u32,
    units_audited: usize,
    units_computed: u32,
    shard: Option<String>,
    resumed: bool,
    kernel: Kernel,
    threads: usize,
    seconds: f64,
    machine: &'a Machine,
    #[serde(flatten)]
    audit: &'a AuditReport,
}

impl Report<'_> {
    /// Why the total fails its check, if that fails the audit too.
    pub fn fault_of_vouched_total(&self) -> Option<&str> {
        self.total.fault().filter(|_| self.vouches_for_total)
    }

    /// The route of the recount: "plain", "swapped", or both if a resumed audit took both.
    fn route(&self) -> String {
        let taken =
            BTreeSet::from_iter(self.audit.recounted_by.iter().filter_map(|source| source.route.as_deref()));
        let asked = if self.is_plain { "plain" } else { "swapped" };
        if taken.is_empty() { asked.to_owned() } else { Vec::from_iter(taken).join(" and ") }
    }

    fn question(&self) -> String {
        self.ledger.question().map(|question| format!("N={}, {question}", question.n())).unwrap_or_default()
    }

    fn total_in_words(&self) -> String {
        match &self.total {
            Total::Sound(count) => format!("{}, which {}", count.total, count.verdict),
            Total::Faulty(_, fault) => format!("FAILS its check: {fault}"),
            Total::HasGaps => {
                let held = self.ledger.units_done();
                let units = self.ledger.units();
                format!("none yet: the journals hold {held} of the count's {units} units")
            }
        }
    }

    fn finding(&self) -> String {
        let checks = &self.audit.checks;
        let agree = checks.iter().filter(|check| check.passed).count();
        format!("{agree} of {} recomputed units agree, by the {} route", checks.len(), self.route())
    }

    fn coverage(&self) -> String {
        let AuditReport { checks, sources, sources_covered, .. } = self.audit;
        let held = self.ledger.units_done();
        // Only the whole is 100%.
        let most = if checks.len() < held as usize { 99.9 } else { 100.0 };
        let share = human::number((100.0 * checks.len() as f64 / f64::from(held)).min(most));
        format!(
            "{} of {held} recorded units ({share}%), {sources_covered} of {sources} pairs of a host and a kernel",
            checks.len()
        )
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let AuditReport { journals, seed, counted_by, recounted_by, date, run, .. } = self.audit;
        let mut facts = vec![("question", self.question()), ("total", self.total_in_words())];
        facts.extend(
            journals
                .iter()
                .map(|journal| ("journal", format!("{}, with the SHA-256 {}", journal.file, journal.sha256))),
        );
        let subject = self.shard.map(|shard| format!("shard {shard}: ")).unwrap_or_default();
        let state = if run.is_finished() { "finished" } else { "NOT finished" };
        facts.push(("audit", format!("{subject}{state}; {}", self.finding())));
        facts.push(("coverage", self.coverage()));
        let seed_from = if self.has_given_seed { "was given" } else { "comes from the SHA-256" };
        facts.extend(seed.map(|seed| ("sample", format!("--seed {seed}, which {seed_from}"))));
        facts.extend(counted_by.iter().map(|source| ("counted", describe_source(source))));
        facts.extend(recounted_by.iter().map(|source| ("recounted", describe_source(source))));
        let Machine { host, processor, version, .. } = &self.machine;
        let host = host.as_deref().unwrap_or("an unknown host");
        facts.push(("reported", format!("on {host} ({processor}), by queencount {version}")));
        facts.push(("date", date.clone()));
        facts
    }

    /// Prints a line for each unit that differs, and with `names_sound_units` for the others too. The facts follow.
    pub fn print(&self, names_sound_units: bool) -> Outcome {
        for check in self.audit.checks.iter().filter(|check| names_sound_units || !check.passed) {
            print(messages::printable(&describe(check)))?;
        }
        document::write_text(vec![Passage::Facts(self.facts())], &mut io::stdout()).map_err(stdout_failure)
    }

    pub fn as_json(&self) -> ReportJson<'_> {
        let AuditReport { checks, seed, run, .. } = self.audit;
        let board = self.ledger.board();
        ReportJson {
            n: self.ledger.n(),
            question: self.question(),
            queens: board.map_or(&[], |board| board.queens()),
            blocked: board.map_or(&[], |board| board.blocked()),
            count: self.total.count().map(|count| CountText(count.total)),
            verdict: self.total.count().map(|count| count.verdict),
            total_fault: self.total.fault(),
            passed: self.audit.passed() && self.fault_of_vouched_total().is_none(),
            finished: run.is_finished(),
            route: self.route(),
            seed_from: seed.map(|_| if self.has_given_seed { "flag" } else { "sha256" }),
            differences: checks.iter().filter(|check| !check.passed).map(|check| check.unit).collect(),
            subtotals_in: "thirds of a solution",
            units: self.ledger.units(),
            units_done: self.ledger.units_done(),
            units_audited: checks.len(),
            units_computed: run.units_computed,
            shard: self.shard.map(|shard| shard.to_string()),
            resumed: run.resumed,
            kernel: run.kernel,
            threads: run.threads,
            seconds: run.elapsed.as_secs_f64(),
            machine: &self.machine,
            audit: self.audit,
        }
    }
}

/// A line on one recomputed unit: where it came from, and whether it agrees.
pub fn describe(check: &UnitCheck) -> String {
    let UnitCheck { unit, file, host, kernel, recorded, recomputed, .. } = check;
    let finding = if check.passed {
        "ok".to_owned()
    } else {
        format!("WRONG: it records {recorded}, and the audit found {recomputed}, in thirds of a solution")
    };
    format!("unit {unit} in {file} ({host}, {kernel}): {finding}")
}

fn describe_source(source: &Source) -> String {
    let Source { host, kernel, version, route, units, thread_time, first_date, last_date } = source;
    let route = route.as_ref().map(|route| format!(", {route} route")).unwrap_or_default();
    let units = human::several(*units, "unit");
    let time = human::time(*thread_time);
    let kernel = if kernel == NO_KERNEL { String::new() } else { format!(", {kernel} kernel") };
    format!(
        "on {host} (queencount {version}{kernel}{route}): {units} in {time} of thread time, from {first_date} to {last_date}"
    )
}
