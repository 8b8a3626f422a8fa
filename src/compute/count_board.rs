//! Counts a board. Every count of the library, the command, Python and a study is a call of [`count`].

use std::time::{Duration, Instant};

use super::unique::count_unique_of;
use crate::engines::Settings;
use crate::engines::{Job, choose_job};
use crate::error::{Error, Result};
use crate::journal::{JournalRun, Saving, sum_in_journal};
use crate::puzzle::Board;
use crate::puzzle::Count;
use crate::puzzle::Question;
use crate::workers::{Interval, Watch};

/// All that is known when a count has ended.
pub(crate) struct Counted {
    /// There is none for a shard, or after a stop that a journal has saved.
    pub(crate) count: Option<Count>,
    /// What it did in its journal, if it had one.
    pub(crate) saved: Option<JournalRun>,
    /// What its workers did, if it had no journal.
    pub(crate) work: Timing,
}

/// What a study wants to know of a count.
#[derive(Default)]
pub(crate) struct Timing {
    pub(crate) tasks: usize,
    /// From the workers' start to the last one's end.
    pub(crate) span: Duration,
    /// The time in tasks, summed over the workers.
    pub(crate) busy: Duration,
    /// These two are empty unless the watch keeps a timeline.
    pub(crate) timeline: Vec<Interval>,
    pub(crate) task_names: Vec<String>,
}

pub(crate) fn count(settings: &Settings, board: &Board, saving: &Saving, watch: Watch) -> Result<Counted> {
    let start = Instant::now();
    let question = settings.question(board)?;
    let threads = settings.threads_for(board.n())?;
    let is_late = || settings.time_limit.is_some_and(|limit| start.elapsed() >= limit);
    let watch = Watch { must_stop: settings.time_limit.map(|_| &is_late as _), ..watch };

    // Pick the faster engine, and have it cut the count into tasks. A journal that was named or begun has picked already.
    let job = match saving.has_picked_the_engine(settings, &question) {
        true => None,
        false => Some(choose_job(settings, &question, settings.threads_to_cut_for.unwrap_or(threads))?),
    };

    // Do the tasks on all threads, and add up what they find. A journal keeps each finished unit, and spares those it has.
    let mut counted = match job {
        Some(job) if !saving.is_worth_it(settings, &question, &job)? => {
            sum_in_memory(settings, &question, &job, threads, watch)?
        }
        job => {
            drop(job);
            let (saved, count) = sum_in_journal(settings, &question, saving, threads, watch, start)?;
            Counted { count, saved: Some(saved), work: Timing::default() }
        }
    };

    // Check the total against the published one, and derive from it the count up to symmetry.
    if let Some(total) = counted.count.take() {
        let total = Count { elapsed: start.elapsed(), ..total }.checked()?;
        let threads = total.threads;
        let count = if settings.unique { count_unique_of(settings, &total)? } else { total };
        counted.count = Some(Count { elapsed: start.elapsed(), threads, ..count });
    }
    Ok(counted)
}

/// For the library's own needs: a count with no journal.
pub(crate) fn count_unsaved(settings: &Settings, board: &Board) -> Result<Count> {
    count(settings, board, &Saving::Nowhere, settings.watch())?.count.ok_or(Error::Stopped)
}

fn sum_in_memory(
    settings: &Settings,
    question: &Question,
    job: &Job,
    threads: usize,
    watch: Watch,
) -> Result<Counted> {
    let kernel = settings.detect_kernel()?;
    let pool = settings.pool(settings.threads_that_fit(job.useful_threads(threads), job.memory())?)?;
    let mut finished = job.run(question, &pool, kernel, watch)?;
    let count = Count {
        engine: job.engine(),
        kernel: kernel.into(),
        threads: pool.threads(),
        split_rows: job.split_rows(),
        ..question.count(finished.results.remove(0))
    };
    let work = Timing {
        tasks: job.tasks(),
        span: finished.span,
        busy: finished.busy,
        timeline: finished.timeline,
        task_names: if watch.keeps_timeline { job.task_names() } else { Vec::new() },
    };
    Ok(Counted { count: Some(count), saved: None, work })
}
