//! Lists a *window* of subtrees on the workers, and keeps their solutions until the next window.
//!
//! Each window uses the memory of the last. If it were freed, the allocator would often give its pages back to the system,
//! and ask for them again at once, at a cost of up to a tenth of a listing's time.

use std::sync::Mutex;

use super::lister::SubtreeLister;
use super::prefix::Prefix;
use crate::error::Result;
use crate::puzzle::{Board, Solution};
use crate::simd::DetectedKernel;
use crate::workers::{Effort, Pool, Watch, lock};

pub(crate) struct WindowLister<'a> {
    pool: &'a Pool,
    /// One for each worker.
    listers: Vec<SubtreeLister<'a>>,
    /// The most solutions that one subtree keeps.
    most: usize,
    /// The solutions of each subtree of the latest window.
    solutions: Vec<Vec<Solution>>,
}

impl<'a> WindowLister<'a> {
    pub(crate) fn new(pool: &'a Pool, kernel: DetectedKernel, board: &'a Board, most: usize) -> Self {
        let listers = (0..pool.threads()).map(|_| SubtreeLister::new(kernel, board)).collect();
        Self { pool, listers, most, solutions: Vec::new() }
    }

    /// For each prefix of the `window`, its solutions that pass `is_listed`, in order, or `None` if it has too many to keep.
    pub(crate) fn list(
        &mut self,
        window: &[Prefix],
        watch: Watch,
        is_listed: impl Fn(&Solution) -> bool + Sync,
    ) -> Result<Vec<Option<&[Solution]>>> {
        self.solutions.resize_with(window.len(), Vec::new);
        // No two workers take the same task, so its lock is never waited for.
        let tasks = Vec::from_iter(window.iter().zip(self.solutions.iter_mut().map(Mutex::new)));
        let idle = Mutex::new(self.listers.iter_mut());
        let take_lister = || lock(&idle).next().expect("each worker has a lister");
        let were_kept =
            self.pool.run(&tasks, watch, Effort::UNMEASURED, take_lister, |lister, task, monitor| {
                let (prefix, solutions) = task;
                let mut solutions = lock(solutions);
                solutions.clear();
                let was_kept = lister.push_solutions(prefix, self.most, monitor, &mut solutions)?;
                solutions.retain(&is_listed);
                Ok(was_kept)
            })?;
        let by_subtree = self.solutions.iter().zip(were_kept.results);
        Ok(by_subtree.map(|(solutions, was_kept)| was_kept.then_some(solutions.as_slice())).collect())
    }
}
