//! Whether and where a count saves its work, and the count's side of a journal.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::automatic::AutomaticFiles;
use super::run::{Journal, open_named, run_writing};
use super::shard::Shard;
use super::units::{JournalRun, WantedUnits};
use crate::engines::checkerboard::Purpose;
use crate::engines::{Job, Settings, rough_seconds, seconds_of_cost};
use crate::error::{Error, Result};
use crate::puzzle::{Count, Engine, Question};
use crate::workers::Watch;

/// Where a count saves its finished units.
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
    /// Whether the count has a journal already, named or in progress. Only the checkerboard engine has units, so that
    /// engine then counts, whichever one a new sample would favour.
    pub(crate) fn has_a_journal(&self, settings: &Settings, question: &Question) -> bool {
        match self {
            Self::Nowhere => false,
            Self::Named(_) => true,
            Self::Automatic { directory, .. } => {
                let may_resume =
                    settings.engine != Engine::Backtrack && settings.backtracking_option().is_none();
                may_resume && !AutomaticFiles::of(directory, question).in_progress().is_empty()
            }
        }
    }

    /// Whether a `job` that has no journal yet should get one.
    pub(crate) fn should_start_a_journal(
        &self,
        settings: &Settings,
        question: &Question,
        job: &Job,
    ) -> Result<bool> {
        let (Self::Automatic { shortest, .. }, Job::Checkerboard(planned)) = (self, job) else {
            return Ok(false);
        };
        let shortest = shortest.as_secs_f64();
        // With some squares ruled out, the modelled cost can be far too high, so the job is timed as well.
        Ok(seconds_of_cost(planned.effort.to_do) > shortest
            && (question.board().constraints().is_none()
                || rough_seconds(settings, job, question)? > shortest))
    }
}

/// Computes the units that the journal lacks. Returns what the run did, and the count unless units are missing or the
/// journal is a shard's. Being stopped is no error here.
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
    let named = if let Saving::Named(journal) = saving { Some(journal) } else { None };
    let (writer, skipped) = match saving {
        Saving::Named(journal) => open_named(settings, question, journal, &notify)?,
        Saving::Automatic { directory, .. } => AutomaticFiles::of(directory, question).open(&notify)?,
        Saving::Nowhere => unreachable!("such a count has no journal"),
    };
    let shard = named.and_then(|journal| journal.shard);
    let plan = skipped.plan().expect("it was opened with one");
    let includes = &|unit| shard.unwrap_or(Shard::WHOLE).has(plan, unit);
    let wanted = WantedUnits { plan, purpose: Purpose::Count, includes, kernel, threads, watch, start };
    let time_limit = named.and_then(|journal| journal.time_limit);
    let (run, done) = run_writing(settings, wanted, time_limit, &writer, &skipped)?;
    let summed = if shard.is_some() { Ok(None) } else { done.count() };
    let count = match summed {
        // A user who named no journal gets the same error for a wrong total as without one. The caller's check raises it.
        Err(Error::WrongTotal { count, .. }) if named.is_none() && count.verdict.is_failure() => Some(*count),
        count => count?,
    };
    let automatic_journal = if named.is_none() { run.path.clone() } else { None };
    let count = count.map(|count| Count { automatic_journal, ..run.describing(count) });
    Ok((run, count))
}
