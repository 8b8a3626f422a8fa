//! Who has finished what and when, to judge by the journals alone.

use std::collections::BTreeSet;
use std::time::Duration;

use super::format::Origin;
use super::ledger::Ledger;
use crate::engines::checkerboard::unit_costs;

/// A file system may show another host's lines this many seconds late.
const LEAST_PATIENCE: u64 = 60;

/// A live run finishes a unit within this many times the time of a long one.
const LONG_UNITS_OF_PATIENCE: u64 = 3;

/// A "long" unit is one at this percentile of the times. The very longest are left out, since a unit that was suspended
/// may seem to have taken days.
const LONG_UNIT_PERCENTILE: usize = 99;

/// A unit that a [`Ledger`] holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FinishedUnit<'a> {
    /// The host that computed the unit.
    pub host: &'a str,
    /// When the unit was finished, in seconds since 1970, UTC.
    pub finished_at: u64,
    /// The time that the unit took its threads.
    pub took: Duration,
    /// About what share of the whole count's work the unit is.
    pub share: f64,
}

impl Ledger {
    /// The units that the journals hold, in rising order.
    pub fn finished_units(&self) -> Vec<FinishedUnit<'_>> {
        let Some(plan) = self.plan() else { return Vec::new() };
        let costs = unit_costs(plan);
        let whole_cost: f64 = costs.iter().copied().map(f64::from).sum();
        let hosts = Vec::from_iter(self.origins.iter().map(|origin| Origin::parse(origin).host));
        let units = self.held.iter().map(|(&unit, held)| FinishedUnit {
            host: hosts[held.origin as usize],
            finished_at: held.finished_at,
            took: Duration::from_millis(held.milliseconds),
            share: f64::from(costs[unit as usize]) / whole_cost,
        });
        units.collect()
    }

    /// The index of each shard that still lacks units, if the count is cut into this many `shards`.
    pub fn unfinished_shards(&self, shards: u32) -> BTreeSet<u32> {
        let Some(plan) = self.plan() else { return BTreeSet::new() };
        let missing = (0..plan.units()).filter(|&unit| !self.has(unit));
        missing.filter_map(|unit| plan.lot_of(unit).checked_rem(shards)).collect()
    }

    /// The host that wrote the last unit, if the unit is so recent that the host's run may still be going on.
    pub(super) fn live_host(&self, now: u64) -> Option<&str> {
        let alive_since = now.saturating_sub(self.patience());
        let last = self.held.values().max_by_key(|held| held.arrival)?;
        (last.finished_at >= alive_since).then(|| Origin::parse(&self.origins[last.origin as usize]).host)
    }

    /// The seconds within which a live run finishes a unit.
    pub(crate) fn patience(&self) -> u64 {
        let mut milliseconds = Vec::from_iter(self.held.values().map(|held| held.milliseconds));
        milliseconds.sort_unstable();
        let long = milliseconds.get(milliseconds.len() * LONG_UNIT_PERCENTILE / 100).copied().unwrap_or(0);
        LEAST_PATIENCE + long / 1000 * LONG_UNITS_OF_PATIENCE
    }
}
