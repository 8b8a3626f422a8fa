//! A count that also tells what each branch cost, and how well its tasks can be shared out.
//!
//! Times change with the machine and its load. So the cost is also given in *nodes*, the queens that the search placed,
//! which are the same on every run and every kernel.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::time::Duration;

use super::counters::new_counter;
use super::subtrees::Subtrees;
use crate::error::Result;
use crate::puzzle::{Answer, Question};
use crate::simd::DetectedKernel;
use crate::workers::{Effort, Pool, Watch};

/// The search below one placement of the first rows. A *node* is a queen that it placed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BranchCost {
    /// The nodes of the search.
    pub nodes: u64,
    /// The time that the search took its workers.
    pub time: Duration,
    /// The workers that searched the branch. There are none if its mirror image was searched instead.
    pub workers: BTreeSet<usize>,
    /// The columns of the mirror image, if that was searched instead of this branch.
    pub mirror_of: Option<Vec<u8>>,
}

/// What each branch and each task of a search cost. [`Counter::profile`](crate::Counter::profile) measures it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Profile {
    /// Each branch's cost, by the columns of its queens.
    pub branches: BTreeMap<Vec<u8>, BranchCost>,
    /// The nodes of each task, in the order in which the tasks are claimed.
    pub nodes_by_task: Vec<u64>,
}

impl Profile {
    /// The nodes of all tasks.
    pub fn nodes(&self) -> u64 {
        self.nodes_by_task.iter().sum()
    }

    /// The speedup on this many `threads`, if every node took as long and each task went to the first free thread.
    /// Unlike a measured speedup, the figure is the same on any machine.
    pub fn speedup_on(&self, threads: usize) -> f64 {
        let mut loads = BinaryHeap::from(vec![Reverse(0); threads.min(self.nodes_by_task.len())]);
        for nodes in &self.nodes_by_task {
            if let Some(mut least) = loads.peek_mut() {
                least.0 += nodes;
            }
        }
        let most = loads.into_iter().map(|load| load.0).max().filter(|&most| most > 0);
        most.map_or(1.0, |most| self.nodes() as f64 / most as f64)
    }
}

impl Subtrees<'_> {
    /// Answers the `question`, and measures each branch of this many `rows`. The prefixes must have at least as many.
    pub(crate) fn profile(
        &self,
        question: &Question,
        rows: usize,
        pool: &Pool,
        kernel: DetectedKernel,
        watch: Watch,
    ) -> Result<(Answer, Profile)> {
        let n = self.board.n() as usize;
        let open = self.board.open();
        let finished = pool.run(
            &self.prefixes,
            Watch { keeps_timeline: true, ..watch },
            Effort::new(self.estimated_placements(0)),
            || new_counter(kernel),
            |counter, prefix, monitor| {
                let count = counter.count(open, prefix, monitor)?;
                // Sweeps stop short of the last row, where each solution has one more queen.
                let on_last_row = if prefix.rows() < n { count as u64 } else { 0 };
                Ok((count, counter.placed() + on_last_row))
            },
        )?;
        let (counts, nodes_by_task): (Vec<u128>, Vec<u64>) = finished.results.into_iter().unzip();
        let mut branches = BTreeMap::<Vec<u8>, BranchCost>::new();
        for interval in finished.timeline {
            let prefix = self.prefixes[interval.task];
            let own = prefix.columns()[..rows].to_vec();
            for image in self.images(prefix).filter(|image| image.columns()[..rows] != own) {
                branches.entry(image.columns()[..rows].to_vec()).or_default().mirror_of = Some(own.clone());
            }
            let cost = branches.entry(own).or_default();
            cost.nodes += nodes_by_task[interval.task];
            cost.time += interval.end - interval.start;
            cost.workers.insert(interval.worker);
        }
        let answer = self.answer(question, &counts, vec![0; n * n])?;
        Ok((answer, Profile { branches, nodes_by_task }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Board;
    use crate::puzzle::Breakdown;
    use crate::puzzle::Square;

    fn safe<'a>(board: &'a Board, queens: &'a [u8], row: usize) -> impl Iterator<Item = u8> + 'a {
        let attacks = move |column: u8, (above, &queen): (usize, &u8)| {
            queen == column || usize::from(queen.abs_diff(column)) == row - above
        };
        (0..board.n() as u8).filter(move |&column| {
            board.open().in_row(row) >> column & 1 == 1
                && !queens.iter().enumerate().any(|queen| attacks(column, queen))
        })
    }

    /// The nodes of a recursive search, which goes no deeper than a queen that leaves no safe square on one of the next two rows.
    fn plain_nodes(board: &Board, queens: &[u8]) -> u64 {
        let n = board.n() as usize;
        let row = queens.len();
        let below = |column| {
            let queens = [queens, &[column]].concat();
            let goes_on = (row + 1..n.min(row + 3)).all(|row| safe(board, &queens, row).next().is_some());
            1 + if goes_on { plain_nodes(board, &queens) } else { 0 }
        };
        if row == n { 0 } else { safe(board, queens, row).map(below).sum() }
    }

    #[test]
    fn the_nodes_are_those_of_a_plain_search_with_the_same_pruning() {
        let blocked = Board::empty(9).block(Square::new(4, 1)).unwrap();
        for board in [1, 2, 4, 5, 8, 9, 12].map(Board::empty).iter().chain([&blocked]) {
            for (rows, kernel) in (1..=board.n().min(2))
                .flat_map(|rows| DetectedKernel::all().into_iter().map(move |kernel| (rows, kernel)))
            {
                let question = Question::new(board, Breakdown::Branches(rows)).unwrap();
                let subtrees = Subtrees::at_rows(board, rows).unwrap();
                let pool = Pool::new(3).unwrap();
                let (_, profile) =
                    subtrees.profile(&question, rows as usize, &pool, kernel, Watch::default()).unwrap();
                for (columns, cost) in &profile.branches {
                    let searched = cost.mirror_of.as_ref().map_or(cost, |image| &profile.branches[image]);
                    assert_eq!(searched.nodes, plain_nodes(board, columns), "N={} {columns:?}", board.n());
                    assert_eq!(cost.workers.len(), usize::from(cost.mirror_of.is_none()));
                }
                assert!(profile.branches.len() >= subtrees.prefixes.len());
            }
        }
    }

    #[test]
    fn the_last_long_task_sets_the_speedup() {
        let profile = Profile { branches: BTreeMap::new(), nodes_by_task: vec![2, 2, 2, 6] };
        assert_eq!([1, 2, 4, 99].map(|threads| profile.speedup_on(threads)), [1.0, 1.5, 2.0, 2.0]);
    }
}
