//! `queencount count --journal`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use queencount::{Counter, Engine, Journal, JournalRun, Shard};
use serde_json::{Value, json};

use super::merge::report_checks;
use crate::failure::{Failure, Outcome};
use crate::options::Reporting;
use crate::output::{is_standard, print, print_json};
use crate::progress::{LONG_RUN, Reporter};
use crate::{human, json, messages, values};

#[derive(Args)]
#[command(next_help_heading = "Long counts")]
pub struct Journaling {
    /// Record each finished unit of work in FILE; the same command resumes
    #[arg(long, value_name = "FILE", conflicts_with_all = ["unique", "queen", "block", "branches", "split_rows"])]
    journal: Option<PathBuf>,
    /// Do only share I of K, with I from 0; merge adds the shares up
    #[arg(long, value_name = "I/K", allow_hyphen_values = true, requires = "journal")]
    shard: Option<Shard>,
    /// Leave out the units that these other journals hold
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "journal")]
    skip_done: Vec<PathBuf>,
    /// Save and stop after this long, such as 2h
    #[arg(long, value_name = "TIME", value_parser = values::time, requires = "journal")]
    time_limit: Option<Duration>,
}

impl Journaling {
    /// Clap lets a missing `--journal` pass when a flag that conflicts with it is given.
    pub fn is_asked_for(&self) -> bool {
        self.journal.is_some()
            || self.shard.is_some()
            || self.time_limit.is_some()
            || !self.skip_done.is_empty()
    }

    pub fn run(&self, n: u32, reporting: &Reporting, counter: impl Fn(&Reporter) -> Counter) -> Outcome {
        let path = self
            .journal
            .as_ref()
            .ok_or(Failure::input("--shard, --skip-done and --time-limit need --journal"))?;
        if is_standard(path) || self.skip_done.iter().any(|path| is_standard(path)) {
            return Err(Failure::input("a count's journals must be files, so that it can resume: - is none"));
        }
        let journal =
            self.shard.into_iter().fold(Journal::new(path).skip_done(&self.skip_done), Journal::shard);
        let journal = self.time_limit.into_iter().fold(journal, Journal::time_limit);
        let label = self.shard.map_or(format!("N={n}"), |shard| format!("N={n} shard {shard}"));
        let run = counter(&Reporter::new(&label, reporting.quiet)).count_journaled(n, &journal)?;

        let printed = match (reporting.json, run.total) {
            (true, _) => print_json(&self.as_json(&run)),
            (false, Some(total)) => print(total.value),
            (false, None) if run.is_finished() => {
                print(format_args!("{label} is finished; merge the journals for the total"))
            }
            (false, None) => Ok(()),
        };
        if !run.is_finished() {
            return Err(stopped(&label, &run, path));
        }
        let is_brief = reporting.quiet || run.elapsed < LONG_RUN;
        if !is_brief {
            let (time, threads) = (human::time(run.elapsed), human::several(run.threads, "thread"));
            let (computed, units, kernel) = (run.units_computed, run.units, run.kernel);
            messages::say(format_args!(
                "{label} took {time} for {computed} of its {units} units ({kernel}, {threads})"
            ));
        }
        run.total.inspect(|total| report_checks(total, is_brief));
        printed
    }

    fn as_json(&self, run: &JournalRun) -> Value {
        let report = json!({
            "n": run.n,
            "shard": self.shard.map(|shard| shard.to_string()),
            "finished": run.is_finished(),
            "units": run.units,
            "units_done": run.units_done,
            "units_computed": run.units_computed,
            "engine": Engine::Checkerboard.name(),
            "kernel": run.kernel.name(),
            "threads": run.threads,
            "seconds": run.elapsed.as_secs_f64(),
        });
        json::joined(report, json::total(run.total))
    }
}

fn stopped(label: &str, run: &JournalRun, path: &Path) -> Failure {
    let words = Vec::from_iter(std::env::args_os().map(|word| word.to_string_lossy().into_owned()));
    let command = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
    let (done, units, path) = (run.units_done, run.units, path.display());
    Failure::incomplete(format_args!(
        "{label} stopped with {done} of {units} units done, and saved in {path}. To resume, run the same command:\n  {command}"
    ))
}
