//! A count that records each unit, and resumes.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant, SystemTime};

use super::format::{self, Header, Record};
use super::ledger::Ledger;
use super::writer::Writer;
use crate::board::Board;
use crate::checkerboard::{Plan, Subtotal, Workload, cost_of_units};
use crate::counter::Counter;
use crate::data::Shard;
use crate::data::Total;
use crate::error::{Error, Result};
use crate::kernel::Kernel;
use crate::schedule::{Crew, Watch, every};

const SYNC_EVERY: Duration = Duration::from_secs(2);

/// Where a count is recorded, and which part of it to do.
///
/// ```
/// use queencount::{Audit, Counter, Journal, Ledger, Shard};
///
/// let directory = tempfile::tempdir()?;
/// let files = [0, 1].map(|index| directory.path().join(format!("{index}.journal")));
/// for (index, file) in (0..).zip(&files) {
///     let run = Counter::new().count_journaled(14, &Journal::new(file).shard(Shard::new(index, 2)?))?;
///     assert!(run.is_finished());
/// }
/// let ledger = Ledger::open(&files)?;
/// assert_eq!(ledger.total()?.unwrap().value, 365_596);
/// assert!(Counter::new().audit(&ledger, &Audit::new().sample(5))?.passed());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Journal {
    path: PathBuf,
    shard: Option<Shard>,
    skip_done: Vec<PathBuf>,
    time_limit: Option<Duration>,
}

impl Journal {
    /// The whole count, recorded in the file at `path`, which may exist.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), shard: None, skip_done: Vec::new(), time_limit: None }
    }

    /// Does only this share, and gives no total.
    #[must_use]
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// Leaves out the units that these other journals hold.
    #[must_use]
    pub fn skip_done(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.skip_done.extend(paths.into_iter().map(Into::into));
        self
    }

    /// Stops after this long.
    #[must_use]
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }
}

/// What a run with a journal did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JournalRun {
    /// The size of the board.
    pub n: u32,
    /// The checked total, if the run was of the whole count and finished it.
    pub total: Option<Total>,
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
}

impl JournalRun {
    /// Whether nothing is left to do. If something is, the same call resumes.
    pub fn is_finished(&self) -> bool {
        self.units_done == self.units
    }
}

impl Counter {
    /// Counts with the checkerboard engine, doing only the units that the journal lacks. A cancel token or
    /// the time limit ends it early with no error: see [`JournalRun::is_finished`].
    pub fn count_journaled(&self, n: u32, journal: &Journal) -> Result<JournalRun> {
        let (start, shard) = (Instant::now(), journal.shard.unwrap_or(Shard::WHOLE));
        Board::new(n)?;
        self.require_checkerboard("a journal")?;
        let (backend, threads) = (self.backend()?, self.threads_for(n)?);
        let plan = Plan::new(n);
        let header = Header::new(&plan, shard);

        let mut ledger = Ledger::of_plan(plan.clone());
        journal.skip_done.iter().try_for_each(|path| ledger.add_file(path))?;
        let writer = Writer::open(&journal.path, header, &mut ledger, |notice| self.notify(notice))?;
        ledger.notices().iter().for_each(|notice| self.notify(notice.clone()));
        let is_done = |unit| ledger.held.contains_key(&unit);
        let mut workload = Workload::new(plan, |unit| shard.has(unit) && !is_done(unit), threads);
        workload.work.done_before = cost_of_units(&workload.plan, |unit| shard.has(unit) && is_done(unit));
        let done_before = ledger.held.keys().filter(|&&unit| shard.has(unit)).count() as u32;
        let thirds_before = ledger.thirds();
        drop(ledger);

        let threads = self.threads_that_fit(threads.min(workload.tasks().len()).max(1), workload.memory())?;
        let origin =
            format::origin(backend.kernel().name(), &sysinfo::System::host_name().unwrap_or_default());
        let (crew, codec, computed) = (Crew::new(threads)?, header.codec(), AtomicU32::new(0));
        let record = |Subtotal { unit, thirds, took }| {
            let finished_at = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
            let milliseconds = (took.as_secs_f64() * 1e3).round() as u64;
            writer.append(&codec.line(Record {
                unit,
                thirds,
                milliseconds,
                finished_at,
                origin: &origin,
            }))?;
            computed.fetch_add(1, Ordering::Relaxed);
            Ok(())
        };
        let watch =
            Watch { deadline: journal.time_limit.and_then(|limit| start.checked_add(limit)), ..self.watch() };
        // The writer remembers a failed sync, and the next append reports it.
        let outcome =
            every(SYNC_EVERY, || drop(writer.sync()), || workload.run(&crew, backend, watch, record))?;
        writer.sync()?;

        let total = match outcome {
            Ok(worked) if journal.shard.is_none() => {
                Some(Total::checked(n, thirds_before + worked.results.iter().sum::<u128>())?)
            }
            Ok(_) | Err(Error::Stopped) => None,
            Err(error) => return Err(error),
        };
        let units_computed = computed.into_inner();
        Ok(JournalRun {
            n,
            total,
            units: shard.size(header.units),
            units_done: done_before + units_computed,
            units_computed,
            kernel: backend.kernel(),
            threads,
            elapsed: start.elapsed(),
        })
    }
}
