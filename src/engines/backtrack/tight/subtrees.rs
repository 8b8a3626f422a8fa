//! Cuts a search from the tightest lines into tasks, and counts them on the workers.
//!
//! A cut at the first rows would fill those rows first, which is what this search avoids. So unless the caller asks for
//! such a cut, the tasks are the search's own first steps. A task's queens may then be on any rows, and its solutions in
//! any branch, so each task sums its own branches or squares. No mirror is used.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use super::partial::{MOST_SWEPT_QUEENS, Order, PartialBoard};
use crate::engines::backtrack::counters::{CountSquares, CountSubtree, new_counter, new_square_counter};
use crate::engines::backtrack::prefix::{Prefix, Prefixes};
use crate::error::Result;
use crate::puzzle::OpenSquares;
use crate::puzzle::Square;
use crate::puzzle::limits::MAX_N;
use crate::puzzle::{Answer, Breakdown, Question, Sums};
use crate::simd::DetectedKernel;
use crate::system::Need;
use crate::workers::{Effort, Finished, Monitor, Pool, Stopped, Watch, lock};

/// Random descents that size the search in some milliseconds.
const DESCENTS: usize = 512;

/// More tasks than this would take longer to find than a short search does.
const MOST_TASKS: usize = 1 << 14;

/// The queens that a task starts with: for each row, the column of its queen if it has one. A start is far smaller than
/// the [`PartialBoard`] that it stands for.
#[derive(Clone, Copy, Default)]
struct Start([Option<u8>; MAX_N as usize]);

impl Start {
    fn with(mut self, Square { row, column }: Square) -> Self {
        self.0[row as usize] = Some(column as u8);
        self
    }

    /// The board of these queens on the `open` squares.
    fn on(&self, open: &OpenSquares) -> PartialBoard {
        let queens = (0..).zip(self.0).filter_map(|(row, column)| Some(Square::new(row, column?.into())));
        PartialBoard::new(open, queens)
    }
}

/// A search from the tightest lines, as one task for each start.
pub(crate) struct TightSubtrees {
    open: OpenSquares,
    pub(crate) order: Order,
    /// How many rows each start has filled, if the starts are the placements of the first rows.
    pub(crate) rows: Option<u32>,
    starts: Vec<Start>,
}

impl TightSubtrees {
    /// The whole search as one task.
    pub(crate) fn whole(open: &OpenSquares) -> Self {
        Self { open: *open, order: Order::Tightest, rows: None, starts: vec![Start::default()] }
    }

    /// One task for each placement of the first `rows` rows.
    pub(crate) fn at_rows(open: &OpenSquares, rows: u32) -> Self {
        let prefixes = Prefixes::new(open, Prefix::default(), rows as usize);
        let starts = prefixes.map(|prefix| prefix.squares().fold(Start::default(), Start::with)).collect();
        Self { open: *open, order: Order::Tightest, rows: Some(rows), starts }
    }

    /// The memory that a list of this many `starts` needs.
    pub(crate) fn memory(starts: usize) -> Need {
        Need::shared((starts * size_of::<Start>()) as u64)
    }

    /// Takes the search's first steps, breadth first, until it has about this many `tasks`.
    pub(crate) fn cut_into(self, tasks: usize) -> Self {
        let mut queue = VecDeque::from(self.starts);
        let mut loose = Vec::new();
        while queue.len() + loose.len() < tasks.min(MOST_TASKS)
            && let Some(start) = queue.pop_front()
        {
            match start.on(&self.open).choices(self.order, MOST_SWEPT_QUEENS) {
                Some(choices) => queue.extend(choices.squares().map(|square| start.with(square))),
                None => loose.push(start),
            }
        }
        Self { starts: queue.into_iter().chain(loose).collect(), ..self }
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len()
    }

    /// About what the search costs, in placements of a sweep. Each `seed` gives another guess.
    pub(crate) fn estimated_placements(&self, seed: u64) -> f64 {
        let mut random = fastrand::Rng::with_seed(seed);
        let starts = (0..DESCENTS).filter_map(|descent| self.starts.get(descent * self.len() / DESCENTS));
        let cost: f64 =
            starts.map(|start| start.on(&self.open).cost_of_a_descent(self.order, &mut random)).sum();
        (cost * self.len() as f64 / DESCENTS as f64).max(1.0)
    }

    /// Counts every task on the `pool`. The results have one entry, which is the merged answer.
    pub(crate) fn run(
        &self,
        question: &Question,
        pool: &Pool,
        kernel: DetectedKernel,
        watch: Watch,
        effort: Effort,
    ) -> Result<Finished<Answer>> {
        let all = Mutex::new(Sums::default());
        let n = self.open.n() as usize;
        let new_counters = || Counters { total: new_counter(kernel), squares: new_square_counter(kernel) };
        let finished = pool.run(&self.starts, watch, effort, new_counters, |counters, start, monitor| {
            let items = if question.breakdown() == Breakdown::None { 0 } else { n * n };
            let mut sums = Sums { total: 0, items: vec![0; items] };
            start.on(&self.open).search(self.order, monitor, &mut |open| {
                counters.add(open, question.breakdown(), &mut sums, monitor)
            })?;
            *lock(&all) += &sums;
            Ok(())
        })?;
        let Sums { total, mut items } = all.into_inner().unwrap_or_else(PoisonError::into_inner);
        items.resize(n * n, 0);
        let answer = question.answer(total, &items)?;
        Ok(finished.with(|_| vec![answer]))
    }
}

/// One worker's sweeps, which finish the loose boards.
struct Counters {
    total: Box<dyn CountSubtree>,
    squares: Box<dyn CountSquares>,
}

impl Counters {
    /// Adds the solutions on the `open` squares to the total of the `sums`, and to their branches or squares.
    fn add(
        &mut self,
        open: &OpenSquares,
        breakdown: Breakdown,
        sums: &mut Sums,
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        let n = open.n() as usize;
        match breakdown {
            Breakdown::None => sums.total += self.total.count(open, &Prefix::default(), monitor)?,
            Breakdown::Branches(rows) => {
                for branch in Prefixes::new(open, Prefix::default(), rows as usize) {
                    let count = self.total.count(open, &branch, monitor)?;
                    sums.total += count;
                    sums.items[branch.place_of_branch(n, rows)] += count;
                }
            }
            Breakdown::Squares => {
                let (count, squares) = self.squares.count_squares(open, &Prefix::default(), monitor)?;
                sums.total += count;
                let by_place = squares.iter().flat_map(|row| &row[..n]);
                for (item, &count) in sums.items.iter_mut().zip(by_place) {
                    *item += u128::from(count);
                }
            }
        }
        Ok(())
    }
}
