//! Counts a board. Every count of the library, the command, Python and a study is a call of [`count`], except a profile.

use std::time::{Duration, Instant};

use super::unique::count_unique_of;
use crate::engines::{Job, Settings, choose_job};
use crate::error::{Error, Result};
use crate::journal::{JournalRun, Saving, sum_in_journal};
use crate::puzzle::{Board, Count, Question};
use crate::workers::{Interval, Watch};

/// The whole of a count: choose an engine, sum its tasks on all threads, and check the total.
pub(crate) fn count(settings: &Settings, board: &Board, saving: &Saving, watch: Watch) -> Result<Counted> {
    let start = Instant::now();
    let question = settings.question(board)?;
    let threads = settings.threads_for(board.n())?;
    let is_late = || settings.time_limit.is_some_and(|limit| start.elapsed() >= limit);
    let watch = Watch { must_stop: settings.time_limit.map(|_| &is_late as _), ..watch };

    // 1. Choose the faster engine, and whether to keep a journal.
    let approach = choose_approach(settings, &question, saving, threads)?;

    // 2. Do the engine's tasks on all threads, and add up what they find.
    let mut counted = match approach {
        Approach::InMemory(job) => sum_in_memory(settings, &question, &job, threads, watch)?,
        Approach::InJournal => {
            let (run, count) = sum_in_journal(settings, &question, saving, threads, watch, start)?;
            Counted { count, saved: Some(run), timing: Timing::default() }
        }
    };

    // 3. Check the total against the published one, and derive the unique solutions if they are wanted.
    if let Some(total) = counted.count {
        counted.count = Some(check_and_finish(settings, total, start)?);
    }
    Ok(counted)
}

/// All that is known when a count has ended.
pub(crate) struct Counted {
    /// The result. A shard has none, and nor has a count that was stopped with its units saved in a journal.
    pub(crate) count: Option<Count>,
    /// What the count did in its journal, if it had one.
    pub(crate) saved: Option<JournalRun>,
    /// What the workers did, if the count had no journal.
    pub(crate) timing: Timing,
}

/// What a study wants to know of a count.
#[derive(Default)]
pub(crate) struct Timing {
    pub(crate) tasks: usize,
    /// The time from the workers' start to the last one's end.
    pub(crate) span: Duration,
    /// The time in tasks, summed over the workers.
    pub(crate) busy: Duration,
    /// What each worker did when. Empty unless the watch keeps a timeline.
    pub(crate) timeline: Vec<Interval>,
    /// The names of the timeline's tasks. Empty unless the watch keeps a timeline.
    pub(crate) task_names: Vec<String>,
}

/// Where the results of a count's tasks are added up.
enum Approach<'a> {
    /// Either engine does this job, and nothing is saved.
    InMemory(Job<'a>),
    /// The checkerboard engine does the units that a journal lacks, and saves each. Its tasks are cut once the journal
    /// has been read.
    InJournal,
}

fn choose_approach<'a>(
    settings: &Settings,
    question: &'a Question,
    saving: &Saving,
    threads: usize,
) -> Result<Approach<'a>> {
    if saving.has_a_journal(settings, question) {
        return Ok(Approach::InJournal);
    }
    let job = choose_job(settings, question, settings.threads_to_cut_for.unwrap_or(threads))?;
    if saving.should_start_a_journal(settings, question, &job)? {
        return Ok(Approach::InJournal);
    }
    Ok(Approach::InMemory(job))
}

/// Fails if the `total` differs from the published one. Otherwise returns what was asked for, with the time since `start`.
fn check_and_finish(settings: &Settings, total: Count, start: Instant) -> Result<Count> {
    let total = Count { elapsed: start.elapsed(), ..total }.checked()?;
    let threads = total.threads;
    let count = if settings.unique { count_unique_of(settings, &total)? } else { total };
    Ok(Count { elapsed: start.elapsed(), threads, ..count })
}

/// For the library's own needs: a count with no journal.
pub(crate) fn count_unsaved(settings: &Settings, board: &Board) -> Result<Count> {
    count(settings, board, &Saving::Nowhere, settings.watch())?.count.ok_or(Error::Stopped)
}

/// Runs the `job` on as many of the `threads` as have tasks and fit in memory.
fn sum_in_memory(
    settings: &Settings,
    question: &Question,
    job: &Job,
    threads: usize,
    watch: Watch,
) -> Result<Counted> {
    let kernel = settings.detect_kernel()?;
    let threads = settings.threads_that_fit(job.useful_threads(threads), job.memory())?;
    let pool = settings.pool(threads)?;
    let mut finished = job.run(question, &pool, kernel, watch)?;
    let count = Count {
        engine: job.engine(),
        kernel: kernel.into(),
        threads: pool.threads(),
        split_rows: job.split_rows(),
        ..question.count(finished.results.remove(0))
    };
    let timing = Timing {
        tasks: job.tasks(),
        span: finished.span,
        busy: finished.busy,
        timeline: finished.timeline,
        task_names: if watch.keeps_timeline { job.task_names() } else { Vec::new() },
    };
    Ok(Counted { count: Some(count), saved: None, timing })
}
