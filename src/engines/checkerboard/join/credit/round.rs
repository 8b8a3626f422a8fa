//! One *round* of bulk credits: some probes of one column set against one block.
//!
//! ```text
//! for each probe, while no lane's count is near 15:
//!     count[lane] += 1 for each lane that fits, by carry-save adders
//!     products[probe] = for each four bytes of lanes, Σ worth[byte] × the lanes of the byte that fit
//! ```
//!
//! A lane fits few probes, so a round nearly always takes its whole set, up to [`LONGEST_ROUND`] probes. Worths must be below 2¹⁵.

use bytemuck::{Zeroable, cast_slice};

use crate::engines::checkerboard::join::offsets::Offsets;
use crate::simd::{JoinOps, transpose_fields};

/// The most probes in a round, which bounds the products that wait to be summed.
pub(super) const LONGEST_ROUND: usize = 63;

/// One set of probes' worths, in 16 bits each. Of the four bytes of lanes in an integer, the first vector has the worths of
/// bytes 0 and 2, and the second of bytes 1 and 3.
pub(super) type SetWorths<S> = [<S as JoinOps>::Bits; 2];

/// How many of a round's probes each lane fits, from 0 to 15, as a vector for each of the 4 bits.
pub(super) type LaneCounts<S> = [<S as JoinOps>::Bits; 4];

/// Meets the first of `len` probes, after which `probes` has at least three more entries. Returns how many it took, which is all
/// or at least 12. If `MULTIPLIES`, it writes the `products` of each, and may write three more.
#[inline(always)]
pub(super) fn meet_round<S: JoinOps, const MULTIPLIES: bool>(
    simd: S,
    entries: &[[S::Bits; 256]],
    (probes, len): (&[Offsets<S>], usize),
    worths: SetWorths<S>,
    products: &mut [S::Bits],
) -> (usize, LaneCounts<S>) {
    // The probes that fours would leave over go first. They are padded to three, which just fill a counter of two bits.
    let mut taken = len % 4;
    let mut fitting = [S::Bits::zeroed(); 4];
    for (place, &probe) in probes[..3].iter().enumerate() {
        fitting[place] =
            std::hint::select_unpredictable(place < taken, probe, Offsets::PADDING).fitting(simd, entries);
        if MULTIPLIES {
            products[place] = multiply(simd, fitting[place], worths);
        }
    }
    let (mut ones, mut twos) = simd.add3(fitting[0], fitting[1], fitting[2]);
    let mut fours = S::Bits::zeroed();
    let mut eights = S::Bits::zeroed();
    let quads = probes[taken..len.min(LONGEST_ROUND)].as_chunks::<4>().0;
    for (quad, products) in quads.iter().zip(products[taken..LONGEST_ROUND].as_chunks_mut::<4>().0) {
        for place in 0..4 {
            fitting[place] = quad[place].fitting(simd, entries);
            if MULTIPLIES {
                products[place] = multiply(simd, fitting[place], worths);
            }
        }
        let (sum, carry) = simd.add3(ones, fitting[0], fitting[1]);
        let (sum, more) = simd.add3(sum, fitting[2], fitting[3]);
        let carried;
        (twos, carried) = simd.add3(twos, carry, more);
        ones = sum;
        eights = simd.or(eights, simd.and(fours, carried));
        fours = simd.xor(fours, carried);
        taken += 4;
        // A count of 12 or more could pass 15 with the next four probes.
        if has_any_bit::<S>(simd.and(eights, fours)) {
            break;
        }
    }
    (taken, [ones, twos, fours, eights])
}

#[inline(always)]
fn has_any_bit<S: JoinOps>(bits: S::Bits) -> bool {
    cast_slice::<_, u64>(&[bits]).iter().fold(0, |any, word| any | word) != 0
}

/// In each integer, the sum over its bytes of the worth times the lanes that fit.
#[inline(always)]
fn multiply<S: JoinOps>(simd: S, fitting: S::Bits, worths: SetWorths<S>) -> S::Bits {
    let counts = simd.count_bits(fitting);
    let low_bytes = simd.splat_word(0x00ff_00ff_00ff_00ff);
    let even = simd.and(counts, low_bytes);
    let odd = simd.and(simd.shift_words_down(counts, 8), low_bytes);
    simd.add_words(simd.multiply_and_add_pairs(even, worths[0]), simd.multiply_and_add_pairs(odd, worths[1]))
}

/// The sum of the counts in each byte of lanes, which is at most 8 × 15.
#[inline(always)]
pub(super) fn sum_by_byte<S: JoinOps>(simd: S, [ones, twos, fours, eights]: LaneCounts<S>) -> S::Bits {
    let mut sum = simd.count_bits(eights);
    for bits in [fours, twos, ones] {
        sum = simd.add_words(simd.add_words(sum, sum), simd.count_bits(bits));
    }
    sum
}

/// The counts as nibbles. In each byte, vector `i` has those of lanes `i` and `i + 4`.
#[inline(always)]
pub(super) fn as_nibbles<S: JoinOps>(simd: S, [ones, twos, fours, eights]: LaneCounts<S>) -> [S::Bits; 4] {
    let [low_of_even, low_of_odd] = transpose_fields(simd, [ones, twos], 1);
    let [high_of_even, high_of_odd] = transpose_fields(simd, [fours, eights], 1);
    let [lane_0, lane_2] = transpose_fields(simd, [low_of_even, high_of_even], 2);
    let [lane_1, lane_3] = transpose_fields(simd, [low_of_odd, high_of_odd], 2);
    [lane_0, lane_1, lane_2, lane_3]
}
