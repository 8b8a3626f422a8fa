//! The status and the restart commands of a count that has gaps, in words and as JSON.

use std::time::{Duration, SystemTime};

use serde::Serialize;

use super::restart::{Restart, UNKNOWN_JOURNAL};
use super::status::{Host, Pace, Sharing, Status};
use crate::cli::human;
use crate::journal::Ledger;
use crate::system::seconds_since_1970;

/// More commands than these are left to the JSON.
const MOST_SHOWN: usize = 12;

pub struct Gaps {
    status: Status,
    restart: Option<Restart>,
    now: u64,
}

/// Each line comes after a line break.
fn listed(commands: &[String]) -> String {
    let mut text =
        String::from_iter(commands.iter().take(MOST_SHOWN).map(|command| format!("\n  {command}")));
    if commands.len() > MOST_SHOWN {
        text += &format!("\n  and {} more, which --json gives", commands.len() - MOST_SHOWN);
    }
    text
}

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
    pub fn of(ledger: &Ledger) -> Option<Self> {
        let now = seconds_since_1970(SystemTime::now());
        let status = Status::of(ledger, now)?;
        Some(Self { restart: Restart::of(ledger, &status), status, now })
    }

    fn silence(&self, last_sign: u64) -> Duration {
        Duration::from_secs(self.now.saturating_sub(last_sign))
    }

    /// Each line comes after a line break.
    pub fn as_text(&self, has_hosts: bool) -> String {
        let Status { patience, pace, time_left, hosts, sharings, .. } = &self.status;
        let in_words = |pace: &Pace| {
            format!(
                "{} units an hour, or the whole count in {}",
                human::number(pace.units),
                human::seconds(3600.0 / pace.fraction)
            )
        };
        let mut text = match pace.zip(*time_left) {
            Some((pace, left)) => format!("\nlately {}; about {} left", in_words(&pace), human::time(left)),
            None => String::new(),
        };
        let width = hosts.iter().map(|host| host.name.len()).max().unwrap_or(0);
        for Host { name, units, last_sign, pace } in hosts.iter().filter(|_| has_hosts) {
            let (units, silence) = (human::several(*units, "unit"), self.silence(*last_sign));
            let when = if silence.is_zero() { "just now".to_owned() } else { human::time(silence) + " ago" };
            text += &format!("\n  {name:width$}  {units}, the last {when}, at {}", in_words(pace));
        }
        for Sharing { shards, finished, running, stalled, not_begun, .. } in sharings {
            text += &format!("\nof {}:", human::several(*shards, "shard"));
            let silent = format!(" (silent for over {})", human::time(*patience));
            for (list, state, why) in [
                (finished, "finished", ""),
                (running, "running", ""),
                (stalled, "stalled", &silent),
                (not_begun, "not begun", ""),
            ] {
                if !list.is_empty() {
                    text += &format!("\n  {} {state}: {list}{why}", list.len());
                }
            }
        }
        text + &self.restart.as_ref().map(advice).unwrap_or_default()
    }

    pub fn unfinished_as_json(&self) -> Vec<UnfinishedJson> {
        let unfinished = self.status.sharings.iter().filter(|sharing| !sharing.unfinished().is_empty());
        unfinished
            .map(|sharing| UnfinishedJson { shards: sharing.shards, array: sharing.unfinished().to_string() })
            .collect()
    }

    pub fn into_json(self) -> StatusJson {
        let Status { patience, pace, time_left, hosts, sharings, .. } = &self.status;
        let of_host = |host: &Host| HostJson {
            host: host.name.clone(),
            units: host.units,
            pace: host.pace,
            last_sign: host.last_sign,
            silent_seconds: self.silence(host.last_sign).as_secs(),
        };
        let of_sharing = |sharing: &Sharing| ShardStatesJson {
            shards: sharing.shards,
            finished: sharing.finished.to_string(),
            running: sharing.running.to_string(),
            stalled: sharing.stalled.to_string(),
            not_begun: sharing.not_begun.to_string(),
        };
        StatusJson {
            pace: *pace,
            seconds_left: time_left.map(|left| left.as_secs_f64()),
            hosts: hosts.iter().map(of_host).collect(),
            stalled_after_seconds: patience.as_secs(),
            shard_states: sharings.iter().map(of_sharing).collect(),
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
    pace: Option<Pace>,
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
    pace: Pace,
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
