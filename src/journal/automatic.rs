//! A long count that keeps a journal unasked. It is the count that matters, so no fault of that file ends it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::file;
use super::header::Header;
use super::run::{Journal, run_writing};
use super::shard::Shard;
use super::units::{JournalRun, WantedUnits, run_in_memory};
use super::writer::Writer;
use crate::board::Board;
use crate::checkerboard::Purpose;
use crate::count::Count;
use crate::counting::{Job, choose_job, count_job, count_unique_of, rough_seconds};
use crate::error::{Error, Result};
use crate::method::Engine;
use crate::notice::Notice;
use crate::question::Question;
use crate::settings::Settings;
use crate::system::sync_directory_of;

/// The seconds of one core from which a count is worth saving.
const WORTH_SAVING: f64 = 600.0;

/// What the user should hear of the journal.
pub(crate) enum Saving<'a> {
    /// It is open, and holds so many of the count's units.
    Begins { path: &'a Path, units_done: u32, units: u32 },
    /// The count goes on without it.
    Fails(&'a Error),
}

/// One count's journal in a directory of them.
pub(crate) struct AutomaticJournal<'a> {
    directory: &'a Path,
    tell: &'a dyn Fn(Saving),
    /// The file, once it is this run's.
    pub(crate) path: Option<PathBuf>,
    /// What the run did, if the file holds that.
    pub(crate) run: Option<JournalRun>,
}

/// A header says in full what is counted, so two questions with one name would only be refused.
pub(crate) fn automatic_name(question: &Question) -> String {
    let checksum = format!("-{:08x}", crc32fast::hash(question.to_string().as_bytes()));
    format!("n{}{}.journal", question.n(), if question.is_unconstrained_total() { "" } else { &checksum })
}

fn is_worth_saving(settings: &Settings, job: &Job, question: &Question) -> Result<bool> {
    // Costs are about nanoseconds with all squares open. With some ruled out, they can be far too high.
    Ok(matches!(job, Job::Checkerboard(workload) if workload.work.to_do * 1e-9 > WORTH_SAVING)
        && (question.board().constraints().is_none()
            || rough_seconds(settings, job, question)? > WORTH_SAVING))
}

impl<'a> AutomaticJournal<'a> {
    pub(crate) fn new(directory: &'a Path, tell: &'a dyn Fn(Saving)) -> Self {
        Self { directory, tell, path: None, run: None }
    }

    /// As [`Counter::count_board`](crate::Counter::count_board). The file stays, for the caller to remove.
    pub(crate) fn count(&mut self, settings: &Settings, board: &Board) -> Result<Count> {
        let start = Instant::now();
        settings.check_unique(board)?;
        let (_, threads) = (settings.backend()?, settings.threads_for(board.n())?);
        let question = &settings.question(board)?;
        let path = self.directory.join(automatic_name(question));
        let may_resume = settings.engine != Engine::Backtrack && settings.backtracking_option().is_none();
        // A count that was begun goes on, whichever engine a new sample would favour.
        if !(may_resume && file::format_of(&path, question).is_some()) {
            let job = choose_job(settings, question, threads)?;
            if !is_worth_saving(settings, &job, question)? {
                return count_job(settings, question, &job, threads, start);
            }
        }
        let notify = |notice| settings.notify(notice);
        let writer = match self.open(&path, question, &notify) {
            Ok(writer) => writer,
            Err(error) => {
                (self.tell)(Saving::Fails(&error));
                return count_job(
                    settings,
                    question,
                    &choose_job(settings, question, threads)?,
                    threads,
                    start,
                );
            }
        };
        let total = self.count_writing(settings, &path, &writer, threads, start)?;
        let count = if settings.unique { count_unique_of(settings, &total)? } else { total };
        Ok(Count { elapsed: start.elapsed(), ..count })
    }

    fn open<'b>(
        &self,
        path: &'b Path,
        question: &Question,
        notify: &'b (dyn Fn(Notice) + Sync),
    ) -> Result<Writer<'b>> {
        let journal = Journal::new(path);
        let empty = journal.skipped(journal.ledger_for(question)?, |plan| plan.units() as usize)?;
        fs::create_dir_all(self.directory).map_err(Error::io("create", self.directory))?;
        sync_directory_of(self.directory);
        let header = Header::new(empty.plan().expect("it was made with one"), Shard::WHOLE);
        Writer::open(path, header, None, empty.emptied(), notify)
    }

    fn count_writing(
        &mut self,
        settings: &Settings,
        path: &Path,
        writer: &Writer,
        threads: usize,
        start: Instant,
    ) -> Result<Count> {
        let (empty, units_done) = {
            let found = writer.units();
            (found.emptied(), found.units_done())
        };
        let plan = empty.plan().expect("it was opened with one");
        self.path = Some(path.to_owned());
        (self.tell)(Saving::Begins { path, units_done, units: plan.units() });

        let backend = settings.backend()?;
        let job = WantedUnits { plan, purpose: Purpose::Count, wanted: &|_| true, backend, threads, start };
        let (run, done) = match run_writing(settings, job, None, writer, &empty) {
            Err(error @ Error::JournalLost { .. }) => {
                (self.tell)(Saving::Fails(&error));
                // Whatever now stands at the path is not to be removed, unless it is still this count's journal.
                self.path.take_if(|path| file::format_of(path, plan.question()).is_none());
                let (run, done) = run_in_memory(settings, job, writer.units())?;
                (JournalRun { resumed: units_done > 0, ..run }, done)
            }
            outcome => outcome.inspect(|(run, _)| self.run = Some(run.clone()))?,
        };
        match done.count() {
            Err(Error::WrongTotal { count, .. }) if count.verdict.is_failure() => {
                Err(Error::Mismatch(Box::new(run.describing(*count))))
            }
            count => Ok(run.describing(count?.ok_or(Error::Stopped)?)),
        }
    }
}
