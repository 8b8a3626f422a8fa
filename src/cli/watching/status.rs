//! How a count that has gaps is going, to judge by its journals alone.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::shard_list::ShardList;
use crate::cli::human::SECONDS_PER_HOUR;
use crate::journal::{AuditNote, FinishedUnit, Ledger, RunSeen};
use crate::system::seconds_since_1970;

/// A pace is taken over this many times [`Status::stalled_after`], so that it spans several units even of one thread.
const PACE_WINDOW_FACTOR: u64 = 10;

/// The progress of a count, by host and by shard. Times of day are seconds since 1970, UTC.
pub struct Status {
    /// A shard that has been silent for longer is stalled.
    pub stalled_after: Duration,
    /// The pace of all the hosts together, if a shard is running.
    pub pace: Option<HourlyPace>,
    pub time_left: Option<Duration>,
    pub hosts: Vec<Host>,
    /// The shards of each K among the journals, in rising order of K. Finishing all the shards of any one K ends the count.
    pub shard_states: Vec<ShardStates>,
    /// What a shard that is not begun should be asked, if the journals are those of an audit.
    pub audit: Option<AuditNote>,
}

/// What was finished in an hour, lately.
#[derive(Clone, Copy, Serialize)]
pub struct HourlyPace {
    #[serde(rename = "units_per_hour")]
    pub units: f64,
    /// The share of all the work, since units differ in cost.
    #[serde(rename = "fraction_per_hour")]
    pub fraction: f64,
}

pub struct Host {
    pub name: String,
    pub units: u32,
    /// When the host finished its last unit.
    pub last_seen: u64,
    /// The host's pace up to its last unit.
    pub pace: HourlyPace,
}

/// The shards of one K, by their state.
pub struct ShardStates {
    pub shards: u32,
    pub finished: ShardList,
    pub running: ShardList,
    pub stalled: ShardList,
    pub not_begun: ShardList,
    /// When any of the shards was last seen to live.
    pub last_seen: u64,
    pub journals: Vec<ShardJournal>,
}

/// The journal of a shard.
pub struct ShardJournal {
    pub index: u32,
    pub path: PathBuf,
    /// What the shard was asked, if it is part of an audit.
    pub audit: Option<AuditNote>,
}

impl ShardStates {
    pub fn unfinished(&self) -> ShardList {
        self.finished.complement(self.shards)
    }

    pub fn to_restart(&self) -> ShardList {
        self.stalled.indices().chain(self.not_begun.indices()).collect()
    }
}

/// When a journal's run was last seen to live. Copying a file makes it look new, so the file's own time counts only where it has
/// no unit.
fn last_seen(run: &RunSeen) -> u64 {
    let begun_at = || fs::metadata(&run.path).and_then(|file| file.modified()).ok().map(seconds_since_1970);
    run.last_unit_at.or_else(begun_at).unwrap_or(0)
}

/// The pace over the `window` of seconds up to the last of these `units`, or since the first in that window was begun.
fn pace_of(units: &[FinishedUnit], window: u64) -> Option<HourlyPace> {
    let end = units.iter().map(|unit| unit.finished_at).max()?;
    let recent = || units.iter().filter(|unit| end - unit.finished_at < window);
    let since_begun = |unit: &FinishedUnit| (end - unit.finished_at) as f64 + unit.took.as_secs_f64();
    // Finishing times are whole seconds, so no span is taken to be shorter than one.
    let span = recent().map(since_begun).fold(1.0, f64::max);
    let hours = span.min(window as f64) / SECONDS_PER_HOUR;
    Some(HourlyPace {
        units: recent().count() as f64 / hours,
        fraction: recent().map(|unit| unit.share).sum::<f64>() / hours,
    })
}

fn hosts_of(units: &[FinishedUnit], window: u64) -> Vec<Host> {
    let mut by_host = BTreeMap::<&str, Vec<FinishedUnit>>::new();
    for &unit in units {
        by_host.entry(unit.host).or_default().push(unit);
    }
    let host = |(name, units): (&str, Vec<FinishedUnit>)| {
        let last_seen = units.iter().map(|unit| unit.finished_at).max()?;
        Some(Host {
            name: name.to_owned(),
            units: units.len() as u32,
            last_seen,
            pace: pace_of(&units, window)?,
        })
    };
    by_host.into_iter().filter_map(host).collect()
}

/// The runs whose gaps are reported. Where a count's journals stand beside an audit's, only the count's are watched.
fn runs_to_watch(ledger: &Ledger) -> Vec<&RunSeen> {
    let has_count = ledger.runs.iter().any(|run| run.is_count);
    ledger.runs.iter().filter(|run| !has_count || run.audit.is_none()).collect()
}

/// What the shards of an audit were asked. Where they differ, a plain audit wins, so that following the advice never makes an audit
/// less independent.
fn usual_audit(runs: &[&RunSeen]) -> Option<AuditNote> {
    let audits = runs.iter().filter_map(|run| Some((run.audit.as_ref()?, run)));
    let usual = audits.max_by_key(|(audit, run)| (audit.plain, !audit.journals.is_empty(), last_seen(run)));
    usual.map(|(audit, _)| audit.clone())
}

impl Status {
    /// There is no status before a journal has said what is counted.
    pub fn of(ledger: &Ledger, now: u64) -> Option<Self> {
        ledger.n()?;
        let stalled_after = ledger.patience();
        let window = stalled_after.saturating_mul(PACE_WINDOW_FACTOR);
        let alive_since = now.saturating_sub(stalled_after);
        let finished = ledger.finished_units();
        let runs = runs_to_watch(ledger);
        let shard_counts = BTreeSet::from_iter(runs.iter().map(|run| run.shard.count()));
        let shard_states = Vec::from_iter(
            shard_counts.into_iter().map(|shards| ShardStates::of(ledger, &runs, shards, alive_since)),
        );

        // A run that has just begun again has no pace yet, and the pace of the run before it says little.
        let is_going = shard_states.iter().any(|states| !states.running.is_empty())
            && finished.iter().any(|unit| unit.finished_at >= alive_since);
        let pace = pace_of(&finished, window).filter(|_| is_going);
        let left = (1.0 - finished.iter().map(|unit| unit.share).sum::<f64>()).max(0.0);
        Some(Self {
            stalled_after: Duration::from_secs(stalled_after),
            pace,
            time_left: pace
                .and_then(|pace| Duration::try_from_secs_f64(left / pace.fraction * SECONDS_PER_HOUR).ok()),
            hosts: hosts_of(&finished, window),
            shard_states,
            audit: usual_audit(&runs),
        })
    }
}

impl ShardStates {
    fn of(ledger: &Ledger, all_runs: &[&RunSeen], shards: u32, alive_since: u64) -> Self {
        let runs = || all_runs.iter().filter(|run| run.shard.count() == shards);
        let mut last_seen_by_shard = BTreeMap::<u32, u64>::new();
        for run in runs() {
            let seen = last_seen_by_shard.entry(run.shard.index()).or_default();
            *seen = last_seen(run).max(*seen);
        }
        let unfinished = ShardList::from_iter(ledger.unfinished_shards(shards));
        // `is_alive` is `None` for a shard that has no journal.
        let unfinished_with = |is_alive: Option<bool>| {
            unfinished
                .indices()
                .filter(|index| last_seen_by_shard.get(index).map(|&seen| seen >= alive_since) == is_alive)
                .collect()
        };
        Self {
            shards,
            finished: unfinished.complement(shards),
            running: unfinished_with(Some(true)),
            stalled: unfinished_with(Some(false)),
            not_begun: unfinished_with(None),
            last_seen: last_seen_by_shard.values().copied().max().unwrap_or(0),
            journals: runs()
                .map(|run| ShardJournal {
                    index: run.shard.index(),
                    path: run.path.clone(),
                    audit: run.audit.clone(),
                })
                .collect(),
        }
    }
}
