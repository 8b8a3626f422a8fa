//! The meeting for when many pairs fit: they are counted in bulk, into a table of cells.
//!
//! Picking out each pair would cost several instructions for each. But all the pairs of one column set of lanes and
//! one of probes belong to the same cell, and each byte of lanes is of one column set. So carry-save adders sum a
//! set's probes in every lane at once, and bits are counted only once for every four probes.
//!
//! ```text
//! for each block:
//!     for each column set of the probes:                                   count
//!         (ones, twos) = the sum, in each lane, of the probes left over from fours
//!         for each four probes:
//!             add the lanes that fit them to (ones, twos), which carries out fours
//!             total += the bits of fours in each byte
//!         counts[set] = 4 × total + 2 × the bits of twos + the bits of ones, in each byte
//!     transpose counts, so that each byte of lanes has a row               flush
//!     add each row to the table's row for that byte's set id
//! ```
//!
//! A byte's count stops at 255, so a count below that is exact. If any reaches it, nothing is flushed, and the block
//! is counted again in parts that are too short to saturate. A probe has at most 8 rows.

use std::ops::Range;

use bytemuck::Zeroable;

use super::lanes::Span;
use super::offsets::Offsets;
use super::pair_tables::PairTables;
use super::probes::{ProbesBySet, Quad, Remainder, SetProbes};
use super::table::{CELLS_PER_CHUNK, Integer, Table, in_width};
use super::tuning::JoinTuning;
use crate::simd::{JoinOps, hot_loop, transpose_bytes};

/// The most quads whose count, with a remainder's, cannot saturate a byte: (7 × 4 + 3) probes × 8 lanes = 248.
const SAFE_QUADS: usize = 7;

/// The chunks of a table row that are flushed together, from the first-level cache.
const FLUSHED_CHUNKS: usize = 4;

pub(crate) struct Tally<S: JoinOps> {
    pub(crate) pair_tables: PairTables<S>,
    /// A byte's count that reaches this is taken to have saturated.
    full_byte: u8,
    /// By the probes' set id, how many pairs fit in each byte of the block's lanes.
    pub(super) counts: Vec<S::Bits>,
    /// The counts that are being flushed, in transposed squares of 16 × 16 bytes.
    by_byte: [[S::Bits; CELLS_PER_CHUNK]; FLUSHED_CHUNKS],
}

impl<S: JoinOps> Tally<S> {
    pub(crate) fn new(tuning: JoinTuning) -> Self {
        Self {
            pair_tables: PairTables::new(tuning),
            full_byte: tuning.full_byte,
            counts: Vec::new(),
            by_byte: Zeroable::zeroed(),
        }
    }

    /// Adds 1 to a cell of `table` for each pair that fits. The lane's set id is the cell's row, and the probe's is
    /// its column. Only the probes whose set ids are below `set_count` take part.
    pub(crate) fn meet(
        &mut self,
        simd: S,
        Span { lanes, blocks }: Span<S>,
        probes: &ProbesBySet<S>,
        set_count: usize,
        table: &mut Table,
    ) {
        let sets = probes.below(set_count);
        let Some(chunks) = self.start(sets, set_count) else { return };
        let count_all = self.counter::<true>();
        for block in blocks {
            self.pair_tables.fill(simd, &lanes.blocks[block]);
            lanes.prefetch(simd, block + 1);
            let set_ids = &lanes.set_ids[block * S::BYTES..][..S::BYTES];
            if count_all(self, simd, probes, sets.len(), 0) {
                self.flush(simd, set_ids, chunks.clone(), table);
            } else {
                self.count_in_parts(simd, set_ids, (probes, sets.len()), chunks.clone(), table);
            }
        }
    }

    /// Clears the counts. Returns the chunks from the first of these `sets` to the last, which are all that can gain anything.
    pub(super) fn start(&mut self, sets: &[SetProbes<S>], set_count: usize) -> Option<Range<usize>> {
        self.counts.clear();
        self.counts.resize(set_count.next_multiple_of(CELLS_PER_CHUNK), Zeroable::zeroed());
        let chunk_of = |set: &SetProbes<S>| usize::from(set.set_id) / CELLS_PER_CHUNK;
        Some(chunk_of(sets.first()?)..chunk_of(sets.last()?) + 1)
    }

    /// Counts a block in which a byte saturated, in parts that are too short for that, and flushes each.
    pub(super) fn count_in_parts(
        &mut self,
        simd: S,
        set_ids: &[u16],
        (probes, sets): (&ProbesBySet<S>, usize),
        chunks: Range<usize>,
        table: &mut Table,
    ) {
        let count_part = self.counter::<false>();
        let longest = probes.first(sets).map(|(_, quads)| quads.len()).max().unwrap_or(0);
        for start in (0..=longest).step_by(SAFE_QUADS) {
            count_part(self, simd, probes, sets, start);
            self.flush(simd, set_ids, chunks.clone(), table);
        }
    }

    /// The version of [`Self::count`] that is unrolled for the number of pair tables in use.
    fn counter<const ALL: bool>(&self) -> fn(&mut Self, S, &ProbesBySet<S>, usize, usize) -> bool {
        match self.pair_tables.row_pairs() {
            1 => Self::count::<1, ALL>,
            2 => Self::count::<2, ALL>,
            3 => Self::count::<3, ALL>,
            _ => Self::count::<4, ALL>,
        }
    }

    /// Whether no byte of the counts has saturated.
    pub(super) fn has_exact_counts(&self, simd: S) -> bool {
        hot_loop!(FindFullByte, simd, || {
            let mut highest = S::Bits::zeroed();
            for &count in &self.counts {
                highest = simd.max_bytes(highest, count);
            }
            self.is_exact(highest)
        })
    }

    /// Whether counts whose `highest` bytes are these have not saturated.
    #[inline(always)]
    fn is_exact(&self, highest: S::Bits) -> bool {
        bytemuck::bytes_of(&highest).iter().fold(0, |highest, &byte| byte.max(highest)) < self.full_byte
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
            let mut highest = S::Bits::zeroed();
            let entries = self.pair_tables.entries();
            let counts = &mut self.counts[..];
            for (set, mut quads) in probes.first(sets) {
                let mut remainder = &set.remainder;
                if !ALL {
                    quads = &quads[start.min(quads.len())..(start + SAFE_QUADS).min(quads.len())];
                    remainder = if start == 0 { remainder } else { const { &[Offsets::<S>::PADDING; 3] } };
                }
                let count = count_set::<S, PAIRS>(simd, entries, remainder, quads);
                counts[usize::from(set.set_id)] = count;
                highest = simd.max_bytes(highest, count);
            }
            self.is_exact(highest)
        },)
    }

    /// Adds the counts of each byte of lanes to its row of the table, on the `wanted` chunks.
    pub(super) fn flush(&mut self, simd: S, set_ids: &[u16], wanted: Range<usize>, table: &mut Table) {
        in_width!(table.width(), I => self.flush_as::<I>(simd, set_ids, wanted, table));
    }

    fn flush_as<I: Integer>(&mut self, simd: S, set_ids: &[u16], wanted: Range<usize>, table: &mut Table) {
        for first in wanted.clone().step_by(FLUSHED_CHUNKS) {
            let flush_chunks = match wanted.end - first {
                1 => Self::flush_chunks::<I, 1>,
                2 => Self::flush_chunks::<I, 2>,
                3 => Self::flush_chunks::<I, 3>,
                _ => Self::flush_chunks::<I, FLUSHED_CHUNKS>,
            };
            flush_chunks(self, simd, set_ids, first, table);
        }
    }

    /// Flushes `CHUNKS` chunks from the `first` on. A fixed number lets the loop be unrolled.
    fn flush_chunks<I: Integer, const CHUNKS: usize>(
        &mut self,
        simd: S,
        set_ids: &[u16],
        first: usize,
        table: &mut Table,
    ) {
        hot_loop!(AddTallies, simd, move || {
            let stride = table.stride();
            let set_ids = &set_ids[..S::BYTES];
            let cells = &mut table.cells_mut::<I>()[first * CELLS_PER_CHUNK..];
            let squares = &mut self.by_byte[..CHUNKS];
            for (square, counts) in
                squares.iter_mut().zip(&self.counts.as_chunks::<CELLS_PER_CHUNK>().0[first..][..CHUNKS])
            {
                *square = transpose_bytes(simd, *counts);
            }
            // Each 16 bytes of a vector were transposed apart. So the counts of byte `16 * sixteen + byte` of the
            // lanes are now in vector `byte` of a square, as its `sixteen`th run of 16 bytes.
            for byte in 0..16 {
                for sixteen in 0..S::BYTES / 16 {
                    let row = &mut cells[usize::from(set_ids[16 * sixteen + byte]) * stride..]
                        [..CHUNKS * CELLS_PER_CHUNK];
                    for (cells, square) in row.as_chunks_mut::<CELLS_PER_CHUNK>().0.iter_mut().zip(&*squares)
                    {
                        let counts: [u8; CELLS_PER_CHUNK] =
                            bytemuck::cast_slice(&square[byte..=byte])[sixteen];
                        *cells = std::array::from_fn(|cell| cells[cell].plus(counts[cell]));
                    }
                }
            }
        },);
    }
}

/// For each byte of lanes, how many pairs of its lanes and these probes fit, or 255 if that is more.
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
    let mut low = [ones, twos];
    let mut total = S::Bits::zeroed();
    for quad in quads {
        let fours;
        (low, fours) = add_quad(simd, entries, low, quad);
        total = simd.add_saturating(total, simd.count_bits(fours));
    }
    // So far `total` counts fours. Doubling it before adding the twos, and again before the ones, gives each its worth.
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
