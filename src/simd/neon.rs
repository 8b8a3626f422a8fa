//! The vector operations on Arm's 128-bit vectors.
//!
//! The join takes two vectors at a time, so that they share each probe's index work. NEON has no instruction that
//! compresses a vector, or that takes one bit from each element. So boards are compressed by a table of byte shuffles,
//! and flags are made by giving each element its own power of two and adding them up.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::common::{BIT_POSITIONS, FLAGS, intrinsics, read, write};
use super::hot_loop::HotLoop;
use super::ops::{JoinOps, PickOps, Simd, SweepOps};

/// The proof that this processor has NEON.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon(());

impl Neon {
    pub(crate) fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }
}

impl Simd for Neon {
    #[inline(always)]
    fn enable<L: HotLoop, R>(self, work: impl FnOnce() -> R) -> R {
        L::baseline(work)
    }
}

/// For each choice of four boards, the byte shuffle that moves them to the front.
static SHUFFLES: [[u8; 16]; 16] = {
    let mut table = [[0; 16]; 16];
    let mut entry = 0;
    while entry < 256 {
        let boards = entry / 16;
        let byte = entry % 16;
        table[boards][byte] = (BIT_POSITIONS[boards][byte / 4] as usize * 4 + byte % 4) as u8;
        entry += 1;
    }
    table
};

impl SweepOps for Neon {
    const BOARDS: usize = 4;
    type Masks = uint32x4_t;
    type Choice = uint8x16_t;

    #[inline(always)]
    fn load(self, from: &[u32]) -> uint32x4_t {
        read(from)
    }

    #[inline(always)]
    fn choose(self, boards: u32) -> uint8x16_t {
        cast(SHUFFLES[boards as usize % 16])
    }

    intrinsics! {
        fn splat(mask: u32) -> uint32x4_t { vdupq_n_u32(mask) }
        fn union(a: uint32x4_t, b: uint32x4_t) -> uint32x4_t { vorrq_u32(a, b) }
        fn without(a: uint32x4_t, b: uint32x4_t) -> uint32x4_t { vbicq_u32(a, b) }
        fn lowest_bit(masks: uint32x4_t) -> uint32x4_t { vandq_u32(masks, vsubq_u32(vdupq_n_u32(0), masks)) }
        fn shift_up(masks: uint32x4_t) -> uint32x4_t { vshlq_n_u32(masks, 1) }
        fn shift_down(masks: uint32x4_t) -> uint32x4_t { vshrq_n_u32(masks, 1) }
        fn nonempty(masks: uint32x4_t) -> u32 {
            vaddvq_u32(vandq_u32(vtstq_u32(masks, masks), cast([1u32, 2, 4, 8])))
        }
        fn store_chosen(choice: uint8x16_t, masks: uint32x4_t, to: &mut [u32]) {
            write(vqtbl1q_u8(cast(masks), choice), to)
        }
    }
}

impl PickOps for Neon {
    const PLACE_BITS: u32 = 4;

    intrinsics! {
        fn common(a: uint32x4_t, b: uint32x4_t) -> uint32x4_t { vandq_u32(a, b) }
        fn shift_down_by(masks: uint32x4_t, by: u32) -> uint32x4_t { vshlq_u32(masks, vdupq_n_s32(-(by as i32))) }
        fn halve(masks: uint32x4_t) -> uint32x4_t { cast(vshrq_n_u16(cast(masks), 1)) }
        fn pick(table: &[u32; 16], places: uint32x4_t) -> uint32x4_t {
            // The table is read by the byte, and entry `p` is the bytes 4p, 4p + 1, 4p + 2 and 4p + 3.
            let bytes = vmlaq_n_u32(vdupq_n_u32(0x0302_0100), vandq_u32(places, vdupq_n_u32(15)), 0x0404_0404);
            cast(vqtbl4q_u8(read(table), cast(bytes)))
        }
    }

    #[inline(always)]
    fn pick_by_bit(self, table: &[u32; 32], lone_bits: uint32x4_t) -> uint32x4_t {
        let [low, high]: &[[u32; 16]; 2] = bytemuck::must_cast_ref(table);
        // SAFETY: `self` proves that the processor has these instructions.
        unsafe {
            // A lone bit's position is 31 less the zeros above it. Bit 4 of that chooses the half of the table.
            let places = veorq_u32(vclzq_u32(lone_bits), vdupq_n_u32(31));
            vbslq_u32(vtstq_u32(places, vdupq_n_u32(16)), self.pick(high, places), self.pick(low, places))
        }
    }

    #[inline(always)]
    fn store(self, masks: uint32x4_t, to: &mut [u32]) {
        write(masks, to);
    }
}

/// The join's vector of 32 bytes.
type Pair = [uint8x16_t; 2];

impl JoinOps for Neon {
    type Bits = Pair;

    intrinsics! {
        fn and(a: Pair, b: Pair) -> Pair { [vandq_u8(a[0], b[0]), vandq_u8(a[1], b[1])] }
        fn or(a: Pair, b: Pair) -> Pair { [vorrq_u8(a[0], b[0]), vorrq_u8(a[1], b[1])] }
        fn xor(a: Pair, b: Pair) -> Pair { [veorq_u8(a[0], b[0]), veorq_u8(a[1], b[1])] }
        fn and_not(a: Pair, b: Pair) -> Pair { [vbicq_u8(a[0], b[0]), vbicq_u8(a[1], b[1])] }
        fn add3(a: Pair, b: Pair, c: Pair) -> (Pair, Pair) {
            let odd = [veorq_u8(b[0], c[0]), veorq_u8(b[1], c[1])];
            let sum = [veorq_u8(a[0], odd[0]), veorq_u8(a[1], odd[1])];
            // Where `b` and `c` differ the carry is `a`, and elsewhere it is `b`.
            (sum, [vbslq_u8(odd[0], a[0], b[0]), vbslq_u8(odd[1], a[1], b[1])])
        }
        fn count_bits(bits: Pair) -> Pair { [vcntq_u8(bits[0]), vcntq_u8(bits[1])] }
        fn add_saturating(a: Pair, b: Pair) -> Pair { [vqaddq_u8(a[0], b[0]), vqaddq_u8(a[1], b[1])] }
        fn max_bytes(a: Pair, b: Pair) -> Pair { [vmaxq_u8(a[0], b[0]), vmaxq_u8(a[1], b[1])] }
        fn add_words(a: Pair, b: Pair) -> Pair {
            cast([vaddq_u64(cast(a[0]), cast(b[0])), vaddq_u64(cast(a[1]), cast(b[1]))])
        }
        fn shift_words_up(words: Pair, by: u8) -> Pair { shift_words(words, by.into()) }
        fn shift_words_down(words: Pair, by: u8) -> Pair { shift_words(words, -i64::from(by)) }
        fn count_words(words: Pair) -> Pair {
            let halves = [vpaddlq_u16(vpaddlq_u8(vcntq_u8(words[0]))), vpaddlq_u16(vpaddlq_u8(vcntq_u8(words[1])))];
            cast([vpaddlq_u32(halves[0]), vpaddlq_u32(halves[1])])
        }
        fn multiply_low_halves(a: Pair, b: Pair) -> Pair {
            let a = vuzp1q_u32(cast(a[0]), cast(a[1]));
            let b = vuzp1q_u32(cast(b[0]), cast(b[1]));
            cast([vmull_u32(vget_low_u32(a), vget_low_u32(b)), vmull_high_u32(a, b)])
        }
        fn multiply_and_add_pairs(a: Pair, b: Pair) -> Pair {
            let lows = [vuzp1q_u16(cast(a[0]), cast(a[1])), vuzp1q_u16(cast(b[0]), cast(b[1]))];
            let highs = [vuzp2q_u16(cast(a[0]), cast(a[1])), vuzp2q_u16(cast(b[0]), cast(b[1]))];
            let first = vmull_u16(vget_low_u16(lows[0]), vget_low_u16(lows[1]));
            let second = vmull_high_u16(lows[0], lows[1]);
            cast([vmlal_u16(first, vget_low_u16(highs[0]), vget_low_u16(highs[1])), vmlal_high_u16(second, highs[0], highs[1])])
        }
        fn zip_bytes(a: Pair, b: Pair) -> [Pair; 2] {
            [[vzip1q_u8(a[0], b[0]), vzip1q_u8(a[1], b[1])], [vzip2q_u8(a[0], b[0]), vzip2q_u8(a[1], b[1])]]
        }
        fn zip_integers(a: Pair, b: Pair) -> [Pair; 2] {
            let [a, b]: [[uint32x4_t; 2]; 2] = cast([a, b]);
            cast([vzip1q_u32(a[0], b[0]), vzip2q_u32(a[0], b[0]), vzip1q_u32(a[1], b[1]), vzip2q_u32(a[1], b[1])])
        }
        fn flag_nonzero(vectors: &[Pair]) -> u32 {
            // The greater half of a word is zero only if the word is.
            let mut folded = [vdupq_n_u32(0); 8];
            for (folded, &[low, high]) in folded.iter_mut().zip(&vectors[..8]) {
                *folded = vpmaxq_u32(cast(low), cast(high));
            }
            flag_meeting(folded, u32::MAX)
        }
        fn flag_disjoint(keys: &[u32; FLAGS], mask: u32) -> u32 { !flag_meeting(read(keys), mask) }
    }
}

/// Shifts each word up, or down if `up` is negative.
#[inline]
#[target_feature(enable = "neon")]
fn shift_words([low, high]: Pair, up: i64) -> Pair {
    cast([vshlq_u64(cast(low), vdupq_n_s64(up)), vshlq_u64(cast(high), vdupq_n_s64(up))])
}

/// A flag for each of 32 integers that shares a bit with `mask`.
///
/// Each test is narrowed to a byte, and cut down to its own bit. Three pairwise additions then merge each eight bytes.
#[inline]
#[target_feature(enable = "neon")]
fn flag_meeting(integers: [uint32x4_t; 8], mask: u32) -> u32 {
    let meets = |index: usize| cast(vtstq_u32(integers[index], vdupq_n_u32(mask)));
    let eight = |index: usize| cast(vuzp1q_u16(meets(index), meets(index + 1)));
    let weights = cast([[1u8, 2, 4, 8, 16, 32, 64, 128]; 2]);
    let sixteen = |index: usize| vandq_u8(vuzp1q_u8(eight(index), eight(index + 2)), weights);
    let twos = vpaddq_u8(sixteen(0), sixteen(4));
    let fours = vpaddq_u8(twos, twos);
    vgetq_lane_u32(cast(vpaddq_u8(fours, fours)), 0)
}
