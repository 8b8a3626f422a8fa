//! Counts a whole board.

use std::time::{Duration, Instant};

use super::job::Job;
use crate::board::Board;
use crate::counter::Counter;
use crate::data::{Classes, Count, Engine, Published, Total, Verdict};
use crate::error::{Error, Result};
use crate::kernel::Kernel;
use crate::question::{Answer, Question};
use crate::schedule::{Crew, Worked};
use crate::system::Need;

/// The number of solutions on an `n` × `n` board, with the default options of a [`Counter`].
pub fn count(n: u32) -> Result<u128> {
    Ok(Counter::new().count(n)?.total)
}

impl Count {
    /// What a run of `job` gave.
    pub(crate) fn of(
        question: &Question,
        job: &Job,
        kernel: Kernel,
        threads: usize,
        worked: &Worked<Answer>,
    ) -> Self {
        let Answer { total, branches, squares } = worked.results[0].clone();
        Self {
            n: question.n(),
            total,
            verdict: Verdict::of(total, question.published_total()),
            branches,
            squares,
            classes: None,
            engine: job.engine(),
            kernel,
            threads,
            split_rows: job.split_rows(),
            elapsed: worked.span,
        }
    }

    pub(crate) fn checked(self) -> Result<Self> {
        if self.verdict.is_failure() { Err(Error::Mismatch(Box::new(self))) } else { Ok(self) }
    }
}

impl Counter {
    /// Counts the solutions on an empty `n` × `n` board, and checks the total against the published one.
    pub fn count(&self, n: u32) -> Result<Count> {
        self.count_board(&Board::new(n)?)
    }

    /// Counts the solutions on a board that may have given queens and blocked squares.
    pub fn count_board(&self, board: &Board) -> Result<Count> {
        let (start, n) = (Instant::now(), board.n());
        self.check_unique(board)?;
        let (backend, threads) = (self.backend()?, self.threads_for(n)?);
        let question = self.question(board)?;
        let job = self.job(&question, threads)?;
        let crew = Crew::new(self.threads_that_fit(job.useful_threads(threads), job.memory())?)?;
        let worked = job.run(&question, &crew, backend, self.watch())?;
        let count = Count::of(&question, &job, backend.kernel(), crew.threads(), &worked).checked()?;
        let count = if self.unique { self.up_to_symmetry(count, &crew)? } else { count };
        Count { elapsed: start.elapsed(), ..count }.checked()
    }

    /// Derives the count up to rotation and reflection from the total of a long count, and checks it against
    /// the published one. It searches only for the solutions that a half turn keeps.
    ///
    /// ```
    /// use queencount::{Counter, Journal};
    ///
    /// let file = tempfile::NamedTempFile::new()?;
    /// let total = Counter::new().count_journaled(8, &Journal::new(file.path()))?.total.unwrap();
    /// assert_eq!(Counter::new().count_unique_of(&total)?.total, 12);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn count_unique_of(&self, total: &Total) -> Result<Count> {
        let (start, &Total { n, value, verdict, .. }) = (Instant::now(), total);
        let crew = Crew::new(self.threads_that_fit(self.threads_for(Board::new(n)?.n())?, Need::shared(0))?)?;
        let count = Count {
            n,
            total: value,
            verdict,
            branches: Vec::new(),
            squares: Vec::new(),
            classes: None,
            engine: Engine::Checkerboard,
            kernel: self.backend()?.kernel(),
            threads: crew.threads(),
            split_rows: None,
            elapsed: Duration::ZERO,
        };
        let count = self.up_to_symmetry(count, &crew)?;
        Count { elapsed: start.elapsed(), ..count }.checked()
    }

    fn up_to_symmetry(&self, count: Count, crew: &Crew) -> Result<Count> {
        let classes = Classes::of(count.n, count.total, crew, self.watch())?;
        let verdict = Verdict::of(classes.total(), Published::unique(count.n));
        Ok(Count { total: classes.total(), classes: Some(classes), verdict, ..count })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_total_is_an_error_that_shows_both_numbers() {
        let wrong = Count {
            total: 91,
            verdict: Verdict::of(91, Published::total(8)),
            ..Counter::new().count(8).unwrap()
        };
        let message = wrong.checked().unwrap_err().to_string();
        assert_eq!(message, "N=8: counted 91, which differs from the published count 92");
    }
}
