//! Credits a placement's solutions to their *start*: the columns of the queens on rows 0 and 1.
//!
//! Row 0 is the first row of a quarter on the even rows, and row 1 of a quarter on the odd rows. A quarter's *top* is the
//! column of its queen on that row, numbered among the columns of its parity. If one colour has both rows, its placement
//! knows the start, and [`WholeStarts`] does:
//!
//! ```text
//! for each placement:  starts[lane's top][probe's top] += weight × others[cell]
//! ```
//!
//! If not, neither colour's placement knows the start, and one count for each cell is not enough. So [`CountsByTop`] counts
//! the cheap colour by its top, and in [`HalfStarts`] a costly placement takes all of its cell's counts at once:
//!
//! ```text
//! for each cheap placement:   counts[cell][top] += 1
//! for each costly placement:  pending[ties][top][..] += counts[cell][..]
//! now and then:               starts += weight × pending;  pending = 0
//! ```
//!
//! `pending` has 32 bits, so it must be emptied before it has taken more than 2¹⁶ placements.

use super::counts::Counts;
use super::pairs::{Consumer, FittingPair, TIES};
use crate::engines::checkerboard::board::Quarter;
use crate::engines::checkerboard::join::{BATCH, BLOCK, MAX_HITS, Queens};
use crate::puzzle::Sums;

/// The most columns of one parity.
const WIDTH: usize = 16;

/// The most pairs that stay pending after a batch. Even with one more batch, their 16-bit counts fit in 32 bits.
const MOST_PENDING_PAIRS: usize = (1 << 16) - MAX_HITS;

/// Whether a quarter has row 0 or 1.
pub(super) fn has_top(quarter: &Quarter) -> bool {
    quarter.rows.contains(0)
}

/// The tops of a block's lanes and of a batch's probes.
///
/// The top is 0 in a quarter that has neither row. So in a colour with just one of the rows, a lane's top plus a
/// probe's is the one that matters, and no branch is needed to pick it.
struct Tops {
    /// For the lanes and for the probes, the top by the byte that holds a placement's first two queens.
    by_pair: [[u8; 256]; 2],
    of_lanes: [u8; BLOCK],
    of_probes: [u8; BATCH],
}

impl Tops {
    fn new(quarters: [Quarter; 2]) -> Self {
        // The byte is the first queen's column + width × the second's.
        let by_pair = quarters.map(|quarter| {
            std::array::from_fn(|pair| if has_top(&quarter) { pair as u8 % quarter.width() as u8 } else { 0 })
        });
        Self { by_pair, of_lanes: [0; _], of_probes: [0; _] }
    }

    fn note(tops: &mut [u8], placements: &[Queens], by_pair: &[u8; 256]) {
        for (top, queens) in tops.iter_mut().zip(placements) {
            *top = by_pair[usize::from(queens.pair(0))];
        }
    }

    #[inline(always)]
    fn of(&self, pair: FittingPair) -> [usize; 2] {
        [self.of_lanes[pair.lane], self.of_probes[pair.probe]].map(usize::from)
    }
}

/// What is done with a placement, given the tops of its lane and of its probe.
pub(super) trait ByTops {
    fn take(&mut self, pair: FittingPair, tops: [usize; 2]);
    fn end_batch(&mut self, _pairs: usize) {}
}

/// Looks up each placement's tops, and hands both to `inner`.
pub(super) struct WithTops<B> {
    tops: Tops,
    pub(super) inner: B,
}

impl<B> WithTops<B> {
    pub(super) fn new(quarters: [Quarter; 2], inner: B) -> Self {
        Self { tops: Tops::new(quarters), inner }
    }
}

impl<B: ByTops> Consumer for WithTops<B> {
    fn begin_block(&mut self, lanes: &[Queens]) {
        Tops::note(&mut self.tops.of_lanes, lanes, &self.tops.by_pair[0]);
    }

    fn begin_batch(&mut self, probes: &[Queens]) {
        Tops::note(&mut self.tops.of_probes, probes, &self.tops.by_pair[1]);
    }

    #[inline(always)]
    fn take(&mut self, pair: FittingPair) {
        self.inner.take(pair, self.tops.of(pair));
    }

    fn end_batch(&mut self, pairs: usize) {
        self.inner.end_batch(pairs);
    }
}

/// Credits by the columns of the top queens of two quarters.
#[derive(Default)]
pub(super) struct Starts([[u128; WIDTH]; WIDTH]);

impl Starts {
    /// Adds the credits, each times `scale`, and returns their sum.
    pub(super) fn add_to(&self, [first, second]: [Quarter; 2], sums: &mut Sums, scale: u128) -> u128 {
        // A start's item is N × the column on row 0 + the column on row 1.
        let place = |quarter: Quarter, top| {
            quarter.column_parity.line(top) * if quarter.row_parity.line(0) == 0 { quarter.n } else { 1 }
        };
        for (own, credits) in (0..first.width()).zip(&self.0) {
            for (other, credit) in (0..second.width()).zip(credits) {
                sums.items[(place(first, own) + place(second, other)) as usize] += scale * credit;
            }
        }
        scale * self.0.as_flattened().iter().sum::<u128>()
    }
}

/// Credits a colour that has both rows. `V` is what the other colour's table counts in.
pub(super) struct WholeStarts<'a, V> {
    pub(super) others: &'a [V],
    pub(super) weights: [u64; TIES],
    pub(super) starts: Starts,
}

impl<V: Copy + Into<u64>> ByTops for WholeStarts<'_, V> {
    #[inline(always)]
    fn take(&mut self, pair: FittingPair, [lane, probe]: [usize; 2]) {
        // The remainders change no value, but let the compiler drop the bounds checks.
        self.starts.0[lane % WIDTH][probe % WIDTH] +=
            u128::from(self.others[pair.cell].into() * self.weights[pair.ties]);
    }
}

/// Counts a colour that has one of the rows, with `TOPS` counts for each cell.
pub(super) struct CountsByTop<'a, const TOPS: usize>(pub(super) &'a mut Counts);

impl<const TOPS: usize> ByTops for CountsByTop<'_, TOPS> {
    #[inline(always)]
    fn take(&mut self, pair: FittingPair, [lane, probe]: [usize; 2]) {
        self.0.add_one(pair.cell * TOPS + lane + probe);
    }
}

/// Credits a colour that has one of the rows, given the other's [`CountsByTop`].
pub(super) struct HalfStarts<'a, const TOPS: usize> {
    others: &'a [[u16; TOPS]],
    weights: [u64; TIES],
    /// Credits that are not yet weighed: by ties, by this colour's top, and by the other colour's.
    pending: [[[u32; TOPS]; WIDTH]; TIES],
    pending_pairs: usize,
    most_pending_pairs: usize,
    starts: Starts,
}

impl<'a, const TOPS: usize> HalfStarts<'a, TOPS> {
    pub(super) fn new(others: &'a [u16], weights: [u64; TIES], most_pending_pairs: usize) -> Self {
        Self {
            others: others.as_chunks().0,
            weights,
            pending: [[[0; _]; _]; _],
            pending_pairs: 0,
            most_pending_pairs: most_pending_pairs.min(MOST_PENDING_PAIRS),
            starts: Starts::default(),
        }
    }

    /// Weighs the pending credits and moves them to the starts, which it returns.
    pub(super) fn flush(&mut self) -> &Starts {
        for (pending, weight) in self.pending.iter_mut().zip(self.weights) {
            for (pending, starts) in pending.iter_mut().zip(&mut self.starts.0) {
                for (pending, start) in pending.iter_mut().zip(starts) {
                    *start += u128::from(u64::from(std::mem::take(pending)) * weight);
                }
            }
        }
        self.pending_pairs = 0;
        &self.starts
    }
}

impl<const TOPS: usize> ByTops for HalfStarts<'_, TOPS> {
    #[inline(always)]
    fn take(&mut self, pair: FittingPair, [lane, probe]: [usize; 2]) {
        let pending = &mut self.pending[pair.ties][(lane + probe) % WIDTH];
        let others = self.others[pair.cell];
        *pending = std::array::from_fn(|top| pending[top] + u32::from(others[top]));
    }

    fn end_batch(&mut self, pairs: usize) {
        self.pending_pairs += pairs;
        if self.pending_pairs > self.most_pending_pairs {
            self.flush();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pending_counts_hold_the_fullest_cells_until_they_are_flushed() {
        let mut starts = HalfStarts::<WIDTH>::new(&[u16::MAX; WIDTH], [24; _], usize::MAX);
        for _ in 0..40 {
            for _ in 0..MAX_HITS {
                starts.take(FittingPair { lane: 0, probe: 0, cell: 0, ties: 0 }, [0, 3]);
            }
            starts.end_batch(MAX_HITS);
        }
        assert_eq!(starts.flush().0[3], [40 * MAX_HITS as u128 * 65_535 * 24; WIDTH]);
    }
}
