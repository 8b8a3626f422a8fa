//! A count that one of the engines has cut into tasks. What runs a count needs to know no more of the engines than this.

use super::backtrack::{Search, Subtrees};
use super::checkerboard::{Plan, PlannedTasks, Purpose, UnitId};
use super::settings::Settings;
use crate::error::Result;
use crate::puzzle::{Answer, Board, Engine, Question};
use crate::simd::DetectedKernel;
use crate::system::Need;
use crate::workers::{Finished, Pool, Teams, Watch};

pub(crate) enum Job<'a> {
    Backtrack(Search<'a>),
    Checkerboard(Box<PlannedTasks>),
}

impl Board {
    /// The greatest depth up to which every [split](crate::Counter::split_rows) stays within the limit on tasks.
    pub fn deepest_split(&self) -> u32 {
        (1..=self.n()).take_while(|&rows| Subtrees::count(self, rows).is_some()).last().unwrap_or(0)
    }
}

/// Refuses a plan whose tasks alone would not fit in memory, before it makes them.
pub(crate) fn plan_tasks_that_fit(
    settings: &Settings,
    plan: Plan,
    purpose: Purpose,
    wanted: impl Fn(UnitId) -> bool,
) -> Result<PlannedTasks> {
    if PlannedTasks::memory_for_tasks(&plan).require().is_err() {
        // The error should name all that a thread needs.
        PlannedTasks::rough_memory(&plan, purpose).require()?;
    }
    let kernel = settings.detect_kernel()?.into();
    settings.watch().alone(|monitor| PlannedTasks::make(plan, purpose, kernel, wanted, monitor))
}

/// The most bytes of a backtracking worker, which it needs for the squares of N=32.
const STACKS_OF_BOARDS: u64 = 500_000;

impl Job<'_> {
    pub(crate) fn engine(&self) -> Engine {
        match self {
            Self::Backtrack(_) => Engine::Backtrack,
            Self::Checkerboard(_) => Engine::Checkerboard,
        }
    }

    pub(crate) fn tasks(&self) -> usize {
        match self {
            Self::Backtrack(search) => search.tasks(),
            Self::Checkerboard(planned) => planned.tasks().len(),
        }
    }

    /// How many of these threads the job can keep busy.
    pub(crate) fn useful_threads(&self, threads: usize) -> usize {
        match self {
            Self::Backtrack(search) => search.tasks().clamp(1, threads),
            Self::Checkerboard(planned) => planned.useful_threads(threads),
        }
    }

    /// The rule by which workers share a task, if the engine lets them.
    pub(crate) fn teams(&self) -> Option<Teams> {
        match self {
            Self::Backtrack(_) => None,
            Self::Checkerboard(planned) => Some(planned.teams()),
        }
    }

    pub(crate) fn split_rows(&self) -> Option<u32> {
        match self {
            Self::Backtrack(search) => search.split_rows(),
            Self::Checkerboard(_) => None,
        }
    }

    /// For each task that is a subtree, the columns of its first queens.
    pub(crate) fn task_names(&self) -> Vec<String> {
        match self {
            Self::Backtrack(search) => search.task_names(),
            Self::Checkerboard(_) => Vec::new(),
        }
    }

    pub(crate) fn memory(&self) -> Need {
        match self {
            Self::Backtrack(search) => {
                Need { per_thread: STACKS_OF_BOARDS, ..Need::shared(Finished::<u128>::bytes(search.tasks())) }
            }
            Self::Checkerboard(planned) => planned.memory(),
        }
    }

    /// Does all the tasks. The one result is the answer.
    pub(crate) fn run(
        &self,
        question: &Question,
        pool: &Pool,
        kernel: DetectedKernel,
        watch: Watch,
    ) -> Result<Finished<Answer>> {
        match self {
            Self::Backtrack(search) => search.run(question, pool, kernel, watch),
            Self::Checkerboard(planned) => {
                let finished = planned.run(pool, kernel, watch, |_| Ok(()))?;
                let answer = question.answer_from(&finished.results[0])?;
                Ok(finished.with(|_| vec![answer]))
            }
        }
    }
}
