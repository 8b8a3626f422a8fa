//! A whole count, cut into tasks for one of the engines.

use crate::backtrack::{self, Subtrees};
use crate::board::Board;
use crate::checkerboard::{Plan, Purpose, THIRDS, Workload};
use crate::counter::Counter;
use crate::data::Engine;
use crate::error::{InputError, Result};
use crate::schedule::{Crew, Teams, Watch, Work, Worked};
use crate::simd::Backend;
use crate::system::Need;

/// Below this, the checkerboard engine's lists cost more than the whole search.
const FIRST_CHECKERBOARD_N: u32 = 13;

pub(crate) enum Job<'a> {
    Backtrack(Subtrees<'a>),
    Checkerboard(Box<Workload>),
}

impl Board {
    /// The greatest depth up to which every [`Counter::split_rows`] stays within the limit on tasks.
    ///
    /// ```
    /// assert_eq!(queencount::Board::new(28)?.deepest_split(), 4);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn deepest_split(&self) -> u32 {
        (1..=self.n()).take_while(|&rows| Subtrees::count(self, rows).is_some()).last().unwrap_or(0)
    }
}

impl Counter {
    pub(crate) fn engine_for(&self, board: &Board) -> Result<Engine> {
        match (self.engine, board.constraints().or(self.backtracking_option())) {
            (Engine::Checkerboard, Some(option)) => {
                Err(InputError::Conflict("the checkerboard engine", option).into())
            }
            (Engine::Auto, None) if board.n() >= FIRST_CHECKERBOARD_N => Ok(Engine::Checkerboard),
            (Engine::Auto, _) => Ok(Engine::Backtrack),
            (engine, _) => Ok(engine),
        }
    }

    /// Backtracking is cut finely enough for `threads`, unless the options fix the grain.
    pub(crate) fn job<'a>(&self, board: &'a Board, threads: usize) -> Result<Job<'a>> {
        let n = board.n();
        if self.engine_for(board)? == Engine::Checkerboard {
            return Workload::new(Plan::new(n), Purpose::Count, |_| true)
                .map(Box::new)
                .map(Job::Checkerboard);
        }
        let least = self.branch_rows.unwrap_or(1);
        match (self.branch_rows, self.split_rows) {
            (Some(rows), _) if !(1..=n.min(2)).contains(&rows) => {
                Err(InputError::BranchRows { n, rows }.into())
            }
            (_, Some(rows)) if !(least..=n).contains(&rows) => {
                Err(InputError::SplitRows { n, rows, least }.into())
            }
            (_, Some(rows)) => Subtrees::at_rows(board, rows).map(Job::Backtrack),
            (_, None) => Subtrees::for_threads(board, threads).map(Job::Backtrack),
        }
    }
}

impl Job<'_> {
    pub(crate) fn engine(&self) -> Engine {
        match self {
            Self::Backtrack(_) => Engine::Backtrack,
            Self::Checkerboard(_) => Engine::Checkerboard,
        }
    }

    pub(crate) fn tasks(&self) -> usize {
        match self {
            Self::Backtrack(subtrees) => subtrees.prefixes.len(),
            Self::Checkerboard(workload) => workload.tasks().len(),
        }
    }

    /// How many of these threads it can keep busy.
    pub(crate) fn useful_threads(&self, threads: usize) -> usize {
        match self {
            Self::Backtrack(subtrees) => subtrees.prefixes.len().clamp(1, threads),
            Self::Checkerboard(workload) => workload.useful_threads(threads),
        }
    }

    /// When its workers share a task, if they can.
    pub(crate) fn teams(&self) -> Option<Teams> {
        match self {
            Self::Backtrack(_) => None,
            Self::Checkerboard(workload) => Some(workload.teams()),
        }
    }

    pub(crate) fn split_rows(&self) -> Option<u32> {
        match self {
            Self::Backtrack(subtrees) => Some(subtrees.rows),
            Self::Checkerboard(_) => None,
        }
    }

    pub(crate) fn memory(&self) -> Need {
        match self {
            Self::Backtrack(subtrees) => Need::shared(Worked::<u128>::bytes(subtrees.prefixes.len())),
            Self::Checkerboard(workload) => workload.memory(),
        }
    }

    pub(crate) fn run(&self, crew: &Crew, backend: Backend, watch: Watch) -> Result<Worked<u128>> {
        match self {
            Self::Checkerboard(workload) => workload.run(crew, backend, watch, |_| Ok(())),
            Self::Backtrack(subtrees) => {
                let work = watch
                    .on_progress
                    .map_or(Work::UNMEASURED, |_| Work::new(subtrees.estimated_placements()));
                let tools = || backtrack::new_counter(backend, subtrees.board);
                crew.run(&subtrees.prefixes, watch, work, tools, |counter, prefix, monitor| {
                    Ok(counter.count(prefix, monitor)?)
                })
            }
        }
    }

    /// The total, from what [`Self::run`] gave.
    pub(crate) fn total(&self, results: &[u128]) -> u128 {
        match self {
            Self::Backtrack(subtrees) => subtrees.total(results),
            Self::Checkerboard(_) => results.iter().sum::<u128>() / THIRDS,
        }
    }
}
