//! Checks journals by computing some of their units again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use super::format::host_and_kernel;
use super::ledger::Ledger;
use crate::checkerboard::{Purpose, Recount, UnitId};
use crate::counter::Counter;
use crate::error::{Error, InputError, Result};
use crate::schedule::Crew;

/// Which units to compute again, and how. See [`Journal`](crate::Journal) for an example.
#[derive(Clone, Debug, Default)]
pub struct Audit {
    sample: Option<usize>,
    seed: Option<u64>,
    units: Vec<UnitId>,
    plain: bool,
}

impl Audit {
    /// The size of the sample when none is given and no unit is named.
    pub const DEFAULT_SAMPLE: usize = 10;

    /// A random sample, by the join with its quarters' roles swapped.
    pub fn new() -> Self {
        Self::default()
    }

    /// Picks this many units at random, or as many more as give each pair of a host and a kernel one.
    #[must_use]
    pub fn sample(self, units: usize) -> Self {
        Self { sample: Some(units), ..self }
    }

    /// Makes the choice repeatable.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Adds this unit.
    #[must_use]
    pub fn unit(mut self, unit: u32) -> Self {
        self.units.push(unit);
        self
    }

    /// Uses plain search, and no part of the join. It is many times slower.
    #[must_use]
    pub fn plain(self, plain: bool) -> Self {
        Self { plain, ..self }
    }
}

/// One unit, computed again. Subtotals are in thirds, as in the journal.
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

/// What an audit found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AuditReport {
    /// The units that were computed again, in rising order.
    pub checks: Vec<UnitCheck>,
    /// The units that were picked. They are more than the checks if the audit was stopped.
    pub picked: usize,
    /// The seed of the sample, if one was drawn.
    pub seed: Option<u64>,
    /// The pairs of a host and a kernel in the journals.
    pub sources: usize,
    /// Those that have a unit among the checks.
    pub sources_covered: usize,
}

impl AuditReport {
    /// Whether every unit that was picked was computed again, and agreed.
    pub fn passed(&self) -> bool {
        self.checks.len() == self.picked && self.checks.iter().all(UnitCheck::passed)
    }
}

impl Ledger {
    fn source_of(&self, unit: UnitId) -> (&str, &str) {
        host_and_kernel(&self.origins[self.held[&unit].origin])
    }

    /// One unit from each source, and then any.
    fn sample(&self, size: usize, seed: u64) -> BTreeSet<UnitId> {
        let mut shuffled = Vec::from_iter(self.held.keys().copied());
        fastrand::Rng::with_seed(seed).shuffle(&mut shuffled);
        // A zero says little about the machine that found it.
        let (by_source, is_zero) = (&mut BTreeMap::new(), |unit: UnitId| self.held[&unit].thirds == 0);
        for &unit in &shuffled {
            let chosen = by_source.entry(self.source_of(unit)).or_insert(unit);
            if is_zero(*chosen) {
                *chosen = unit;
            }
        }
        let (mut sample, mut rest) = (BTreeSet::from_iter(by_source.values().copied()), shuffled.into_iter());
        while sample.len() < size
            && let Some(unit) = rest.next()
        {
            sample.insert(unit);
        }
        sample
    }
}

impl Counter {
    /// Computes units of `ledger` again by another route. A cancel token ends it early with no error, so
    /// that what it has found is kept.
    pub fn audit(&self, ledger: &Ledger, audit: &Audit) -> Result<AuditReport> {
        self.require_checkerboard("an audit")?;
        let plan = ledger.plan().filter(|_| ledger.units_done() > 0).ok_or(InputError::NothingToAudit)?;
        if let Some(&unit) = audit.units.iter().find(|unit| !ledger.held.contains_key(unit)) {
            return Err(InputError::UnitNotHeld { unit, units: plan.units() }.into());
        }
        let size = audit.sample.or(audit.units.is_empty().then_some(Audit::DEFAULT_SAMPLE));
        let seed = size.map(|_| audit.seed.unwrap_or_else(|| fastrand::u32(..).into()));
        let mut units = size.zip(seed).map(|(size, seed)| ledger.sample(size, seed)).unwrap_or_default();
        units.extend(&audit.units);
        let units = Vec::from_iter(units);

        let backend = self.backend()?;
        let recount = Recount::new(plan, &units, if audit.plain { Purpose::Plain } else { Purpose::Audit });
        let threads = self.threads_for(plan.n())?.min(recount.tasks());
        let crew = Crew::new(self.threads_that_fit(threads, recount.memory())?)?;
        let sums = Mutex::new(BTreeMap::<UnitId, Vec<u128>>::new());
        let keep = |unit, thirds| {
            sums.lock().unwrap_or_else(PoisonError::into_inner).entry(unit).or_default().push(thirds)
        };
        match recount.run(&crew, backend, self.watch(), keep) {
            Ok(()) | Err(Error::Stopped) => {}
            Err(error) => return Err(error),
        }

        let mut sums = sums.into_inner().unwrap_or_else(PoisonError::into_inner);
        sums.retain(|&unit, pieces| pieces.len() == plan.band_of(unit).rows_in(unit));
        let check = |(&unit, pieces): (&UnitId, &Vec<u128>)| {
            let (held, (host, kernel)) = (ledger.held[&unit], ledger.source_of(unit));
            let (file, host, kernel) = (ledger.files[held.file].clone(), host.to_owned(), kernel.to_owned());
            UnitCheck { unit, file, host, kernel, recorded: held.thirds, recomputed: pieces.iter().sum() }
        };
        Ok(AuditReport {
            checks: sums.iter().map(check).collect(),
            picked: units.len(),
            seed,
            sources: BTreeSet::from_iter(ledger.origins.iter().map(|origin| host_and_kernel(origin))).len(),
            sources_covered: BTreeSet::from_iter(sums.keys().map(|&unit| ledger.source_of(unit))).len(),
        })
    }
}
