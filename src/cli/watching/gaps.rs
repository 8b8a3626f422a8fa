//! The status and the restart commands of a count that has gaps, in words and as JSON.

use std::time::{Duration, SystemTime};

use serde::Serialize;

use super::restart::{Restart, UNKNOWN_JOURNAL};
use super::status::{Host, HourlyPace, ShardStates, Status};
use crate::cli::human;
use crate::journal::Ledger;
use crate::system::seconds_since_1970;

/// The text shows no more commands than this, and leaves the rest to the JSON.
const MOST_SHOWN: usize = 12;

/// What there is to say of an unfinished count, as of `now`, in seconds since 1970.
pub struct Gaps {
    status: Status,
    restart: Option<Restart>,
    now: u64,
}

/// The commands, each after a line break.
fn listed(commands: &[String]) -> String {
    let mut text =
        String::from_iter(commands.iter().take(MOST_SHOWN).map(|command| format!("\n  {command}")));
    if commands.len() > MOST_SHOWN {
        text += &format!("\n  and {} more, which --json gives", commands.len() - MOST_SHOWN);
    }
    text
}

/// How to restart the shards, by each means that can. The text starts with a line break.
fn advice(restart: &Restart) -> String {
    let audited = format!(", with the audited file for {UNKNOWN_JOURNAL}");
    let audited = if restart.lacks_audited_journal { &audited } else { "" };
    let mut text = format!("\nto start what is stalled or not begun{audited}:{}", listed(&restart.commands));
    if let Some(command) = &restart.with_parallel {
        text += &format!(
            "\nor with GNU parallel, after `queencount scripts cluster` has written the scripts:\n  {command}"
        );
        text += "\nor with Slurm, adding your --cpus-per-task and --time after sbatch:";
        text += &listed(&restart.with_slurm);
    }
    text
}

impl Gaps {
    /// `None` until a journal has said what is counted.
    pub fn of(ledger: &Ledger) -> Option<Self> {
        let now = seconds_since_1970(SystemTime::now());
        let status = Status::of(ledger, now)?;
        Some(Self { restart: Restart::of(ledger, &status), status, now })
    }

    fn silence(&self, last_seen: u64) -> Duration {
        Duration::from_secs(self.now.saturating_sub(last_seen))
    }

    /// The pace, each host's work, the shards' states and the advice. Each line comes after a line break.
    pub fn as_text(&self, shows_hosts: bool) -> String {
        let Status { stalled_after, pace, time_left, hosts, shard_states, .. } = &self.status;
        let in_words = |pace: &HourlyPace| {
            format!(
                "{} units an hour, or the whole count in {}",
                human::number(pace.units),
                human::seconds(human::SECONDS_PER_HOUR / pace.fraction)
            )
        };
        let mut text = match pace.zip(*time_left) {
            Some((pace, left)) => format!("\nlately {}; about {} left", in_words(&pace), human::time(left)),
            None => String::new(),
        };
        let width = hosts.iter().map(|host| host.name.len()).max().unwrap_or(0);
        for Host { name, units, last_seen, pace } in hosts.iter().filter(|_| shows_hosts) {
            let units = human::several(*units, "unit");
            let silence = self.silence(*last_seen);
            let when = if silence.is_zero() { "just now".to_owned() } else { human::time(silence) + " ago" };
            text += &format!("\n  {name:width$}  {units}, the last {when}, at {}", in_words(pace));
        }
        for ShardStates { shards, finished, running, stalled, not_begun, .. } in shard_states {
            text += &format!("\nof {}:", human::several(*shards, "shard"));
            let silent = format!(" (silent for over {})", human::time(*stalled_after));
            for (list, state, why) in [
                (finished, "finished", ""),
                (running, "running", ""),
                (stalled, "stalled", &silent),
                (not_begun, "not begun", ""),
            ] {
                if !list.is_empty() {
                    let shards = if list.len() == 1 { "shard" } else { "shards" };
                    text += &format!("\n  {} {state}: {shards} {list}{why}", list.len());
                }
            }
        }
        text + &self.restart.as_ref().map(advice).unwrap_or_default()
    }

    pub fn unfinished_as_json(&self) -> Vec<UnfinishedJson> {
        let unfinished = self.status.shard_states.iter().filter(|states| !states.unfinished().is_empty());
        unfinished
            .map(|states| UnfinishedJson { shards: states.shards, array: states.unfinished().to_string() })
            .collect()
    }

    pub fn into_json(self) -> StatusJson {
        let Status { stalled_after, pace, time_left, hosts, shard_states, .. } = &self.status;
        let of_host = |host: &Host| HostJson {
            host: host.name.clone(),
            units: host.units,
            pace: host.pace,
            last_sign: host.last_seen,
            silent_seconds: self.silence(host.last_seen).as_secs(),
        };
        let of_states = |states: &ShardStates| ShardStatesJson {
            shards: states.shards,
            finished: states.finished.to_string(),
            running: states.running.to_string(),
            stalled: states.stalled.to_string(),
            not_begun: states.not_begun.to_string(),
        };
        StatusJson {
            pace: *pace,
            seconds_left: time_left.map(|left| left.as_secs_f64()),
            hosts: hosts.iter().map(of_host).collect(),
            stalled_after_seconds: stalled_after.as_secs(),
            shard_states: shard_states.iter().map(of_states).collect(),
            restart: self.restart,
        }
    }
}

#[derive(Serialize)]
pub struct UnfinishedJson {
    shards: u32,
    array: String,
}

#[derive(Serialize)]
pub struct StatusJson {
    pace: Option<HourlyPace>,
    seconds_left: Option<f64>,
    hosts: Vec<HostJson>,
    stalled_after_seconds: u64,
    shard_states: Vec<ShardStatesJson>,
    restart: Option<Restart>,
}

#[derive(Serialize)]
struct HostJson {
    host: String,
    units: u32,
    pace: HourlyPace,
    last_sign: u64,
    silent_seconds: u64,
}

#[derive(Serialize)]
struct ShardStatesJson {
    shards: u32,
    finished: String,
    running: String,
    stalled: String,
    not_begun: String,
}
