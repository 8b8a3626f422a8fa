//! Credits a placement's solutions to the squares of its queens.
//!
//! Doing so at once would take an addition for each queen of each placement. So a credit goes to the lane and to the probe
//! first, from those to their pairs of queens on two rows, and only at the end to squares:
//!
//! ```text
//! for each placement:            credit = weight × others[cell];  pending[lane] += credit;  pending[probe] += credit
//! after each batch of probes:    for each probe, and each two of its rows:  by_pair[rows][its two queens] += pending[probe]
//! after each block of lanes:     the same for each lane
//! at the end, or when near full: for each square:  item += the entries of by_pair that have a queen there
//! ```
//!
//! All but the last line add in 64 bits. [`MOST_PENDING_CREDIT`] keeps them from overflowing.

use super::pairs::{Consumer, Counts, FittingPair, TIES};
use crate::engines::checkerboard::board::Quarter;
use crate::engines::checkerboard::join::{BATCH, BLOCK, MAX_ROWS, Queens};
use crate::puzzle::Sums;

/// The most credit that stays in 64 bits after a block. The next block adds under 2⁶¹: 2⁹ lanes of under 2⁵² each.
const MOST_PENDING_CREDIT: u64 = 1 << 63;

/// The credits of one quarter's placements.
struct QuarterCredits<const PLACEMENTS: usize> {
    quarter: Quarter,
    /// The credit of each lane of a block, or of each probe of a batch.
    /// A lane meets at most 2¹⁵ probes, each for under 2³² solutions that weigh at most 24: under 2⁵² in all.
    pending: [u64; PLACEMENTS],
    /// For each two rows, the credit by the byte that holds their queens: the first's column + width × the second's.
    by_pair: Box<[[u64; 256]; MAX_ROWS / 2]>,
}

impl<const PLACEMENTS: usize> QuarterCredits<PLACEMENTS> {
    fn new(quarter: Quarter) -> Self {
        Self { quarter, pending: [0; _], by_pair: bytemuck::zeroed_box() }
    }

    /// Moves the placements' credits to their pairs of queens, by a loop that is unrolled for the quarter's rows.
    fn flush(&mut self, placements: &[Queens]) {
        match self.quarter.rows.len().div_ceil(2) {
            ..=2 => self.flush_pairs::<2>(placements),
            3 => self.flush_pairs::<3>(placements),
            4 => self.flush_pairs::<4>(placements),
            _ => self.flush_pairs::<{ MAX_ROWS / 2 }>(placements),
        }
    }

    fn flush_pairs<const PAIRS: usize>(&mut self, placements: &[Queens]) {
        for (pending, queens) in self.pending.iter_mut().zip(placements) {
            let credit = std::mem::take(pending);
            for pair in 0..PAIRS {
                self.by_pair[pair][usize::from(queens.pair(pair))] += credit;
            }
        }
    }

    /// Moves the credits of the pairs to their squares.
    fn move_to(&mut self, items: &mut [u128]) {
        let Quarter { n, row_parity, column_parity, rows, .. } = self.quarter;
        let width = self.quarter.width();
        for (place, row) in rows.members().enumerate() {
            let entries = &self.by_pair[place / 2];
            let start = row_parity.line(row) * n;
            // How far an entry moves with a column of this row's queen, and with one of the other queen of its pair.
            let own = if place % 2 == 0 { 1 } else { width };
            let other = if place % 2 == 0 { width } else { 1 };
            for column in 0..width {
                let credit: u64 =
                    (0..width).map(|beside| entries[(column * own + beside * other) as usize]).sum();
                items[(start + column_parity.line(column)) as usize] += u128::from(credit);
            }
        }
        self.by_pair.as_flattened_mut().fill(0);
    }
}

/// Credits one colour's placements to their squares. `V` is what the other colour's table counts in.
pub(super) struct SquareCredits<'a, V> {
    others: &'a [V],
    weights: [u64; TIES],
    lanes: QuarterCredits<BLOCK>,
    probes: QuarterCredits<BATCH>,
    /// The credit that has not yet moved to squares. No entry of either quarter's `by_pair` holds more.
    pending: u64,
    most_pending: u64,
    sums: Sums,
}

impl<'a, V> SquareCredits<'a, V> {
    pub(super) fn new(
        [lanes, probes]: [Quarter; 2],
        others: &'a [V],
        weights: [u64; TIES],
        most_pending: u64,
    ) -> Self {
        Self {
            others,
            weights,
            lanes: QuarterCredits::new(lanes),
            probes: QuarterCredits::new(probes),
            pending: 0,
            most_pending: most_pending.min(MOST_PENDING_CREDIT),
            sums: Sums { total: 0, items: vec![0; lanes.n.pow(2) as usize] },
        }
    }

    fn move_to_squares(&mut self) {
        self.lanes.move_to(&mut self.sums.items);
        self.probes.move_to(&mut self.sums.items);
        self.sums.total += u128::from(std::mem::take(&mut self.pending));
    }

    /// Adds the credits, each times `worth`, and returns their sum.
    pub(super) fn add_to(mut self, sums: &mut Sums, worth: u128) -> u128 {
        self.move_to_squares();
        for (item, credit) in sums.items.iter_mut().zip(self.sums.items) {
            *item += worth * credit;
        }
        worth * self.sums.total
    }
}

impl<V: Copy + Into<u64>> Consumer for SquareCredits<'_, V> {
    #[inline(always)]
    fn take(&mut self, pair: FittingPair) {
        let credit = self.others[pair.cell].into() * self.weights[pair.ties];
        self.lanes.pending[pair.lane] += credit;
        self.probes.pending[pair.probe] += credit;
    }

    fn end_batch(&mut self, probes: &[Queens], _: usize) {
        self.probes.flush(probes);
    }

    fn end_block(&mut self, lanes: &[Queens]) {
        self.pending += self.lanes.pending.iter().sum::<u64>();
        self.lanes.flush(lanes);
        if self.pending > self.most_pending {
            self.move_to_squares();
        }
    }
}

/// Credits placements to their squares and also counts them by cell, which saves visiting them twice.
pub(super) struct Counting<'a, V> {
    pub(super) credits: SquareCredits<'a, V>,
    pub(super) counts: &'a mut Counts,
}

impl<V: Copy + Into<u64>> Consumer for Counting<'_, V> {
    #[inline(always)]
    fn take(&mut self, pair: FittingPair) {
        self.credits.take(pair);
        self.counts.add_one(pair.cell);
    }

    fn end_batch(&mut self, probes: &[Queens], pairs: usize) {
        self.credits.end_batch(probes, pairs);
    }

    fn end_block(&mut self, lanes: &[Queens]) {
        self.credits.end_block(lanes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::checkerboard::board::{Parity, Set};

    #[test]
    fn the_credits_hold_full_blocks_of_the_fullest_cells() {
        let quarter = Quarter {
            n: 32,
            row_parity: Parity::Even,
            column_parity: Parity::Even,
            rows: Set::full(MAX_ROWS as u32),
            forbidden: Default::default(),
            is_transposed: false,
        };
        let mut credits = SquareCredits::new([quarter; 2], &[u32::MAX], [24; _], u64::MAX);
        let placements = [Queens::default(); BLOCK];
        // Twelve such blocks pass 64 bits.
        for _ in 0..12 {
            for hit in 0..BLOCK << 15 {
                credits.take(FittingPair { lane: hit % BLOCK, probe: 0, cell: 0, ties: 0 });
            }
            credits.end_batch(&placements[..1], 0);
            credits.end_block(&placements);
        }
        let mut sums = Sums { total: 0, items: vec![0; 32 * 32] };
        let expected = (12 * 24 * u128::from(u32::MAX)) << 24;
        assert_eq!(credits.add_to(&mut sums, 1), expected);
        // Both quarters have their last queen in column 0 of row 22.
        assert_eq!(sums.items[22 * 32], 2 * expected);
    }
}
