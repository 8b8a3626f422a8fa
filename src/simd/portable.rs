//! Plain Rust for any processor. The join works on a few machine words at a time, in loops that the
//! compiler can turn into whatever vectors the baseline has.

use std::array::from_fn;

use super::common::{FLAGS, read, write};
use super::hot_loop::HotLoop;
use super::ops::{JoinOps, PickOps, Simd, SweepOps};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Simd for Portable {
    #[inline(never)]
    fn enable<L: HotLoop, R>(self, work: impl FnOnce() -> R) -> R {
        L::baseline(work)
    }
}

/// A vector is one board. Its mask is always stored, so the search still has no branch for each node.
impl SweepOps for Portable {
    const BOARDS: usize = 1;
    type Masks = u32;
    type Choice = ();

    #[inline(always)]
    fn splat(self, mask: u32) -> u32 {
        mask
    }
    #[inline(always)]
    fn load(self, from: &[u32]) -> u32 {
        read(from)
    }
    #[inline(always)]
    fn union(self, a: u32, b: u32) -> u32 {
        a | b
    }
    #[inline(always)]
    fn without(self, a: u32, b: u32) -> u32 {
        a & !b
    }
    #[inline(always)]
    fn lowest_bit(self, mask: u32) -> u32 {
        mask & mask.wrapping_neg()
    }
    #[inline(always)]
    fn shift_up(self, mask: u32) -> u32 {
        mask << 1
    }
    #[inline(always)]
    fn shift_down(self, mask: u32) -> u32 {
        mask >> 1
    }
    #[inline(always)]
    fn nonempty(self, mask: u32) -> u32 {
        u32::from(mask != 0)
    }
    #[inline(always)]
    fn choose(self, _: u32) {}
    #[inline(always)]
    fn store_chosen(self, (): (), mask: u32, to: &mut [u32]) {
        write(mask, to);
    }
}

impl PickOps for Portable {
    const PLACE_BITS: u32 = 4;

    #[inline(always)]
    fn common(self, a: u32, b: u32) -> u32 {
        a & b
    }
    #[inline(always)]
    fn shift_down_by(self, mask: u32, by: u32) -> u32 {
        mask >> by
    }
    #[inline(always)]
    fn halve(self, mask: u32) -> u32 {
        // The constant drops the bit that would cross from the high half into the low.
        mask >> 1 & 0x7fff_7fff
    }
    #[inline(always)]
    fn store(self, mask: u32, to: &mut [u32]) {
        write(mask, to);
    }
    #[inline(always)]
    fn pick(self, table: &[u32; 16], place: u32) -> u32 {
        table[place as usize % 16]
    }
    #[inline(always)]
    fn pick_by_bit(self, table: &[u32; 32], lone_bit: u32) -> u32 {
        table[lone_bit.trailing_zeros() as usize % 32]
    }
}

/// The join's vector. The alignment lets baseline x86 take its halves straight from memory.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Words([u64; 4]);

impl Words {
    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        Self(from_fn(|word| combine(self.0[word], other.0[word])))
    }

    #[inline(always)]
    fn zip_bytes(self, other: Self, combine: impl Fn(u8, u8) -> u8) -> Self {
        let [a, b]: [[u8; 32]; 2] = bytemuck::cast([self, other]);
        bytemuck::cast::<[u8; 32], Self>(from_fn(|byte| combine(a[byte], b[byte])))
    }
}

impl JoinOps for Portable {
    type Bits = Words;

    #[inline(always)]
    fn and(self, a: Words, b: Words) -> Words {
        a.zip(b, |a, b| a & b)
    }
    #[inline(always)]
    fn or(self, a: Words, b: Words) -> Words {
        a.zip(b, |a, b| a | b)
    }
    #[inline(always)]
    fn xor(self, a: Words, b: Words) -> Words {
        a.zip(b, |a, b| a ^ b)
    }
    #[inline(always)]
    fn and_not(self, a: Words, b: Words) -> Words {
        a.zip(b, |a, b| a & !b)
    }
    #[inline(always)]
    fn count_bits(self, bits: Words) -> Words {
        Words(bits.0.map(|word| {
            // Each step adds neighbouring counts: of single bits, then of pairs, then of nibbles.
            let twos = word - (word >> 1 & 0x5555_5555_5555_5555);
            let fours = (twos & 0x3333_3333_3333_3333) + (twos >> 2 & 0x3333_3333_3333_3333);
            (fours + (fours >> 4)) & 0x0f0f_0f0f_0f0f_0f0f
        }))
    }
    #[inline(always)]
    fn add_saturating(self, a: Words, b: Words) -> Words {
        a.zip_bytes(b, u8::saturating_add)
    }
    #[inline(always)]
    fn max_bytes(self, a: Words, b: Words) -> Words {
        a.zip_bytes(b, u8::max)
    }
    #[inline(always)]
    fn add_words(self, a: Words, b: Words) -> Words {
        a.zip(b, u64::wrapping_add)
    }
    #[inline(always)]
    fn shift_words_up(self, words: Words, by: u8) -> Words {
        Words(words.0.map(|word| word << by))
    }
    #[inline(always)]
    fn shift_words_down(self, words: Words, by: u8) -> Words {
        Words(words.0.map(|word| word >> by))
    }
    #[inline(always)]
    fn count_words(self, words: Words) -> Words {
        Words(words.0.map(|word| word.count_ones().into()))
    }
    #[inline(always)]
    fn multiply_low_halves(self, a: Words, b: Words) -> Words {
        a.zip(b, |a, b| u64::from(a as u32) * u64::from(b as u32))
    }
    #[inline(always)]
    fn multiply_and_add_pairs(self, a: Words, b: Words) -> Words {
        // The numbers are signed only so that baseline x86 can do this in one instruction.
        let [a, b]: [[i16; 16]; 2] = bytemuck::cast([a, b]);
        let products: [i32; 16] = from_fn(|place| i32::from(a[place]) * i32::from(b[place]));
        bytemuck::cast::<[i32; 8], Words>(from_fn(|pair| {
            products[2 * pair].wrapping_add(products[2 * pair + 1])
        }))
    }
    #[inline(always)]
    fn zip_bytes(self, a: Words, b: Words) -> [Words; 2] {
        let both: [[u8; 32]; 2] = bytemuck::cast([a, b]);
        let half = |start: usize| from_fn(|byte| both[byte % 2][byte / 16 * 16 + start + byte % 16 / 2]);
        bytemuck::cast::<[[u8; 32]; 2], _>([half(0), half(8)])
    }
    #[inline(always)]
    fn zip_integers(self, a: Words, b: Words) -> [Words; 2] {
        let both: [[u32; 8]; 2] = bytemuck::cast([a, b]);
        bytemuck::cast::<[u32; 16], _>(from_fn(|place| both[place % 2][place / 2]))
    }
    #[inline(always)]
    fn flag_nonzero(self, vectors: &[Words]) -> u32 {
        let words: &[u64] = bytemuck::cast_slice(&vectors[..FLAGS / 4]);
        bytes_to_flags(from_fn(|word| u8::from(words[word] != 0)))
    }
    #[inline(always)]
    fn flag_disjoint(self, keys: &[u32; FLAGS], mask: u32) -> u32 {
        bytes_to_flags(from_fn(|key| u8::from(keys[key] & mask == 0)))
    }
}

/// Multiplying by this moves bit 0 of each byte `i` of a word to bit 56 + `i`. No two partial products meet, so
/// nothing carries.
const LOW_BITS_TO_TOP_BYTE: u64 = 0x0102_0408_1020_4080;

/// Turns bytes of 0 or 1 into one bit each.
#[inline(always)]
fn bytes_to_flags(flags: [u8; FLAGS]) -> u32 {
    let eights = flags.as_chunks().0;
    u32::from_le_bytes(from_fn(|eight| {
        (u64::from_le_bytes(eights[eight]).wrapping_mul(LOW_BITS_TO_TOP_BYTE) >> 56) as u8
    }))
}
