//! What an audit found, from the count's units and its own.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::format::Origin;
use super::ledger::Ledger;
use super::units::JournalRun;
use crate::checkerboard::UnitId;

/// One unit, computed again. Subtotals are in thirds, as in the journal. Of a list of them, it has the
/// first that differs, or else the first.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct UnitCheck {
    /// The unit.
    pub unit: u32,
    /// The journal that holds it.
    pub file: String,
    /// The host that computed it.
    pub host: String,
    /// The kernel that computed it.
    pub kernel: String,
    /// What the journal says.
    #[cfg_attr(feature = "serde", serde(with = "crate::serial::AsText"))]
    pub recorded: u128,
    /// What the audit found.
    #[cfg_attr(feature = "serde", serde(with = "crate::serial::AsText"))]
    pub recomputed: u128,
    /// Whether the two are equal.
    pub passed: bool,
}

/// The units that one version computed on one host and kernel, by one route.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub(crate) struct Source {
    /// The host.
    pub(crate) host: String,
    /// The kernel, or `none` for plain search.
    pub(crate) kernel: String,
    /// The version of this crate.
    pub(crate) version: String,
    /// An audit's route, `swapped` or `plain`. A count has none.
    pub(crate) route: Option<String>,
    /// How many units they are.
    pub(crate) units: u32,
    /// The time that they took, added over all threads.
    #[cfg_attr(feature = "serde", serde(rename = "core_hours", with = "crate::serial::Hours"))]
    pub(crate) core_time: Duration,
}

/// What an audit found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct AuditReport {
    /// The units that were computed again, in rising order.
    pub checks: Vec<UnitCheck>,
    /// The units that were picked, or a shard's share of them.
    #[cfg_attr(feature = "serde", serde(rename = "units_picked"))]
    pub picked: usize,
    /// The seed of the sample, if one was drawn.
    #[cfg_attr(feature = "serde", serde(serialize_with = "seed_as_text"))]
    pub seed: Option<u64>,
    /// The pairs of a host and a kernel in the journals.
    pub sources: usize,
    /// Those that have a unit among the checks.
    pub sources_covered: usize,
    /// What computed the checked units in the count.
    pub(crate) counted_by: Vec<Source>,
    /// What computed them again, in this run or an earlier one.
    pub(crate) recounted_by: Vec<Source>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) run: JournalRun,
}

#[cfg(feature = "serde")]
fn seed_as_text<S: serde::Serializer>(seed: &Option<u64>, out: S) -> Result<S::Ok, S::Error> {
    serde::Serialize::serialize(&seed.map(|seed| seed.to_string()), out)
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
            let file = counted.files[held.file as usize].display().to_string();
            let [recorded, recomputed] = held.sums.first_difference(&recounted.held[&unit].sums);
            UnitCheck { unit, file, host, kernel, recorded, recomputed, passed: recorded == recomputed }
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
        self.checks.len() == self.picked && self.checks.iter().all(|check| check.passed)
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
