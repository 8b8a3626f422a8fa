//! A fixed sample of a search, which can be run again and again.

use std::time::{Duration, Instant};

use super::prefix::Prefix;
use super::wave::new_counter;
use crate::bits::ones;
use crate::board::Board;
use crate::error::Result;
use crate::schedule::{Watch, Work, Worked, Workers};
use crate::simd::Backend;

/// The most, where a board is too small for its subtrees to last.
const MOST_SUBTREES: usize = 1 << 16;

/// Subtrees at the ends of random descents.
pub(crate) struct RandomSubtrees(Vec<Prefix>);

impl RandomSubtrees {
    /// Takes subtrees under `rows` rows until they have lasted `length` on one thread.
    pub(crate) fn draw(
        board: &Board,
        rows: usize,
        length: Duration,
        backend: Backend,
        watch: Watch,
    ) -> Result<Self> {
        let watch = Watch { on_progress: None, ..watch };
        let mut drawn = Workers::new(1)?.run(
            &[()],
            watch,
            Work::UNMEASURED,
            || new_counter(backend),
            |counter, (), monitor| {
                let (mut random, mut prefixes, start) =
                    (fastrand::Rng::with_seed(0), Vec::new(), Instant::now());
                while prefixes.is_empty() || start.elapsed() < length && prefixes.len() < MOST_SUBTREES {
                    let mut prefix = Prefix::default();
                    while prefix.rows() < rows
                        && let Some(column) = random.choice(Vec::from_iter(ones(
                            prefix.attacks().spare(board.open().in_row(prefix.rows())).into(),
                        )))
                    {
                        prefix.push(column);
                    }
                    monitor.check()?;
                    counter.count(board.open(), &prefix, monitor)?;
                    prefixes.push(prefix);
                }
                Ok(prefixes)
            },
        )?;
        Ok(Self(drawn.results.remove(0)))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// Searches each `copies` times.
    pub(crate) fn run(
        &self,
        board: &Board,
        copies: usize,
        workers: &Workers,
        backend: Backend,
        watch: Watch,
    ) -> Result<Worked<u128>> {
        let tasks = Vec::from_iter(self.0.iter().cycle().take(copies * self.len()));
        workers.run(
            &tasks,
            watch,
            Work::UNMEASURED,
            || new_counter(backend),
            |counter, prefix, monitor| Ok(counter.count(board.open(), prefix, monitor)?),
        )
    }
}
