//! The vector operations on AVX2's 256-bit vectors.
//!
//! To *compress* a vector is to move its chosen elements to the front. AVX2 has no instruction for that, so a table gives
//! a permutation for each choice. PEXT could compute it, but is very slow on Zen 2. Nor can AVX2 count a vector's leading
//! zeros, so the position of a lone bit is read from its exponent as a float.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::common::{
    BIT_POSITIONS, Destination, FLAGS, LowBits, Masked, NIBBLE_COUNTS, OVERHANG, intrinsics, read, write,
};
use super::hot_loop::HotLoop;
use super::ops::{JoinOps, PickOps, Simd, SweepOps};

/// The bits of an `f32` below its exponent.
const FRACTION_BITS: i32 = 23;

/// What an `f32` adds to its exponent.
const EXPONENT_BIAS: i32 = 127;

/// Puts four words in the order 0, 2, 1, 3. An instruction that narrows two vectors works on each 128-bit half alone,
/// which leaves the middle two swapped.
const SWAP_MIDDLE_WORDS: i32 = 0b11_01_10_00;

/// The shuffles that take the low, or the high, 32 bits of each word of two vectors.
const LOW_HALVES: i32 = 0b10_00_10_00;
const HIGH_HALVES: i32 = 0b11_01_11_01;

/// The proof that this processor has AVX2, BMI1, BMI2 and POPCNT.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

impl Simd for Avx2 {
    #[inline(always)]
    fn enable<L: HotLoop, R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: `detect` found these features before it made `self`.
        unsafe { L::avx2(work) }
    }
}

impl SweepOps for Avx2 {
    const BOARDS: usize = 8;
    type Masks = __m256i;
    type Choice = __m256i;

    #[inline(always)]
    fn load(self, from: &[u32]) -> __m256i {
        read(from)
    }

    intrinsics! {
        fn splat(mask: u32) -> __m256i { _mm256_set1_epi32(mask as i32) }
        fn union(a: __m256i, b: __m256i) -> __m256i { _mm256_or_si256(a, b) }
        fn without(a: __m256i, b: __m256i) -> __m256i { _mm256_andnot_si256(b, a) }
        fn lowest_bit(masks: __m256i) -> __m256i {
            _mm256_and_si256(masks, _mm256_sub_epi32(_mm256_setzero_si256(), masks))
        }
        fn shift_up(masks: __m256i) -> __m256i { _mm256_slli_epi32(masks, 1) }
        fn shift_down(masks: __m256i) -> __m256i { _mm256_srli_epi32(masks, 1) }
        fn nonempty(masks: __m256i) -> u32 {
            let empty = _mm256_cmpeq_epi32(masks, _mm256_setzero_si256());
            _mm256_movemask_ps(_mm256_castsi256_ps(empty)) as u32 ^ 0xff
        }
        fn choose(boards: u32) -> __m256i { _mm256_cvtepu16_epi32(cast(BIT_POSITIONS[boards as u8 as usize])) }
        fn store_chosen(choice: __m256i, masks: __m256i, to: &mut [u32]) {
            write(_mm256_permutevar8x32_epi32(masks, choice), to)
        }
    }
}

impl PickOps for Avx2 {
    const PLACE_BITS: u32 = 3;

    intrinsics! {
        fn common(a: __m256i, b: __m256i) -> __m256i { _mm256_and_si256(a, b) }
        fn shift_down_by(masks: __m256i, by: u32) -> __m256i { _mm256_srl_epi32(masks, _mm_cvtsi32_si128(by as i32)) }
        fn halve(masks: __m256i) -> __m256i { _mm256_srli_epi16(masks, 1) }
        fn pick(table: &[u32; 16], places: __m256i) -> __m256i { _mm256_permutevar8x32_epi32(read(table), places) }
        fn pick_by_bit(table: &[u32; 32], lone_bits: __m256i) -> __m256i {
            // A power of two converts exactly, and its exponent is its position plus 127. One more makes
            // that plus 128, so the low five bits are the position.
            let exponents = _mm256_srli_epi32(cast(_mm256_cvtepi32_ps(lone_bits)), FRACTION_BITS);
            let places = _mm256_add_epi32(exponents, _mm256_set1_epi32(1));
            let [a, b, c, d]: [__m256; 4] = read(table);
            // A permutation reads bits 0 to 2 of a place. A blend reads the sign, so bits 3 and 4 are moved there.
            let by_eight = cast(_mm256_slli_epi32(places, 28));
            let by_sixteen = cast(_mm256_slli_epi32(places, 27));
            let low = _mm256_blendv_ps(_mm256_permutevar8x32_ps(a, places), _mm256_permutevar8x32_ps(b, places), by_eight);
            let high = _mm256_blendv_ps(_mm256_permutevar8x32_ps(c, places), _mm256_permutevar8x32_ps(d, places), by_eight);
            cast(_mm256_blendv_ps(low, high, by_sixteen))
        }
    }

    #[inline(always)]
    fn store(self, masks: __m256i, to: &mut [u32]) {
        write(masks, to);
    }
}

impl JoinOps for Avx2 {
    type Bits = __m256i;

    intrinsics! {
        fn and(a: __m256i, b: __m256i) -> __m256i { _mm256_and_si256(a, b) }
        fn or(a: __m256i, b: __m256i) -> __m256i { _mm256_or_si256(a, b) }
        fn xor(a: __m256i, b: __m256i) -> __m256i { _mm256_xor_si256(a, b) }
        fn and_not(a: __m256i, b: __m256i) -> __m256i { _mm256_andnot_si256(b, a) }
        fn count_bits(bits: __m256i) -> __m256i {
            let counts = cast([NIBBLE_COUNTS; 2]);
            let nibble = _mm256_set1_epi8(15);
            _mm256_add_epi8(
                _mm256_shuffle_epi8(counts, _mm256_and_si256(bits, nibble)),
                _mm256_shuffle_epi8(counts, _mm256_and_si256(_mm256_srli_epi16(bits, 4), nibble)),
            )
        }
        fn add_saturating(a: __m256i, b: __m256i) -> __m256i { _mm256_adds_epu8(a, b) }
        fn max_bytes(a: __m256i, b: __m256i) -> __m256i { _mm256_max_epu8(a, b) }
        fn add_words(a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi64(a, b) }
        fn shift_words_up(words: __m256i, by: u8) -> __m256i { _mm256_sll_epi64(words, _mm_cvtsi32_si128(by.into())) }
        fn shift_words_down(words: __m256i, by: u8) -> __m256i { _mm256_srl_epi64(words, _mm_cvtsi32_si128(by.into())) }
        fn multiply_low_halves(a: __m256i, b: __m256i) -> __m256i { _mm256_mul_epu32(a, b) }
        fn multiply_and_add_pairs(a: __m256i, b: __m256i) -> __m256i { _mm256_madd_epi16(a, b) }
        fn zip_bytes(a: __m256i, b: __m256i) -> [__m256i; 2] {
            [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)]
        }
        fn zip_integers(a: __m256i, b: __m256i) -> [__m256i; 2] {
            let low = _mm256_unpacklo_epi32(a, b);
            let high = _mm256_unpackhi_epi32(a, b);
            // 0x20 takes the first 128 bits of both, and 0x31 the second.
            [_mm256_permute2x128_si256(low, high, 0x20), _mm256_permute2x128_si256(low, high, 0x31)]
        }
        fn flag_nonzero(vectors: &[__m256i]) -> u32 {
            let mut zero = [_mm256_setzero_si256(); 4];
            for (zero, two) in zero.iter_mut().zip(vectors[..8].chunks_exact(2)) {
                let packed = _mm256_packs_epi32(_mm256_cmpeq_epi64(two[0], *zero), _mm256_cmpeq_epi64(two[1], *zero));
                *zero = _mm256_permute4x64_epi64(packed, SWAP_MIDDLE_WORDS);
            }
            !sign_bits(zero)
        }
        fn flag_disjoint(keys: &[u32; FLAGS], mask: u32) -> u32 {
            let mut flags: [__m256i; 4] = read(keys);
            for keys in &mut flags {
                let common = _mm256_and_si256(*keys, _mm256_set1_epi32(mask as i32));
                *keys = _mm256_cmpeq_epi32(common, _mm256_setzero_si256());
            }
            sign_bits(flags)
        }
    }

    #[inline(always)]
    fn count_words(self, words: __m256i) -> __m256i {
        // The sum of absolute differences from zero adds up the bytes of each word.
        // SAFETY: `self` proves that the processor has these instructions.
        unsafe { _mm256_sad_epu8(self.count_bits(words), _mm256_setzero_si256()) }
    }

    /// ```text
    /// for each 8 words:
    ///     rest = word & (word - 1)
    ///     taken = 64 × place + the position of the bit word ^ rest
    ///     compress the rests that are not zero, and their places, to `left`
    /// ```
    ///
    /// `left` never passes `at`, so no unread word is overwritten.
    #[inline(always)]
    fn take_lowest_bits(self, len: usize, words: &mut [u64], places: &mut [u16], taken: &mut [u32]) -> usize {
        let room = len + OVERHANG;
        let words = &mut words[..room];
        let places = &mut places[..room];
        let taken = &mut taken[..room];
        let mut at = 0;
        let mut left = 0;
        while at < len {
            // SAFETY: `self` proves that the processor has these instructions. `left` is at most `at`, which
            // is below `len`, so eight entries from either end before `room`.
            unsafe {
                let [a, b]: [__m256i; 2] = read(words.get_unchecked(at..at + 8));
                let place: __m128i = read(places.get_unchecked(at..at + 8));
                let minus_one = _mm256_set1_epi64x(-1);
                let rest_a = self.and(a, self.add_words(a, minus_one));
                let rest_b = self.and(b, self.add_words(b, minus_one));
                let position = positions_of_lone_bits(self.xor(a, rest_a), self.xor(b, rest_b));
                let first_lane = _mm256_slli_epi32(_mm256_cvtepu16_epi32(place), 6);
                write(self.or(first_lane, position), taken.get_unchecked_mut(at..at + 8));

                let present = _bzhi_u32(u32::MAX, (len - at).min(8) as u32);
                let more = !(zero_words(rest_a) | zero_words(rest_b) << 4) & present;
                let middle = left + (more % 16).count_ones() as usize;
                write(compress_words(rest_a, more % 16), words.get_unchecked_mut(left..left + 4));
                write(compress_words(rest_b, more / 16), words.get_unchecked_mut(middle..middle + 4));
                write(compress_places(place, more as u8), places.get_unchecked_mut(left..left + 8));
                at += 8;
                left += more.count_ones() as usize;
            }
        }
        left
    }

    /// ```text
    /// for each 4 entries:
    ///     fit = the entries before `len` whose masks avoid `mask`
    ///     compress masks | mask and sums + addend by fit, and write them at `found`
    /// ```
    #[inline(always)]
    fn extend_disjoint<Low: LowBits>(
        self,
        Masked { masks, words: sums }: Masked<u64>,
        mask: u64,
        addend: u64,
        Destination { masks: to_masks, words: to_sums }: Destination<&mut [Low]>,
    ) -> usize {
        let len = masks.len();
        let room = len + OVERHANG;
        let sums = &sums[..len];
        let to_masks = &mut to_masks[..room];
        let to_sums = &mut to_sums[..room];
        let mask = self.splat_word(mask);
        let addend = self.splat_word(addend);
        // Each entry's place less `len`, which is negative where there is an entry.
        let mut present = self.add_words(cast([0u64, 1, 2, 3]), self.splat_word((len as u64).wrapping_neg()));
        let mut at = 0;
        let mut found = 0;
        while at < len {
            // SAFETY: `self` proves that the processor has these instructions. The loads are masked to the
            // entries before `len`, and `found` is at most `at`, so each store ends before `room`.
            unsafe {
                let masks = _mm256_maskload_epi64(masks.as_ptr().add(at).cast(), present);
                let sums = _mm256_maskload_epi64(sums.as_ptr().add(at).cast(), present);
                let fit = zero_words(self.and(masks, mask)) & word_signs(present);
                let masks = compress_words(self.or(masks, mask), fit);
                let sums = compress_words(self.add_words(sums, addend), fit);
                match size_of::<Low>() {
                    8 => write(masks, to_masks.get_unchecked_mut(found..found + 4)),
                    _ => write(low_halves(masks), to_masks.get_unchecked_mut(found..found + 4)),
                }
                write(sums, to_sums.get_unchecked_mut(found..found + 4));
                present = self.add_words(present, self.splat_word(4));
                at += 4;
                found += fit.count_ones() as usize;
            }
        }
        found
    }
}

/// For each choice of four words, the places of their halves in rising order.
static CHOSEN_HALVES: [__m256i; 16] = {
    let mut table = [[0u32; 8]; 16];
    let mut entry = 0;
    while entry < 16 * 8 {
        table[entry / 8][entry % 8] = 2 * BIT_POSITIONS[entry / 8][entry % 8 / 2] as u32 + entry as u32 % 2;
        entry += 1;
    }
    bytemuck::must_cast(table)
};

/// Moves the `chosen` words to the front.
#[inline]
#[target_feature(enable = "avx2")]
fn compress_words(words: __m256i, chosen: u32) -> __m256i {
    _mm256_permutevar8x32_epi32(words, CHOSEN_HALVES[chosen as usize % 16])
}

/// Moves the `chosen` 16-bit integers to the front.
#[inline]
#[target_feature(enable = "avx2")]
fn compress_places(places: __m128i, chosen: u8) -> __m128i {
    // Integer `p` is the bytes 2p and 2p + 1. The product puts 2p in both bytes, and the OR adds the 1.
    let low_bytes = _mm_mullo_epi16(cast(BIT_POSITIONS[usize::from(chosen)]), _mm_set1_epi16(0x0202));
    _mm_shuffle_epi8(places, _mm_or_si128(low_bytes, _mm_set1_epi16(0x0100)))
}

/// The low 32 bits of each word.
#[inline]
#[target_feature(enable = "avx2")]
fn low_halves(words: __m256i) -> __m128i {
    let first = _mm256_castsi256_si128(words);
    let second = _mm256_extracti128_si256(words, 1);
    cast(_mm_shuffle_ps(cast(first), cast(second), LOW_HALVES))
}

/// A bit for each word that is negative.
#[inline]
#[target_feature(enable = "avx2")]
fn word_signs(words: __m256i) -> u32 {
    _mm256_movemask_pd(_mm256_castsi256_pd(words)) as u32
}

/// A bit for each word that is zero.
#[inline]
#[target_feature(enable = "avx2")]
fn zero_words(words: __m256i) -> u32 {
    word_signs(_mm256_cmpeq_epi64(words, _mm256_setzero_si256()))
}

/// The position of the only bit of each of eight words.
///
/// The half that has the bit converts to a float exactly, and its exponent is the position in that half. If the low
/// half is empty, 32 is added.
#[inline]
#[target_feature(enable = "avx2")]
fn positions_of_lone_bits(a: __m256i, b: __m256i) -> __m256i {
    let a = _mm256_castsi256_ps(a);
    let b = _mm256_castsi256_ps(b);
    let low = _mm256_castps_si256(_mm256_shuffle_ps(a, b, LOW_HALVES));
    let high = _mm256_castps_si256(_mm256_shuffle_ps(a, b, HIGH_HALVES));
    let exponents =
        _mm256_srli_epi32(_mm256_castps_si256(_mm256_cvtepi32_ps(_mm256_or_si256(low, high))), FRACTION_BITS);
    // Bit 31 converts to a negative float, whose sign lies above the exponent and is masked off.
    let in_half = _mm256_and_si256(
        _mm256_sub_epi32(exponents, _mm256_set1_epi32(EXPONENT_BIAS)),
        _mm256_set1_epi32(31),
    );
    let half = _mm256_and_si256(_mm256_cmpeq_epi32(low, _mm256_setzero_si256()), _mm256_set1_epi32(32));
    _mm256_permute4x64_epi64(_mm256_or_si256(half, in_half), SWAP_MIDDLE_WORDS)
}

/// The signs of 32 integers, in order.
#[inline]
#[target_feature(enable = "avx2")]
fn sign_bits([a, b, c, d]: [__m256i; 4]) -> u32 {
    let bytes = _mm256_packs_epi16(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d));
    // Narrowing works on each 128-bit half alone, so the runs of four bytes are put back in order.
    _mm256_movemask_epi8(_mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))) as u32
}
