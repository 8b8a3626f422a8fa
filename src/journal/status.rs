//! How a count that has gaps is going, to judge by its journals alone.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use super::format::Origin;
use super::ledger::{Held, Ledger, RunSeen};
use super::note::AuditNote;
use super::shard::ShardList;
use crate::engines::checkerboard::unit_costs;
use crate::system::seconds_since_1970;

/// A file system may show another host's lines this many seconds late.
const LEAST_PATIENCE: u64 = 60;

/// A pace is taken over this many times the patience, so that it has several units even of one thread.
const PATIENCES_IN_A_PACE: u64 = 10;

/// Times of day are seconds since 1970, UTC.
pub(crate) struct Status {
    /// A shard that has been silent for longer is stalled.
    pub(crate) patience: Duration,
    /// Of all the hosts together, if a shard is running.
    pub(crate) pace: Option<Pace>,
    pub(crate) time_left: Option<Duration>,
    pub(crate) hosts: Vec<Host>,
    /// One for each K among the journals, in rising order. Finishing any one ends the count.
    pub(crate) sharings: Vec<Sharing>,
    /// What a shard that is not begun should be asked, if the journals are those of an audit.
    pub(crate) audit: Option<AuditNote>,
}

/// What was finished in an hour, lately.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    pub(crate) units: f64,
    /// Of all the work. Units differ in cost.
    pub(crate) fraction: f64,
}

pub(crate) struct Host {
    pub(crate) name: String,
    pub(crate) units: u32,
    pub(crate) last_sign: u64,
    /// Up to its last sign.
    pub(crate) pace: Pace,
}

/// The shards of one K.
pub(crate) struct Sharing {
    pub(crate) shards: u32,
    pub(crate) finished: ShardList,
    pub(crate) running: ShardList,
    pub(crate) stalled: ShardList,
    pub(crate) not_begun: ShardList,
    pub(crate) last_sign: u64,
    pub(crate) journals: Vec<Begun>,
}

/// The journal of a shard.
pub(crate) struct Begun {
    pub(crate) index: u32,
    pub(crate) path: PathBuf,
    /// What it was asked, if it is an audit.
    pub(crate) audit: Option<AuditNote>,
}

impl Sharing {
    pub(crate) fn unfinished(&self) -> ShardList {
        self.finished.complement(self.shards)
    }

    pub(crate) fn to_restart(&self) -> ShardList {
        self.stalled.indices().chain(self.not_begun.indices()).collect()
    }
}

impl RunSeen {
    /// Copying a file makes it look new, so its own time counts only where it has no unit to tell.
    fn last_sign(&self) -> u64 {
        let begun_at =
            || fs::metadata(&self.path).and_then(|file| file.modified()).ok().map(seconds_since_1970);
        self.last_unit_at.or_else(begun_at).unwrap_or(0)
    }
}

/// A finished unit, and its share of all the work.
type Finished<'a> = (&'a Held, f64);

/// Over the `window` of seconds up to the last of some `units`, or since the first in that window was begun.
fn pace_of(units: &[Finished], window: u64) -> Option<Pace> {
    let end = units.iter().map(|(held, _)| held.finished_at).max()?;
    let recent = || units.iter().filter(|(held, _)| end - held.finished_at < window);
    let since_begun = |(held, _): &Finished| (end - held.finished_at) as f64 + held.milliseconds as f64 / 1e3;
    let hours = recent().map(since_begun).fold(1.0, f64::max).min(window as f64) / 3600.0;
    Some(Pace {
        units: recent().count() as f64 / hours,
        fraction: recent().map(|(_, share)| share).sum::<f64>() / hours,
    })
}

impl Ledger {
    /// There is none before a journal has said what is counted.
    pub(crate) fn status(&self, now: u64) -> Option<Status> {
        let (plan, patience) = (self.plan()?, self.patience());
        let (costs, window) = (unit_costs(plan), patience.saturating_mul(PATIENCES_IN_A_PACE));
        let whole: f64 = costs.iter().copied().map(f64::from).sum();
        let finished = Vec::from_iter(
            self.held.iter().map(|(&unit, held)| (held, f64::from(costs[unit as usize]) / whole)),
        );

        let origins = Vec::from_iter(self.origins.iter().map(|origin| Origin::parse(origin)));
        let mut by_host = BTreeMap::<&str, Vec<Finished>>::new();
        finished
            .iter()
            .for_each(|&unit| by_host.entry(origins[unit.0.origin as usize].host).or_default().push(unit));
        let host = |(name, units): (&str, Vec<Finished>)| {
            let last_sign = units.iter().map(|(held, _)| held.finished_at).max()?;
            Some(Host {
                name: name.to_owned(),
                units: units.len() as u32,
                last_sign,
                pace: pace_of(&units, window)?,
            })
        };

        let missing =
            Vec::from_iter((0..plan.units()).filter(|&unit| !self.has(unit)).map(|unit| plan.lot_of(unit)));
        let counts = BTreeSet::from_iter(self.runs_to_watch().map(|run| run.shard.count()));
        let alive_since = now.saturating_sub(patience);
        let sharings =
            Vec::from_iter(counts.into_iter().map(|shards| self.sharing(shards, &missing, alive_since)));
        // A run that has just begun again has no pace yet, and that of the one before says little.
        let is_going = sharings.iter().any(|sharing| !sharing.running.is_empty())
            && finished.iter().any(|(held, _)| held.finished_at >= alive_since);
        let pace = pace_of(&finished, window).filter(|_| is_going);
        let left = 1.0 - finished.iter().map(|(_, share)| share).sum::<f64>();
        Some(Status {
            patience: Duration::from_secs(patience),
            pace,
            time_left: pace
                .and_then(|pace| Duration::try_from_secs_f64(left.max(0.0) / pace.fraction * 3600.0).ok()),
            hosts: by_host.into_iter().filter_map(host).collect(),
            sharings,
            audit: self.usual_audit(),
        })
    }

    /// Where a count's journals stand beside an audit's, it is the count that has the gaps.
    fn runs_to_watch(&self) -> impl Iterator<Item = &RunSeen> {
        let has_count = self.runs.iter().any(|run| run.is_count);
        self.runs.iter().filter(move |run| !has_count || run.audit.is_none())
    }

    /// Where the shards differ, it is a plain audit, so that following the advice never makes one less independent.
    fn usual_audit(&self) -> Option<AuditNote> {
        let audits = self.runs_to_watch().filter_map(|run| Some((run.audit.as_ref()?, run)));
        let usual =
            audits.max_by_key(|(audit, run)| (audit.plain, !audit.journals.is_empty(), run.last_sign()));
        usual.map(|(audit, _)| audit.clone())
    }

    /// The host that wrote the last unit, if that was so lately that its run may be going on.
    pub(super) fn live_host(&self, now: u64) -> Option<&str> {
        let alive_since = now.saturating_sub(self.patience());
        let last =
            self.held.values().max_by_key(|held| held.arrival).filter(|held| held.finished_at >= alive_since);
        last.map(|held| Origin::parse(&self.origins[held.origin as usize]).host)
    }

    /// The seconds within which a live run finishes a unit. The very longest units are left out, since one that was
    /// suspended may seem to have taken days.
    fn patience(&self) -> u64 {
        let mut milliseconds = Vec::from_iter(self.held.values().map(|held| held.milliseconds));
        milliseconds.sort_unstable();
        let long = milliseconds.get(milliseconds.len() * 99 / 100).copied().unwrap_or(0);
        LEAST_PATIENCE + long / 1000 * 3
    }

    fn sharing(&self, shards: u32, missing_lots: &[u32], alive_since: u64) -> Sharing {
        let runs = || self.runs_to_watch().filter(|run| run.shard.count() == shards);
        let mut signs = BTreeMap::<u32, u64>::new();
        for run in runs() {
            let sign = signs.entry(run.shard.index()).or_default();
            *sign = run.last_sign().max(*sign);
        }
        let unfinished = ShardList::from_iter(missing_lots.iter().map(|lot| lot % shards));
        let that_are = |is_alive: Option<bool>| {
            unfinished
                .indices()
                .filter(|index| signs.get(index).map(|&sign| sign >= alive_since) == is_alive)
                .collect()
        };
        Sharing {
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
