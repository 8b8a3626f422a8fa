//! The join where few pairs fit: each is picked out, and looks up what the cheap colour counted in its
//! cell. That frees the lanes from their column sets, to share many more diagonals.
#![allow(unsafe_code)]

use std::ops::Range;

use bytemuck::Zeroable;

use super::lanes::Lanes;
use super::list::Queens;
use super::pairs::PairTables;
use super::sieve::Survivors;
use super::table::Table;
use crate::simd::{FLAGS, JoinOps, list_places};

/// Probes whose results wait to be picked out together, in the first-level cache.
const BATCH: usize = 256;

/// The 64-bit words in a batch of the widest vectors.
const MAX_WORDS: usize = BATCH * 8;

pub(crate) struct Lookup<S: JoinOps> {
    /// The lanes that fit each probe of the batch, and have not been looked up.
    fitting: [S::Bits; BATCH],
    probes: [Queens; BATCH],
    /// The places of the words of `fitting` that are not zero.
    queue: [u16; MAX_WORDS],
    /// Where each word of `fitting` stood, before rounds of picking moved it forward.
    origins: [u16; MAX_WORDS],
}

impl<S: JoinOps> Lookup<S> {
    pub(crate) fn new() -> Self {
        const { assert!(BATCH * S::WORDS <= MAX_WORDS) };
        Self {
            fitting: [Zeroable::zeroed(); _],
            probes: [Queens::default(); _],
            queue: [0; _],
            origins: [0; _],
        }
    }

    /// For each fitting pair, sums the cell in the row of its probe's tag and the column of its lane's label.
    pub(crate) fn meet(
        &mut self,
        simd: S,
        (lanes, blocks): (&Lanes<S>, Range<usize>),
        probes: Survivors,
        tables: &mut PairTables<S>,
        table: &Table,
    ) -> u128 {
        let probe = match tables.pairs() {
            1 => Self::probe::<1>,
            2 => Self::probe::<2>,
            3 => Self::probe::<3>,
            4 => Self::probe::<4>,
            5 => Self::probe::<5>,
            _ => Self::probe::<6>,
        };
        let mut sum = 0;
        for block in blocks {
            tables.fill(simd, &lanes.blocks[block]);
            let labels = &lanes.labels[block * S::LANES..][..S::LANES];
            for batch in probes.chunks(BATCH) {
                probe(self, simd, batch, tables);
                sum += u128::from(simd.enable(
                    #[inline(always)]
                    || self.pick_out(simd, batch.len(), labels, table),
                ));
            }
        }
        sum
    }

    fn probe<const PAIRS: usize>(&mut self, simd: S, batch: Survivors, tables: &PairTables<S>) {
        simd.enable(
            #[inline(always)]
            || {
                let entries = tables.entries();
                for ((fitting, kept), probe) in
                    self.fitting.iter_mut().zip(&mut self.probes).zip(batch.iter())
                {
                    let mut lanes = entries[0][usize::from(probe.pair(0))];
                    for (pair, entries) in entries[..PAIRS].iter().enumerate().skip(1) {
                        lanes = simd.and(lanes, entries[usize::from(probe.pair(pair))]);
                    }
                    (*fitting, *kept) = (lanes, probe);
                }
            },
        );
    }

    /// Takes one lane from each word that has any, round after round, so that no branch depends on a word.
    /// The sum is of at most 256 × 512 = 2¹⁷ cells, so it stays below 2⁴⁹.
    #[inline(always)]
    fn pick_out(&mut self, simd: S, probes: usize, labels: &[u16], table: &Table) -> u64 {
        let (mut words, mut sum) = self.round::<true>(simd, probes * S::WORDS, labels, table);
        while words > 0 {
            let (left, more) = self.round::<false>(simd, words, labels, table);
            (words, sum) = (left, sum + more);
        }
        sum
    }

    /// Looks up one lane of each of the first `words` that has any, and moves those words to the front.
    /// Returns how many they are, and the sum of their cells.
    #[inline(always)]
    fn round<const FIRST: bool>(
        &mut self,
        simd: S,
        words: usize,
        labels: &[u16],
        table: &Table,
    ) -> (usize, u64) {
        let mut flags = [0; MAX_WORDS / FLAGS];
        let stretches = self.fitting.chunks_exact(FLAGS / S::WORDS);
        for (flags, vectors) in flags[..words.div_ceil(FLAGS)].iter_mut().zip(stretches) {
            *flags = simd.flag_nonzero(vectors);
        }
        let queued = list_places(&mut flags, words, &mut self.queue);

        let words: &mut [u64] = bytemuck::cast_slice_mut(&mut self.fitting);
        let (labels, cells, stride, mut sum) = (&labels[..S::LANES], table.cells(), table.stride(), 0);
        for (front, &place) in self.queue[..queued].iter().enumerate() {
            // SAFETY: `place` and `origin` are places in `words`, and so have probes; `front` is at most
            // `place`; and the word is not zero, so its lowest bit is a lane.
            let (probe, label) = unsafe {
                let origin =
                    usize::from(if FIRST { place } else { *self.origins.get_unchecked(usize::from(place)) });
                let lanes = u64::from_le(*words.get_unchecked(usize::from(place)));
                *words.get_unchecked_mut(front) = (lanes & (lanes - 1)).to_le();
                *self.origins.get_unchecked_mut(front) = origin as u16;
                let lane = origin % S::WORDS * 64 + lanes.trailing_zeros() as usize;
                (self.probes.get_unchecked(origin / S::WORDS), *labels.get_unchecked(lane))
            };
            sum += u64::from(cells[usize::from(probe.tag()) * stride + usize::from(label)]);
        }
        (queued, sum)
    }
}
