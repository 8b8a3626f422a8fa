//! The meeting where few pairs fit: each is picked out, and looks up what the cheap colour counted in its
//! cell. That frees the lanes from their column sets, to share many more diagonals.
//!
//! A batch of probes goes through short loops, one after another, in which no branch depends on a lane. Its hits are
//! then still in the first-level cache. A [`Visitor`] gets its pairs from the same loops.

use bytemuck::{Zeroable, cast_slice};

use super::lane_source::MAX_BUNDLED;
use super::lanes::Span;
use super::lister::Queens;
use super::offsets::{Offsets, PAIRS_AT_ONCE};
use super::pair_tables::PairTables;
use super::table::{Integer, Table, in_width};
use super::tuning::JoinTuning;
use crate::simd::{FLAGS, JoinOps, OVERHANG, hot_loop, keep_first_flags};

/// The 64-bit words in the widest vector, and in a batch of those.
const WIDEST: usize = BLOCK / 64;
const MAX_WORDS: usize = BATCH * WIDEST;

/// The labels of a block's lanes.
#[derive(Clone, Copy)]
struct Labels<'a> {
    by_lane: &'a [u16],
    /// 2³² over the labels of a tile, rounded up. That divides exactly, since both have 16 bits.
    reciprocal: u64,
}

impl<'a> Labels<'a> {
    fn new(by_lane: &'a [u16], per_tile: usize) -> Self {
        Self { by_lane, reciprocal: (1u64 << 32).div_ceil(per_tile as u64) }
    }

    #[inline(always)]
    fn tile_of(self, label: u16) -> usize {
        ((u64::from(label) * self.reciprocal) >> 32) as usize
    }
}

pub(crate) struct Lookup<S: JoinOps> {
    pub(crate) pairs: PairTables<S>,
    /// For each probe, its entries in the first four pair tables, and in the others.
    offsets: [[Offsets<S>; BATCH]; 2],
    /// For each probe, the lanes that fit it.
    fitting: [S::Bits; BATCH],
    /// For each probe, where its row of the table starts. A table has fewer than 2³² cells.
    rows: [u32; BATCH],
    /// For each word of lanes of each probe, whether any fits.
    flags: [u32; MAX_WORDS / FLAGS],
    /// Those words, less the lanes that are picked out, and their places in the batch.
    words: [u64; MAX_WORDS + OVERHANG],
    places: [u16; MAX_WORDS + OVERHANG],
    /// The places in the batch of lanes that are picked out, and then those of their cells in the table.
    hits: [u32; MAX_HITS + OVERHANG],
    /// Those lanes' labels, which tell bundled tiles apart.
    labels: [u16; MAX_HITS],
}

impl<S: JoinOps> Lookup<S> {
    pub(crate) fn new(tuning: JoinTuning) -> Box<Self> {
        Box::new(Self {
            pairs: PairTables::new(tuning),
            offsets: [[Offsets::PADDING; _]; _],
            fitting: [Zeroable::zeroed(); _],
            rows: [0; _],
            flags: [0; _],
            words: [0; _],
            places: [0; _],
            hits: [0; _],
            labels: [0; _],
        })
    }

    /// For each fitting pair, adds to the sum of its lane's tile the cell in the row of its probe's tag and
    /// the column of its lane's label.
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
            self.pairs.fill(simd, &lanes.blocks[block]);
            lanes.prefetch(simd, block + 1);
            let labels = Labels::new(&lanes.labels[block * S::LANES..][..S::LANES], lanes.labels_per_tile);
            // At most 2¹⁵ survivors meet 2⁹ lanes, so these sums of 32-bit cells stay below 2⁵⁶.
            let mut parts = [0; MAX_BUNDLED];
            for batch in probes.chunks(BATCH) {
                let mut words = probe(self, simd, batch, table.stride());
                while words > 0 {
                    let hits = self.pick_out(simd, &mut words);
                    in_width!(table.width(), I => self.add_cells(simd, hits, labels, table.cells::<I>(), &mut parts));
                }
            }
            for (sum, &part) in sums.iter_mut().zip(&parts) {
                *sum += u128::from(part);
            }
        }
    }

    pub(crate) fn visit(
        &mut self,
        simd: S,
        Span { lanes, blocks }: Span<S>,
        probes: &[Queens],
        visitor: &mut dyn Visitor,
    ) {
        let probe = self.prober();
        for block in blocks {
            self.pairs.fill(simd, &lanes.blocks[block]);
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
            visitor.end_block(queens);
        }
    }

    fn prober(&self) -> fn(&mut Self, S, &[Queens], usize) -> usize {
        match self.pairs.pairs() {
            1 => Self::probe::<1>,
            2 => Self::probe::<2>,
            3 => Self::probe::<3>,
            4 => Self::probe::<4>,
            5 => Self::probe::<5>,
            _ => Self::probe::<6>,
        }
    }

    /// Lists the words of lanes that have a hit, and returns how many they are.
    fn probe<const PAIRS: usize>(&mut self, simd: S, batch: &[Queens], stride: usize) -> usize {
        hot_loop!(ProbeBlock, simd, move || {
            let row = |probe: Queens| u32::from(probe.tag()) * stride as u32;
            for (half, offsets) in self.offsets[..PAIRS.div_ceil(PAIRS_AT_ONCE)].iter_mut().enumerate() {
                for (offsets, &probe) in offsets.iter_mut().zip(batch) {
                    *offsets = Offsets::of(probe, half * PAIRS_AT_ONCE);
                }
            }
            self.rows.iter_mut().zip(batch).for_each(|(start, &probe)| *start = row(probe));
            let (first, others) = self.pairs.entries()[..PAIRS].split_at(PAIRS.min(PAIRS_AT_ONCE));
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

    /// Flags the words of the first `len` probes, and of the stale ones that fill the last stretch.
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
        let stretch = FLAGS / S::WORDS;
        let probes = offsets[0].chunks_exact(stretch).zip(offsets[1].chunks_exact(stretch));
        let results = flags[..len.div_ceil(stretch)].iter_mut().zip(stored.chunks_exact_mut(stretch));
        for ((flags, stored), (in_first, in_others)) in results.zip(probes) {
            let mut fitting = [S::Bits::zeroed(); 8];
            for (place, lanes) in fitting[..stretch].iter_mut().enumerate() {
                *lanes = in_first[place].fitting(simd, first);
                if !others.is_empty() {
                    *lanes = simd.and(*lanes, in_others[place].fitting(simd, others));
                }
            }
            stored.copy_from_slice(&fitting[..stretch]);
            *flags = simd.flag_nonzero(&fitting);
        }
    }

    /// Moves lanes from the first `words` words to `hits`, for as long as that has room. Returns how many.
    fn pick_out(&mut self, simd: S, words: &mut usize) -> usize {
        hot_loop!(PickOutPairs, simd, move || {
            let mut hits = 0;
            while *words > 0 && hits <= MAX_WORDS {
                let left =
                    simd.take_lowest_bits(*words, &mut self.words, &mut self.places, &mut self.hits[hits..]);
                hits += std::mem::replace(words, left);
            }
            hits
        },)
    }

    /// All the cells are asked for before any is read.
    fn add_cells(
        &mut self,
        simd: S,
        hits: usize,
        labels: Labels,
        cells: &[impl Integer],
        parts: &mut [u64; MAX_BUNDLED],
    ) {
        hot_loop!(LookUpCells, simd, move || {
            let (by_lane, hits) = (&labels.by_lane[..S::LANES], &mut self.hits[..hits]);
            let hit_labels = &mut self.labels[..hits.len()];
            by_fours(hits, hit_labels, |hit, label| {
                *label = by_lane[*hit as usize % S::LANES];
                *hit = self.rows[*hit as usize / S::LANES % BATCH] + u32::from(*label);
                simd.prefetch(cells, *hit as usize);
            });
            by_fours(hits, hit_labels, |place, label| {
                parts[labels.tile_of(*label) % MAX_BUNDLED] += u64::from(cells[*place as usize].into());
            });
        },);
    }
}

/// Visits each hit with its label, in a loop that is unrolled. A bounds check keeps the compiler from doing that.
#[inline(always)]
fn by_fours(hits: &mut [u32], labels: &mut [u16], mut visit: impl FnMut(&mut u32, &mut u16)) {
    let ((hits, last_hits), (labels, last_labels)) = (hits.as_chunks_mut::<4>(), labels.as_chunks_mut::<4>());
    for (hits, labels) in hits.iter_mut().zip(labels) {
        hits.iter_mut().zip(labels).for_each(|(hit, label)| visit(hit, label));
    }
    last_hits.iter_mut().zip(last_labels).for_each(|(hit, label)| visit(hit, label));
}

/// The most lanes in a block, probes in a batch, and pairs that are shown at once.
pub(crate) const BLOCK: usize = 512;
pub(crate) const BATCH: usize = 256;
pub(crate) const MAX_HITS: usize = 2 * BATCH * BLOCK / 64;

/// A placement's tag is the place of its column set in the tile.
pub(crate) trait Visitor {
    /// The lanes are a power of two, and at most 2¹⁵ probes will meet them.
    fn begin_block(&mut self, lanes: &[Queens]);

    /// Each hit is the number of lanes × a place in `probes` + a place in `lanes`.
    fn visit(&mut self, lanes: &[Queens], probes: &[Queens], hits: &[u32]);

    fn end_block(&mut self, lanes: &[Queens]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_and_the_last_label_of_every_tile_name_it() {
        for per_tile in 1..=1 << 16 {
            let edges = (0..1 << 16).step_by(per_tile).flat_map(|first| [first, first + per_tile - 1]);
            let labels = Labels::new(&[], per_tile);
            assert!(
                edges
                    .map(|label| label.min(65535))
                    .all(|label| labels.tile_of(label as u16) == label / per_tile)
            );
        }
    }
}
