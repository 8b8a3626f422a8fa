//! Lists a subtree of any depth, and wastes little on one that has no solution.

use super::prefix::{Prefix, Prefixes};
use super::wave::{CountSubtree, ListSubtree, MAX_LISTED_ROWS, new_counter, new_lister};
use crate::board::Board;
use crate::schedule::{Monitor, Stopped};
use crate::simd::Backend;
use crate::solution::Solution;

pub(crate) struct SubtreeLister<'a> {
    board: &'a Board,
    counter: Box<dyn CountSubtree>,
    lister: Box<dyn ListSubtree>,
    /// Then the next is likely to be empty too, and counting finds that out sooner than listing.
    last_was_empty: bool,
}

impl<'a> SubtreeLister<'a> {
    pub(crate) fn new(backend: Backend, board: &'a Board) -> Self {
        Self {
            board,
            counter: new_counter(backend, board),
            lister: new_lister(backend, board),
            last_was_empty: board.constraints().is_some(),
        }
    }

    /// The solutions that start with `prefix`, in order, or `None` if there are more than `most`.
    pub(crate) fn list(
        &mut self,
        prefix: &Prefix,
        most: usize,
        monitor: &Monitor,
    ) -> Result<Option<Vec<Solution>>, Stopped> {
        let is_too_deep = self.board.n() as usize - prefix.rows() > MAX_LISTED_ROWS;
        let count =
            (is_too_deep || self.last_was_empty).then(|| self.counter.count(prefix, monitor)).transpose()?;
        let solutions = match count {
            Some(0) => Some(Vec::new()),
            Some(count) if count > most as u128 => None,
            Some(count) if is_too_deep => {
                let (mut solutions, mut children) =
                    (Vec::new(), Prefixes::new(self.board, *prefix, prefix.rows() + 1));
                while (solutions.len() as u128) < count
                    && let Some(child) = children.next()
                {
                    solutions.extend(self.list(&child, most, monitor)?.into_iter().flatten());
                }
                Some(solutions)
            }
            _ => self.lister.list(prefix, most, monitor)?,
        };
        self.last_was_empty =
            self.board.constraints().is_some() && solutions.as_ref().is_some_and(Vec::is_empty);
        Ok(solutions)
    }
}
