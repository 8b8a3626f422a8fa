//! The solutions themselves, in lexicographic order.
//!
//! Workers never wait for the reader. They list a bounded window of subtrees, and the caller's thread hands
//! those on before it opens the next. So memory stays small, and a pool of one thread cannot deadlock.

use std::iter::FusedIterator;
use std::ops::ControlFlow;

use crate::backtrack::{Lister, Prefix, Prefixes, rows_of_a_short_subtree};
use crate::board::Board;
use crate::counter::Counter;
use crate::data::Engine;
use crate::error::{InputError, Result};
use crate::schedule::{Crew, Watch, Work};
use crate::solution::Solution;
use crate::system::Need;

/// The most solutions that a subtree keeps, 270 kB. One that has more is listed lazily instead.
const MOST_KEPT: usize = 8192;

/// Subtrees in a full window, for each thread.
const WINDOW: usize = 16;

/// A lazy iterator over a board's solutions, in lexicographic order, on the caller's thread.
#[derive(Clone, Debug)]
pub struct Solutions(Prefixes);

impl Solutions {
    fn under(board: &Board, start: Prefix) -> Self {
        Self(Prefixes::new(board, start, board.n() as usize))
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        self.0.next().map(|whole| Solution::unchecked(whole.columns()))
    }
}

impl FusedIterator for Solutions {}

impl Board {
    /// The solutions, found one at a time as they are asked for.
    ///
    /// ```
    /// let first = queencount::Board::new(6)?.solutions().next();
    /// assert_eq!(first.unwrap().columns(), [1, 3, 5, 0, 2, 4]);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn solutions(&self) -> Solutions {
        Solutions::under(self, Prefix::default())
    }
}

impl Counter {
    /// Searches on all threads, and hands `take` the solutions in lexicographic order, a batch at a time,
    /// until it breaks. It runs on the caller's thread, and may be as slow as it likes.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let mut solutions = Vec::new();
    /// queencount::Counter::new().unique(true).list(&queencount::Board::new(8)?, |batch| {
    ///     solutions.extend_from_slice(batch);
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(solutions.len(), 12);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn list(&self, board: &Board, take: impl FnMut(&[Solution]) -> ControlFlow<()>) -> Result<()> {
        self.list_keeping(MOST_KEPT, board, take)
    }

    fn list_keeping(
        &self,
        most: usize,
        board: &Board,
        mut take: impl FnMut(&[Solution]) -> ControlFlow<()>,
    ) -> Result<()> {
        let engine = (self.engine == Engine::Checkerboard).then_some("the checkerboard engine");
        if let Some(option) = engine.or(self.breakdown_option()).or(self.backtracking_option()) {
            return Err(InputError::Conflict("a listing", option).into());
        }
        self.check_unique(board)?;
        let (n, backend) = (board.n(), self.backend()?);
        let need = Need { per_thread: (WINDOW * most * size_of::<Solution>()) as u64, ..Need::shared(0) };
        let crew = Crew::new(self.threads_that_fit(self.threads_for(n)?, need)?)?;
        let unwatched = Watch { on_progress: None, ..self.watch() };
        let is_wanted = |solution: &Solution| !self.unique || solution.canonical() == *solution;
        // The least of a class starts no further right than its mirror image.
        let may_be_wanted = |prefix: &Prefix| {
            !self.unique || prefix.columns().first().is_none_or(|&column| 2 * u32::from(column) < n)
        };
        let mut prefixes =
            Prefixes::new(board, Prefix::default(), rows_of_a_short_subtree(board)).take_while(may_be_wanted);

        // The window starts small, so that the first solution comes at once.
        let mut size = 1;
        loop {
            let window: Vec<Prefix> = prefixes.by_ref().take(size * crew.threads()).collect();
            if window.is_empty() {
                return Ok(());
            }
            let tools = || Lister::new(backend, board);
            let listed =
                crew.run(&window, unwatched, Work::UNMEASURED, tools, |lister, prefix, monitor| {
                    let mut solutions = lister.list(prefix, most, monitor)?;
                    solutions.iter_mut().for_each(|solutions| solutions.retain(is_wanted));
                    Ok(solutions)
                })?;
            for (&prefix, kept) in window.iter().zip(listed.results) {
                let flow = match kept {
                    Some(solutions) if solutions.is_empty() => ControlFlow::Continue(()),
                    Some(solutions) => take(&solutions),
                    None => {
                        Solutions::under(board, prefix).filter(is_wanted).try_for_each(|one| take(&[one]))
                    }
                };
                if flow.is_break() {
                    return Ok(());
                }
            }
            size = WINDOW.min(2 * size);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subtrees_with_too_many_solutions_to_keep_are_listed_all_the_same() {
        let (board, mut listed) = (Board::new(10).unwrap(), Vec::new());
        let collect = |batch: &[Solution]| {
            listed.extend_from_slice(batch);
            ControlFlow::Continue(())
        };
        Counter::new().list_keeping(6, &board, collect).unwrap();
        assert_eq!(listed, Vec::from_iter(board.solutions()));
    }
}
