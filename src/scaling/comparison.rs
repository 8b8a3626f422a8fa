//! Compares two studies.

use super::statistics::ScalingRow;

/// How two studies differ on one thread count.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ratio {
    /// The threads that both ran on.
    pub threads: usize,
    /// The second's median time over the first's, for the same work.
    pub time: f64,
    /// Whether their runs lie apart, and their medians by more than the runs of either do. One run cannot tell.
    pub is_beyond_noise: Option<bool>,
}

impl Ratio {
    /// One for each thread count that both have.
    ///
    /// ```
    /// use queencount::{Ratio, ScalingRow, TimedRun};
    ///
    /// let rows = |seconds: [f64; 2]| ScalingRow::of(&seconds.map(|seconds| TimedRun::new(1, 1, seconds)), 1);
    /// let ratio = Ratio::between(&rows([3.5, 4.5]), &rows([1.75, 2.25]))[0];
    /// assert_eq!((ratio.time, ratio.is_beyond_noise), (0.5, Some(true)));
    /// ```
    pub fn between(first: &[ScalingRow], second: &[ScalingRow]) -> Vec<Self> {
        let ratio = |first: &ScalingRow| {
            let second = second.iter().find(|second| second.threads == first.threads)?;
            Some(Self {
                threads: first.threads,
                time: first.throughput / second.throughput,
                is_beyond_noise: (first.runs.min(second.runs) > 1)
                    .then(|| first.differs_clearly_from(second)),
            })
        };
        first.iter().filter_map(ratio).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scaling::TimedRun;

    #[test]
    fn only_a_difference_wider_than_the_spread_is_beyond_the_noise() {
        let rows = |seconds: &[f64]| {
            ScalingRow::of(&Vec::from_iter(seconds.iter().map(|&seconds| TimedRun::new(1, 1, seconds))), 1)
        };
        let verdict =
            |seconds: &[f64]| Ratio::between(&rows(&[9.0, 10.0, 11.0]), &rows(seconds))[0].is_beyond_noise;
        let verdicts = [&[13.0, 14.0][..], &[10.5, 30.0, 30.0], &[11.1, 11.2], &[30.0]].map(verdict);
        assert_eq!(verdicts, [Some(true), Some(false), Some(false), None]);
    }
}
