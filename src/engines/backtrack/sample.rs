//! A fixed sample of a search's subtrees, which can be timed again and again.
//!
//! A large board's whole search is too long to time, and its first subtrees all have their queens near one corner. So
//! the prefixes are drawn at random, but from a fixed seed: a longer sample starts with the same ones as a shorter.

use std::time::{Duration, Instant};

use super::counters::new_counter;
use super::prefix::Prefix;
use crate::error::Result;
use crate::puzzle::Board;
use crate::puzzle::bits::ones;
use crate::simd::DetectedKernel;
use crate::workers::{Effort, Finished, Pool, SamplePiece, Watch, is_sample_whole};

/// The prefixes of the sample, in the order in which they were drawn.
pub(crate) struct RandomSubtrees(Vec<Prefix>);

impl RandomSubtrees {
    /// Draws prefixes of `rows` rows and searches them on one thread, until that has taken about `length`.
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
                let mut random = fastrand::Rng::with_seed(0);
                let mut prefixes = Vec::new();
                let start = Instant::now();
                while !is_sample_whole(prefixes.len(), start.elapsed(), length) {
                    let prefix = random_prefix(board, rows, &mut random);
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

    /// Describes each subtree by its index and a checksum of its prefix. All are taken to be equal work.
    pub(crate) fn pieces(&self) -> Vec<SamplePiece> {
        let piece = |(place, prefix): (usize, &Prefix)| SamplePiece {
            place,
            identity: crc32fast::hash(prefix.columns()),
            work: 1.0,
        };
        self.0.iter().enumerate().map(piece).collect()
    }

    /// Searches the sample on the `pool`, with `copies` tasks in a row for each subtree.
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

/// Places a queen on a random safe square of each of the first `rows` rows. A dead end leaves the prefix shorter.
fn random_prefix(board: &Board, rows: usize, random: &mut fastrand::Rng) -> Prefix {
    let mut prefix = Prefix::default();
    while prefix.rows() < rows {
        let safe = prefix.attacks().safe_among(board.open().in_row(prefix.rows()));
        let columns = Vec::from_iter(ones(safe.into()));
        let Some(column) = random.choice(columns) else { break };
        prefix.push(column);
    }
    prefix
}
