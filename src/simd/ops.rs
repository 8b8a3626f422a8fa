//! The vector operations that the engines are written over, as a trait for each use.
//!
//! [`SweepOps`] and [`PickOps`] see a vector as 32-bit *masks*. [`JoinOps`] sees it as bits, bytes or 64-bit *words*.
//! A *flag* is one bit that tells whether an entry of a list passed a test, and a *place* is an index in a list or table.
//!
//! The filters at the end keep entries that pass unpredictably, so a branch for each would often be mispredicted. They
//! write every entry, and move on only past one that passes. Their bodies here serve any instruction set that has no
//! faster way.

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
pub(crate) trait SweepOps: Simd {
    /// The boards, and so the masks, in one vector.
    const BOARDS: usize;
    type Masks: Copy;
    /// A choice of boards, in the form that `store_chosen` takes.
    type Choice: Copy;

    /// The same mask for every board.
    fn splat(self, mask: u32) -> Self::Masks;
    /// The first `BOARDS` masks of `from`.
    fn load(self, from: &[u32]) -> Self::Masks;
    fn union(self, a: Self::Masks, b: Self::Masks) -> Self::Masks;
    /// The bits of `a` that are not in `b`.
    fn without(self, a: Self::Masks, b: Self::Masks) -> Self::Masks;
    /// The lowest set bit of each mask, which is `mask & -mask`. An empty mask stays empty.
    fn lowest_bit(self, masks: Self::Masks) -> Self::Masks;
    /// Each mask `<< 1`.
    fn shift_up(self, masks: Self::Masks) -> Self::Masks;
    /// Each mask `>> 1`.
    fn shift_down(self, masks: Self::Masks) -> Self::Masks;
    /// One bit for each board whose mask is not empty.
    fn nonempty(self, masks: Self::Masks) -> u32;
    /// Prepares to store the `boards` that have a bit. One choice serves all the masks of those boards.
    fn choose(self, boards: u32) -> Self::Choice;
    /// Writes the chosen boards' masks side by side. The rest of the first `BOARDS` entries may be overwritten.
    fn store_chosen(self, choice: Self::Choice, masks: Self::Masks, to: &mut [u32]);
}

/// What the route by eighths needs beyond [`SweepOps`]: above all, small tables that every mask of a vector looks
/// up at once.
pub(crate) trait PickOps: SweepOps {
    /// The bits of a place that [`Self::pick`] reads, at most 4.
    const PLACE_BITS: u32;

    /// The bits that are in both `a` and `b`.
    fn common(self, a: Self::Masks, b: Self::Masks) -> Self::Masks;
    /// Shifts each mask down by less than 32.
    fn shift_down_by(self, masks: Self::Masks, by: u32) -> Self::Masks;
    /// Shifts the low and the high 16 bits of each mask down by one, each apart.
    fn halve(self, masks: Self::Masks) -> Self::Masks;
    /// Overwrites the first `BOARDS` entries of `to`.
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
    /// Whether four 16-bit loads are quicker than one load and its shifts. Loads win on a core that is short
    /// of instruction slots, and lose on one that is short of loads. Only a little-endian processor may say so.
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
    /// The 64-bit product of the low 32 bits of each word of `a` and of `b`.
    fn multiply_low_halves(self, a: Self::Bits, b: Self::Bits) -> Self::Bits;
    /// In each 32-bit integer, the product of the low 16 bits of `a` and `b`, plus that of their high 16 bits. Each of
    /// those four numbers must be below 2¹⁵.
    fn multiply_and_add_pairs(self, a: Self::Bits, b: Self::Bits) -> Self::Bits;
    /// Within each 16 bytes, zips the first halves of `a` and `b`, and then their second halves.
    fn zip_bytes(self, a: Self::Bits, b: Self::Bits) -> [Self::Bits; 2];
    /// Zips the 32-bit integers of the first halves of `a` and `b`, and then those of their second halves.
    fn zip_integers(self, a: Self::Bits, b: Self::Bits) -> [Self::Bits; 2];
    /// A flag for each of the first [`FLAGS`] 64-bit words that is not zero.
    fn flag_nonzero(self, vectors: &[Self::Bits]) -> u32;
    /// A flag for each key that shares no bit with `mask`.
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

    /// The high 32 bits of each word, moved to its low half.
    #[inline(always)]
    fn high_halves(self, words: Self::Bits) -> Self::Bits {
        self.shift_words_down(words, 32)
    }

    /// A vector with `word` in every word. Eight words fill the widest vector.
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
    ///
    /// ```text
    /// flags  = for each key, whether key & mask == 0
    /// places = the places of the set flags
    /// for each of the places: copy its word, and its key
    /// ```
    #[inline(always)]
    fn keep_disjoint(
        self,
        Masked { masks: keys, words }: Masked<u32>,
        mask: u32,
        Destination { masks: to_keys, words: to_words }: Destination<Option<&mut [u32]>>,
        picks: &mut Picks,
    ) -> usize {
        let words = &words[..keys.len()];
        let (chunks, rest) = keys.as_chunks();
        if picks.flags.len() <= chunks.len() {
            picks.flags.resize(chunks.len() + 1, 0);
            picks.places.resize(picks.flags.len() * FLAGS, 0);
        }
        for (flags, chunk) in picks.flags.iter_mut().zip(chunks) {
            *flags = self.flag_disjoint(chunk, mask);
        }
        // The last chunk is filled up with zeros, whose flags are cleared below.
        let mut last = [0; FLAGS];
        last[..rest.len()].copy_from_slice(rest);
        picks.flags[chunks.len()] = self.flag_disjoint(&last, mask);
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
    /// places, and their number is returned. Each slice has room for `len` and `OVERHANG` more.
    #[inline(always)]
    fn take_lowest_bits(self, len: usize, words: &mut [u64], places: &mut [u16], taken: &mut [u32]) -> usize {
        let words = &mut words[..len];
        let places = &mut places[..len];
        let mut left = 0;
        for (at, taken) in taken[..len].iter_mut().enumerate() {
            let word = words[at];
            let place = places[at];
            *taken = u32::from(place) * 64 + word.trailing_zeros();
            // Subtracting one clears the lowest set bit, and sets only bits below it.
            let rest = word & word.wrapping_sub(1);
            words[left] = rest;
            places[left] = place;
            left += usize::from(rest != 0);
        }
        left
    }

    /// Copies the entries whose masks avoid `mask`, with `mask` joined to each and `addend` added to each word.
    /// Returns how many they are. The destination has room for all, and for `OVERHANG` more.
    #[inline(always)]
    fn extend_disjoint<Low: LowBits>(
        self,
        Masked { masks, words: sums }: Masked<u64>,
        mask: u64,
        addend: u64,
        Destination { masks: to_masks, words: to_sums }: Destination<&mut [Low]>,
    ) -> usize {
        let mut found = 0;
        let to_sums = &mut to_sums[..to_masks.len()];
        for (&own, &sum) in masks.iter().zip(sums) {
            to_masks[found] = Low::of(own | mask);
            to_sums[found] = sum + addend;
            found += usize::from(own & mask == 0);
        }
        found
    }
}
