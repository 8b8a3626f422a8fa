//! 256-bit vectors. Compression goes through tables, since PEXT crawls on Zen 2.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{BIT_POSITIONS, FLAGS, JoinOps, NIBBLE_COUNTS, Simd, WaveOps, intrinsics, read, write};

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
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found these features before it made `self`.
        unsafe { enabled(work) }
    }
}

impl WaveOps for Avx2 {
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
        fn zip_bytes(a: __m256i, b: __m256i) -> [__m256i; 2] {
            [_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b)]
        }
        fn zip_integers(a: __m256i, b: __m256i) -> [__m256i; 2] {
            let (low, high) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
            [_mm256_permute2x128_si256(low, high, 0x20), _mm256_permute2x128_si256(low, high, 0x31)]
        }
        fn flag_nonzero(vectors: &[__m256i]) -> u32 {
            let mut zero = [_mm256_setzero_si256(); 4];
            for (zero, two) in zero.iter_mut().zip(vectors[..8].chunks_exact(2)) {
                let packed = _mm256_packs_epi32(_mm256_cmpeq_epi64(two[0], *zero), _mm256_cmpeq_epi64(two[1], *zero));
                *zero = _mm256_permute4x64_epi64(packed, 0b11_01_10_00);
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
        // SAFETY: `self` proves that the processor has these instructions.
        unsafe { _mm256_sad_epu8(self.count_bits(words), _mm256_setzero_si256()) }
    }
}

/// The signs of 32 integers, in order.
#[inline]
#[target_feature(enable = "avx2")]
fn sign_bits([a, b, c, d]: [__m256i; 4]) -> u32 {
    let bytes = _mm256_packs_epi16(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d));
    _mm256_movemask_epi8(_mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))) as u32
}
