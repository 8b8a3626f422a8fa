//! The meeting for when few pairs fit: each is picked out, and looks up what the cheap colour counted in its cell.
//!
//! A tally needs each byte of lanes to be of one column set. A lookup does not, so its lanes can share many more
//! diagonals. But a loop over the set bits of each result would mispredict all the time, and wait for each cell in
//! turn. So a batch of probes goes through short loops, one after another, in which no branch depends on a lane.
//! The pairs that fit, or *hits*, are then still in the first-level cache.
//!
//! ```text
//! for each block, and each batch of probes:
//!     fitting[probe] = the lanes that fit it                                probe
//!     words = the 64-bit words of fitting that are not zero
//!     while words remain:
//!         move the lowest bit of each word to hits, and drop empty words    pick_out
//!     for each hit: find its cell, and prefetch it                          add_cells
//!     for each hit: sums[its lane's tile] += its cell
//! ```
//!
//! A [`Visitor`] takes the hits in place of the last two loops. At most 2¹⁵ probes may meet a block at once, which
//! keeps its sums within 64 bits. `% BATCH`, `% MAX_BUNDLED` and `% fitting.len()` change no index, and only spare
//! bounds checks.

use bytemuck::{Zeroable, cast_slice};

use super::lane_source::MAX_BUNDLED;
use super::lanes::Span;
use super::lister::Queens;
use super::offsets::{Offsets, PAIRS_AT_ONCE};
use super::pair_tables::PairTables;
use super::table::{Integer, Table, in_width};
use super::tuning::JoinTuning;
use crate::simd::{FLAGS, JoinOps, OVERHANG, hot_loop, keep_first_flags};

/// The most lanes in a block, on any instruction set.
pub(crate) const BLOCK: usize = 512;

/// The most probes that go through the loops together.
pub(crate) const BATCH: usize = 256;

/// The most hits that are picked out at once. Picking goes on until it has more than [`MAX_WORDS`], and its last
/// round adds at most as many again.
pub(crate) const MAX_HITS: usize = 2 * MAX_WORDS;

/// The 64-bit words in the widest vector.
const WIDEST: usize = BLOCK / 64;

/// The most words of lanes that a batch gives.
const MAX_WORDS: usize = BATCH * WIDEST;

/// The set ids of a block's lanes.
#[derive(Clone, Copy)]
struct LaneSetIds<'a> {
    by_lane: &'a [u16],
    /// 2³² over the set ids per tile, rounded up. Multiplying by it is quicker than dividing, and is exact: the
    /// rounding adds under 2⁻¹⁶ to the quotient of a 16-bit id, and the divisor is at most 2¹⁶.
    reciprocal: u64,
}

impl<'a> LaneSetIds<'a> {
    fn new(by_lane: &'a [u16], per_tile: usize) -> Self {
        Self { by_lane, reciprocal: (1u64 << 32).div_ceil(per_tile as u64) }
    }

    #[inline(always)]
    fn tile_of(self, set_id: u16) -> usize {
        ((u64::from(set_id) * self.reciprocal) >> 32) as usize
    }
}

pub(crate) struct Lookup<S: JoinOps> {
    pub(crate) pair_tables: PairTables<S>,
    /// For each probe, its entries in the first four pair tables, and in the others.
    offsets: [[Offsets<S>; BATCH]; 2],
    /// For each probe, the lanes that fit it.
    fitting: [S::Bits; BATCH],
    /// For each probe, where its row of the table starts. A table has fewer than 2³² cells.
    rows: [u32; BATCH],
    /// For each word of lanes of each probe, whether any fits.
    flags: [u32; MAX_WORDS / FLAGS],
    /// The words in which some lane fits, less the lanes that are picked out already.
    words: [u64; MAX_WORDS + OVERHANG],
    /// Each such word's place in `fitting`.
    places: [u16; MAX_WORDS + OVERHANG],
    /// Each hit, as the lanes of a block × its probe's place + its lane's place. `add_cells` replaces that by the
    /// place of its cell in the table.
    hits: [u32; MAX_HITS + OVERHANG],
    /// The set id of each hit's lane, which tells bundled tiles apart.
    set_ids: [u16; MAX_HITS],
}

impl<S: JoinOps> Lookup<S> {
    pub(crate) fn new(tuning: JoinTuning) -> Box<Self> {
        Box::new(Self {
            pair_tables: PairTables::new(tuning),
            offsets: [[Offsets::PADDING; _]; _],
            fitting: [Zeroable::zeroed(); _],
            rows: [0; _],
            flags: [0; _],
            words: [0; _],
            places: [0; _],
            hits: [0; _],
            set_ids: [0; _],
        })
    }

    /// For each pair that fits, adds a cell of `table` to the sum of its lane's tile. The probe's set id is the
    /// cell's row, and the lane's is its column.
    pub(crate) fn meet(
        &mut self,
        simd: S,
        Span { lanes, blocks }: Span<S>,
        probes: &[Queens],
        table: &Table,
        sums: &mut [u128],
    ) {
        let probe = self.prober();
        for block in blocks {
            self.pair_tables.fill(simd, &lanes.blocks[block]);
            lanes.prefetch(simd, block + 1);
            let set_ids =
                LaneSetIds::new(&lanes.set_ids[block * S::LANES..][..S::LANES], lanes.set_ids_per_tile);
            // At most 2¹⁵ survivors meet 2⁹ lanes, so these sums of 32-bit cells stay below 2⁵⁶.
            let mut block_sums = [0; MAX_BUNDLED];
            for batch in probes.chunks(BATCH) {
                let mut words = probe(self, simd, batch, table.stride());
                while words > 0 {
                    let hits = self.pick_out(simd, &mut words);
                    in_width!(table.width(), I => self.add_cells(simd, hits, set_ids, table.cells::<I>(), &mut block_sums));
                }
            }
            for (sum, &block_sum) in sums.iter_mut().zip(&block_sums) {
                *sum += u128::from(block_sum);
            }
        }
    }

    /// Shows `visitor` each pair that fits.
    pub(crate) fn visit(
        &mut self,
        simd: S,
        Span { lanes, blocks }: Span<S>,
        probes: &[Queens],
        visitor: &mut dyn Visitor,
    ) {
        let probe = self.prober();
        for block in blocks {
            self.pair_tables.fill(simd, &lanes.blocks[block]);
            lanes.prefetch(simd, block + 1);
            let queens = &lanes.queens[block * S::LANES..][..S::LANES];
            visitor.begin_block(queens);
            for batch in probes.chunks(BATCH) {
                let mut words = probe(self, simd, batch, 0);
                while words > 0 {
                    let hits = self.pick_out(simd, &mut words);
                    visitor.visit(queens, batch, &self.hits[..hits]);
                }
            }
        }
    }

    /// The version of [`Self::probe`] that is unrolled for the number of pair tables in use.
    fn prober(&self) -> fn(&mut Self, S, &[Queens], usize) -> usize {
        match self.pair_tables.row_pairs() {
            1 => Self::probe::<1>,
            2 => Self::probe::<2>,
            3 => Self::probe::<3>,
            4 => Self::probe::<4>,
            5 => Self::probe::<5>,
            _ => Self::probe::<6>,
        }
    }

    /// Tests `batch` against the block, lists the words of lanes that have a hit, and returns how many they are.
    fn probe<const PAIRS: usize>(&mut self, simd: S, batch: &[Queens], stride: usize) -> usize {
        hot_loop!(ProbeBlock, simd, move || {
            let row = |probe: Queens| u32::from(probe.set_id()) * stride as u32;
            for (half, offsets) in self.offsets[..PAIRS.div_ceil(PAIRS_AT_ONCE)].iter_mut().enumerate() {
                for (offsets, &probe) in offsets.iter_mut().zip(batch) {
                    *offsets = Offsets::of(probe, half * PAIRS_AT_ONCE);
                }
            }
            for (start, &probe) in self.rows.iter_mut().zip(batch) {
                *start = row(probe);
            }
            let (first, others) = self.pair_tables.entries()[..PAIRS].split_at(PAIRS.min(PAIRS_AT_ONCE));
            Self::flag(simd, batch.len(), [first, others], &self.offsets, &mut self.flags, &mut self.fitting);
            let flags = keep_first_flags(&mut self.flags, batch.len() * S::WORDS);
            let found = simd.list_places(flags, &mut self.places);
            let fitting: &[u64] = cast_slice(&self.fitting);
            for (lanes, &place) in self.words.iter_mut().zip(&self.places[..found]) {
                *lanes = u64::from_le(fitting[usize::from(place) % fitting.len()]);
            }
            found
        },)
    }

    /// Stores the lanes that fit each of the first `len` probes, and flags the words that are not zero. Flags are
    /// made [`FLAGS`] at a time, so the last may be those of stale probes, which the caller must clear.
    #[inline(always)]
    fn flag(
        simd: S,
        len: usize,
        [first, others]: [&[[S::Bits; 256]]; 2],
        offsets: &[[Offsets<S>; BATCH]; 2],
        flags: &mut [u32],
        stored: &mut [S::Bits; BATCH],
    ) {
        const { assert!(S::WORDS <= WIDEST) };
        let probes_per_u32 = FLAGS / S::WORDS;
        let probes = offsets[0].chunks_exact(probes_per_u32).zip(offsets[1].chunks_exact(probes_per_u32));
        let results =
            flags[..len.div_ceil(probes_per_u32)].iter_mut().zip(stored.chunks_exact_mut(probes_per_u32));
        for ((flags, stored), (in_first, in_others)) in results.zip(probes) {
            // Eight of the narrowest vectors hold `FLAGS` words.
            let mut fitting = [S::Bits::zeroed(); 8];
            for (place, lanes) in fitting[..probes_per_u32].iter_mut().enumerate() {
                *lanes = in_first[place].fitting(simd, first);
                if !others.is_empty() {
                    *lanes = simd.and(*lanes, in_others[place].fitting(simd, others));
                }
            }
            stored.copy_from_slice(&fitting[..probes_per_u32]);
            *flags = simd.flag_nonzero(&fitting);
        }
    }

    /// Moves lanes from the first `words` words to `hits`, for as long as that has room. Returns the number of
    /// hits, and leaves in `words` how many words still have lanes.
    fn pick_out(&mut self, simd: S, words: &mut usize) -> usize {
        hot_loop!(PickOutPairs, simd, move || {
            let mut hits = 0;
            while *words > 0 && hits <= MAX_WORDS {
                let left =
                    simd.take_lowest_bits(*words, &mut self.words, &mut self.places, &mut self.hits[hits..]);
                // Each word gave one hit.
                hits += *words;
                *words = left;
            }
            hits
        },)
    }

    /// Adds the cell of each hit to the sum of its tile. All the cells are prefetched before any is read, so that
    /// their cache misses overlap.
    fn add_cells(
        &mut self,
        simd: S,
        hits: usize,
        set_ids: LaneSetIds,
        cells: &[impl Integer],
        block_sums: &mut [u64; MAX_BUNDLED],
    ) {
        hot_loop!(LookUpCells, simd, move || {
            let by_lane = &set_ids.by_lane[..S::LANES];
            let hits = &mut self.hits[..hits];
            let hit_set_ids = &mut self.set_ids[..hits.len()];
            by_fours(hits, hit_set_ids, |hit, set_id| {
                *set_id = by_lane[*hit as usize % S::LANES];
                *hit = self.rows[*hit as usize / S::LANES % BATCH] + u32::from(*set_id);
                simd.prefetch(cells, *hit as usize);
            });
            by_fours(hits, hit_set_ids, |place, set_id| {
                block_sums[set_ids.tile_of(*set_id) % MAX_BUNDLED] +=
                    u64::from(cells[*place as usize].into());
            });
        },);
    }
}

/// Visits each hit with its set id, in a loop that is unrolled by hand. The bounds check in `visit` keeps the
/// compiler from unrolling it.
#[inline(always)]
fn by_fours(hits: &mut [u32], set_ids: &mut [u16], mut visit: impl FnMut(&mut u32, &mut u16)) {
    let (hits, last_hits) = hits.as_chunks_mut::<4>();
    let (set_ids, last_set_ids) = set_ids.as_chunks_mut::<4>();
    for (hits, set_ids) in hits.iter_mut().zip(set_ids) {
        for (hit, set_id) in hits.iter_mut().zip(set_ids) {
            visit(hit, set_id);
        }
    }
    for (hit, set_id) in last_hits.iter_mut().zip(last_set_ids) {
        visit(hit, set_id);
    }
}

/// Takes the pairs that fit, block by block. Each lane and probe has the place of its column set in the tile as
/// its set id.
pub(crate) trait Visitor {
    /// The number of `lanes` is a power of two.
    fn begin_block(&mut self, lanes: &[Queens]);

    /// Each hit is the number of lanes × a place in `probes` + a place in `lanes`.
    fn visit(&mut self, lanes: &[Queens], probes: &[Queens], hits: &[u32]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_and_the_last_set_id_of_every_tile_name_it() {
        for per_tile in 1..=1 << 16 {
            let edges = (0..1 << 16).step_by(per_tile).flat_map(|first| [first, first + per_tile - 1]);
            let set_ids = LaneSetIds::new(&[], per_tile);
            for set_id in edges.map(|set_id| set_id.min(65535)) {
                assert_eq!(set_ids.tile_of(set_id as u16), set_id / per_tile);
            }
        }
    }
}
