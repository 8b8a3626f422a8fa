//! The cheap colour's half of the join. Many pairs fit, so they are counted in bulk: carry-save adders sum
//! the probes of one column set, and each byte of lanes, being of one column set too, is one addend of a cell.
#![allow(unsafe_code)]

use std::ops::Range;

use bytemuck::Zeroable;

use super::lanes::Lanes;
use super::list::Queens;
use super::pairs::{NOTHING, PairTables};
use super::sieve::Survivors;
use super::table::{LINE, Line, MAX_CHEAP_ROWS, Table};
use crate::simd::{JoinOps, transpose_bytes};

/// Lanes that are counted together, and so must be of one column set.
pub(crate) const PACK: usize = 8;

/// A probe's entry in each pair table, in words of 8 bytes: x86 can scale an index by 8 but not by a vector.
/// They are 16 bits of one word each, since loads are what limits the count.
type Offsets = u64;
const _: () = assert!(MAX_CHEAP_ROWS / 2 * u16::BITS <= Offsets::BITS);

/// Probes are summed four at a time.
type Quad = [Offsets; 4];

/// The most quads whose count cannot saturate a byte: 7 × 4 probes × 8 lanes = 224.
const SAFE_QUADS: usize = 7;

/// Lines of a table row that are flushed together, from the first-level cache.
const FLUSHED_LINES: usize = 8;

/// One column set's probes.
struct Run {
    /// Its first probes, which fill whole quads.
    whole: Range<usize>,
    /// Its last one to four, and then probes that nothing fits.
    last: Quad,
    /// Its place in `counts`.
    set: usize,
}

pub(crate) struct Tally<S: JoinOps> {
    probes: Vec<Offsets>,
    /// Where each column set's probes end, or 0 if it has none.
    ends: Vec<u32>,
    runs: Vec<Run>,
    /// For each column set of the probes, how many fit each pack of the block.
    counts: Vec<S::Bits>,
    /// The same, in transposed squares.
    by_pack: Vec<[S::Bits; LINE]>,
}

impl<S: JoinOps> Tally<S> {
    /// A probe that nothing fits.
    const PADDING: Offsets = NOTHING as u64 * S::WORDS as u64;

    pub(crate) fn new() -> Self {
        Self {
            probes: Vec::new(),
            ends: Vec::new(),
            runs: Vec::new(),
            counts: Vec::new(),
            by_pack: Vec::new(),
        }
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
            if self.count::<true>(simd, tables, 0) {
                self.flush(simd, labels, first_line, table);
                continue;
            }
            let longest = self.runs.iter().map(|run| run.whole.len() / 4).max().unwrap_or(0);
            for start in (0..=longest).step_by(SAFE_QUADS - 1) {
                self.count::<false>(simd, tables, start);
                self.flush(simd, labels, first_line, table);
            }
        }
    }

    /// Sorts the probes into runs, with no branch for each. Returns the line of a table row at which
    /// `counts` starts.
    #[inline(always)]
    fn gather(&mut self, probes: Survivors) -> usize {
        let tag = |probe: Queens| usize::from(probe.tag());
        let (first, last) =
            (probes.iter().next().map_or(0, tag) / LINE * LINE, probes.iter().next_back().map_or(0, tag));
        self.counts.clear();
        self.counts.resize((last + 1 - first).next_multiple_of(LINE), Zeroable::zeroed());
        self.ends.clear();
        self.ends.resize(last + 1, 0);
        self.probes.resize(self.probes.len().max(probes.len() + 4), Offsets::default());
        let (ends, mut end) = (&mut self.ends[..], 0);
        for (offsets, probe) in self.probes.iter_mut().zip(probes.iter()) {
            *offsets = probe.wide_pairs() * S::WORDS as u64;
            end += 1;
            ends[tag(probe)] = end;
        }

        let mut start = 0;
        self.runs.clear();
        for (set, &end) in ends[first..].iter().enumerate().filter(|&(_, &end)| end > 0) {
            let end = end as usize;
            let whole = start..start + (end - start - 1) / 4 * 4;
            let (last, real) = (&self.probes[whole.end..][..4], end - whole.end);
            let last = std::array::from_fn(|place| {
                std::hint::select_unpredictable(place < real, last[place], Self::PADDING)
            });
            self.runs.push(Run { whole, last, set });
            start = end;
        }
        first / LINE
    }

    /// Counts each run, or else its [`SAFE_QUADS`] from `start` on. Returns whether that is exact: no byte
    /// reached 255.
    fn count<const ALL: bool>(&mut self, simd: S, tables: &PairTables<S>, start: usize) -> bool {
        let count = match tables.pairs() {
            1 => Self::count_runs::<1, ALL>,
            2 => Self::count_runs::<2, ALL>,
            3 => Self::count_runs::<3, ALL>,
            _ => Self::count_runs::<4, ALL>,
        };
        count(self, simd, tables, start)
    }

    fn count_runs<const PAIRS: usize, const ALL: bool>(
        &mut self,
        simd: S,
        tables: &PairTables<S>,
        start: usize,
    ) -> bool {
        let nothing = [Self::PADDING; 4];
        simd.enable(
            #[inline(always)]
            || {
                let (mut highest, entries) = (S::Bits::zeroed(), &tables.entries()[..]);
                let (probes, counts) = (&self.probes[..], &mut self.counts[..]);
                for run in &self.runs {
                    let (mut quads, mut last) = (probes[run.whole.clone()].as_chunks().0, &run.last);
                    if !ALL {
                        quads = &quads[start.min(quads.len())..(start + SAFE_QUADS - 1).min(quads.len())];
                        last = if start == 0 { last } else { &nothing };
                    }
                    counts[run.set] = count_run::<S, PAIRS>(simd, entries, last, quads);
                    highest = simd.max_bytes(highest, counts[run.set]);
                }
                bytemuck::bytes_of(&highest).iter().fold(0, |highest, &byte| byte.max(highest)) < u8::MAX
            },
        )
    }

    /// Transposes the counts, 16 column sets at a time, and adds each pack's to its row of the table.
    fn flush(&mut self, simd: S, labels: &[u16], first_line: usize, table: &mut Table) {
        self.by_pack.resize(FLUSHED_LINES, Zeroable::zeroed());
        simd.enable(
            #[inline(always)]
            || {
                let (lines, lines_in_row) = (&mut table.lines[..], table.lines_in_row);
                let stretches = self.counts.as_chunks::<LINE>().0.chunks(FLUSHED_LINES);
                for (first_line, counts) in (first_line..).step_by(FLUSHED_LINES).zip(stretches) {
                    let squares = &mut self.by_pack[..counts.len()];
                    for (square, counts) in squares.iter_mut().zip(counts) {
                        *square = transpose_bytes(simd, *counts);
                    }
                    for place in 0..S::BYTES {
                        let label = labels[place % (S::BYTES / 16) * 16 + place / (S::BYTES / 16)];
                        let row =
                            &mut lines[usize::from(label) * lines_in_row + first_line..][..squares.len()];
                        for (cells, square) in row.iter_mut().zip(&*squares) {
                            let counts: [u8; LINE] = bytemuck::cast_slice(square)[place];
                            *cells =
                                Line(std::array::from_fn(|cell| cells.0[cell] + u32::from(counts[cell])));
                        }
                    }
                }
            },
        );
    }
}

/// For each pack, how many pairs of its lanes and these probes fit, or 255 if that is more.
#[inline(always)]
fn count_run<S: JoinOps, const PAIRS: usize>(
    simd: S,
    entries: &[[S::Bits; 256]],
    first: &Quad,
    rest: &[Quad],
) -> S::Bits {
    let zero = S::Bits::zeroed();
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
    let entry = |pair: usize| unsafe {
        *entries[pair].as_ptr().byte_add(8 * usize::from((probe >> (16 * pair)) as u16))
    };
    let mut lanes = entry(0);
    for pair in 1..PAIRS {
        lanes = simd.and(lanes, entry(pair));
    }
    lanes
}
