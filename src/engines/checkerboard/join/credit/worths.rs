//! What a placement is worth in each cell of a tile, laid out for the hot loop in `bulk`.
//!
//! The hot loop multiplies numbers of 15 bits, and a count times its weight can have 36. But credits are linear in the worths. So
//! the weights' common factor is taken out, and the counts are cut into digits that are short enough to fit with what is left. Each
//! digit is credited in a pass of its own. Up to N=24 there is nearly always just one.
//!
//! The other colour's table has a row for each set of this colour's probes, and the hot loop wants one for each set of its lanes:
//!
//! ```text
//! for each two sets of probes, b and b + 1:
//!     for each set of lanes a:
//!         paired[b / 2][a] = worth(a, b) + 2¹⁶ × worth(a, b + 1)
//! worths = paired, transposed by matrices of 32-bit integers
//! ```

use bytemuck::{Zeroable, cast_slice_mut};

use crate::engines::checkerboard::board::{ColumnSet, ProbeRows};
use crate::engines::checkerboard::join::table::{CELLS_PER_CHUNK, Integer, TableCells};
use crate::simd::{JoinOps, hot_loop, transpose_integers};

/// A worth is below 2 to this power.
pub(super) const WORTH_BITS: u32 = 15;

/// The other colour's count in each cell, laid out as a tally of that colour leaves it.
#[derive(Clone, Copy)]
pub(crate) struct OtherCounts<'a> {
    pub(crate) cells: TableCells<'a>,
    /// What a count of 1 in `cells` stands for.
    pub(crate) scale: u128,
}

/// One digit of each cell's worth.
pub(crate) struct Worths<S: JoinOps> {
    /// For each set of lanes, a vector for each stripe of the probes' sets.
    vectors: Vec<S::Bits>,
    stripes: usize,
    /// One stripe's rows of `paired`, in the header's pseudocode.
    paired: Vec<S::Bits>,
    /// By the ties of a set of probes, the weight of its cell with each set of lanes, less the common factor.
    factors: [Vec<u32>; 3],
    common_factor: u32,
    digit_bits: u32,
}

/// The 32-bit integers in a vector.
#[inline(always)]
pub(super) const fn integers<S: JoinOps>() -> usize {
    S::BYTES / size_of::<u32>()
}

/// A *stripe* is as many neighbouring sets of probes as a vector holds worths.
#[inline(always)]
pub(super) const fn sets_per_stripe<S: JoinOps>() -> usize {
    S::BYTES / size_of::<u16>()
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

impl<S: JoinOps> Worths<S> {
    pub(crate) fn new() -> Self {
        Self {
            vectors: Vec::new(),
            stripes: 0,
            paired: Vec::new(),
            factors: Default::default(),
            common_factor: 1,
            digit_bits: 0,
        }
    }

    /// Prepares for the cells of these sets of lanes on `rows`. A digit has at most `most_bits`.
    pub(crate) fn start(&mut self, lane_sets: &[ColumnSet], rows: ProbeRows, most_bits: u32) {
        self.common_factor = rows.weights.into_iter().fold(0, greatest_common_divisor).max(1);
        let factors = rows.weights.map(|weight| weight / self.common_factor);
        let factor_bits = factors.into_iter().fold(1, u32::max).next_power_of_two().ilog2();
        self.digit_bits = most_bits.min(WORTH_BITS - factor_bits);
        for (probe_ties, own) in self.factors.iter_mut().enumerate() {
            own.clear();
            // No cell has more than two ties.
            own.extend(
                lane_sets
                    .iter()
                    .map(|set| factors.get(usize::from(set.ties) + probe_ties).map_or(0, |&factor| factor)),
            );
            own.resize(lane_sets.len().next_multiple_of(CELLS_PER_CHUNK), 0);
        }
    }

    /// The thirds of a solution that a worth of 1 stands for in this `digit`, from 0 for the lowest.
    pub(crate) fn scale(&self, others: OtherCounts, digit: u32) -> u128 {
        (others.scale * u128::from(self.common_factor)) << (digit * self.digit_bits)
    }

    /// Lays out one `digit` of the worths, and returns whether any count has a higher one.
    pub(crate) fn fill(
        &mut self,
        simd: S,
        others: OtherCounts,
        probe_sets: &[ColumnSet],
        digit: u32,
    ) -> bool {
        let shift = digit * self.digit_bits;
        let all_bits = match others.cells {
            TableCells::Narrow(counts) => self.fill_from(simd, counts, probe_sets, shift),
            TableCells::Wide(counts) => self.fill_from(simd, counts, probe_sets, shift),
        };
        all_bits >> shift >> self.digit_bits != 0
    }

    /// Returns the OR of all the counts.
    fn fill_from<I: Integer>(&mut self, simd: S, counts: &[I], probe_sets: &[ColumnSet], shift: u32) -> u32 {
        let side = integers::<S>();
        let stride = self.factors[0].len();
        let matrices = stride / side;
        self.stripes = probe_sets.len().div_ceil(sets_per_stripe::<S>());
        self.vectors.resize(stride * self.stripes, Zeroable::zeroed());
        self.paired.resize(stride, Zeroable::zeroed());
        let digit_mask = (1 << self.digit_bits) - 1;
        hot_loop!(LayOutWorths, simd, move || {
            let mut all_bits = 0;
            for stripe in 0..self.stripes {
                for (pair, paired) in
                    cast_slice_mut::<_, u32>(&mut self.paired).chunks_exact_mut(stride).enumerate()
                {
                    // Past the last set, its row is repeated. No probe will ask for those worths.
                    let low = (stripe * sets_per_stripe::<S>() + 2 * pair).min(probe_sets.len() - 1);
                    let high = (low + 1).min(probe_sets.len() - 1);
                    let low_counts = &counts[low * stride..][..stride];
                    let high_counts = &counts[high * stride..][..stride];
                    let low_factors = &self.factors[usize::from(probe_sets[low].ties)][..stride];
                    let high_factors = &self.factors[usize::from(probe_sets[high].ties)][..stride];
                    for set in 0..stride {
                        let low: u32 = low_counts[set].into();
                        let high: u32 = high_counts[set].into();
                        all_bits |= low | high;
                        let low_worth = (low >> shift & digit_mask).wrapping_mul(low_factors[set]);
                        let high_worth = (high >> shift & digit_mask).wrapping_mul(high_factors[set]);
                        paired[set] = low_worth | high_worth << 16;
                    }
                }
                for matrix in 0..matrices {
                    let mut rows = [S::Bits::zeroed(); 16];
                    for (pair, row) in rows[..side].iter_mut().enumerate() {
                        *row = self.paired[pair * matrices + matrix];
                    }
                    for (set, &row) in transpose_integers(simd, rows)[..side].iter().enumerate() {
                        self.vectors[(matrix * side + set) * self.stripes + stripe] = row;
                    }
                }
            }
            all_bits
        })
    }

    /// The worths of one set of lanes on one stripe. Each integer has those of two sets of probes, the first in its low half.
    #[inline(always)]
    pub(super) fn of(&self, lane_set_id: u16, stripe: usize) -> S::Bits {
        self.vectors[usize::from(lane_set_id) * self.stripes + stripe]
    }
}
