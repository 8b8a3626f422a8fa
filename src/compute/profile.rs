//! Counts by backtracking, and measures what each branch costs.

use std::time::Instant;

use crate::engines::Settings;
use crate::engines::backtrack::{Profile, Subtrees};
use crate::error::{InputError, Result};
use crate::puzzle::{Board, Breakdown, Count, Engine};
use crate::workers::Pool;

/// A count by branch, with what each branch cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProfiledCount {
    /// The count, with its branches.
    pub count: Count,
    /// What each branch cost.
    pub profile: Profile,
    /// The threads that were asked for. Fewer ran if there were fewer tasks.
    pub threads: usize,
}

/// Backtracks from the top down. The tasks are the branches, unless the options split deeper.
pub(crate) fn profile_board(settings: &Settings, board: &Board) -> Result<ProfiledCount> {
    let start = Instant::now();
    let n = board.n();
    let question = settings.question(board)?;
    let kernel = settings.detect_kernel()?;
    let threads = settings.threads_for(n)?;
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
    let pool = Pool::new(subtrees.prefixes.len().clamp(1, threads))?;
    let (answer, profile) = subtrees.profile(&question, least as usize, &pool, kernel, settings.watch())?;
    let count = Count {
        engine: Engine::Backtrack,
        kernel: kernel.into(),
        threads: pool.threads(),
        split_rows: Some(rows),
        elapsed: start.elapsed(),
        ..question.count(answer)
    };
    Ok(ProfiledCount { count: count.checked()?, profile, threads })
}
