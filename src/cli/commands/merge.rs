//! `queencount merge`: adds up journals, and can write them as one. While units are missing, it reports through `watching` instead.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use crate::cli::answer::{SquareExports, deliver};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::input::is_stdin;
use crate::cli::json::AnswerJson;
use crate::cli::options::{Reporting, Threads};
use crate::cli::output::{Output, is_stdout, print_json, resolve};
use crate::cli::progress::Reporter;
use crate::cli::watching::{Gaps, StatusJson, UnfinishedJson};
use crate::cli::{human, messages, signals};
use crate::error::Error;
use crate::journal::{Audited, Ledger};
use crate::puzzle::{Breakdown, Count, Question, Verdict};

/// Add up journals, or show how far they have come
///
/// Merging takes no lock and changes no input, so it can watch a run. While units are missing it prints no
/// total, and exits 3. It then gives the pace, the time left, each host's work and each shard's state,
/// and the commands that restart the shards that are stalled or not begun.
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount merge q26/*.journal
  queencount merge q26/*.journal -o q26.journal    Also write one sorted journal
  queencount merge q26.journal --unique            Count up to rotation and reflection
  queencount merge q26.journal audit/*.journal     Say how many units were counted twice, and name any that differ")]
pub struct MergeArgs {
    /// Journals of one count, made with any numbers of shards
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Write all the units to FILE, as one sorted journal
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the count up to rotation and reflection, derived from the total
    #[arg(long)]
    unique: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    exports: SquareExports,
}

impl MergeArgs {
    pub fn run(&self) -> Outcome {
        let journal_takes_stdout = self.output.as_deref().is_some_and(is_stdout);
        if journal_takes_stdout && self.reporting.json {
            return Err(Failure::input("--json and -o - cannot both write to stdout"));
        }
        let ledger = read_journals(&self.files)?;
        let breakdown = ledger.question().map(Question::breakdown).unwrap_or_default();
        let has_given_squares =
            ledger.board().is_some_and(|board| board.queens().len() + board.blocked().len() > 0);
        if self.unique && (has_given_squares || breakdown != Breakdown::None) {
            return Err(Failure::input(
                "--unique needs journals of the plain total: these have branches, squares, given queens or blocked squares",
            ));
        }
        let exports = self.exports.open(breakdown, self.reporting.json || journal_takes_stdout)?;
        let total = match ledger.count() {
            Err(Error::WrongTotal { count, finding }) if self.reporting.json => {
                let _ = print_json(&as_json(&ledger, Some(&count), Breakdown::None));
                return Err(Error::WrongTotal { count, finding }.into());
            }
            total => total?,
        };
        if let Some(path) = self.output.as_ref().filter(|_| ledger.n().is_some()) {
            if path != Path::new("-")
                && path.is_file()
                && self.files.iter().any(|file| resolve(file) == resolve(path))
            {
                return Err(Failure::input(format_args!(
                    "{} is one of the inputs, which merge never changes: give -o another name",
                    path.display()
                )));
            }
            Output::for_journal(path, ledger.clone())?.fill(|out| ledger.write_to(out).map(Ok))?;
            if total.is_none() && !journal_takes_stdout && !self.reporting.quiet {
                let done = ledger.units_done();
                let units = ledger.units();
                messages::say(format_args!("{} now has {done} of the {units} units", path.display()));
            }
        }
        let unique =
            total.as_ref().filter(|_| self.unique).map(|total| self.count_unique(total)).transpose()?;
        let wrong_unique = unique.clone().filter(|count| count.verdict.is_failure());
        let shown = unique.as_ref().or(total.as_ref());
        let report = self.reporting.json.then(|| as_json(&ledger, shown, breakdown));
        let printed = match shown.filter(|_| wrong_unique.is_none()) {
            Some(count) if journal_takes_stdout => exports.write(|export, out| export(count, out)),
            Some(count) => deliver(count, breakdown, exports, report),
            None => report.as_ref().map_or(Ok(()), print_json),
        };
        // A count that is still running is not expected to have an audit.
        let is_audit_of_interest = total.is_some() || ledger.audited().units > 0;
        if let Some(n) = ledger.n().filter(|_| is_audit_of_interest && !self.reporting.quiet) {
            messages::say(format_args!("N={n}: {}", how_far_audited(&ledger)));
        }
        let Some(total) = total else { return Err(gaps(&ledger, self.reporting.quiet)) };
        report_checks(&total, self.reporting.quiet);
        if let Some(count) = wrong_unique {
            return Err(Error::Mismatch(Box::new(count)).into());
        }
        if let Some(Count { n, verdict, elapsed, .. }) = unique.filter(|_| !self.reporting.quiet) {
            messages::say(format_args!(
                "N={n}: the unique count took {}, and {verdict}",
                human::time(elapsed)
            ));
        }
        printed
    }

    /// Derives the unique count from `total`. A count that fails its check is returned too, so that a report can show it.
    fn count_unique(&self, total: &Count) -> Outcome<Count> {
        let reporter =
            Reporter::new(format_args!("symmetric solutions of N={}", total.n), self.reporting.quiet);
        match self.threads.apply(reporter.counter()).cancel_token(signals::token()).count_unique_of(total) {
            Err(Error::Mismatch(count)) => Ok(*count),
            count => Ok(count?),
        }
    }
}

/// Reads the journals into one ledger, with a warning for whatever is passed over. Fails if the journals disagree, after naming
/// every unit on which they do.
pub fn read_journals(files: &[PathBuf]) -> Outcome<Ledger> {
    let mut ledger = Ledger::new();
    for file in files {
        if file.is_dir() {
            let journals = file.join("*.journal");
            return Err(Failure::input(format_args!(
                "{} is a directory: name the journals in it, as in {}",
                file.display(),
                journals.display()
            )));
        }
        let added =
            if is_stdin(file) { ledger.add(io::stdin().lock(), "stdin") } else { ledger.add_file(file) };
        match added {
            // The ledger keeps each disagreement, so that all can be named below.
            Ok(()) | Err(Error::Disagreement(_)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    for notice in ledger.notices() {
        messages::warn(notice);
    }
    for disagreement in ledger.disagreements() {
        messages::error(disagreement);
    }
    let disagreements = ledger.disagreements().len();
    match disagreements {
        0 => Ok(ledger),
        units => Err(Failure::check(format_args!(
            "the journals differ on {}: `audit --unit` on each tells which is wrong",
            human::several(units, "unit")
        ))),
    }
}

/// Says what a total that has passed its checks was checked against.
pub fn report_checks(total: &Count, quiet: bool) {
    let Count { n, total: value, verdict, .. } = total;
    if matches!(verdict, Verdict::Mismatch(_)) {
        messages::warn(format_args!("N={n}: the units add up to {value}, which {verdict}"));
    } else if !quiet {
        messages::say(format_args!("N={n}: the total {verdict}"));
    }
}

fn how_far_audited(ledger: &Ledger) -> String {
    let Audited { units, swapped, plain } = ledger.audited();
    let held = ledger.units_done();
    if units == 0 {
        return format!(
            "these journals show no audit: none of their {held} units was counted a second time in another way"
        );
    }
    let routes = [(swapped, "swapped"), (plain, "plain")].into_iter().filter(|&(units, _)| units > 0);
    let routes =
        Vec::from_iter(routes.map(|(units, route)| format!("{units} by the {route} route"))).join(", and ");
    format!("{units} of the {held} units were counted twice, and agree: {routes}")
}

/// The failure of a count that lacks units, whose message says how far it has come and how to go on.
fn gaps(ledger: &Ledger, is_quiet: bool) -> Failure {
    let Some((n, gaps)) = ledger.n().zip(Gaps::of(ledger)) else {
        return Failure::incomplete("no total: the journals hold no units yet");
    };
    let done = ledger.units_done();
    let units = ledger.units();
    let share = human::percent(ledger.fraction());
    let time = human::time(ledger.thread_time());
    Failure::incomplete(format_args!(
        "N={n}: no total yet: {done} of {units} units are done, about {share} of the work, in {time} of thread time{}",
        gaps.as_text(!is_quiet)
    ))
}

#[derive(Serialize)]
struct MergeJson<'a> {
    #[serde(flatten)]
    answer: AnswerJson<'a>,
    finished: bool,
    units: u32,
    units_done: u32,
    units_audited: u32,
    units_audited_by: RoutesJson,
    fraction: f64,
    thread_hours: f64,
    unfinished: Vec<UnfinishedJson>,
    /// There is no status until a journal has said what is counted.
    #[serde(flatten)]
    status: Option<StatusJson>,
}

#[derive(Serialize)]
struct RoutesJson {
    swapped: u32,
    plain: u32,
}

fn as_json<'a>(ledger: &Ledger, count: Option<&'a Count>, breakdown: Breakdown) -> MergeJson<'a> {
    let audited = ledger.audited();
    let gaps = Gaps::of(ledger);
    MergeJson {
        answer: AnswerJson::of_journals(ledger.n(), count, breakdown),
        finished: count.is_some(),
        units: ledger.units(),
        units_done: ledger.units_done(),
        units_audited: audited.units,
        units_audited_by: RoutesJson { swapped: audited.swapped, plain: audited.plain },
        fraction: ledger.fraction(),
        thread_hours: ledger.thread_time().as_secs_f64() / human::SECONDS_PER_HOUR,
        unfinished: gaps.as_ref().map(Gaps::unfinished_as_json).unwrap_or_default(),
        status: gaps.map(Gaps::into_json),
    }
}
