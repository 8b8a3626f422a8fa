//! The meeting where many pairs fit. They are counted in bulk: carry-save adders sum
//! the probes of one column set, and each byte of lanes, being of one column set too, is one addend of a cell.

use std::ops::Range;

use bytemuck::Zeroable;

use super::lanes::Span;
use super::offsets::Offsets;
use super::pair_tables::PairTables;
use super::probes::{ProbesBySet, Quad, Remainder};
use super::table::{Integer, STRETCH, Table, in_width};
use super::tuning::JoinTuning;
use crate::simd::{JoinOps, hot_loop, transpose_bytes};

/// The most quads whose count, with a remainder's, cannot saturate a byte: (7 × 4 + 3) probes × 8 lanes = 248.
const SAFE_QUADS: usize = 7;

/// Stretches of a table row that are flushed together, from the first-level cache.
const FLUSHED_STRETCHES: usize = 4;

pub(crate) struct Tally<S: JoinOps> {
    pub(crate) pairs: PairTables<S>,
    full_byte: u8,
    /// For each column set of the probes, how many fit each pack of the block.
    counts: Vec<S::Bits>,
    /// Some of the same, in transposed squares.
    by_pack: [[S::Bits; STRETCH]; FLUSHED_STRETCHES],
}

impl<S: JoinOps> Tally<S> {
    pub(crate) fn new(tuning: JoinTuning) -> Self {
        Self {
            pairs: PairTables::new(tuning),
            full_byte: tuning.full_byte,
            counts: Vec::new(),
            by_pack: Zeroable::zeroed(),
        }
    }

    /// Adds each fitting pair to the cell in the row of its lane's label and the column of its probe's tag.
    /// It takes the probes whose tags are below `tags`.
    pub(crate) fn meet(
        &mut self,
        simd: S,
        Span { lanes, blocks }: Span<S>,
        probes: &ProbesBySet<S>,
        tags: usize,
        table: &mut Table,
    ) {
        let sets = probes.below(tags);
        self.counts.clear();
        self.counts.resize(tags.next_multiple_of(STRETCH), Zeroable::zeroed());
        let [Some(first), Some(last)] =
            [sets.first(), sets.last()].map(|set| set.map(|set| usize::from(set.tag) / STRETCH))
        else {
            return;
        };
        let sets = sets.len();
        let [count_all, count_part] = match self.pairs.pairs() {
            1 => [Self::count::<1, true>, Self::count::<1, false>],
            2 => [Self::count::<2, true>, Self::count::<2, false>],
            3 => [Self::count::<3, true>, Self::count::<3, false>],
            _ => [Self::count::<4, true>, Self::count::<4, false>],
        };
        for block in blocks {
            self.pairs.fill(simd, &lanes.blocks[block]);
            lanes.prefetch(simd, block + 1);
            let labels = &lanes.labels[block * S::BYTES..][..S::BYTES];
            if count_all(self, simd, probes, sets, 0) {
                in_width!(table.width(), I => self.flush::<I>(simd, labels, first..last + 1, table));
                continue;
            }
            let longest = probes.first(sets).map(|(_, quads)| quads.len()).max().unwrap_or(0);
            for start in (0..=longest).step_by(SAFE_QUADS) {
                count_part(self, simd, probes, sets, start);
                in_width!(table.width(), I => self.flush::<I>(simd, labels, first..last + 1, table));
            }
        }
    }

    /// Counts `ALL` of each of the first `sets`, or else [`SAFE_QUADS`] of its quads from `start` on, with its
    /// remainder in the first part. Returns whether that is exact: no byte saturated.
    fn count<const PAIRS: usize, const ALL: bool>(
        &mut self,
        simd: S,
        probes: &ProbesBySet<S>,
        sets: usize,
        start: usize,
    ) -> bool {
        hot_loop!(TallyBlock, simd, || {
            let (mut highest, entries, counts) =
                (S::Bits::zeroed(), self.pairs.entries(), &mut self.counts[..]);
            for (set, mut quads) in probes.first(sets) {
                let mut remainder = &set.remainder;
                if !ALL {
                    quads = &quads[start.min(quads.len())..(start + SAFE_QUADS).min(quads.len())];
                    remainder = if start == 0 { remainder } else { const { &[Offsets::<S>::PADDING; 3] } };
                }
                let count = count_set::<S, PAIRS>(simd, entries, remainder, quads);
                (counts[usize::from(set.tag)], highest) = (count, simd.max_bytes(highest, count));
            }
            bytemuck::bytes_of(&highest).iter().fold(0, |highest, &byte| byte.max(highest)) < self.full_byte
        },)
    }

    /// Adds each pack's counts on the `wanted` stretches to its row of the table.
    fn flush<I: Integer>(&mut self, simd: S, labels: &[u16], wanted: Range<usize>, table: &mut Table) {
        for first in wanted.clone().step_by(FLUSHED_STRETCHES) {
            let flush_stretches = match wanted.end - first {
                1 => Self::flush_stretches::<I, 1>,
                2 => Self::flush_stretches::<I, 2>,
                3 => Self::flush_stretches::<I, 3>,
                _ => Self::flush_stretches::<I, FLUSHED_STRETCHES>,
            };
            flush_stretches(self, simd, labels, first, table);
        }
    }

    fn flush_stretches<I: Integer, const STRETCHES: usize>(
        &mut self,
        simd: S,
        labels: &[u16],
        first: usize,
        table: &mut Table,
    ) {
        hot_loop!(AddTallies, simd, move || {
            let (stride, labels) = (table.stride(), &labels[..S::BYTES]);
            let cells = &mut table.cells_mut::<I>()[first * STRETCH..];
            let squares = &mut self.by_pack[..STRETCHES];
            for (square, counts) in
                squares.iter_mut().zip(&self.counts.as_chunks::<STRETCH>().0[first..][..STRETCHES])
            {
                *square = transpose_bytes(simd, *counts);
            }
            for pack in 0..16 {
                for sixteen in 0..S::BYTES / 16 {
                    let row = &mut cells[usize::from(labels[16 * sixteen + pack]) * stride..]
                        [..STRETCHES * STRETCH];
                    for (cells, square) in row.as_chunks_mut::<STRETCH>().0.iter_mut().zip(&*squares) {
                        let counts: [u8; STRETCH] = bytemuck::cast_slice(&square[pack..=pack])[sixteen];
                        *cells = std::array::from_fn(|cell| cells[cell].plus(counts[cell]));
                    }
                }
            }
        },);
    }
}

/// For each pack, how many pairs of its lanes and these probes fit, or 255 if that is more.
#[inline(always)]
fn count_set<S: JoinOps, const PAIRS: usize>(
    simd: S,
    entries: &[[S::Bits; 256]],
    [a, b, c]: &Remainder<S>,
    quads: &[Quad<S>],
) -> S::Bits {
    let entries = &entries[..PAIRS];
    // Three probes just fill a two-bit counter, so these carry nothing out.
    let (ones, twos) =
        simd.add3(a.fitting(simd, entries), b.fitting(simd, entries), c.fitting(simd, entries));
    let (mut low, mut total) = ([ones, twos], S::Bits::zeroed());
    for quad in quads {
        let fours;
        (low, fours) = add_quad(simd, entries, low, quad);
        total = simd.add_saturating(total, simd.count_bits(fours));
    }
    for plane in [low[1], low[0]] {
        total = simd.add_saturating(simd.add_saturating(total, total), simd.count_bits(plane));
    }
    total
}

/// Adds four probes to a two-bit counter in each lane. Returns the counter and what it carried out.
#[inline(always)]
fn add_quad<S: JoinOps>(
    simd: S,
    entries: &[[S::Bits; 256]],
    [ones, twos]: [S::Bits; 2],
    [a, b, c, d]: &Quad<S>,
) -> ([S::Bits; 2], S::Bits) {
    let (ones, carry) = simd.add3(ones, a.fitting(simd, entries), b.fitting(simd, entries));
    let (ones, more) = simd.add3(ones, c.fitting(simd, entries), d.fitting(simd, entries));
    let (twos, fours) = simd.add3(twos, carry, more);
    ([ones, twos], fours)
}
