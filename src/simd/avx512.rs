//! 512-bit vectors, with nothing newer than Skylake has. Compression goes to a register and is then
//! stored, since compressing to memory crawls on Zen 4.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::avx2::Avx2;
use super::{FLAGS, JoinOps, Simd, WaveOps, intrinsics, nibble_counts, read, write};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(());

impl Avx512 {
    pub(crate) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        Avx2::detect().and(present.then_some(Self(())))
    }
}

impl Simd for Avx512 {
    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx2,bmi1,bmi2,popcnt")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` found these features before it made `self`.
        unsafe { enabled(work) }
    }
}

impl WaveOps for Avx512 {
    const BOARDS: usize = 16;
    type Masks = __m512i;
    type Choice = __mmask16;

    #[inline(always)]
    fn load(self, from: &[u32]) -> __m512i {
        read(from)
    }

    #[inline(always)]
    fn choose(self, boards: u32) -> __mmask16 {
        boards as __mmask16
    }

    intrinsics! {
        fn splat(mask: u32) -> __m512i { _mm512_set1_epi32(mask as i32) }
        fn union(a: __m512i, b: __m512i) -> __m512i { _mm512_or_si512(a, b) }
        fn without(a: __m512i, b: __m512i) -> __m512i { _mm512_andnot_si512(b, a) }
        fn lowest_bit(masks: __m512i) -> __m512i {
            _mm512_and_si512(masks, _mm512_sub_epi32(_mm512_setzero_si512(), masks))
        }
        fn shift_up(masks: __m512i) -> __m512i { _mm512_slli_epi32(masks, 1) }
        fn shift_down(masks: __m512i) -> __m512i { _mm512_srli_epi32(masks, 1) }
        fn nonempty(masks: __m512i) -> u32 { _mm512_test_epi32_mask(masks, masks).into() }
        fn store_chosen(choice: __mmask16, masks: __m512i, to: &mut [u32]) {
            // Merging into the source avoids the zeroing form's false dependency on Zen 4 and 5.
            write(_mm512_mask_compress_epi32(masks, choice, masks), to)
        }
    }
}

impl JoinOps for Avx512 {
    type Bits = __m512i;

    intrinsics! {
        fn and(a: __m512i, b: __m512i) -> __m512i { _mm512_and_si512(a, b) }
        fn or(a: __m512i, b: __m512i) -> __m512i { _mm512_or_si512(a, b) }
        fn xor(a: __m512i, b: __m512i) -> __m512i { _mm512_xor_si512(a, b) }
        fn and_not(a: __m512i, b: __m512i) -> __m512i { _mm512_andnot_si512(b, a) }
        fn add3(a: __m512i, b: __m512i, c: __m512i) -> (__m512i, __m512i) {
            const PARITY: i32 = 0x96;
            // The carry from two addends and the sum, so that each instruction can overwrite an input.
            const CARRY_GIVEN_SUM: i32 = 0xd4;
            let sum = _mm512_ternarylogic_epi32(a, b, c, PARITY);
            (sum, _mm512_ternarylogic_epi32(b, c, sum, CARRY_GIVEN_SUM))
        }
        fn count_bits<const WEIGHT: u8>(bits: __m512i) -> __m512i {
            let counts = cast([const { nibble_counts(WEIGHT) }; 4]);
            let nibble = _mm512_set1_epi8(15);
            _mm512_add_epi8(
                _mm512_shuffle_epi8(counts, _mm512_and_si512(bits, nibble)),
                _mm512_shuffle_epi8(counts, _mm512_and_si512(_mm512_srli_epi16(bits, 4), nibble)),
            )
        }
        fn add_saturating(a: __m512i, b: __m512i) -> __m512i { _mm512_adds_epu8(a, b) }
        fn max_bytes(a: __m512i, b: __m512i) -> __m512i { _mm512_max_epu8(a, b) }
        fn zip_bytes(a: __m512i, b: __m512i) -> [__m512i; 2] {
            [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)]
        }
        fn flag_nonzero(vectors: &[__m512i]) -> u32 {
            let mut flags = [0; 4];
            for (flags, &words) in flags.iter_mut().zip(&vectors[..4]) {
                *flags = _mm512_test_epi64_mask(words, words);
            }
            u32::from_le_bytes(flags)
        }
        fn flag_disjoint(keys: &[u32; FLAGS], mask: u32) -> u32 {
            let ([low, high], mask): ([__m512i; 2], _) = (read(keys), _mm512_set1_epi32(mask as i32));
            u32::from(_mm512_testn_epi32_mask(low, mask)) | u32::from(_mm512_testn_epi32_mask(high, mask)) << 16
        }
    }
}
