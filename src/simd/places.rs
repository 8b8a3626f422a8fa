//! Turns flags into a list of places, without a branch for each.

use super::{BIT_POSITIONS, FLAGS, JoinOps, write};

/// The words that hold the first `len` flags, with the flags after those cleared.
#[inline(always)]
pub(crate) fn keep_first_flags(flags: &mut [u32], len: usize) -> &[u32] {
    let flags = &mut flags[..len.div_ceil(FLAGS)];
    if let Some(last) = flags.last_mut() {
        *last &= u32::MAX >> (len.wrapping_neg() % FLAGS);
    }
    flags
}

/// [`JoinOps::list_places`](super::JoinOps::list_places), by a table.
///
/// The flags are made in a pass of their own. Were they made here, each load of keys could have to wait
/// for the address of the store before it, which depends on the keys before those.
#[inline(always)]
pub(super) fn list(flags: &[u32], places: &mut [u16]) -> usize {
    let places = &mut places[..flags.len() * FLAGS];
    // Opaque, or the compiler counts in a scalar and broadcasts it for every byte.
    let (mut found, mut first) = (0, std::hint::black_box([0u16; 8]));
    for word in flags {
        for byte in word.to_le_bytes() {
            let positions = &BIT_POSITIONS[usize::from(byte)];
            let listed: [u16; 8] = std::array::from_fn(|index| positions[index].wrapping_add(first[index]));
            // SAFETY: `found` is at most the number of flags before this byte, and all have room.
            write(listed, unsafe { places.get_unchecked_mut(found..found + 8) });
            found += byte.count_ones() as usize;
            first = first.map(|place| place.wrapping_add(8));
        }
    }
    found
}

/// Room for picking entries by their places.
#[derive(Default)]
pub(crate) struct Picks {
    flags: Vec<u32>,
    places: Vec<u16>,
}

impl Picks {
    /// [`JoinOps::keep_disjoint`], by flags and then by places.
    #[inline(always)]
    pub(super) fn keep_disjoint(
        &mut self,
        simd: impl JoinOps,
        (keys, words): (&[u32], &[u64]),
        mask: u32,
        (to_keys, to_words): (Option<&mut [u32]>, &mut [u64]),
    ) -> usize {
        let (words, (stretches, rest)) = (&words[..keys.len()], keys.as_chunks());
        if self.flags.len() <= stretches.len() {
            self.flags.resize(stretches.len() + 1, 0);
            self.places.resize(self.flags.len() * FLAGS, 0);
        }
        for (flags, stretch) in self.flags.iter_mut().zip(stretches) {
            *flags = simd.flag_disjoint(stretch, mask);
        }
        let mut last = [0; FLAGS];
        last[..rest.len()].copy_from_slice(rest);
        self.flags[stretches.len()] = simd.flag_disjoint(&last, mask);
        let found = simd.list_places(keep_first_flags(&mut self.flags, keys.len()), &mut self.places);
        // SAFETY: only the first `keys.len()` flags were listed, and `words` is as long.
        unsafe {
            gather(words, &self.places[..found], to_words);
            if let Some(to_keys) = to_keys {
                gather(keys, &self.places[..found], to_keys);
            }
        }
        found
    }
}

/// # Safety
///
/// Every place must be in `from`.
#[inline(always)]
unsafe fn gather<T: Copy>(from: &[T], places: &[u16], to: &mut [T]) {
    for (to, &place) in to[..places.len()].iter_mut().zip(places) {
        // SAFETY: the caller says so. The read is volatile so that it stays scalar: vector gathers crawl
        // on Zen, and on Intel processors with the microcode against Downfall.
        *to = unsafe { std::ptr::read_volatile(from.get_unchecked(usize::from(place))) };
    }
}
