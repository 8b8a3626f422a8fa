//! Checks journals by computing some or all of their units again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use super::digest::Sha256;
use super::file;
use super::format::{Origin, Record};
use super::header::JournalFault;
use super::ledger::Ledger;
use super::note::AuditNote;
use super::run::{Journal, run_audit_in_journal};
use super::shard::Shard;
use super::units::{JournalRun, WantedUnits, run_in_memory};
use crate::engines::Settings;
use crate::engines::checkerboard::{Purpose, UnitId};
use crate::error::{InputError, Result};
use crate::simd::Kernel;
use crate::system::{date_at, date_of};

/// Which units to compute again, and how. See [`Journal`] for an example.
#[derive(Clone, Debug, Default)]
pub struct Audit {
    all: bool,
    sample: Option<usize>,
    seed: Option<u64>,
    units: Vec<UnitId>,
    hosts: Vec<String>,
    plain: bool,
    journal: Option<Journal>,
}

impl Audit {
    /// The size of the sample when none is given and no unit or host is named.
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
    /// count is.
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

    /// Picks this many units at random. The sample is larger if that is needed to have a unit of each pair of a host
    /// and a kernel.
    #[must_use]
    pub fn sample(self, units: usize) -> Self {
        Self { sample: Some(units), ..self }
    }

    /// Picks the sample by this seed. Without one, the seed comes from the journals' SHA-256, so that the same journals always
    /// get the same sample, and whoever audits them cannot choose a lucky one.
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

    /// Picks the units that this host computed: all, or a [sample](Self::sample). Each call adds one more host.
    #[must_use]
    pub fn host(mut self, name: impl Into<String>) -> Self {
        self.hosts.push(name.into());
        self
    }

    /// Uses plain search, which shares no counting code with the count, and is many times slower.
    #[must_use]
    pub fn plain(self, plain: bool) -> Self {
        Self { plain, ..self }
    }
}

impl Audit {
    /// The line for the audit's own journal, from which the audit can be restarted.
    fn note(&self, settings: &Settings, ledger: &Ledger) -> AuditNote {
        let absolute = |path: &PathBuf| {
            let path = std::path::absolute(path).ok().filter(|path| path.is_file())?;
            path.to_str().map(str::to_owned)
        };
        let note = AuditNote {
            plain: self.plain,
            kernel: (settings.kernel != Kernel::Auto && !self.plain).then(|| settings.kernel.to_string()),
            all: self.all,
            sample: self.sample.filter(|_| !self.all),
            seed: self.seed.filter(|_| !self.all),
            units: if self.all { Vec::new() } else { self.units.clone() },
            hosts: self.hosts.clone(),
            journals: ledger.files.iter().map(absolute).collect::<Option<_>>().unwrap_or_default(),
        };
        note.within_a_line()
    }

    fn names_no_unit_or_host(&self) -> bool {
        self.units.is_empty() && self.hosts.is_empty()
    }

    /// The units of `ledger` to compute again, and the seed of the sample if one is drawn.
    fn pick(&self, ledger: &Ledger) -> Result<(BTreeSet<UnitId>, Option<u64>)> {
        let candidates = ledger.units_of(&self.hosts)?;
        let default_size = self.names_no_unit_or_host().then_some(Self::DEFAULT_SAMPLE);
        let size = self.sample.or(default_size).filter(|_| !self.all);
        let seed = size.map(|_| self.seed.unwrap_or_else(|| ledger.seed()));
        let mut picked = match size.zip(seed) {
            Some((size, seed)) => ledger.sample(candidates, size, seed),
            None if self.all || !self.hosts.is_empty() => BTreeSet::from_iter(candidates),
            None => BTreeSet::new(),
        };
        picked.extend(&self.units);
        Ok((picked, seed))
    }
}

impl Ledger {
    /// The first 16 hex digits of the journal's SHA-256. The digests of different journals are joined by exclusive or, so that
    /// their order does not matter.
    fn seed(&self) -> u64 {
        let digests = BTreeSet::from_iter(self.digests.iter().map(|&(_, digest)| digest));
        digests.into_iter().fold(0, |seed, digest| seed ^ digest.leading_u64())
    }

    /// The units that these `hosts` computed, or all units if no host is named.
    fn units_of(&self, hosts: &[String]) -> Result<Vec<UnitId>, InputError> {
        let known = BTreeSet::from_iter(self.origins.iter().map(|origin| Origin::parse(origin).host));
        let is_known = |host: &str| known.iter().any(|name| name.eq_ignore_ascii_case(host));
        if let Some(host) = hosts.iter().find(|host| !is_known(host)) {
            return Err(InputError::NoSuchName {
                text: host.clone(),
                kind: "host of these journals",
                choices: Vec::from_iter(known).join(", "),
            });
        }
        let is_meant = |&unit: &UnitId| {
            hosts.is_empty()
                || hosts.iter().any(|host| host.eq_ignore_ascii_case(self.host_and_kernel(unit)[0]))
        };
        Ok(self.held.keys().copied().filter(is_meant).collect())
    }

    /// Draws one of the `candidates` for each pair of a host and a kernel, and then any others until there are `size`.
    fn sample(&self, mut candidates: Vec<UnitId>, size: usize, seed: u64) -> BTreeSet<UnitId> {
        fastrand::Rng::with_seed(seed).shuffle(&mut candidates);
        let mut by_host_and_kernel = BTreeMap::new();
        for &unit in &candidates {
            let chosen = by_host_and_kernel.entry(self.host_and_kernel(unit)).or_insert(unit);
            // A subtotal of zero says little about the machine that found it.
            if self.held[&*chosen].sums.total == 0 {
                *chosen = unit;
            }
        }
        let mut sample = BTreeSet::from_iter(by_host_and_kernel.into_values());
        let mut rest = candidates.into_iter();
        while sample.len() < size
            && let Some(unit) = rest.next()
        {
            sample.insert(unit);
        }
        sample
    }
}

/// Picks units of `ledger`, computes them again, and compares the two results of each.
/// Being stopped is no error here, so that the report has what was found.
pub(crate) fn run_audit(settings: &Settings, ledger: &Ledger, audit: &Audit) -> Result<AuditReport> {
    let start = Instant::now();
    settings.require_checkerboard_alone("an audit")?;
    let plan = ledger.plan().filter(|_| ledger.units_done() > 0).ok_or(InputError::NothingToAudit)?;
    if let Some(&unit) = audit.units.iter().find(|unit| !ledger.held.contains_key(unit)) {
        return Err(InputError::UnitNotHeld { unit, units: plan.units() }.into());
    }
    let (picked, seed) = audit.pick(ledger)?;

    let shard = audit.journal.as_ref().map_or(Shard::WHOLE, Journal::own_shard);
    let is_wanted = |unit| shard.has(plan, unit) && picked.contains(&unit);
    let wanted = WantedUnits {
        plan,
        purpose: if audit.plain { Purpose::Plain } else { Purpose::Audit },
        includes: &is_wanted,
        kernel: settings.detect_kernel()?,
        threads: settings.threads_for(plan.n())?,
        watch: settings.watch(),
        start,
    };
    let (run, recounted) = match &audit.journal {
        Some(journal) if ledger.files.iter().any(|input| file::is_same(input, &journal.path)) => {
            return Err(JournalFault::BeingAudited.of(&journal.path));
        }
        Some(journal) => {
            let note = audit.note(settings, ledger);
            let skipped = journal.read_skipped(ledger.emptied(), |_| wanted.units().count())?;
            run_audit_in_journal(settings, wanted, journal, note, &skipped)?
        }
        None => run_in_memory(settings, wanted, ledger.emptied())?,
    };
    let units = Vec::from_iter(recounted.held.keys().copied().filter(|&unit| is_wanted(unit)));
    let mut report = AuditReport::of(ledger, &recounted, &units, seed, run);
    // An audit of the whole count vouches for every machine, and not only for those that it picked.
    if audit.names_no_unit_or_host() && shard == Shard::WHOLE {
        report.counted_by = ledger.sources_of(&Vec::from_iter(ledger.held.keys().copied()));
    }
    Ok(report)
}

/// One unit, computed again. Subtotals are in thirds, as in the journal. Where a unit has several subtotals, as for
/// branches or squares, the check shows the first that differs, or else the unit's total.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct UnitCheck {
    /// The unit.
    pub unit: u32,
    /// The journal that holds the unit.
    pub file: String,
    /// The host that first computed the unit.
    pub host: String,
    /// The kernel that first computed the unit.
    pub kernel: String,
    /// What the journal says, in thirds of a solution.
    #[cfg_attr(feature = "serde", serde(with = "crate::puzzle::serial::AsText"))]
    pub recorded: u128,
    /// What the audit found, in thirds of a solution.
    #[cfg_attr(feature = "serde", serde(with = "crate::puzzle::serial::AsText"))]
    pub recomputed: u128,
    /// Whether `recorded` and `recomputed` are equal.
    pub passed: bool,
}

/// The units that one version computed on one host and kernel, in a count or in one mode of audit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub(crate) struct Source {
    /// The host.
    pub(crate) host: String,
    /// The kernel, or `none` for plain search.
    pub(crate) kernel: String,
    /// The version of this crate.
    pub(crate) version: String,
    /// An audit's mode, `swapped` or `plain`, under the name that reports give it. A count has none.
    pub(crate) route: Option<String>,
    /// The number of units.
    pub(crate) units: u32,
    /// The time on the clock that each unit took its thread, added up.
    #[cfg_attr(feature = "serde", serde(rename = "thread_hours", with = "crate::puzzle::serial::Hours"))]
    pub(crate) thread_time: Duration,
    /// The dates on which the first and the last unit were finished.
    pub(crate) first_date: String,
    pub(crate) last_date: String,
}

/// A journal that was audited.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub(crate) struct AuditedJournal {
    pub(crate) file: String,
    pub(crate) sha256: String,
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
    /// How many of those pairs have a unit among the checks.
    pub sources_covered: usize,
    pub(crate) journals: Vec<AuditedJournal>,
    /// When the audit ended.
    pub(crate) date: String,
    /// What computed the units in the count. This covers all units, or only the checked ones if units, hosts or a shard
    /// were named.
    pub(crate) counted_by: Vec<Source>,
    /// What computed the checked units again, in this run or an earlier one.
    pub(crate) recounted_by: Vec<Source>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) run: JournalRun,
}

/// A JSON number does not hold 64 bits exactly.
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
            let held = &counted.held[&unit];
            let [host, kernel] = counted.host_and_kernel(unit).map(str::to_owned);
            let file = counted.files[held.file as usize].display().to_string();
            let [recorded, recomputed] = held.sums.first_difference(&recounted.held[&unit].sums);
            UnitCheck { unit, file, host, kernel, recorded, recomputed, passed: recorded == recomputed }
        };
        let count_pairs = |units: &mut dyn Iterator<Item = &UnitId>| {
            BTreeSet::from_iter(units.map(|&unit| counted.host_and_kernel(unit))).len()
        };
        let journal = |(file, digest): &(PathBuf, Sha256)| AuditedJournal {
            file: file.display().to_string(),
            sha256: digest.to_string(),
        };
        Self {
            checks: units.iter().map(check).collect(),
            picked: run.units as usize,
            seed,
            sources: count_pairs(&mut counted.held.keys()),
            sources_covered: count_pairs(&mut units.iter()),
            journals: counted.digests.iter().map(journal).collect(),
            date: date_of(SystemTime::now()),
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

    /// Sums up these `units` by what computed them, sorted by host.
    fn sources_of(&self, units: &[UnitId]) -> Vec<Source> {
        let mut by_source = BTreeMap::<_, Vec<_>>::new();
        for record in units.iter().map(|&unit| self.record(unit)) {
            let host = Origin::parse(record.origin).host;
            by_source.entry([host, record.origin]).or_default().push(record);
        }
        let source = |([_, origin], records): ([&str; 2], Vec<Record>)| {
            let Origin { kernel, version, audit_mode, host } = Origin::parse(origin);
            let times = || records.iter().map(|record| record.finished_at);
            let milliseconds = records.iter().map(|record| record.milliseconds).fold(0, u64::saturating_add);
            Source {
                host: host.to_owned(),
                kernel: kernel.to_owned(),
                version: version.to_owned(),
                route: audit_mode.map(str::to_owned),
                units: records.len() as u32,
                thread_time: Duration::from_millis(milliseconds),
                first_date: date_at(times().min().unwrap_or(0)),
                last_date: date_at(times().max().unwrap_or(0)),
            }
        };
        by_source.into_iter().map(source).collect()
    }
}
