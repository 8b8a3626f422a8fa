//! `queencount merge`.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use queencount::{Error, InputError, JournalFault, Ledger, Total, Unfinished, Verdict};
use serde_json::{Value, json};

use crate::failure::{Failure, Outcome};
use crate::options::Reporting;
use crate::output::{Output, is_standard, print, print_json, resolve};
use crate::{human, json, messages};

/// Add up journals, or show how far they have come
///
/// It takes no lock and changes no input, so it can watch a run. While units are missing it prints no
/// total, names the unfinished shards and exits 3.
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount merge q26/*.journal
  queencount merge q26/*.journal -o q26.journal    Also write one sorted journal")]
pub struct Merge {
    /// Journals of one N, in shards of any K
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Write all the units to FILE, as one sorted journal
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    reporting: Reporting,
}

impl Merge {
    pub fn run(&self) -> Outcome {
        let journal_takes_stdout = self.output.as_deref().is_some_and(is_standard);
        if journal_takes_stdout && self.reporting.json {
            return Err(Failure::input("--json and -o - cannot both write to stdout"));
        }
        let ledger = read_journals(&self.files)?;
        let total = match ledger.total() {
            Err(Error::WrongTotal(total)) if self.reporting.json => {
                let _ = print_json(&as_json(&ledger, Some(*total)));
                return Err(Error::WrongTotal(total).into());
            }
            total => total?,
        };
        if let Some(path) = self.output.as_ref().filter(|_| ledger.n().is_some()) {
            self.refuse_to_lose(path, &ledger)?;
            Output::create(path)?.fill(|out| ledger.write_to(out).map(Ok))?;
        }
        let printed = match total {
            _ if self.reporting.json => print_json(&as_json(&ledger, total)),
            Some(total) if !journal_takes_stdout => print(total.value),
            _ => Ok(()),
        };
        report_checks(&total.ok_or_else(|| gaps(&ledger))?, self.reporting.quiet);
        printed
    }

    fn refuse_to_lose(&self, output: &Path, ledger: &Ledger) -> Outcome {
        if is_standard(output) || !output.is_file() {
            return Ok(());
        }
        let target = resolve(output);
        let reason = match Ledger::open([output]) {
            _ if self.files.iter().any(|file| resolve(file) == target) => {
                "is one of the inputs, which merge never changes"
            }
            Ok(old) if ledger.covers(&old) => return Ok(()),
            Err(Error::Input(InputError::Journal { fault: JournalFault::NotAJournal, .. })) => return Ok(()),
            _ => "is a journal that holds work which the inputs lack",
        };
        Err(Failure::input(format_args!("{} {reason}: give -o another name", output.display())))
    }
}

/// Warns of what it passes over.
pub fn read_journals(files: &[PathBuf]) -> Outcome<Ledger> {
    let mut ledger = Ledger::new();
    for file in files {
        if is_standard(file) { ledger.add(io::stdin().lock(), "stdin")? } else { ledger.add_file(file)? }
    }
    ledger.notices().iter().for_each(messages::warn);
    Ok(ledger)
}

/// Says what a total that has passed its checks was checked against.
pub fn report_checks(total: &Total, quiet: bool) {
    let Total { n, value, verdict, .. } = total;
    if matches!(verdict, Verdict::Mismatch(_)) {
        messages::warn(format_args!("N={n}: the units add up to {value}, which {verdict}"));
    } else if !quiet {
        messages::say(format_args!("N={n}: the total {verdict}"));
    }
    if total.agrees_modulo_eight.is_some() && !quiet {
        messages::say(
            "mod 8, it equals the published number of half-turn-symmetric solutions.\n\
             That check is weak, as most weights are multiples of 8: the real one is `queencount audit`",
        );
    }
}

fn gaps(ledger: &Ledger) -> Failure {
    let Some(n) = ledger.n() else { return Failure::incomplete("no total: the journals hold no units yet") };
    let (done, units) = (ledger.units_done(), ledger.units());
    let (share, time) = (human::percent(ledger.fraction()), human::time(ledger.core_time()));
    let shards = |shards: &Unfinished| format!("\nunfinished shards of {}: --array={shards}", shards.count);
    Failure::incomplete(format_args!(
        "N={n}: no total yet: {done} of {units} units are done, about {share} of the work, in {time} of core time{}",
        ledger.unfinished().iter().map(shards).collect::<String>()
    ))
}

fn as_json(ledger: &Ledger, total: Option<Total>) -> Value {
    let shards = |shards: &Unfinished| json!({ "shards": shards.count, "array": shards.to_string() });
    let report = json!({
        "n": ledger.n(),
        "finished": total.is_some(),
        "units": ledger.units(),
        "units_done": ledger.units_done(),
        "fraction": ledger.fraction(),
        "core_hours": ledger.core_time().as_secs_f64() / 3600.0,
        "unfinished": Vec::from_iter(ledger.unfinished().iter().map(shards)),
    });
    json::joined(report, json::total(total))
}
