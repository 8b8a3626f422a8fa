//! Counts a whole board, or one term of it.

use std::time::Instant;

use super::job::{Job, choose_job};
use crate::backtrack::{Profile, Subtrees};
use crate::board::Board;
use crate::checkerboard::{LoneTerm, Purpose};
use crate::count::{Classes, Count};
use crate::error::{Error, InputError, Result};
use crate::method::Engine;
use crate::published::{Published, Verdict};
use crate::question::{Breakdown, Question};
use crate::schedule::Workers;
use crate::settings::Settings;
use crate::system::Need;

impl Count {
    pub(crate) fn checked(self) -> Result<Self> {
        if self.verdict.is_failure() { Err(Error::Mismatch(Box::new(self))) } else { Ok(self) }
    }
}

pub(crate) fn count_board(settings: &Settings, board: &Board) -> Result<Count> {
    let start = Instant::now();
    settings.check_unique(board)?;
    let (_, threads) = (settings.backend()?, settings.threads_for(board.n())?);
    let question = settings.question(board)?;
    count_job(settings, &question, &choose_job(settings, &question, threads)?, threads, start)
}

pub(crate) fn count_job(
    settings: &Settings,
    question: &Question,
    job: &Job,
    threads: usize,
    start: Instant,
) -> Result<Count> {
    let backend = settings.backend()?;
    let workers = Workers::new(settings.threads_that_fit(job.useful_threads(threads), job.memory())?)?;
    let answer = job.run(question, &workers, backend, settings.watch())?.results.remove(0);
    let count = Count {
        engine: job.engine(),
        kernel: backend.kernel(),
        threads: workers.threads(),
        split_rows: job.split_rows(),
        elapsed: start.elapsed(),
        ..question.count(answer)
    };
    if settings.unique {
        up_to_symmetry(settings, count.checked()?, &workers, start)
    } else {
        count.checked()
    }
}

/// Backtracks from the top down. Its tasks are the branches, unless the options split deeper.
pub(crate) fn profile_board(settings: &Settings, board: &Board) -> Result<(Count, Profile)> {
    let (start, n, question) = (Instant::now(), board.n(), settings.question(board)?);
    let (backend, threads) = (settings.backend()?, settings.threads_for(n)?);
    let Breakdown::Branches(least) = question.breakdown() else {
        return Err(InputError::Conflict("a profile", "a count that has no branches").into());
    };
    let rows = settings.split_rows.unwrap_or(least);
    if settings.engine == Engine::Checkerboard {
        return Err(InputError::Conflict("a profile", "the checkerboard engine").into());
    } else if !(least..=n).contains(&rows) {
        return Err(InputError::SplitRows { n, rows, least }.into());
    }
    let subtrees = Subtrees::at_rows(board, rows)?;
    let workers = Workers::new(subtrees.prefixes.len().clamp(1, threads))?;
    let (answer, profile) =
        subtrees.profile(&question, least as usize, &workers, backend, settings.watch())?;
    let count = Count {
        engine: Engine::Backtrack,
        kernel: backend.kernel(),
        threads: workers.threads(),
        split_rows: Some(rows),
        elapsed: start.elapsed(),
        ..question.count(answer)
    };
    Ok((count.checked()?, profile))
}

pub(crate) fn count_unique_of(settings: &Settings, count: &Count) -> Result<Count> {
    let start = Instant::now();
    let is_total = count.queens.is_empty() && count.blocked.is_empty() && count.classes.is_none();
    if !is_total {
        return Err(InputError::Conflict("unique solutions", "any count but that of an empty board").into());
    }
    let threads = settings.threads_for(Board::new(count.n)?.n())?;
    let workers = Workers::new(settings.threads_that_fit(threads, Need::shared(0))?)?;
    let count = Count { kernel: settings.backend()?.kernel(), threads: workers.threads(), ..count.clone() };
    up_to_symmetry(settings, count, &workers, start)
}

fn up_to_symmetry(settings: &Settings, count: Count, workers: &Workers, start: Instant) -> Result<Count> {
    let classes = Classes::of(count.n, count.total, workers, settings.watch())?;
    let verdict = Verdict::of(classes.total(), Published::unique(count.n));
    Count { total: classes.total(), classes: Some(classes), verdict, elapsed: start.elapsed(), ..count }
        .checked()
}

pub(crate) fn count_term(settings: &Settings, n: u32, rows: u32) -> Result<Count> {
    let start = Instant::now();
    Board::new(n)?;
    if u64::from(rows) >> n != 0 {
        return Err(InputError::RowsOffBoard { n, rows: rows.into() }.into());
    }
    settings.require_checkerboard_alone("a term")?;
    let (backend, threads) = (settings.backend()?, settings.threads_for(n)?);
    let term = LoneTerm::new(n, rows, Purpose::Term);
    let workers = Workers::new(settings.threads_that_fit(threads.min(term.parts()), term.memory())?)?;
    let total = term.run(&workers, backend, settings.watch())?;
    Ok(Count {
        kernel: backend.kernel(),
        threads: workers.threads(),
        elapsed: start.elapsed(),
        ..Count::new(n, total)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_total_is_an_error_that_shows_both_numbers() {
        let wrong = Count { verdict: Verdict::of(91, Published::total(8)), ..Count::new(8, 91) };
        let message = wrong.checked().unwrap_err().to_string();
        assert_eq!(message, "N=8: counted 91, which differs from the published count 92");
    }
}
