//! The vector operations on AVX-512's vectors. Skylake's instructions suffice, and a few steps use Ice Lake's where they
//! are present.
//!
//! To *compress* a vector is to move its chosen elements to the front. The result goes to a register and is then stored,
//! since compressing to memory is very slow on Zen 4. Each compression merges into its source, since the zeroing form has
//! a false dependency on Zen 4 and 5.

use std::arch::x86_64::*;
use std::convert::identity;

use bytemuck::cast;

use super::avx2::Avx2;
use super::common::{Destination, FLAGS, LowBits, Masked, NIBBLE_COUNTS, OVERHANG, intrinsics, read, write};
use super::hot_loop::HotLoop;
use super::ops::{JoinOps, PickOps, Simd, SweepOps};
use super::places::Picks;

/// The proof that this processor has Skylake's AVX-512. With `ICE_LAKE`, the processor can also count the bits of
/// bytes and words and compress 16-bit integers, as Zen 4 can too.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512<const ICE_LAKE: bool>(());

impl<const ICE_LAKE: bool> Avx512<ICE_LAKE> {
    pub(crate) fn detect() -> Option<Self> {
        let skylake = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        let ice_lake = is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512bitalg")
            && is_x86_feature_detected!("avx512vpopcntdq");
        Avx2::detect().and((skylake && (ice_lake || !ICE_LAKE)).then_some(Self(())))
    }
}

impl<const ICE_LAKE: bool> Simd for Avx512<ICE_LAKE> {
    #[inline(always)]
    fn enable<L: HotLoop, R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: `detect` found these features before it made `self`.
        unsafe { if ICE_LAKE { L::ice_lake(work) } else { L::skylake(work) } }
    }
}

impl<const ICE_LAKE: bool> SweepOps for Avx512<ICE_LAKE> {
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
            write(_mm512_mask_compress_epi32(masks, choice, masks), to)
        }
    }
}

impl<const ICE_LAKE: bool> PickOps for Avx512<ICE_LAKE> {
    const PLACE_BITS: u32 = 4;

    intrinsics! {
        fn common(a: __m512i, b: __m512i) -> __m512i { _mm512_and_si512(a, b) }
        fn shift_down_by(masks: __m512i, by: u32) -> __m512i { _mm512_srl_epi32(masks, _mm_cvtsi32_si128(by as i32)) }
        fn halve(masks: __m512i) -> __m512i { _mm512_srli_epi16(masks, 1) }
        fn pick(table: &[u32; 16], places: __m512i) -> __m512i { _mm512_permutexvar_epi32(places, read(table)) }
        fn pick_by_bit(table: &[u32; 32], lone_bits: __m512i) -> __m512i {
            let [low, high] = read(table);
            // A lone bit's position is 31 less the zeros above it, which is their number XOR 31.
            _mm512_permutex2var_epi32(low, _mm512_xor_si512(_mm512_lzcnt_epi32(lone_bits), _mm512_set1_epi32(31)), high)
        }
    }

    #[inline(always)]
    fn store(self, masks: __m512i, to: &mut [u32]) {
        write(masks, to);
    }
}

impl<const ICE_LAKE: bool> JoinOps for Avx512<ICE_LAKE> {
    type Bits = __m512i;
    const LOADS_BEAT_SHIFTS: bool = !ICE_LAKE;

    intrinsics! {
        fn and(a: __m512i, b: __m512i) -> __m512i { _mm512_and_si512(a, b) }
        fn or(a: __m512i, b: __m512i) -> __m512i { _mm512_or_si512(a, b) }
        fn xor(a: __m512i, b: __m512i) -> __m512i { _mm512_xor_si512(a, b) }
        fn and_not(a: __m512i, b: __m512i) -> __m512i { _mm512_andnot_si512(b, a) }
        fn add3(a: __m512i, b: __m512i, c: __m512i) -> (__m512i, __m512i) {
            // Each constant is the truth table of a function of three bits.
            const PARITY: i32 = 0x96;
            // The carry from two addends and the sum, so that each instruction can overwrite an input.
            const CARRY_GIVEN_SUM: i32 = 0xd4;
            let sum = _mm512_ternarylogic_epi32(a, b, c, PARITY);
            (sum, _mm512_ternarylogic_epi32(b, c, sum, CARRY_GIVEN_SUM))
        }
        fn count_bits(bits: __m512i) -> __m512i {
            if ICE_LAKE {
                return _mm512_popcnt_epi8(bits);
            }
            let counts = cast([NIBBLE_COUNTS; 4]);
            let nibble = _mm512_set1_epi8(15);
            _mm512_add_epi8(
                _mm512_shuffle_epi8(counts, _mm512_and_si512(bits, nibble)),
                _mm512_shuffle_epi8(counts, _mm512_and_si512(_mm512_srli_epi16(bits, 4), nibble)),
            )
        }
        fn add_saturating(a: __m512i, b: __m512i) -> __m512i { _mm512_adds_epu8(a, b) }
        fn max_bytes(a: __m512i, b: __m512i) -> __m512i { _mm512_max_epu8(a, b) }
        fn add_words(a: __m512i, b: __m512i) -> __m512i { _mm512_add_epi64(a, b) }
        fn shift_words_up(words: __m512i, by: u8) -> __m512i { _mm512_sll_epi64(words, _mm_cvtsi32_si128(by.into())) }
        fn shift_words_down(words: __m512i, by: u8) -> __m512i { _mm512_srl_epi64(words, _mm_cvtsi32_si128(by.into())) }
        fn multiply_low_halves(a: __m512i, b: __m512i) -> __m512i { _mm512_mul_epu32(a, b) }
        fn multiply_and_add_pairs(a: __m512i, b: __m512i) -> __m512i { _mm512_madd_epi16(a, b) }
        fn zip_bytes(a: __m512i, b: __m512i) -> [__m512i; 2] {
            [_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b)]
        }
        fn zip_integers(a: __m512i, b: __m512i) -> [__m512i; 2] {
            // The permutation numbers the integers of `a` from 0, and those of `b` from 16.
            let first: [u32; 16] = std::array::from_fn(|place| (place % 2 * 16 + place / 2) as u32);
            let second = _mm512_add_epi32(cast(first), _mm512_set1_epi32(8));
            [_mm512_permutex2var_epi32(a, cast(first), b), _mm512_permutex2var_epi32(a, second, b)]
        }
        fn flag_nonzero(vectors: &[__m512i]) -> u32 {
            let mut flags = [0; 4];
            for (flags, &words) in flags.iter_mut().zip(&vectors[..4]) {
                *flags = _mm512_test_epi64_mask(words, words);
            }
            u32::from_le_bytes(flags)
        }
        fn flag_disjoint(keys: &[u32; FLAGS], mask: u32) -> u32 {
            let [low, high]: [__m512i; 2] = read(keys);
            let mask = _mm512_set1_epi32(mask as i32);
            u32::from(_mm512_testn_epi32_mask(low, mask)) | u32::from(_mm512_testn_epi32_mask(high, mask)) << 16
        }
    }

    #[inline(always)]
    fn count_words(self, words: __m512i) -> __m512i {
        // SAFETY: `self` proves that the processor has these instructions.
        unsafe {
            if ICE_LAKE {
                _mm512_popcnt_epi64(words)
            } else {
                _mm512_sad_epu8(self.count_bits(words), _mm512_setzero_si512())
            }
        }
    }

    /// Compresses a vector of consecutive places by their flags: 32 at a time, or on Skylake 16 that are then narrowed.
    #[inline(always)]
    fn list_places(self, flags: &[u32], places: &mut [u16]) -> usize {
        let places = &mut places[..flags.len() * FLAGS];
        if !ICE_LAKE {
            let mut found = 0;
            let mut next = cast(std::array::from_fn::<_, 16, _>(|place| place as u32));
            for &half in bytemuck::cast_slice::<_, u16>(flags) {
                // SAFETY: `self` proves that the processor has these instructions. `found` is at most the
                // number of flags before these 16, and all have room.
                unsafe {
                    let listed = _mm512_cvtepi32_epi16(_mm512_mask_compress_epi32(next, half, next));
                    write(listed, places.get_unchecked_mut(found..found + 16));
                    next = _mm512_add_epi32(next, _mm512_set1_epi32(16));
                }
                found += half.count_ones() as usize;
            }
            return found;
        }
        let mut found = 0;
        let mut next = cast(std::array::from_fn::<_, FLAGS, _>(|place| place as u16));
        for &word in flags {
            // SAFETY: `self` proves that the processor has these instructions. `found` is at most the
            // number of flags before this word, and all have room.
            unsafe {
                write(
                    _mm512_mask_compress_epi16(next, word, next),
                    places.get_unchecked_mut(found..found + FLAGS),
                );
                next = _mm512_add_epi16(next, _mm512_set1_epi16(FLAGS as i16));
            }
            found += word.count_ones() as usize;
        }
        found
    }

    /// Compresses the entries themselves, and so needs no list of places.
    ///
    /// ```text
    /// for each 16 entries, and then once for those that are left:
    ///     fit = the keys that avoid `mask`
    ///     compress the keys, and each 8 of the words, by fit, and write them at `found`
    /// ```
    #[inline(always)]
    fn keep_disjoint(
        self,
        Masked { masks: keys, words }: Masked<u32>,
        mask: u32,
        Destination { masks: to_keys, words: to_words }: Destination<Option<&mut [u32]>>,
        _: &mut Picks,
    ) -> usize {
        let words = &words[..keys.len()];
        let room = keys.len() + FLAGS;
        let mut to_keys = to_keys.map(|keys| &mut keys[..room]);
        let to_words = &mut to_words[..room];
        let whole = keys.len() / 16 * 16;
        let mut found = 0;
        // SAFETY: `self` proves that the processor has these instructions. The last loads are masked to the
        // entries that are left. `found` is at most the entries before these 16, so each store ends before `room`.
        unsafe {
            let mask = _mm512_set1_epi32(mask as i32);
            // A closure can take an attribute only as an argument, which is all that `identity` is for.
            let mut keep = identity(
                #[inline(always)]
                |fit: u16, keys: __m512i, [low, high]: [__m512i; 2]| {
                    if let Some(to_keys) = &mut to_keys {
                        write(
                            _mm512_mask_compress_epi32(keys, fit, keys),
                            to_keys.get_unchecked_mut(found..found + 16),
                        );
                    }
                    let middle = found + (fit as u8).count_ones() as usize;
                    write(
                        _mm512_mask_compress_epi64(low, fit as u8, low),
                        to_words.get_unchecked_mut(found..found + 8),
                    );
                    write(
                        _mm512_mask_compress_epi64(high, (fit >> 8) as u8, high),
                        to_words.get_unchecked_mut(middle..middle + 8),
                    );
                    found += fit.count_ones() as usize;
                },
            );
            for (keys, words) in keys.chunks_exact(16).zip(words.chunks_exact(16)) {
                keep(_mm512_testn_epi32_mask(read(keys), mask), read(keys), read(words));
            }
            let present = (1u16 << (keys.len() - whole)) - 1;
            let keys = _mm512_maskz_loadu_epi32(present, keys.as_ptr().add(whole).cast());
            let low = _mm512_maskz_loadu_epi64(present as u8, words.as_ptr().add(whole).cast());
            let high =
                _mm512_maskz_loadu_epi64((present >> 8) as u8, words.as_ptr().wrapping_add(whole + 8).cast());
            keep(_mm512_mask_testn_epi32_mask(present, keys, mask), keys, [low, high]);
        }
        found
    }

    /// ```text
    /// for each 8 words:
    ///     taken = 64 × place + 63 - the zeros above the lowest bit, which is word & !(word - 1)
    ///     rest = word & (word - 1)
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
                let present = _bzhi_u32(u32::MAX, (len - at).min(8) as u32) as __mmask8;
                let word: __m512i = read(words.get_unchecked(at..at + 8));
                let place = _mm256_cvtepu16_epi32(read(places.get_unchecked(at..at + 8)));
                let less = _mm512_sub_epi64(word, _mm512_set1_epi64(1));
                let zeros_above = _mm512_cvtepi64_epi32(_mm512_lzcnt_epi64(_mm512_andnot_si512(less, word)));
                let position = _mm256_xor_si256(zeros_above, _mm256_set1_epi32(63));
                write(
                    _mm256_or_si256(_mm256_slli_epi32(place, 6), position),
                    taken.get_unchecked_mut(at..at + 8),
                );
                let rest = _mm512_and_si512(word, less);
                let more = _mm512_mask_test_epi64_mask(present, word, less);
                write(_mm512_mask_compress_epi64(rest, more, rest), words.get_unchecked_mut(left..left + 8));
                write(
                    _mm256_cvtepi32_epi16(_mm256_mask_compress_epi32(place, more, place)),
                    places.get_unchecked_mut(left..left + 8),
                );
                at += 8;
                left += more.count_ones() as usize;
            }
        }
        left
    }

    /// ```text
    /// for each 8 entries:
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
        let mut at = 0;
        let mut found = 0;
        while at < len {
            // SAFETY: `self` proves that the processor has these instructions. The loads are masked to the
            // entries before `len`, and `found` is at most `at`, so each store ends before `room`.
            unsafe {
                let present = _bzhi_u32(u32::MAX, (len - at).min(8) as u32) as __mmask8;
                let masks = _mm512_maskz_loadu_epi64(present, masks.as_ptr().add(at).cast());
                let sums = _mm512_maskz_loadu_epi64(present, sums.as_ptr().add(at).cast());
                let fit = _mm512_mask_testn_epi64_mask(present, masks, _mm512_set1_epi64(mask as i64));
                let masks = _mm512_or_si512(masks, _mm512_set1_epi64(mask as i64));
                let sums = _mm512_add_epi64(sums, _mm512_set1_epi64(addend as i64));
                let masks = _mm512_mask_compress_epi64(masks, fit, masks);
                let to_masks = to_masks.get_unchecked_mut(found..found + 8);
                if size_of::<Low>() == 8 {
                    write(masks, to_masks)
                } else {
                    write(_mm512_cvtepi64_epi32(masks), to_masks)
                }
                write(
                    _mm512_mask_compress_epi64(sums, fit, sums),
                    to_sums.get_unchecked_mut(found..found + 8),
                );
                at += 8;
                found += fit.count_ones() as usize;
            }
        }
        found
    }
}
