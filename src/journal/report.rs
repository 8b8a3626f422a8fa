//! What an audit found, from the count's units and its own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use super::format::Origin;
use super::job::JournalRun;
use super::ledger::Ledger;
use crate::checkerboard::UnitId;

/// One unit, computed again. Subtotals are in thirds, as in the journal. Of a list of them, it has the
/// first that differs, or else the first.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnitCheck {
    /// The unit.
    pub unit: u32,
    /// The journal that holds it.
    pub file: PathBuf,
    /// The host that computed it.
    pub host: String,
    /// The kernel that computed it.
    pub kernel: String,
    /// What the journal says.
    pub recorded: u128,
    /// What the audit found.
    pub recomputed: u128,
}

impl UnitCheck {
    /// Whether the two are equal.
    pub fn passed(&self) -> bool {
        self.recorded == self.recomputed
    }
}

/// The units that one version computed on one host and kernel, by one route.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Source {
    /// The host.
    pub host: String,
    /// The kernel, or `none` for plain search.
    pub kernel: String,
    /// The version of this crate.
    pub version: String,
    /// An audit's route, `swapped` or `plain`. A count has none.
    pub route: Option<String>,
    /// How many units they are.
    pub units: u32,
    /// The time that they took, added over all threads.
    pub core_time: Duration,
}

/// What an audit found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AuditReport {
    /// The units that were computed again, in rising order.
    pub checks: Vec<UnitCheck>,
    /// The units that were picked, or a shard's share of them. They are more than the checks if the audit was stopped.
    pub picked: usize,
    /// The seed of the sample, if one was drawn.
    pub seed: Option<u64>,
    /// The pairs of a host and a kernel in the journals.
    pub sources: usize,
    /// Those that have a unit among the checks.
    pub sources_covered: usize,
    /// What computed the checked units in the count.
    pub counted_by: Vec<Source>,
    /// What computed them again, in this run or an earlier one.
    pub recounted_by: Vec<Source>,
    /// What this run did. It has no total.
    pub run: JournalRun,
}

impl AuditReport {
    /// Compares these `units`, which both ledgers hold.
    pub(super) fn of(
        counted: &Ledger,
        recounted: &Ledger,
        units: &[UnitId],
        seed: Option<u64>,
        run: JournalRun,
    ) -> Self {
        let check = |&unit: &UnitId| {
            let (held, [host, kernel]) =
                (&counted.held[&unit], counted.host_and_kernel(unit).map(str::to_owned));
            let file = counted.files[held.file as usize].clone();
            let [recorded, recomputed] = held.sums.first_difference(&recounted.held[&unit].sums);
            UnitCheck { unit, file, host, kernel, recorded, recomputed }
        };
        let pairs = |units: &mut dyn Iterator<Item = &UnitId>| {
            BTreeSet::from_iter(units.map(|&unit| counted.host_and_kernel(unit))).len()
        };
        Self {
            checks: units.iter().map(check).collect(),
            picked: run.units as usize,
            seed,
            sources: pairs(&mut counted.held.keys()),
            sources_covered: pairs(&mut units.iter()),
            counted_by: counted.sources_of(units),
            recounted_by: recounted.sources_of(units),
            run,
        }
    }

    /// Whether every unit that was picked was computed again, and agreed.
    pub fn passed(&self) -> bool {
        self.checks.len() == self.picked && self.checks.iter().all(UnitCheck::passed)
    }
}

impl Ledger {
    pub(super) fn host_and_kernel(&self, unit: UnitId) -> [&str; 2] {
        let Origin { host, kernel, .. } = Origin::parse(self.record(unit).origin);
        [host, kernel]
    }

    fn sources_of(&self, units: &[UnitId]) -> Vec<Source> {
        let mut sources = BTreeMap::new();
        for record in units.iter().map(|&unit| self.record(unit)) {
            let Origin { kernel, version, audit_route, host } = Origin::parse(record.origin);
            let source = sources.entry([host, record.origin]).or_insert_with(|| Source {
                host: host.to_owned(),
                kernel: kernel.to_owned(),
                version: version.to_owned(),
                route: audit_route.map(str::to_owned),
                units: 0,
                core_time: Duration::ZERO,
            });
            source.units += 1;
            source.core_time = source.core_time.saturating_add(Duration::from_millis(record.milliseconds));
        }
        sources.into_values().collect()
    }
}
