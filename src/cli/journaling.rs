//! The flags that make a count or an audit a job that stops, resumes and is spread.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::{Value, json};

use super::failure::{Failure, Outcome};
use super::input::is_stdin;
use super::output::is_stdout;
use super::{human, json, values};
use crate::journal::{Journal, JournalRun, Shard};

#[derive(Args)]
#[command(next_help_heading = "Long runs")]
pub struct Journaling {
    /// Record each finished unit of work in FILE; the same command resumes
    #[arg(long, value_name = "FILE")]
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

    pub fn journal(&self) -> Outcome<Journal> {
        let path = self.journal.as_ref().ok_or(Failure::input(
            "--shard, --skip-done, --time-limit and --journal-format need --journal",
        ))?;
        if is_stdout(path) || self.skip_done.iter().any(|path| is_stdin(path)) {
            return Err(Failure::input(
                "a run's own journals must be files, so that it can resume: stdin and stdout are none",
            ));
        }
        let mut journal = Journal::new(path).skip_done(&self.skip_done);
        if let Some(shard) = self.shard {
            journal = journal.shard(shard);
        }
        Ok(if let Some(limit) = self.time_limit { journal.time_limit(limit) } else { journal })
    }

    /// What messages call this share of `subject`.
    pub fn label(&self, subject: String) -> String {
        self.shard.map_or(subject.clone(), |shard| format!("{subject} shard {shard}"))
    }

    pub fn as_json(&self, run: &JournalRun) -> Value {
        let shard = self.shard.map(|shard| shard.to_string());
        json::joined(json!({ "shard": shard, "finished": run.is_finished() }), json::of(run))
    }

    /// Says what an unfinished run has saved, and how to get further.
    pub fn stopped(&self, label: &str, run: &JournalRun) -> Failure {
        let words = Vec::from_iter(std::env::args_os().map(|word| word.to_string_lossy().into_owned()));
        let command = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default();
        let resume = format!("To resume, run the same command:\n  {command}");
        let state = format!("{label} stopped with {} of {} units done", run.units_done, run.units);
        let Some(unit_time) = run.unit_time else {
            let path = self.journal.clone().unwrap_or_default();
            return Failure::incomplete(format_args!("{state}, and saved in {}. {resume}", path.display()));
        };
        let [mean, longest] = unit_time.map(|time| time.max(run.elapsed));
        let advice = if self.time_limit.is_some_and(|limit| run.elapsed >= limit) {
            let limit = humantime::format_duration(Duration::from_secs(
                longest.as_secs().div_ceil(30).max(1).saturating_mul(60),
            ));
            format!(
                "The same command would get no further: give a longer limit, such as --time-limit '{limit}'"
            )
        } else {
            resume
        };
        let [mean, longest] = [mean, longest].map(human::time);
        Failure::incomplete(format_args!(
            "{state}. This run finished no unit, so its work is lost: a unit takes about {mean}, and the longest about {longest}.\n{advice}"
        ))
    }
}
