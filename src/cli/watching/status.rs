//! How a count that has gaps is going, to judge by its journals alone.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::shard_list::ShardList;
use crate::journal::{AuditNote, FinishedUnit, Ledger, RunSeen};
use crate::system::seconds_since_1970;

/// A pace is taken over this many times the patience, so that it has several units even of one thread.
const PATIENCES_IN_A_PACE: u64 = 10;

/// Times of day are seconds since 1970, UTC.
pub struct Status {
    /// A shard that has been silent for longer is stalled.
    pub patience: Duration,
    /// Of all the hosts together, if a shard is running.
    pub pace: Option<Pace>,
    pub time_left: Option<Duration>,
    pub hosts: Vec<Host>,
    /// One for each K among the journals, in rising order. Finishing any one ends the count.
    pub sharings: Vec<Sharing>,
    /// What a shard that is not begun should be asked, if the journals are those of an audit.
    pub audit: Option<AuditNote>,
}

/// What was finished in an hour, lately.
#[derive(Clone, Copy, Serialize)]
pub struct Pace {
    #[serde(rename = "units_per_hour")]
    pub units: f64,
    /// The share of all the work, since units differ in cost.
    #[serde(rename = "fraction_per_hour")]
    pub fraction: f64,
}

pub struct Host {
    pub name: String,
    pub units: u32,
    pub last_sign: u64,
    /// Up to its last sign.
    pub pace: Pace,
}

/// The shards of one K.
pub struct Sharing {
    pub shards: u32,
    pub finished: ShardList,
    pub running: ShardList,
    pub stalled: ShardList,
    pub not_begun: ShardList,
    pub last_sign: u64,
    pub journals: Vec<Begun>,
}

/// The journal of a shard.
pub struct Begun {
    pub index: u32,
    pub path: PathBuf,
    /// What it was asked, if it is an audit.
    pub audit: Option<AuditNote>,
}

impl Sharing {
    pub fn unfinished(&self) -> ShardList {
        self.finished.complement(self.shards)
    }

    pub fn to_restart(&self) -> ShardList {
        self.stalled.indices().chain(self.not_begun.indices()).collect()
    }
}

/// When a journal's run was last seen to live. Copying a file makes it look new, so the file's own time counts only where it has
/// no unit.
fn last_sign(run: &RunSeen) -> u64 {
    let begun_at = || fs::metadata(&run.path).and_then(|file| file.modified()).ok().map(seconds_since_1970);
    run.last_unit_at.or_else(begun_at).unwrap_or(0)
}

/// The pace over the `window` of seconds up to the last of these `units`, or since the first in that window was begun.
fn pace_of(units: &[FinishedUnit], window: u64) -> Option<Pace> {
    let end = units.iter().map(|unit| unit.finished_at).max()?;
    let recent = || units.iter().filter(|unit| end - unit.finished_at < window);
    let since_begun = |unit: &FinishedUnit| (end - unit.finished_at) as f64 + unit.took.as_secs_f64();
    let hours = recent().map(since_begun).fold(1.0, f64::max).min(window as f64) / 3600.0;
    Some(Pace {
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
        let last_sign = units.iter().map(|unit| unit.finished_at).max()?;
        Some(Host {
            name: name.to_owned(),
            units: units.len() as u32,
            last_sign,
            pace: pace_of(&units, window)?,
        })
    };
    by_host.into_iter().filter_map(host).collect()
}

/// Where a count's journals stand beside an audit's, it is the count that has the gaps.
fn runs_to_watch(ledger: &Ledger) -> Vec<&RunSeen> {
    let has_count = ledger.runs.iter().any(|run| run.is_count);
    ledger.runs.iter().filter(|run| !has_count || run.audit.is_none()).collect()
}

/// What the shards of an audit were asked. Where they differ, a plain audit wins, so that following the advice never makes an audit
/// less independent.
fn usual_audit(runs: &[&RunSeen]) -> Option<AuditNote> {
    let audits = runs.iter().filter_map(|run| Some((run.audit.as_ref()?, run)));
    let usual = audits.max_by_key(|(audit, run)| (audit.plain, !audit.journals.is_empty(), last_sign(run)));
    usual.map(|(audit, _)| audit.clone())
}

impl Status {
    /// There is no status before a journal has said what is counted.
    pub fn of(ledger: &Ledger, now: u64) -> Option<Self> {
        ledger.n()?;
        let patience = ledger.patience();
        let window = patience.saturating_mul(PATIENCES_IN_A_PACE);
        let alive_since = now.saturating_sub(patience);
        let finished = ledger.finished_units();
        let runs = runs_to_watch(ledger);
        let shard_counts = BTreeSet::from_iter(runs.iter().map(|run| run.shard.count()));
        let sharings = Vec::from_iter(
            shard_counts.into_iter().map(|shards| Sharing::of(ledger, &runs, shards, alive_since)),
        );

        // A run that has just begun again has no pace yet, and that of the one before says little.
        let is_going = sharings.iter().any(|sharing| !sharing.running.is_empty())
            && finished.iter().any(|unit| unit.finished_at >= alive_since);
        let pace = pace_of(&finished, window).filter(|_| is_going);
        let left = (1.0 - finished.iter().map(|unit| unit.share).sum::<f64>()).max(0.0);
        Some(Self {
            patience: Duration::from_secs(patience),
            pace,
            time_left: pace.and_then(|pace| Duration::try_from_secs_f64(left / pace.fraction * 3600.0).ok()),
            hosts: hosts_of(&finished, window),
            sharings,
            audit: usual_audit(&runs),
        })
    }
}

impl Sharing {
    fn of(ledger: &Ledger, all_runs: &[&RunSeen], shards: u32, alive_since: u64) -> Self {
        let runs = || all_runs.iter().filter(|run| run.shard.count() == shards);
        let mut signs = BTreeMap::<u32, u64>::new();
        for run in runs() {
            let sign = signs.entry(run.shard.index()).or_default();
            *sign = last_sign(run).max(*sign);
        }
        let unfinished = ShardList::from_iter(ledger.unfinished_shards(shards));
        let that_are = |is_alive: Option<bool>| {
            unfinished
                .indices()
                .filter(|index| signs.get(index).map(|&sign| sign >= alive_since) == is_alive)
                .collect()
        };
        Self {
            shards,
            finished: unfinished.complement(shards),
            running: that_are(Some(true)),
            stalled: that_are(Some(false)),
            not_begun: that_are(None),
            last_sign: signs.values().copied().max().unwrap_or(0),
            journals: runs()
                .map(|run| Begun {
                    index: run.shard.index(),
                    path: run.path.clone(),
                    audit: run.audit.clone(),
                })
                .collect(),
        }
    }
}
