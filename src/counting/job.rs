//! A whole count, cut into tasks for one of the engines.

use crate::backtrack::Subtrees;
use crate::board::Board;
use crate::checkerboard::Workload;
use crate::data::Engine;
use crate::error::Result;
use crate::question::{Answer, Question};
use crate::schedule::{Crew, Teams, Watch, Worked};
use crate::simd::Backend;
use crate::system::Need;

pub(crate) enum Job<'a> {
    Backtrack(Subtrees<'a>),
    Checkerboard(Box<Workload>),
}

impl Board {
    /// The greatest depth up to which every [split](crate::Counter::split_rows) stays within the limit on tasks.
    ///
    /// ```
    /// assert_eq!(queencount::Board::new(28)?.deepest_split(), 4);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn deepest_split(&self) -> u32 {
        (1..=self.n()).take_while(|&rows| Subtrees::count(self, rows).is_some()).last().unwrap_or(0)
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

    /// The one result is the answer.
    pub(crate) fn run(
        &self,
        question: &Question,
        crew: &Crew,
        backend: Backend,
        watch: Watch,
    ) -> Result<Worked<Answer>> {
        match self {
            Self::Backtrack(subtrees) => {
                let (answer, worked) = subtrees.run(question, crew, backend, watch)?;
                Ok(worked.with(|_| vec![answer]))
            }
            Self::Checkerboard(workload) => {
                let worked = workload.run(crew, backend, watch, |_| Ok(()))?;
                let answer = question.answer_from(&worked.results[0])?;
                Ok(worked.with(|_| vec![answer]))
            }
        }
    }
}
