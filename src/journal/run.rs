//! A count or an audit that records each unit, and resumes.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::file;
use super::header::Header;
use super::ledger::Ledger;
use super::note::AuditNote;
use super::shard::Shard;
use super::units::{Attempt, JournalRun, WantedUnits, compute};
use super::writer::{OnFailure, Writer};
use crate::engines::checkerboard::{Format, Plan};
use crate::engines::{Settings, refuse_if_search_is_far_faster};
use crate::error::{Error, InputError, Result};
use crate::puzzle::Question;
use crate::system::Need;
use crate::workers::{Notice, every};

/// How often the journal is checked for changes and synced.
const CHECK_EVERY: Duration = Duration::from_secs(2);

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
    pub(super) shard: Option<Shard>,
    skip_done: Vec<PathBuf>,
    pub(super) time_limit: Option<Duration>,
    format: Option<u32>,
}

impl Journal {
    /// The whole count, recorded in the file at `path`, which may exist. The file's directory is made if need be.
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

    /// Stops after this long, with [`Error::Stopped`].
    #[must_use]
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Counts in this journal format, so that a new shard can join a count that is in that format. Only the
    /// unconstrained total from N=21 has a choice, of 1 or the faster 2. Without this, a count keeps to the format of
    /// its own journal, or else of the journals that it skips, or else takes the fastest. An audit always takes the
    /// format of the journals it audits.
    #[must_use]
    pub fn format(self, format: u32) -> Self {
        Self { format: Some(format), ..self }
    }

    pub(crate) fn is_a_shard(&self) -> bool {
        self.shard.is_some()
    }

    pub(super) fn own_shard(&self) -> Shard {
        self.shard.unwrap_or(Shard::WHOLE)
    }

    /// A ledger of the plan in which `question` is to be counted, with no journal in it yet.
    fn ledger_for(&self, question: &Question) -> Result<Ledger, InputError> {
        let no_such_format = |asked| {
            let all = Format::all_for(question).iter().rev().map(|&format| (format as u32).to_string());
            InputError::NoSuchFormat { asked, available: Vec::from_iter(all).join(" or ") }
        };
        let format = match self.format {
            Some(asked) => {
                Some(Format::numbered(asked.into(), question).ok_or_else(|| no_such_format(asked))?)
            }
            None => file::format_of(&self.path, question),
        };
        Ok(match format {
            Some(format) => Ledger::of_plan(Plan::in_format(question, format)),
            None => Ledger::of_plan(Plan::for_question(question)).in_any_format(),
        })
    }

    /// Adds the journals of [`Self::skip_done`] to an empty `ledger`, if there is memory for a run that wants this many
    /// `units`.
    pub(super) fn read_skipped(&self, mut ledger: Ledger, units: impl Fn(&Plan) -> usize) -> Result<Ledger> {
        // Reading the journals comes before the workers, whose need is not known yet.
        Need::shared(ledger.plan().map_or(0, |plan| Ledger::bytes(plan, units(plan)))).require()?;
        for path in &self.skip_done {
            // The run's own journal may yet lose lines, so only its writer says what it holds.
            if !file::is_same(path, &self.path) {
                ledger.add_file(path)?;
            }
        }
        Ok(ledger)
    }

    /// Opens the file, for the plan of the `skipped` journals. An audit has a `note`.
    fn open<'a>(
        &self,
        skipped: &Ledger,
        note: Option<AuditNote>,
        notify: &'a (dyn Fn(Notice) + Sync),
    ) -> Result<Writer<'a>> {
        for notice in skipped.notices() {
            notify(notice.clone());
        }
        if let Some(directory) = self.path.parent().filter(|directory| !directory.exists()) {
            fs::create_dir_all(directory).map_err(Error::io("create", directory))?;
        }
        let header = Header::new(skipped.plan().expect("it was made with one"), self.own_shard());
        let writer = Writer::new(self.path.clone(), header, note, skipped.emptied(), OnFailure::Stop, notify);
        writer.open()?;
        Ok(writer)
    }
}

/// Opens the journal that the user named for a count. Also returns the units that the count skips.
pub(super) fn open_named<'a>(
    settings: &Settings,
    question: &Question,
    journal: &Journal,
    notify: &'a (dyn Fn(Notice) + Sync),
) -> Result<(Writer<'a>, Ledger)> {
    settings.require_checkerboard("a journal")?;
    let own_units =
        |plan: &Plan| (0..plan.units()).filter(|&unit| journal.own_shard().has(plan, unit)).count();
    let skipped = journal.read_skipped(journal.ledger_for(question)?, own_units)?;
    // Only a new count is refused. A count that already has a journal goes on.
    if journal.skip_done.is_empty() && file::format_of(&journal.path, question).is_none() {
        refuse_if_search_is_far_faster(settings, skipped.plan().expect("it was made with one"))?;
    }
    Ok((journal.open(&skipped, None, notify)?, skipped))
}

/// Opens an audit's journal, and goes on as [`run_writing`]. The `wanted` units must all be of the journal's shard.
pub(super) fn run_audit_in_journal(
    settings: &Settings,
    wanted: WantedUnits,
    journal: &Journal,
    note: AuditNote,
    skipped: &Ledger,
) -> Result<(JournalRun, Ledger)> {
    let notify = |notice| settings.notify(notice);
    let writer = journal.open(skipped, Some(note), &notify)?;
    run_writing(settings, wanted, journal.time_limit, &writer, skipped)
}

/// Computes the wanted units that neither the journal nor `skipped` has, and writes each.
/// Returns what the run did, and all the units that the journal and `skipped` then hold.
pub(super) fn run_writing(
    settings: &Settings,
    wanted: WantedUnits,
    time_limit: Option<Duration>,
    writer: &Writer,
    skipped: &Ledger,
) -> Result<(JournalRun, Ledger)> {
    let is_late = || time_limit.is_some_and(|limit| wanted.start.elapsed() >= limit);
    let has_panicked = AtomicBool::new(false);
    let must_stop = || {
        wanted.watch.is_told_to_stop()
            || is_late()
            || writer.has_given_up()
            || has_panicked.load(Ordering::Relaxed)
    };
    let mut attempt = None::<Attempt>;
    // A later attempt computes the units that were deleted during the one before.
    loop {
        let done = writer.joined_to(skipped.clone())?;
        wanted.check_audit_has_no_counted_units(&done)?;
        let is_finished = wanted.is_finished(&done);
        if let Some(attempt) = attempt.filter(|attempt| attempt.was_stopped || is_finished) {
            let path = writer.close(is_finished)?;
            return Ok((JournalRun { path, ..wanted.report(attempt, &done) }, done));
        }
        let work = || compute(settings, wanted, done, &must_stop, &|record| writer.append(record));
        let outcome = every(CHECK_EVERY, || writer.check_and_sync(), &has_panicked, work)?;
        writer.reread_and_sync()?;
        attempt = Some(outcome?.after(attempt));
    }
}
