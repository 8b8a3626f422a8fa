//! The cheap colour's half of the join. Many pairs fit, so they are counted in bulk: carry-save adders sum
//! the probes of one column set, and each byte of lanes, being of one column set too, is one addend of a cell.
#![allow(unsafe_code)]

use std::ops::Range;

use bytemuck::Zeroable;

use super::lanes::Lanes;
use super::list::Queens;
use super::pairs::{NOTHING, PairTables};
use super::sieve::Survivors;
use super::table::{LINE, MAX_CHEAP_ROWS, Table};
use crate::simd::JoinOps;

/// Lanes that are counted together, and so must be of one column set.
pub(crate) const PACK: usize = 8;

/// A probe's entry in each pair table, in words of 8 bytes: x86 can scale an index by 8 but not by a vector.
type Offsets = [u16; MAX_CHEAP_ROWS as usize / 2];

/// Probes are summed four at a time.
type Quad = [Offsets; 4];

/// The most quads whose count cannot saturate a byte: 7 × 4 probes × 8 lanes = 224.
const SAFE_QUADS: usize = 7;

pub(crate) struct Tally<S: JoinOps> {
    quads: Vec<Quad>,
    /// Each column set's quads, with its place in `counts`.
    runs: Vec<(Range<usize>, usize)>,
    /// For each column set of the probes, how many fit each pack of the block.
    counts: Vec<S::Bits>,
}

impl<S: JoinOps> Tally<S> {
    pub(crate) fn new() -> Self {
        Self { quads: Vec::new(), runs: Vec::new(), counts: Vec::new() }
    }

    /// Adds each fitting pair to the cell in the row of its lane's label and the column of its probe's tag.
    pub(crate) fn meet(
        &mut self,
        simd: S,
        (lanes, blocks): (&Lanes<S>, Range<usize>),
        probes: Survivors,
        tables: &mut PairTables<S>,
        table: &mut Table,
    ) {
        let first_line = simd.enable(
            #[inline(always)]
            || self.gather(probes),
        );
        for block in blocks {
            tables.fill(simd, &lanes.blocks[block]);
            let labels = &lanes.labels[block * S::BYTES..][..S::BYTES];
            if self.count(simd, tables, 0..usize::MAX) {
                self.flush(simd, labels, first_line, table);
                continue;
            }
            let longest = self.runs.iter().map(|(quads, _)| quads.len()).max().unwrap_or(0);
            for start in (0..longest).step_by(SAFE_QUADS) {
                self.count(simd, tables, start..start + SAFE_QUADS);
                self.flush(simd, labels, first_line, table);
            }
        }
    }

    /// Packs the probes into runs of whole quads. Returns the line of a table row at which `counts` starts.
    #[inline(always)]
    fn gather(&mut self, probes: Survivors) -> usize {
        let tag = |probe: Queens| usize::from(probe.tag());
        let (first, last) =
            (probes.iter().next().map_or(0, tag) / LINE * LINE, probes.iter().next_back().map_or(0, tag));
        self.counts.clear();
        self.counts.resize((last + 1 - first).next_multiple_of(LINE), Zeroable::zeroed());
        let room = probes.len() / 4 + self.counts.len() + 1;
        if self.quads.len() < room {
            self.quads.resize(room, Quad::default());
        }
        self.runs.clear();
        let padding = [u16::from(NOTHING) * S::WORDS as u16, 0, 0, 0];
        let slots = self.quads.as_flattened_mut();
        let (mut rest, mut filled) = (probes, 0);
        while let Some(set) = rest.iter().next().map(tag) {
            let start = filled;
            for probe in rest.iter() {
                if usize::from(probe.tag()) != set {
                    break;
                }
                slots[filled] = std::array::from_fn(|pair| u16::from(probe.pair(pair)) * S::WORDS as u16);
                filled += 1;
            }
            rest = rest.skip(filled - start);
            slots[filled..filled + 3].fill(padding);
            filled = filled.next_multiple_of(4);
            self.runs.push((start / 4..filled / 4, set - first));
        }
        first / LINE
    }

    /// Counts the quads at `places` in each run. Returns whether that is exact: no byte reached 255.
    fn count(&mut self, simd: S, tables: &PairTables<S>, places: Range<usize>) -> bool {
        match tables.pairs() {
            1 => simd.enable(
                #[inline(always)]
                || self.count_runs::<1>(simd, tables, places),
            ),
            2 => simd.enable(
                #[inline(always)]
                || self.count_runs::<2>(simd, tables, places),
            ),
            3 => simd.enable(
                #[inline(always)]
                || self.count_runs::<3>(simd, tables, places),
            ),
            _ => simd.enable(
                #[inline(always)]
                || self.count_runs::<4>(simd, tables, places),
            ),
        }
    }

    #[inline(always)]
    fn count_runs<const PAIRS: usize>(
        &mut self,
        simd: S,
        tables: &PairTables<S>,
        places: Range<usize>,
    ) -> bool {
        let (mut highest, entries) = (S::Bits::zeroed(), &tables.entries()[..]);
        for (quads, set) in &self.runs {
            let quads = &self.quads[quads.clone()];
            let quads = &quads[places.start.min(quads.len())..places.end.min(quads.len())];
            let counts = count_run::<S, PAIRS>(simd, entries, quads);
            highest = simd.max_bytes(highest, counts);
            self.counts[*set] = counts;
        }
        bytemuck::bytes_of(&highest).iter().fold(0, |highest, &byte| byte.max(highest)) < u8::MAX
    }

    /// Transposes the counts, 16 column sets at a time, and adds each pack's to its row of the table.
    fn flush(&self, simd: S, labels: &[u16], first_line: usize, table: &mut Table) {
        simd.enable(
            #[inline(always)]
            || {
                let (lines, lines_in_row) = (&mut table.lines[..], table.lines_in_row);
                for (line, counts) in (first_line..).zip(self.counts.as_chunks::<LINE>().0) {
                    let by_pack = shuffle(simd, &shuffle(simd, &shuffle(simd, &shuffle(simd, counts))));
                    let by_pack: &[[u8; LINE]] = bytemuck::cast_slice(std::hint::black_box(&by_pack));
                    for (pack, &label) in labels[..S::BYTES].iter().enumerate() {
                        let counts = &by_pack[pack % 16 * (S::BYTES / 16) + pack / 16];
                        let cells = &mut lines[usize::from(label) * lines_in_row + line].0;
                        *cells = std::array::from_fn(|cell| cells[cell] + u32::from(counts[cell]));
                    }
                }
            },
        );
    }
}

/// A perfect shuffle of bytes. Four of them transpose each square of 16 × 16.
#[inline(always)]
fn shuffle<S: JoinOps>(simd: S, vectors: &[S::Bits; 16]) -> [S::Bits; 16] {
    let mut shuffled = *vectors;
    for index in 0..8 {
        [shuffled[2 * index], shuffled[2 * index + 1]] = simd.zip_bytes(vectors[index], vectors[index + 8]);
    }
    shuffled
}

/// For each pack, how many pairs of its lanes and these probes fit, or 255 if that is more.
#[inline(always)]
fn count_run<S: JoinOps, const PAIRS: usize>(simd: S, entries: &[[S::Bits; 256]], quads: &[Quad]) -> S::Bits {
    let zero = S::Bits::zeroed();
    let Some((first, rest)) = quads.split_first() else { return zero };
    let (mut low, fours) = add_quad::<S, PAIRS>(simd, entries, [zero; 2], first);
    let mut total = simd.count_bits::<4>(fours);
    for quad in rest {
        let fours;
        (low, fours) = add_quad::<S, PAIRS>(simd, entries, low, quad);
        total = simd.add_saturating(total, simd.count_bits::<4>(fours));
    }
    simd.add_saturating(
        total,
        simd.add_saturating(simd.count_bits::<1>(low[0]), simd.count_bits::<2>(low[1])),
    )
}

/// Adds four probes to a two-bit counter in each lane. Returns the counter and what it carried out.
#[inline(always)]
fn add_quad<S: JoinOps, const PAIRS: usize>(
    simd: S,
    entries: &[[S::Bits; 256]],
    [ones, twos]: [S::Bits; 2],
    [a, b, c, d]: &Quad,
) -> ([S::Bits; 2], S::Bits) {
    let (ones, carry) =
        simd.add3(ones, fitting::<S, PAIRS>(simd, entries, a), fitting::<S, PAIRS>(simd, entries, b));
    let (ones, more) =
        simd.add3(ones, fitting::<S, PAIRS>(simd, entries, c), fitting::<S, PAIRS>(simd, entries, d));
    let (twos, fours) = simd.add3(twos, carry, more);
    ([ones, twos], fours)
}

#[inline(always)]
fn fitting<S: JoinOps, const PAIRS: usize>(simd: S, entries: &[[S::Bits; 256]], probe: &Offsets) -> S::Bits {
    // SAFETY: `gather` made every offset as a byte times `S::WORDS`, so it names one of the 256 entries.
    let entry = |pair: usize| unsafe { *entries[pair].as_ptr().byte_add(8 * usize::from(probe[pair])) };
    let mut lanes = entry(0);
    for pair in 1..PAIRS {
        lanes = simd.and(lanes, entry(pair));
    }
    lanes
}
