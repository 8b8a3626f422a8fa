//! The join where few pairs fit: each is picked out, and looks up what the cheap colour counted in its
//! cell. That frees the lanes from their column sets, to share many more diagonals.

use std::ops::Range;

use bytemuck::Zeroable;

use super::lanes::Lanes;
use super::pairs::PairTables;
use super::sieve::Survivors;
use super::table::Table;
use crate::simd::{FLAGS, JoinOps, keep_first_flags};

/// Probes whose hits are picked out together, while they are still in the first-level cache.
const BATCH: usize = 512;

/// The 64-bit words in the widest vector, and in a batch of those.
const WIDEST: usize = 8;
const MAX_WORDS: usize = BATCH * WIDEST;

pub(crate) struct Lookup {
    /// For each word of lanes of each probe, whether any fits.
    flags: [u32; MAX_WORDS / FLAGS],
    /// The places of those words.
    queue: [u16; MAX_WORDS],
    /// The place of each one's first hit in the table, which has fewer than 2³² cells.
    cells: [u32; MAX_WORDS],
    /// Words with more hits: their other lanes, and [`WIDEST`] × the start of their table row + the word.
    rests: Box<[(u64, usize); MAX_WORDS]>,
}

impl Lookup {
    pub(crate) fn new() -> Self {
        Self { flags: [0; _], queue: [0; _], rests: bytemuck::zeroed_box(), cells: [0; _] }
    }

    /// For each fitting pair, sums the cell in the row of its probe's tag and the column of its lane's label.
    pub(crate) fn meet<S: JoinOps>(
        &mut self,
        simd: S,
        (lanes, blocks): (&Lanes<S>, Range<usize>),
        probes: Survivors,
        tables: &mut PairTables<S>,
        table: &Table,
    ) -> u128 {
        let meet_batch = match tables.pairs() {
            1 => Self::meet_batch::<S, 1>,
            2 => Self::meet_batch::<S, 2>,
            3 => Self::meet_batch::<S, 3>,
            4 => Self::meet_batch::<S, 4>,
            5 => Self::meet_batch::<S, 5>,
            _ => Self::meet_batch::<S, 6>,
        };
        let mut sum = 0;
        for block in blocks {
            tables.fill(simd, &lanes.blocks[block]);
            let labels = &lanes.labels[block * S::LANES..][..S::LANES];
            for batch in probes.chunks(BATCH) {
                sum += u128::from(meet_batch(self, simd, batch, tables, labels, table));
            }
        }
        sum
    }

    fn meet_batch<S: JoinOps, const PAIRS: usize>(
        &mut self,
        simd: S,
        batch: Survivors,
        tables: &PairTables<S>,
        labels: &[u16],
        table: &Table,
    ) -> u64 {
        let queued = simd.enable(
            #[inline(always)]
            || self.probe::<S, PAIRS>(simd, batch, tables),
        );
        simd.enable(
            #[inline(always)]
            || self.pick_out::<S, PAIRS>(queued, batch, tables, labels, table),
        )
    }

    /// Queues the words of lanes that have a hit, and returns how many they are. So few have one that it
    /// is cheaper to find those again than to store all.
    #[inline(always)]
    fn probe<S: JoinOps, const PAIRS: usize>(
        &mut self,
        simd: S,
        batch: Survivors,
        tables: &PairTables<S>,
    ) -> usize {
        const { assert!(S::WORDS <= WIDEST) };
        let (entries, stretch) = (tables.entries(), FLAGS / S::WORDS);
        let (whole, mut spare) = (batch.len() / stretch, [0; 8]);
        let (batch_whole, last) = batch.split_padded(stretch, &mut spare);
        for (part, flags) in [(batch_whole, 0), (last, whole)] {
            for (flags, probes) in self.flags[flags..].iter_mut().zip(part.chunks_exact(stretch)) {
                let mut fitting = [S::Bits::zeroed(); 8];
                for (lanes, probe) in fitting[..stretch].iter_mut().zip(probes.iter()) {
                    *lanes = entries[0][usize::from(probe.pair(0))];
                    for (pair, entries) in entries[..PAIRS].iter().enumerate().skip(1) {
                        *lanes = simd.and(*lanes, entries[usize::from(probe.pair(pair))]);
                    }
                }
                *flags = simd.flag_nonzero(&fitting);
            }
        }
        simd.list_places(keep_first_flags(&mut self.flags, batch.len() * S::WORDS), &mut self.queue)
    }

    /// No branch depends on a word, and the table is read in a loop of its own, so that its cache misses
    /// overlap. The sum is of at most 512 × 512 = 2¹⁸ cells, so it stays below 2⁵⁰.
    #[inline(always)]
    fn pick_out<S: JoinOps, const PAIRS: usize>(
        &mut self,
        queued: usize,
        batch: Survivors,
        tables: &PairTables<S>,
        labels: &[u16],
        table: &Table,
    ) -> u64 {
        let words: &[u64] = bytemuck::cast_slice(tables.entries());
        let (labels, cells, stride) = (&labels[..S::LANES], table.cells(), table.stride());
        let (places, rests) = (&mut self.cells[..queued], &mut *self.rests);
        let mut left = 0;
        for (cell, &place) in places.iter_mut().zip(&self.queue) {
            let (probe, word) = (batch.get(usize::from(place) / S::WORDS), usize::from(place) % S::WORDS);
            let mut lanes = u64::MAX;
            for pair in 0..PAIRS {
                lanes &= u64::from_le(words[word..][(pair * 256 + usize::from(probe.pair(pair))) * S::WORDS]);
            }
            let row = usize::from(probe.tag()) * stride;
            *cell = (row + usize::from(labels[word * 64 + lanes.trailing_zeros() as usize % 64])) as u32;
            let rest = lanes & lanes.wrapping_sub(1);
            rests[left % MAX_WORDS] = (rest, row * WIDEST + word);
            left += usize::from(rest != 0);
        }
        let mut sum = 0;
        for &cell in &*places {
            sum += u64::from(cells[cell as usize]);
        }
        while left > 0 {
            let mut kept = 0;
            for index in 0..left {
                let (lanes, origin) = rests[index % MAX_WORDS];
                let label = labels[(origin % WIDEST * 64 + lanes.trailing_zeros() as usize) % S::LANES];
                sum += u64::from(cells[origin / WIDEST + usize::from(label)]);
                let rest = lanes & (lanes - 1);
                rests[kept % MAX_WORDS] = (rest, origin);
                kept += usize::from(rest != 0);
            }
            left = kept;
        }
        sum
    }
}
