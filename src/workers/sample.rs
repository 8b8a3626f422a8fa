//! A sample is the start of one fixed sequence of pieces. Only its length depends on the machine.

use std::time::Duration;

/// The most pieces in a sample, for where a board is too small for its pieces to last.
const MOST_PIECES: usize = 1 << 16;

/// One piece of a sample.
#[derive(Clone, Copy)]
pub(crate) struct SamplePiece {
    /// The piece's place in the sequence, which need not be the order of running.
    pub(crate) place: usize,
    /// A checksum of what the piece is.
    pub(crate) identity: u32,
    pub(crate) work: f64,
}

/// The step from one length that a sample may have to the next. Lengths have three significant bits, so that they are few,
/// and a longer sample can say how long it took on each.
fn step_after(pieces: usize) -> usize {
    let highest_bit = 1 << pieces.max(4).ilog2();
    highest_bit / 4
}

/// Whether a sample may end after this many pieces.
pub(crate) fn is_sample_length(pieces: usize) -> bool {
    pieces > 0 && pieces.is_multiple_of(step_after(pieces))
}

/// Whether these `pieces`, which `took` so long, come nearer to the `wanted` time than the next length would.
pub(crate) fn is_sample_whole(pieces: usize, took: Duration, wanted: Duration) -> bool {
    let with_half_a_step = || took.mul_f64(1.0 + step_after(pieces) as f64 / 2.0 / pieces as f64);
    is_sample_length(pieces) && (pieces >= MOST_PIECES || with_half_a_step() >= wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_ends_on_the_nearest_of_few_lengths() {
        let lengths = Vec::from_iter((0..=MOST_PIECES).filter(|&pieces| is_sample_length(pieces)));
        assert_eq!(
            (&lengths[..14], lengths.len()),
            (&[1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24][..], 60)
        );
        let seconds = |count: usize| Duration::from_secs(count as u64);
        let end = |wanted| (0..).find(|&pieces| is_sample_whole(pieces, seconds(pieces), seconds(wanted)));
        assert_eq!([0, 17, 19, 1 << 30].map(end), [1, 16, 20, MOST_PIECES].map(Some));
    }
}
