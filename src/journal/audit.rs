//! Checks journals by computing some or all of their units again.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::fault::JournalFault;
use super::file;
use super::ledger::Ledger;
use super::report::AuditReport;
use super::run::{Journal, run_journaled};
use super::shard::Shard;
use super::units::{JournalRun, WantedUnits, compute};
use crate::checkerboard::{Purpose, UnitId};
use crate::error::{InputError, Result};
use crate::settings::Settings;

/// Which units to compute again, and how. See [`Journal`] for an example.
#[derive(Clone, Debug, Default)]
pub struct Audit {
    all: bool,
    sample: Option<usize>,
    seed: Option<u64>,
    units: Vec<UnitId>,
    plain: bool,
    journal: Option<Journal>,
}

impl Audit {
    /// The size of the sample when none is given and no unit is named.
    pub const DEFAULT_SAMPLE: usize = 10;

    /// A random sample, computed on other lists and tables than the count's.
    pub fn new() -> Self {
        Self::default()
    }

    /// Picks every unit that the journals hold.
    #[must_use]
    pub fn all(self) -> Self {
        Self { all: true, ..self }
    }

    /// Records the recounted units in an ordinary journal, so that the audit stops, resumes and is spread as a
    /// count is. A random sample then needs a [seed](Self::seed).
    ///
    /// ```
    /// use queencount::{Audit, Counter, Journal, Ledger};
    ///
    /// let directory = tempfile::tempdir()?;
    /// let [count, audit] = ["count", "audit"].map(|name| directory.path().join(name));
    /// Counter::new().count_journaled(14, &Journal::new(&count))?;
    /// let everything = Audit::new().all().journal(Journal::new(&audit));
    /// assert!(Counter::new().audit(&Ledger::open([&count])?, &everything)?.passed());
    /// assert_eq!(Ledger::open([&audit])?.count()?.unwrap().total, 365_596);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn journal(self, journal: Journal) -> Self {
        Self { journal: Some(journal), ..self }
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

impl Ledger {
    /// One unit from each source, and then any.
    fn sample(&self, size: usize, seed: u64) -> BTreeSet<UnitId> {
        let mut shuffled = Vec::from_iter(self.held.keys().copied());
        fastrand::Rng::with_seed(seed).shuffle(&mut shuffled);
        // A zero says little about the machine that found it.
        let (by_source, is_zero) = (&mut BTreeMap::new(), |unit: UnitId| self.held[&unit].sums.total == 0);
        for &unit in &shuffled {
            let chosen = by_source.entry(self.host_and_kernel(unit)).or_insert(unit);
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

/// Being stopped is no error here, so that the report has what was found.
pub(crate) fn run_audit(settings: &Settings, ledger: &Ledger, audit: &Audit) -> Result<AuditReport> {
    let start = Instant::now();
    settings.require_plain_checkerboard("an audit")?;
    let plan = ledger.plan().filter(|_| ledger.units_done() > 0).ok_or(InputError::NothingToAudit)?;
    if let Some(&unit) = audit.units.iter().find(|unit| !ledger.held.contains_key(unit)) {
        return Err(InputError::UnitNotHeld { unit, units: plan.units() }.into());
    }
    let size =
        audit.sample.or(audit.units.is_empty().then_some(Audit::DEFAULT_SAMPLE)).filter(|_| !audit.all);
    if size.is_some() && audit.seed.is_none() && audit.journal.is_some() {
        return Err(InputError::SampleNeedsSeed.into());
    }
    let seed = size.map(|_| audit.seed.unwrap_or_else(|| fastrand::u32(..).into()));
    let mut picked = size.zip(seed).map(|(size, seed)| ledger.sample(size, seed)).unwrap_or_default();
    picked.extend(&audit.units);

    let shard = audit.journal.as_ref().map_or(Shard::WHOLE, Journal::own_shard);
    let wanted =
        |unit| shard.has(plan, unit) && if audit.all { ledger.has(unit) } else { picked.contains(&unit) };
    let job = WantedUnits {
        plan,
        purpose: if audit.plain { Purpose::Plain } else { Purpose::Audit },
        wanted: &wanted,
        backend: settings.backend()?,
        threads: settings.threads_for(plan.n())?,
        start,
    };
    let (run, recounted) = match &audit.journal {
        Some(journal) if ledger.files.iter().any(|input| file::is_same(input, &journal.path)) => {
            return Err(JournalFault::BeingAudited.of(&journal.path));
        }
        Some(journal) => run_journaled(
            settings,
            job,
            journal,
            &journal.skipped(ledger.emptied(), |_| job.units().count())?,
        )?,
        None => run_in_memory(settings, job, ledger.emptied())?,
    };
    let units = Vec::from_iter(recounted.held.keys().copied().filter(|&unit| wanted(unit)));
    Ok(AuditReport::of(ledger, &recounted, &units, seed, run))
}

fn run_in_memory(settings: &Settings, job: WantedUnits, empty: Ledger) -> Result<(JournalRun, Ledger)> {
    let done = Mutex::new(empty.clone());
    let pass = compute(settings, job, empty, &|| false, &|record| {
        done.lock().unwrap_or_else(PoisonError::into_inner).hold(&record, 0)
    })?;
    let done = done.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok((job.report(pass, &done), done))
}
