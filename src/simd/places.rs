//! Turns flags into a list of the places of those that are set.
//!
//! A loop over the set bits would mispredict its end in nearly every word. A table does each byte in the same few steps:
//!
//! ```text
//! for each byte of flags:
//!     write the byte's 8 entries of BIT_POSITIONS, plus the place of its first flag, at `found`
//!     found += the set bits of the byte
//! ```
//!
//! The entries past a byte's set bits mean nothing. The next byte overwrites them, or they lie past the list's end.

use super::common::{BIT_POSITIONS, FLAGS, write};

/// The words that hold the first `len` flags, with the flags after those cleared.
#[inline(always)]
pub(crate) fn keep_first_flags(flags: &mut [u32], len: usize) -> &[u32] {
    let flags = &mut flags[..len.div_ceil(FLAGS)];
    if let Some(last) = flags.last_mut() {
        // `-len mod FLAGS` is the number of flags in the last word that lie past `len`.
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
    let mut found = 0;
    // The place of the byte's first flag, eight times. Without `black_box`, the compiler counts in a scalar and
    // broadcasts it for every byte.
    let mut first = std::hint::black_box([0u16; 8]);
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

/// The buffers of [`JoinOps::keep_disjoint`](super::JoinOps::keep_disjoint), which are kept from call to call.
#[derive(Default)]
pub(crate) struct Picks {
    pub(super) flags: Vec<u32>,
    pub(super) places: Vec<u16>,
}

/// Copies the entries of `from` at these `places` to the start of `to`.
///
/// # Safety
///
/// Every place must be in `from`.
#[inline(always)]
pub(super) unsafe fn gather<T: Copy>(from: &[T], places: &[u16], to: &mut [T]) {
    for (to, &place) in to[..places.len()].iter_mut().zip(places) {
        // SAFETY: the caller keeps every place in `from`. The read is volatile so that it stays scalar:
        // vector gathers are slow on Zen, and on Intel processors with the microcode against Downfall.
        *to = unsafe { std::ptr::read_volatile(from.get_unchecked(usize::from(place))) };
    }
}
