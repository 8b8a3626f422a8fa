//! A fixed sample of a search, which can be run again and again.

use std::time::{Duration, Instant};

use super::prefix::Prefix;
use super::wave::new_counter;
use crate::error::Result;
use crate::puzzle::Board;
use crate::puzzle::bits::ones;
use crate::simd::DetectedKernel;
use crate::workers::{Effort, Finished, Pool, SamplePiece, Watch, is_sample_whole};

/// Subtrees at the ends of random descents.
pub(crate) struct RandomSubtrees(Vec<Prefix>);

impl RandomSubtrees {
    /// Takes the start of one fixed sequence of subtrees under `rows` rows, until they have lasted about `length` on one thread.
    pub(crate) fn draw(
        board: &Board,
        rows: usize,
        length: Duration,
        kernel: DetectedKernel,
        watch: Watch,
    ) -> Result<Self> {
        let watch = Watch { on_progress: None, ..watch };
        let mut drawn = Pool::new(1)?.run(
            &[()],
            watch,
            Effort::UNMEASURED,
            || new_counter(kernel),
            |counter, (), monitor| {
                let (mut random, mut prefixes, start) =
                    (fastrand::Rng::with_seed(0), Vec::new(), Instant::now());
                while !is_sample_whole(prefixes.len(), start.elapsed(), length) {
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

    pub(crate) fn prefixes(&self) -> &[Prefix] {
        &self.0
    }

    pub(crate) fn pieces(&self) -> Vec<SamplePiece> {
        let piece = |(place, prefix): (usize, &Prefix)| SamplePiece {
            place,
            identity: crc32fast::hash(prefix.columns()),
            work: 1.0,
        };
        self.0.iter().enumerate().map(piece).collect()
    }

    /// Searches each `copies` times in a row.
    pub(crate) fn run(
        &self,
        board: &Board,
        copies: usize,
        pool: &Pool,
        kernel: DetectedKernel,
        watch: Watch,
    ) -> Result<Finished<u128>> {
        let tasks = Vec::from_iter(self.0.iter().flat_map(|prefix| std::iter::repeat_n(prefix, copies)));
        pool.run(
            &tasks,
            watch,
            Effort::UNMEASURED,
            || new_counter(kernel),
            |counter, prefix, monitor| Ok(counter.count(board.open(), prefix, monitor)?),
        )
    }
}
