//! Whether and where a count saves its work, and the count's side of a journal.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::automatic::Files;
use super::run::{Journal, open_named, run_writing};
use super::shard::Shard;
use super::units::{JournalRun, WantedUnits};
use crate::engines::Settings;
use crate::engines::checkerboard::Purpose;
use crate::engines::{Job, rough_seconds, seconds_of_cost};
use crate::error::{Error, Result};
use crate::puzzle::Count;
use crate::puzzle::Engine;
use crate::puzzle::Question;
use crate::workers::Watch;

#[derive(Clone, Debug, Default)]
pub(crate) enum Saving {
    #[default]
    Nowhere,
    /// In the file that the user named. A fault of that file ends the count.
    Named(Journal),
    /// In a file of this `directory`, if the count takes one core longer than `shortest`. No fault of that file ends the count.
    Automatic { directory: PathBuf, shortest: Duration },
}

impl Saving {
    /// Only the checkerboard engine has units. A count that was begun in them goes on, whichever engine a new sample would favour.
    pub(crate) fn has_picked_the_engine(&self, settings: &Settings, question: &Question) -> bool {
        match self {
            Self::Nowhere => false,
            Self::Named(_) => true,
            Self::Automatic { directory, .. } => {
                let may_resume =
                    settings.engine != Engine::Backtrack && settings.backtracking_option().is_none();
                may_resume && !Files::of(directory, question).begun().is_empty()
            }
        }
    }

    /// Whether a `job` that has no journal yet should get one.
    pub(crate) fn is_worth_it(&self, settings: &Settings, question: &Question, job: &Job) -> Result<bool> {
        let (Self::Automatic { shortest, .. }, Job::Checkerboard(planned)) = (self, job) else {
            return Ok(false);
        };
        let shortest = shortest.as_secs_f64();
        // With some squares ruled out, the cost can be far too high.
        Ok(seconds_of_cost(planned.work.to_do) > shortest
            && (question.board().constraints().is_none()
                || rough_seconds(settings, job, question)? > shortest))
    }
}

/// Computes the units that the journal lacks. Returns what the run did, and the count if the journal is of the whole and has it.
/// Being stopped is no error here.
pub(crate) fn sum_in_journal(
    settings: &Settings,
    question: &Question,
    saving: &Saving,
    threads: usize,
    watch: Watch,
    start: Instant,
) -> Result<(JournalRun, Option<Count>)> {
    let kernel = settings.detect_kernel()?;
    let notify = |notice| settings.notify(notice);
    let (named, (writer, skipped)) = match saving {
        Saving::Named(journal) => (Some(journal), open_named(settings, question, journal, &notify)?),
        Saving::Automatic { directory, .. } => (None, Files::of(directory, question).open(&notify)?),
        Saving::Nowhere => unreachable!("such a count has no journal"),
    };
    let shard = named.and_then(|journal| journal.shard);
    let plan = skipped.plan().expect("it was opened with one");
    let wanted = |unit| shard.unwrap_or(Shard::WHOLE).has(plan, unit);
    let job = WantedUnits { plan, purpose: Purpose::Count, wanted: &wanted, kernel, threads, watch, start };
    let (run, done) =
        run_writing(settings, job, named.and_then(|journal| journal.time_limit), &writer, &skipped)?;
    let count = match shard.map_or_else(|| done.count(), |_| Ok(None)) {
        // To whoever asked for no journal, a wrong total is what it would be without one.
        Err(Error::WrongTotal { count, .. }) if named.is_none() && count.verdict.is_failure() => Some(*count),
        count => count?,
    };
    let automatic_journal = named.is_none().then(|| run.path.clone()).flatten();
    let count = count.map(|count| Count { automatic_journal, ..run.describing(count) });
    Ok((run, count))
}
