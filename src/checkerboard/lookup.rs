//! The join where few pairs fit: each is picked out, and looks up what the cheap colour counted in its
//! cell. That frees the lanes from their column sets, to share many more diagonals.
//!
//! A batch of probes goes through short loops, one after another, in which no branch depends on a lane.

use std::ops::Range;

use bytemuck::{Zeroable, cast_slice};

use super::lanes::Lanes;
use super::list::Queens;
use super::offsets::{Offsets, PAIRS_AT_ONCE};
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

/// A table of this many bytes stays in the second-level cache.
const NEAR_BYTES: usize = 1 << 19;

pub(crate) struct Lookup<S: JoinOps> {
    /// Whether the last batch had enough hits to use `fitting` in the next.
    stores: bool,
    /// For each probe, its entries in the first four pair tables, and in the others.
    offsets: [[Offsets; BATCH]; 2],
    /// For each probe, the lanes that fit it.
    fitting: [S::Bits; BATCH],
    /// For each probe with a hit, where its row of the table starts. A table has fewer than 2³² cells.
    rows: [u32; BATCH],
    /// For each word of lanes of each probe, whether any fits.
    flags: [u32; MAX_WORDS / FLAGS],
    /// Those words, less the lanes that are picked out, and their places in the batch.
    words: [u64; MAX_WORDS + OVERHANG],
    places: [u16; MAX_WORDS + OVERHANG],
    /// The places in the batch of lanes that are picked out, and then those of their cells in the table.
    hits: [u32; 2 * MAX_WORDS + OVERHANG],
    /// Those lanes' labels, where they tell pooled tiles apart.
    labels: [u16; 2 * MAX_WORDS],
}

impl<S: JoinOps> Lookup<S> {
    pub(crate) fn new() -> Box<Self> {
        Box::new(Self {
            stores: false,
            offsets: [[Offsets::default(); _]; _],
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
            lanes.prefetch(simd, block + 1);
            let labels = (&lanes.labels[block * S::LANES..][..S::LANES], lanes.label_bits);
            // At most 2¹⁵ survivors meet 2⁹ lanes, so these sums of 32-bit cells stay below 2⁵⁶.
            let mut parts = [0; MAX_POOLED];
            for batch in probes.queens.chunks(BATCH) {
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
        batch: &[Queens],
        tables: &PairTables<S>,
        stride: usize,
    ) -> usize {
        simd.enable(
            #[inline(always)]
            move || {
                let row = |probe: Queens| u32::from(probe.tag()) * stride as u32;
                for (half, offsets) in self.offsets[..PAIRS.div_ceil(PAIRS_AT_ONCE)].iter_mut().enumerate() {
                    for (offsets, &probe) in offsets.iter_mut().zip(batch) {
                        *offsets = Offsets::of::<S>(probe, half * PAIRS_AT_ONCE);
                    }
                }
                if STORES {
                    self.rows.iter_mut().zip(batch).for_each(|(start, &probe)| *start = row(probe));
                }
                let (first, others) = tables.entries()[..PAIRS].split_at(PAIRS.min(PAIRS_AT_ONCE));
                self.flag::<STORES>(simd, batch.len(), [first, others]);
                let flags = keep_first_flags(&mut self.flags, batch.len() * S::WORDS);
                let found = simd.list_places(flags, &mut self.places);
                let fitting: &[u64] = cast_slice(&self.fitting);
                for (lanes, &place) in self.words.iter_mut().zip(&self.places[..found]) {
                    let place = usize::from(place) % fitting.len();
                    *lanes = u64::from_le(if STORES {
                        fitting[place]
                    } else {
                        let (probe, word) = (place / S::WORDS, place % S::WORDS);
                        self.rows[probe] = row(batch[probe]);
                        self.offsets[0][probe].fitting_word::<S>(first, word)
                            & self.offsets[1][probe].fitting_word::<S>(others, word)
                    });
                }
                found
            },
        )
    }

    /// Flags the words of the first `len` probes, and of the stale ones that fill the last stretch.
    #[inline(always)]
    fn flag<const STORES: bool>(&mut self, simd: S, len: usize, [first, others]: [&[[S::Bits; 256]]; 2]) {
        const { assert!(S::WORDS <= WIDEST) };
        let stretch = FLAGS / S::WORDS;
        let probes = self.offsets[0].chunks_exact(stretch).zip(self.offsets[1].chunks_exact(stretch));
        let results =
            self.flags[..len.div_ceil(stretch)].iter_mut().zip(self.fitting.chunks_exact_mut(stretch));
        for ((flags, stored), (in_first, in_others)) in results.zip(probes) {
            let mut fitting = [S::Bits::zeroed(); 8];
            for (place, lanes) in fitting[..stretch].iter_mut().enumerate() {
                *lanes = in_first[place].fitting(simd, first);
                if !others.is_empty() {
                    *lanes = simd.and(*lanes, in_others[place].fitting(simd, others));
                }
            }
            if STORES {
                stored.copy_from_slice(&fitting[..stretch]);
            }
            *flags = simd.flag_nonzero(&fitting);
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

    /// Unless the table is small, all the cells are asked for before any is read.
    fn add_cells(
        &mut self,
        simd: S,
        hits: usize,
        (labels, label_bits): (&[u16], u32),
        cells: &[impl Cell],
        (parts, tiles): (&mut [u64; MAX_POOLED], usize),
    ) {
        simd.enable(
            #[inline(always)]
            move || {
                let (labels, hits) = (&labels[..S::LANES], &mut self.hits[..hits]);
                let locate = |hit: u32| {
                    let label = labels[hit as usize % S::LANES];
                    (self.rows[hit as usize / S::LANES % BATCH] + u32::from(label), label)
                };
                let cell = |place: u32| u64::from(cells[place as usize].into());
                let mut add = |(place, label): (u32, u16)| {
                    parts[(usize::from(label) >> label_bits) % MAX_POOLED] += cell(place)
                };
                let ask = |hit: &mut u32| {
                    let label;
                    (*hit, label) = locate(*hit);
                    simd.prefetch(cells, *hit as usize);
                    label
                };
                if tiles == 1 {
                    hits.iter_mut().for_each(|hit| _ = ask(hit));
                    parts[0] += hits.iter().map(|&place| cell(place)).sum::<u64>();
                } else if size_of_val(cells) <= NEAR_BYTES {
                    // The bounds check keeps the compiler from unrolling this.
                    let (fours, rest) = hits.as_chunks::<4>();
                    fours.iter().for_each(|four| four.iter().for_each(|&hit| add(locate(hit))));
                    rest.iter().for_each(|&hit| add(locate(hit)));
                } else {
                    hits.iter_mut().zip(&mut self.labels).for_each(|(hit, label)| *label = ask(hit));
                    hits.iter().copied().zip(self.labels.iter().copied()).for_each(add);
                }
            },
        );
    }
}
