//! A count or an audit that records each unit, and resumes.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::file;
use super::header::Header;
use super::ledger::Ledger;
use super::note::AuditNote;
use super::shard::Shard;
use super::units::{Attempt, JournalRun, WantedUnits, compute};
use super::writer::Writer;
use crate::board::Board;
use crate::checkerboard::{Format, Plan, Purpose};
use crate::count::Count;
use crate::counting::refuse_if_search_is_far_faster;
use crate::error::{InputError, Result};
use crate::question::Question;
use crate::schedule::every;
use crate::settings::Settings;
use crate::system::Need;

/// How often the journal is looked at and synced.
const TEND_EVERY: Duration = Duration::from_secs(2);

/// Where a count or an audit is recorded, and which part of it to do.
///
/// ```
/// use queencount::{Audit, Counter, Journal, Ledger, Shard};
///
/// let directory = tempfile::tempdir()?;
/// let files = [0, 1].map(|index| directory.path().join(format!("{index}.journal")));
/// for (index, file) in (0..).zip(&files) {
///     Counter::new().count_journaled(14, &Journal::new(file).shard(Shard::new(index, 2)?))?;
/// }
/// let ledger = Ledger::open(&files)?;
/// assert_eq!(ledger.count()?.unwrap().total, 365_596);
/// assert!(Counter::new().audit(&ledger, &Audit::new().sample(5))?.passed());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Journal {
    pub(super) path: PathBuf,
    shard: Option<Shard>,
    skip_done: Vec<PathBuf>,
    time_limit: Option<Duration>,
    format: Option<u32>,
}

impl Journal {
    /// The whole count, recorded in the file at `path`, which may exist.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), shard: None, skip_done: Vec::new(), time_limit: None, format: None }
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

    /// Stops after this long, with [`Error::Stopped`](crate::Error::Stopped).
    #[must_use]
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Counts in this journal format, so that a new shard can join a count that was begun in it. Only the unconstrained total
    /// from N=21 has a choice, of 1 or the faster 2. Without this, a count keeps to the format of its own journal, or
    /// else of those that it skips, or else takes the fastest. An audit always takes that of the journals it audits.
    #[must_use]
    pub fn format(self, format: u32) -> Self {
        Self { format: Some(format), ..self }
    }

    pub(super) fn own_shard(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }

    /// A ledger of the plan in which `question` is to be counted, with no journal in it yet.
    pub(super) fn ledger_for(&self, question: &Question) -> Result<Ledger, InputError> {
        let asked = self.format.map(|asked| {
            Format::numbered(asked.into(), question).ok_or_else(|| {
                let all = Format::all_for(question).iter().rev().map(|&format| (format as u32).to_string());
                InputError::NoSuchFormat { asked, available: Vec::from_iter(all).join(" or ") }
            })
        });
        Ok(match asked.transpose()?.or_else(|| file::format_of(&self.path, question)) {
            Some(format) => Ledger::of_plan(Plan::in_format(question, format)),
            None => Ledger::of_plan(Plan::of(question)).in_any_format(),
        })
    }

    /// Adds the journals that it skips to an `empty` ledger, if there is room for a run that wants this many `units`.
    pub(super) fn skipped(&self, mut empty: Ledger, units: impl Fn(&Plan) -> usize) -> Result<Ledger> {
        // Reading the journals comes before the workers, whose need is not known yet.
        Need::shared(empty.plan().map_or(0, |plan| Ledger::bytes(plan, units(plan)))).require()?;
        // The journal speaks for itself, as it may yet lose lines.
        let mut others = self.skip_done.iter().filter(|path| !file::is_same(path, &self.path));
        others.try_for_each(|path| empty.add_file(path)).map(|()| empty)
    }
}

/// What the run did, and the count if the journal is of the whole and has it. Being stopped is no error here.
pub(crate) fn count_with_journal(
    settings: &Settings,
    board: &Board,
    journal: &Journal,
) -> Result<(JournalRun, Option<Count>)> {
    let (start, n) = (Instant::now(), board.n());
    settings.require_checkerboard("a journal")?;
    let (empty, shard) = (journal.ledger_for(&settings.question(board)?)?, journal.own_shard());
    let (backend, threads) = (settings.backend()?, settings.threads_for(n)?);
    let skipped =
        journal.skipped(empty, |plan| (0..plan.units()).filter(|&unit| shard.has(plan, unit)).count())?;
    let plan = skipped.plan().expect("it was made with one");
    // A count that was begun goes on.
    if journal.skip_done.is_empty() && file::format_of(&journal.path, plan.question()).is_none() {
        refuse_if_search_is_far_faster(settings, plan)?;
    }
    let job = WantedUnits {
        plan,
        purpose: Purpose::Count,
        wanted: &|unit| shard.has(plan, unit),
        backend,
        threads,
        start,
    };
    let (run, done) = run_journaled(settings, job, journal, None, &skipped)?;
    let count = if journal.shard.is_some() { None } else { done.count()? };
    let count = count.map(|count| run.describing(count));
    Ok((run, count))
}

/// The job wants only units of the journal's shard. It also returns all that is done, in the journal and `skipped`.
pub(super) fn run_journaled(
    settings: &Settings,
    job: WantedUnits,
    journal: &Journal,
    note: Option<AuditNote>,
    skipped: &Ledger,
) -> Result<(JournalRun, Ledger)> {
    let notify = |notice| settings.notify(notice);
    skipped.notices().iter().cloned().for_each(notify);
    let writer = Writer::open(
        &journal.path,
        Header::new(job.plan, journal.own_shard()),
        note,
        skipped.emptied(),
        &notify,
    )?;
    run_writing(settings, job, journal.time_limit, &writer, skipped).map_err(|error| writer.rescue(error))
}

pub(super) fn run_writing(
    settings: &Settings,
    job: WantedUnits,
    time_limit: Option<Duration>,
    writer: &Writer,
    skipped: &Ledger,
) -> Result<(JournalRun, Ledger)> {
    let is_late = || time_limit.is_some_and(|limit| job.start.elapsed() >= limit);
    let has_panicked = AtomicBool::new(false);
    let must_stop = || is_late() || writer.has_failed() || has_panicked.load(Ordering::Relaxed);
    let mut attempt = None::<Attempt>;
    // A later attempt computes the units that were deleted during the one before.
    loop {
        let done = writer.joined_to(skipped.clone())?;
        job.check_journals(&done)?;
        if let Some(attempt) = attempt.filter(|attempt| attempt.was_stopped || job.is_finished(&done)) {
            return Ok((job.report(attempt, &done), done));
        }
        let work = || compute(settings, job, done, &must_stop, &|record| writer.append(record));
        let outcome = every(TEND_EVERY, || writer.tend(), &has_panicked, work)?;
        writer.settle()?;
        attempt = Some(outcome?.after(attempt));
    }
}
