//! The join where few pairs fit: each is picked out, and looks up what the cheap colour counted in its
//! cell. That frees the lanes from their column sets, to share many more diagonals.
//!
//! A batch of probes goes through short loops, one after another, in which no branch depends on a lane.

use std::ops::Range;

use bytemuck::{Zeroable, cast_slice};

use super::lanes::Lanes;
use super::pairs::PairTables;
use super::sieve::Survivors;
use super::table::{Cell, Table};
use crate::simd::{FLAGS, JoinOps, OVERHANG, keep_first_flags};

/// The most tiles whose lanes can be pooled.
pub(crate) const MAX_POOLED: usize = 32;

/// Probes whose hits are picked out together, while they are still in the first-level cache.
const BATCH: usize = 256;

/// The 64-bit words in the widest vector, and in a batch of those.
const WIDEST: usize = 8;
const MAX_WORDS: usize = BATCH * WIDEST;

/// With a hit for each this many probes, storing what fits them all is cheaper than finding the hits again.
const PROBES_PER_HIT_TO_STORE: usize = 3;

pub(crate) struct Lookup<S: JoinOps> {
    /// Whether the last batch had enough hits to use `fitting` in the next.
    stores: bool,
    /// For each probe, the lanes that fit it.
    fitting: [S::Bits; BATCH],
    /// For each probe with a hit, where its row of the table starts. A table has fewer than 2³² cells.
    rows: [u32; BATCH],
    /// For each word of lanes of each probe, whether any fits.
    flags: [u32; MAX_WORDS / FLAGS],
    /// Those words, less the lanes that are picked out, and their places in the batch.
    words: [u64; MAX_WORDS + OVERHANG],
    places: [u16; MAX_WORDS + OVERHANG],
    /// The places in the batch of lanes that are picked out.
    hits: [u32; 2 * MAX_WORDS + OVERHANG],
}

impl<S: JoinOps> Lookup<S> {
    pub(crate) fn new() -> Box<Self> {
        Box::new(Self {
            stores: false,
            fitting: [Zeroable::zeroed(); _],
            rows: [0; _],
            flags: [0; _],
            words: [0; _],
            places: [0; _],
            hits: [0; _],
        })
    }

    /// For each fitting pair, adds to the sum of its lane's tile the cell in the row of its probe's tag and
    /// the column of its lane's label.
    pub(crate) fn meet(
        &mut self,
        simd: S,
        (lanes, blocks): (&Lanes<S>, Range<usize>),
        probes: Survivors,
        tables: &mut PairTables<S>,
        table: &Table<impl Cell>,
        sums: &mut [u128],
    ) {
        let probe = match tables.pairs() {
            1 => [Self::probe::<1, false>, Self::probe::<1, true>],
            2 => [Self::probe::<2, false>, Self::probe::<2, true>],
            3 => [Self::probe::<3, false>, Self::probe::<3, true>],
            4 => [Self::probe::<4, false>, Self::probe::<4, true>],
            5 => [Self::probe::<5, false>, Self::probe::<5, true>],
            _ => [Self::probe::<6, false>, Self::probe::<6, true>],
        };
        for block in blocks {
            tables.fill(simd, &lanes.blocks[block], probes.avoided);
            let labels = (&lanes.labels[block * S::LANES..][..S::LANES], lanes.label_bits);
            // At most 2¹⁵ survivors meet 2⁹ lanes, so these sums of 32-bit cells stay below 2⁵⁶.
            let mut parts = [0; MAX_POOLED];
            for batch in probes.chunks(BATCH) {
                let mut words = probe[usize::from(self.stores)](self, simd, batch, tables, table.stride());
                self.stores = words * PROBES_PER_HIT_TO_STORE >= batch.len();
                while words > 0 {
                    let hits = self.pick_out(simd, &mut words);
                    self.add_cells(simd, hits, labels, table.cells(), (&mut parts, sums.len()));
                }
            }
            for (sum, &part) in sums.iter_mut().zip(&parts) {
                *sum += u128::from(part);
            }
        }
    }

    /// Lists the words of lanes that have a hit, and returns how many they are.
    fn probe<const PAIRS: usize, const STORES: bool>(
        &mut self,
        simd: S,
        batch: Survivors,
        tables: &PairTables<S>,
        stride: usize,
    ) -> usize {
        simd.enable(
            #[inline(always)]
            move || {
                self.flag::<PAIRS, STORES>(simd, batch, tables, stride as u32);
                let flags = keep_first_flags(&mut self.flags, batch.len() * S::WORDS);
                let found = simd.list_places(flags, &mut self.places);
                let entries: &[u64] = cast_slice(tables.entries());
                let fitting: &[u64] = cast_slice(&self.fitting);
                for (lanes, &place) in self.words.iter_mut().zip(&self.places[..found]) {
                    let place = usize::from(place) % fitting.len();
                    *lanes = u64::from_le(if STORES {
                        fitting[place]
                    } else {
                        let (probe, entries) = (batch.get(place / S::WORDS), &entries[place % S::WORDS..]);
                        self.rows[place / S::WORDS] = u32::from(probe.tag()) * stride as u32;
                        let entry = |pair| entries[(pair * 256 + usize::from(probe.pair(pair))) * S::WORDS];
                        (0..PAIRS).fold(u64::MAX, |lanes, pair| lanes & entry(pair))
                    });
                }
                found
            },
        )
    }

    #[inline(always)]
    fn flag<const PAIRS: usize, const STORES: bool>(
        &mut self,
        simd: S,
        batch: Survivors,
        tables: &PairTables<S>,
        stride: u32,
    ) {
        const { assert!(S::WORDS <= WIDEST) };
        let (entries, stretch) = (tables.entries(), FLAGS / S::WORDS);
        let (whole, mut spare) = (batch.len() / stretch, [0; 8]);
        let (batch_whole, last) = batch.split_padded(stretch, &mut spare);
        for (part, first) in [(batch_whole, 0), (last, whole)] {
            let stored = self.fitting[first * stretch..]
                .chunks_exact_mut(stretch)
                .zip(self.rows[first * stretch..].chunks_exact_mut(stretch));
            for ((flags, (stored, rows)), probes) in
                self.flags[first..].iter_mut().zip(stored).zip(part.chunks_exact(stretch))
            {
                let mut fitting = [S::Bits::zeroed(); 8];
                for ((lanes, row), probe) in fitting[..stretch].iter_mut().zip(rows).zip(probes.iter()) {
                    *lanes = entries[0][usize::from(probe.pair(0))];
                    for (pair, entries) in entries[..PAIRS].iter().enumerate().skip(1) {
                        *lanes = simd.and(*lanes, entries[usize::from(probe.pair(pair))]);
                    }
                    if STORES {
                        *row = u32::from(probe.tag()) * stride;
                    }
                }
                if STORES {
                    stored.copy_from_slice(&fitting[..stretch]);
                }
                *flags = simd.flag_nonzero(&fitting);
            }
        }
    }

    /// Moves lanes from the first `words` words to `hits`, for as long as that has room. Returns how many.
    fn pick_out(&mut self, simd: S, words: &mut usize) -> usize {
        simd.enable(
            #[inline(always)]
            move || {
                let mut hits = 0;
                while *words > 0 && hits <= MAX_WORDS {
                    let left = simd.take_lowest_bits(
                        *words,
                        (&mut self.words, &mut self.places),
                        &mut self.hits[hits..],
                    );
                    hits += std::mem::replace(words, left);
                }
                hits
            },
        )
    }

    /// The table is read in a loop of its own, so that its cache misses overlap.
    fn add_cells(
        &self,
        simd: S,
        hits: usize,
        (labels, label_bits): (&[u16], u32),
        cells: &[impl Cell],
        (parts, tiles): (&mut [u64; MAX_POOLED], usize),
    ) {
        simd.enable(
            #[inline(always)]
            move || {
                let labels = &labels[..S::LANES];
                let found = self.hits[..hits].iter().map(|&hit| {
                    let label = usize::from(labels[hit as usize % S::LANES]);
                    let row = self.rows[hit as usize / S::LANES % BATCH] as usize;
                    (label, u64::from(cells[row + label].into()))
                });
                if tiles == 1 {
                    parts[0] += found.map(|(_, cell)| cell).sum::<u64>();
                } else {
                    for (label, cell) in found {
                        parts[(label >> label_bits) % MAX_POOLED] += cell;
                    }
                }
            },
        );
    }
}
