//! Computes the units that a count or an audit still lacks, and makes a record of each.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use super::format::{self, Origin, Record};
use super::header::JournalFault;
use super::ledger::Ledger;
use crate::engines::checkerboard::{Plan, Purpose, Subtotal, UnitId};
use crate::engines::{Settings, plan_tasks_that_fit};
use crate::error::{Error, Result};
use crate::puzzle::Count;
use crate::simd::{DetectedKernel, Kernel};
use crate::system::seconds_since_1970;
use crate::workers::{Pool, Progress, Watch, lock};

/// Modelled costs are roughly nanoseconds, which must do until a pace has been measured.
const ROUGH_SECONDS_PER_COST: f64 = 1e-9;

/// What a run with a journal did, whether or not it was stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub(crate) struct JournalRun {
    /// The units of the count, or of its shard.
    pub(crate) units: u32,
    /// The units that are done now, by this run or an earlier one.
    pub(crate) units_done: u32,
    /// The units that this run computed.
    pub(crate) units_computed: u32,
    /// Whether the run found some units done, so that its time does not cover them all.
    pub(crate) resumed: bool,
    /// The kernel that ran, never [`Kernel::Auto`].
    pub(crate) kernel: Kernel,
    /// The threads that ran.
    pub(crate) threads: usize,
    /// The time that this run took.
    #[cfg_attr(feature = "serde", serde(rename = "seconds", with = "crate::puzzle::serial::Seconds"))]
    pub(crate) elapsed: Duration,
    /// The file that holds the run's units, if one does.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) path: Option<PathBuf>,
    /// If the run stopped before it had finished any unit, about how long a worker takes to finish one: on average,
    /// and at most. A new run must last longer than that to get any further.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) unit_time: Option<[Duration; 2]>,
}

impl JournalRun {
    /// Whether nothing is left to do. If something is, the same call resumes.
    pub(crate) fn is_finished(&self) -> bool {
        self.units_done == self.units
    }

    /// Adds to a `count`, which is the sum of the units, how this run made it.
    pub(super) fn describing(&self, count: Count) -> Count {
        Count {
            kernel: self.kernel,
            threads: self.threads,
            elapsed: self.elapsed,
            resumed: self.resumed,
            ..count
        }
    }
}

/// The units of a plan that a count or an audit wants, done or not, and how to compute them.
#[derive(Clone, Copy)]
pub(super) struct WantedUnits<'a> {
    pub(super) plan: &'a Plan,
    pub(super) purpose: Purpose,
    /// Whether a unit is wanted.
    pub(super) includes: &'a dyn Fn(UnitId) -> bool,
    pub(super) kernel: DetectedKernel,
    pub(super) threads: usize,
    pub(super) watch: Watch<'a>,
    /// When the count or the audit began.
    pub(super) start: Instant,
}

/// What one run of the workers did.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub(super) was_stopped: bool,
    resumed: bool,
    computed: u32,
    threads: usize,
    unit_time: Option<[Duration; 2]>,
}

impl Attempt {
    /// Joins this attempt to an `earlier` one of the same run.
    pub(super) fn after(self, earlier: Option<Self>) -> Self {
        let Some(earlier) = earlier else { return self };
        Self {
            computed: earlier.computed + self.computed,
            threads: earlier.threads,
            resumed: earlier.resumed,
            ..self
        }
    }
}

impl WantedUnits<'_> {
    pub(super) fn units(&self) -> impl Iterator<Item = UnitId> {
        (0..self.plan.units()).filter(|&unit| (self.includes)(unit))
    }

    pub(super) fn is_finished(&self, done: &Ledger) -> bool {
        self.units().all(|unit| done.has(unit))
    }

    /// A count's own units must never pass for their audit.
    pub(super) fn check_audit_has_no_counted_units(&self, done: &Ledger) -> Result<()> {
        if self.purpose == Purpose::Count {
            return Ok(());
        }
        let is_counted =
            Vec::from_iter(done.origins.iter().map(|origin| Origin::parse(origin).audit_mode.is_none()));
        match done.held.values().find(|held| is_counted[held.origin as usize]) {
            Some(held) => Err(JournalFault::NotOfAnAudit.of(&done.files[held.file as usize])),
            None => Ok(()),
        }
    }

    pub(super) fn report(&self, attempt: Attempt, done: &Ledger) -> JournalRun {
        JournalRun {
            units: self.units().count() as u32,
            units_done: self.units().filter(|&unit| done.has(unit)).count() as u32,
            units_computed: attempt.computed,
            resumed: attempt.resumed,
            kernel: self.kernel.into(),
            threads: attempt.threads,
            elapsed: self.start.elapsed(),
            path: None,
            unit_time: attempt.unit_time.filter(|_| attempt.computed == 0),
        }
    }
}

/// Adds the wanted units to those that are `done`, and writes nothing.
pub(super) fn run_in_memory(
    settings: &Settings,
    wanted: WantedUnits,
    done: Ledger,
) -> Result<(JournalRun, Ledger)> {
    let all = Mutex::new(done.clone());
    let attempt = compute(settings, wanted, done, &|| false, &|record| lock(&all).hold(&record, 0))?;
    let all = all.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok((wanted.report(attempt, &all), all))
}

/// Hands `keep` each wanted unit that is not `done`. Being stopped is no error.
pub(super) fn compute(
    settings: &Settings,
    wanted: WantedUnits,
    done: Ledger,
    must_stop: &(dyn Fn() -> bool + Sync),
    keep: &(dyn Fn(Record) -> Result<()> + Sync),
) -> Result<Attempt> {
    let WantedUnits { kernel, threads, watch, .. } = wanted;
    let resumed = wanted.units().any(|unit| done.has(unit));
    let is_left = |unit| (wanted.includes)(unit) && !done.has(unit);
    let mut planned = match plan_tasks_that_fit(settings, wanted.plan.clone(), wanted.purpose, is_left) {
        Err(Error::Stopped) => {
            return Ok(Attempt { was_stopped: true, resumed, computed: 0, threads, unit_time: None });
        }
        planned => planned?,
    };
    planned.effort.done_before = planned.cost(|unit| (wanted.includes)(unit) && done.has(unit));
    // The ledger can be large, and the check of free memory comes next.
    drop(done);
    let mut need = planned.memory();
    need.shared += Ledger::bytes(wanted.plan, wanted.units().count());
    let pool = Pool::new(settings.threads_that_fit(planned.useful_threads(threads), need)?)?;

    let kernel_name =
        if wanted.purpose == Purpose::Plain { format::NO_KERNEL } else { Kernel::from(kernel).name() };
    let origin = &format::origin(kernel_name, wanted.purpose, &format::host_name());
    let computed = AtomicU32::new(0);
    let time_left = Mutex::new(None);
    let record = |Subtotal { unit, sums, took }| {
        let finished_at = seconds_since_1970(SystemTime::now());
        let milliseconds = (took.as_secs_f64() * 1e3).round() as u64;
        keep(Record { unit, sums: Cow::Owned(sums), milliseconds, finished_at, origin })?;
        computed.fetch_add(1, Ordering::Relaxed);
        Ok(())
    };
    let note_pace = |progress: &Progress| {
        if let Ok(mut time_left) = time_left.lock() {
            *time_left = progress.remaining;
        }
        watch.report(progress);
    };
    let watch = Watch { must_stop: Some(must_stop), on_progress: Some(&note_pace), ..watch };
    let was_stopped = match planned.run(&pool, kernel, watch, record) {
        Err(Error::Stopped) => true,
        outcome => outcome.map(|_| false)?,
    };

    let computed = computed.into_inner();
    let unit_time = (was_stopped && computed == 0).then(|| {
        let seconds_per_cost = match time_left.into_inner() {
            Ok(Some(left)) => left.as_secs_f64() * pool.threads() as f64 / planned.effort.to_do,
            _ => ROUGH_SECONDS_PER_COST,
        };
        planned
            .cost_of_a_unit(pool.threads())
            .map(|cost| Duration::try_from_secs_f64(cost * seconds_per_cost).unwrap_or(Duration::MAX))
    });
    Ok(Attempt { was_stopped, resumed, computed, threads: pool.threads(), unit_time })
}
