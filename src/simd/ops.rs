//! The vector operations that the engines are written over: a trait for each.

use bytemuck::Pod;

use super::common::{Destination, FLAGS, LowBits, Masked, read};
use super::hot_loop::HotLoop;
use super::places::{self, Picks, gather, keep_first_flags};

/// An instruction set that this processor has.
pub(crate) trait Simd: Copy + Send + Sync + 'static {
    /// Runs `work` in the function that `L` has for this instruction set. Call it through `hot_loop!`.
    fn enable<L: HotLoop, R>(self, work: impl FnOnce() -> R) -> R;
}

/// What the backtracking engine needs: vectors of 32-bit masks, one for each board.
pub(crate) trait WaveOps: Simd {
    /// Boards in one vector.
    const BOARDS: usize;
    type Masks: Copy;
    /// A choice of boards, in the form that `store_chosen` takes.
    type Choice: Copy;

    fn splat(self, mask: u32) -> Self::Masks;
    fn load(self, from: &[u32]) -> Self::Masks;
    fn union(self, a: Self::Masks, b: Self::Masks) -> Self::Masks;
    /// The bits of `a` that are not in `b`.
    fn without(self, a: Self::Masks, b: Self::Masks) -> Self::Masks;
    fn lowest_bit(self, masks: Self::Masks) -> Self::Masks;
    fn shift_up(self, masks: Self::Masks) -> Self::Masks;
    fn shift_down(self, masks: Self::Masks) -> Self::Masks;
    /// One bit for each board whose mask is not empty.
    fn nonempty(self, masks: Self::Masks) -> u32;
    fn choose(self, boards: u32) -> Self::Choice;
    /// Writes the chosen boards' masks side by side. It may overwrite `BOARDS` entries.
    fn store_chosen(self, choice: Self::Choice, masks: Self::Masks, to: &mut [u32]);
}

/// What eighths need beside the masks of backtracking. Above all, tables that are read for each mask at once.
pub(crate) trait PickOps: WaveOps {
    /// The bits of a place that [`Self::pick`] reads, at most 4.
    const PLACE_BITS: u32;

    fn common(self, a: Self::Masks, b: Self::Masks) -> Self::Masks;
    /// Shifts each mask by less than 32.
    fn shift_down_by(self, masks: Self::Masks, by: u32) -> Self::Masks;
    /// Shifts the low and the high 16 bits of each mask down by one, each apart.
    fn halve(self, masks: Self::Masks) -> Self::Masks;
    fn store(self, masks: Self::Masks, to: &mut [u32]);
    /// The entry at the low [`Self::PLACE_BITS`] of each place.
    fn pick(self, table: &[u32; 16], places: Self::Masks) -> Self::Masks;
    /// The entry at the position of each mask's only bit. An empty mask gives any entry.
    fn pick_by_bit(self, table: &[u32; 32], lone_bits: Self::Masks) -> Self::Masks;
}

/// What the checkerboard join needs: vectors of bits, one for each lane, counted by the byte.
pub(crate) trait JoinOps: Simd {
    type Bits: Pod + Send + Sync;
    const BYTES: usize = size_of::<Self::Bits>();
    const WORDS: usize = Self::BYTES / 8;
    const LANES: usize = Self::BYTES * 8;
    /// Whether four 16-bit loads are quicker than one load and its shifts. They are on a core that is short
    /// of instruction slots, and not on one that is short of loads. Only for little-endian processors.
    const LOADS_BEAT_SHIFTS: bool = false;

    fn and(self, a: Self::Bits, b: Self::Bits) -> Self::Bits;
    fn or(self, a: Self::Bits, b: Self::Bits) -> Self::Bits;
    fn xor(self, a: Self::Bits, b: Self::Bits) -> Self::Bits;
    /// The bits of `a` that are not in `b`.
    fn and_not(self, a: Self::Bits, b: Self::Bits) -> Self::Bits;
    /// The number of bits in each byte.
    fn count_bits(self, bits: Self::Bits) -> Self::Bits;
    /// Adds bytes, stopping at 255.
    fn add_saturating(self, a: Self::Bits, b: Self::Bits) -> Self::Bits;
    fn max_bytes(self, a: Self::Bits, b: Self::Bits) -> Self::Bits;
    /// Adds 64-bit words, wrapping.
    fn add_words(self, a: Self::Bits, b: Self::Bits) -> Self::Bits;
    /// Shifts each word by a constant below 64.
    fn shift_words_up(self, words: Self::Bits, by: u8) -> Self::Bits;
    fn shift_words_down(self, words: Self::Bits, by: u8) -> Self::Bits;
    /// The number of bits in each word.
    fn count_words(self, words: Self::Bits) -> Self::Bits;
    fn multiply_low_halves(self, a: Self::Bits, b: Self::Bits) -> Self::Bits;
    /// Within each 16 bytes, zips the first halves of `a` and `b`, and then their second halves.
    fn zip_bytes(self, a: Self::Bits, b: Self::Bits) -> [Self::Bits; 2];
    /// Zips the 32-bit integers of the first halves of `a` and `b`, and then those of their second halves.
    fn zip_integers(self, a: Self::Bits, b: Self::Bits) -> [Self::Bits; 2];
    /// A bit for each of the first [`FLAGS`] 64-bit words that is not zero.
    fn flag_nonzero(self, vectors: &[Self::Bits]) -> u32;
    /// A bit for each key that avoids `mask`.
    fn flag_disjoint(self, keys: &[u32; FLAGS], mask: u32) -> u32;

    /// Hints that an entry will soon be read.
    #[inline(always)]
    fn prefetch<T>(self, entries: &[T], place: usize) {
        let _address = entries.as_ptr().wrapping_add(place);
        // SAFETY: every x86-64 processor has this instruction, and it faults on no address.
        #[cfg(target_arch = "x86_64")]
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
        }
    }

    /// A carry-save adder: the sum bits and the carry bits of three addends.
    #[inline(always)]
    fn add3(self, a: Self::Bits, b: Self::Bits, c: Self::Bits) -> (Self::Bits, Self::Bits) {
        let odd = self.xor(b, c);
        (self.xor(a, odd), self.or(self.and(b, c), self.and(a, odd)))
    }

    #[inline(always)]
    fn high_halves(self, words: Self::Bits) -> Self::Bits {
        self.shift_words_down(words, 32)
    }

    #[inline(always)]
    fn splat_word(self, word: u64) -> Self::Bits {
        read(&[word; 8])
    }

    /// The sum of all words, wrapping.
    #[inline(always)]
    fn sum_words(self, words: Self::Bits) -> u64 {
        bytemuck::cast_slice(&[words]).iter().fold(0, |sum, &word| u64::wrapping_add(sum, word))
    }

    /// Lists the places of the set bits, and returns how many there are. `places` has room for every flag,
    /// and those are at most 2¹⁶.
    #[inline(always)]
    fn list_places(self, flags: &[u32], places: &mut [u16]) -> usize {
        places::list(flags, places)
    }

    /// Copies the words whose keys avoid `mask`, and those keys too if they have a destination. Returns how
    /// many they are. There are at most 2¹⁶, and each destination has room for all and [`FLAGS`] more.
    #[inline(always)]
    fn keep_disjoint(
        self,
        Masked { masks: keys, words }: Masked<u32>,
        mask: u32,
        Destination { masks: to_keys, words: to_words }: Destination<Option<&mut [u32]>>,
        picks: &mut Picks,
    ) -> usize {
        let (words, (stretches, rest)) = (&words[..keys.len()], keys.as_chunks());
        if picks.flags.len() <= stretches.len() {
            picks.flags.resize(stretches.len() + 1, 0);
            picks.places.resize(picks.flags.len() * FLAGS, 0);
        }
        for (flags, stretch) in picks.flags.iter_mut().zip(stretches) {
            *flags = self.flag_disjoint(stretch, mask);
        }
        let mut last = [0; FLAGS];
        last[..rest.len()].copy_from_slice(rest);
        picks.flags[stretches.len()] = self.flag_disjoint(&last, mask);
        let found = self.list_places(keep_first_flags(&mut picks.flags, keys.len()), &mut picks.places);
        // SAFETY: only the first `keys.len()` flags were listed, and `words` is as long.
        unsafe {
            gather(words, &picks.places[..found], to_words);
            if let Some(to_keys) = to_keys {
                gather(keys, &picks.places[..found], to_keys);
            }
        }
        found
    }

    /// Takes the lowest bit from each of the first `len` words, none of which is zero, and lists it in `taken`
    /// as 64 × the word's place + its position. The words that have more bits move to the front, with their
    /// places, and it returns how many they are. Each slice has room for `len` and `OVERHANG` more.
    #[inline(always)]
    fn take_lowest_bits(self, len: usize, words: &mut [u64], places: &mut [u16], taken: &mut [u32]) -> usize {
        let (words, places, mut left) = (&mut words[..len], &mut places[..len], 0);
        for (at, taken) in taken[..len].iter_mut().enumerate() {
            let (word, place) = (words[at], places[at]);
            *taken = u32::from(place) * 64 + word.trailing_zeros();
            (words[left], places[left]) = (word & word.wrapping_sub(1), place);
            left += usize::from(word & word.wrapping_sub(1) != 0);
        }
        left
    }

    /// Copies the entries whose masks avoid `mask`, with that mask set and `addend` added to their sums.
    /// Returns how many they are. The destination has room for all, and for `OVERHANG` more.
    #[inline(always)]
    fn extend_disjoint<Low: LowBits>(
        self,
        Masked { masks, words: sums }: Masked<u64>,
        mask: u64,
        addend: u64,
        Destination { masks: to_masks, words: to_sums }: Destination<&mut [Low]>,
    ) -> usize {
        let (mut found, to_sums) = (0, &mut to_sums[..to_masks.len()]);
        for (&own, &sum) in masks.iter().zip(sums) {
            (to_masks[found], to_sums[found]) = (Low::of(own | mask), sum + addend);
            found += usize::from(own & mask == 0);
        }
        found
    }
}
