//! Computes the units that a count or an audit still lacks, and makes a record of each.

use std::borrow::Cow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant, SystemTime};

use super::format::{self, Origin, Record};
use super::ledger::Ledger;
use crate::checkerboard::{Plan, Purpose, Subtotal, UnitId, Workload};
use crate::counter::Counter;
use crate::data::{Branch, JournalFault, Total};
use crate::error::{Error, Result};
use crate::kernel::Kernel;
use crate::schedule::{Crew, Progress, Watch};
use crate::simd::Backend;

/// What a run with a journal did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JournalRun {
    /// The size of the board.
    pub n: u32,
    /// The checked total, if the run was of the whole count and finished it.
    pub total: Option<Total>,
    /// With a total, as [`Count::branches`](crate::Count::branches).
    pub branches: Vec<Branch>,
    /// With a total, as [`Count::squares`](crate::Count::squares).
    pub squares: Vec<Vec<u128>>,
    /// The units of the count, or of its shard.
    pub units: u32,
    /// Those that are done now, by this run or an earlier one.
    pub units_done: u32,
    /// Those that this run did.
    pub units_computed: u32,
    /// The kernel that ran, never [`Kernel::Auto`].
    pub kernel: Kernel,
    /// The threads that ran.
    pub threads: usize,
    /// The time that this run took.
    pub elapsed: Duration,
    /// If it stopped before it had finished any unit, about how long a worker takes to finish one: on average,
    /// and at most. A run that is no longer will get no further.
    pub unit_time: Option<[Duration; 2]>,
}

impl JournalRun {
    /// Whether nothing is left to do. If something is, the same call resumes.
    pub fn is_finished(&self) -> bool {
        self.units_done == self.units
    }
}

#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) plan: &'a Plan,
    pub(super) purpose: Purpose,
    pub(super) wanted: &'a dyn Fn(UnitId) -> bool,
    pub(super) backend: Backend,
    pub(super) threads: usize,
    pub(super) start: Instant,
}

/// What one run of the workers did.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    pub(super) was_stopped: bool,
    computed: u32,
    threads: usize,
    unit_time: Option<[Duration; 2]>,
}

impl Pass {
    pub(super) fn after(self, earlier: Option<Self>) -> Self {
        earlier.map_or(self, |earlier| Self {
            computed: earlier.computed + self.computed,
            threads: earlier.threads,
            ..self
        })
    }
}

impl Job<'_> {
    pub(super) fn units(&self) -> impl Iterator<Item = UnitId> {
        (0..self.plan.units()).filter(|&unit| (self.wanted)(unit))
    }

    pub(super) fn is_finished(&self, done: &Ledger) -> bool {
        self.units().all(|unit| done.has(unit))
    }

    /// A count's own units must never pass for their audit.
    pub(super) fn check_journals(&self, done: &Ledger) -> Result<()> {
        let is_counted =
            Vec::from_iter(done.origins.iter().map(|origin| Origin::parse(origin).audit_route.is_none()));
        match done.held.values().find(|held| self.purpose != Purpose::Count && is_counted[held.origin]) {
            Some(held) => Err(JournalFault::NotOfAnAudit.of(&done.files[held.file as usize])),
            None => Ok(()),
        }
    }

    pub(super) fn report(&self, pass: Pass, done: &Ledger) -> JournalRun {
        JournalRun {
            n: self.plan.n(),
            total: None,
            branches: Vec::new(),
            squares: Vec::new(),
            units: self.units().count() as u32,
            units_done: self.units().filter(|&unit| done.has(unit)).count() as u32,
            units_computed: pass.computed,
            kernel: self.backend.kernel(),
            threads: pass.threads,
            elapsed: self.start.elapsed(),
            unit_time: pass.unit_time.filter(|_| pass.computed == 0),
        }
    }
}

impl Counter {
    /// Hands `keep` each wanted unit that is not `done`. Being stopped is no error.
    pub(super) fn compute(
        &self,
        job: Job,
        done: Ledger,
        must_stop: &(dyn Fn() -> bool + Sync),
        keep: &(dyn Fn(Record) -> Result<()> + Sync),
    ) -> Result<Pass> {
        let (backend, threads) = (job.backend, job.threads);
        let mut workload =
            Workload::new(job.plan.clone(), job.purpose, |unit| (job.wanted)(unit) && !done.has(unit))?;
        workload.work.done_before = workload.cost(|unit| (job.wanted)(unit) && done.has(unit));
        drop(done);
        let mut need = workload.memory();
        need.shared += Ledger::bytes(job.plan, job.units().count());
        let crew = Crew::new(self.threads_that_fit(workload.useful_threads(threads), need)?)?;

        let kernel = if job.purpose == Purpose::Plain { "none" } else { backend.kernel().name() };
        let origin = &format::origin(kernel, job.purpose, &sysinfo::System::host_name().unwrap_or_default());
        let (computed, time_left, watch) = (AtomicU32::new(0), Mutex::new(None), self.watch());
        let record = |Subtotal { unit, sums, took }| {
            let finished_at = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
            let milliseconds = (took.as_secs_f64() * 1e3).round() as u64;
            keep(Record { unit, sums: Cow::Owned(sums), milliseconds, finished_at, origin })?;
            computed.fetch_add(1, Ordering::Relaxed);
            Ok(())
        };
        let note_pace = |progress: &Progress| {
            time_left.lock().iter_mut().for_each(|time_left| **time_left = progress.remaining);
            watch.on_progress.iter().for_each(|report| report(progress));
        };
        let watch = Watch { must_stop: Some(must_stop), on_progress: Some(&note_pace), ..watch };
        let was_stopped = match workload.run(&crew, backend, watch, record) {
            Err(Error::Stopped) => true,
            outcome => outcome.map(|_| false)?,
        };

        let computed = computed.into_inner();
        let unit_time = (was_stopped && computed == 0).then(|| {
            // With no pace yet, costs are taken as the nanoseconds that they roughly are.
            let pace = time_left
                .into_inner()
                .ok()
                .flatten()
                .map_or(1e-9, |left| left.as_secs_f64() * crew.threads() as f64 / workload.work.to_do);
            workload
                .cost_of_a_unit(crew.threads())
                .map(|cost| Duration::try_from_secs_f64(cost * pace).unwrap_or(Duration::MAX))
        });
        Ok(Pass { was_stopped, computed, threads: crew.threads(), unit_time })
    }
}
