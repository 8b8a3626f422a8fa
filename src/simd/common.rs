//! The loads, stores, tables and argument types that the instruction sets share.
//!
//! Intrinsics load and store through raw pointers. [`read`] and [`write()`] go through slices instead, so that a vector
//! past the end is a panic, and most operations need no argument about memory to be sound.

use bytemuck::Pod;

/// The keys or words that one `flag_` operation reads.
pub(crate) const FLAGS: usize = 32;

/// The entries past its result that `extend_disjoint` and `take_lowest_bits` may overwrite.
pub(crate) const OVERHANG: usize = 8;

/// A type that a 64-bit mask is stored as: `u64` for all of it, or `u32` for its low half.
pub(crate) trait LowBits: Pod + Default {
    fn of(mask: u64) -> Self;
}

impl LowBits for u64 {
    #[inline(always)]
    fn of(mask: u64) -> Self {
        mask
    }
}

impl LowBits for u32 {
    #[inline(always)]
    fn of(mask: u64) -> Self {
        mask as Self
    }
}

/// A list of entries as two slices: the masks that a filter tests, and a word for each that is copied along with it.
#[derive(Clone, Copy)]
pub(crate) struct Masked<'a, Mask> {
    pub(crate) masks: &'a [Mask],
    pub(crate) words: &'a [u64],
}

/// The slices into which a filter copies the entries of a [`Masked`] list that pass.
pub(crate) struct Destination<'a, Masks> {
    pub(crate) masks: Masks,
    pub(crate) words: &'a mut [u64],
}

/// For each byte, the positions of its set bits in rising order, and then zeros.
pub(super) static BIT_POSITIONS: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let mut rest = byte as u8;
        let mut found = 0;
        while rest != 0 {
            table[byte][found] = rest.trailing_zeros() as u16;
            rest &= rest - 1;
            found += 1;
        }
        byte += 1;
    }
    table
};

/// The number of bits in each nibble, for a byte shuffle to look up.
#[cfg(target_arch = "x86_64")]
pub(super) const NIBBLE_COUNTS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// Implements trait methods whose bodies are intrinsics that take no pointer. Each gets `self`, `#[inline(always)]`
/// and an `unsafe` block.
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
macro_rules! intrinsics {
    ($(fn $name:ident ($($arg:ident: $type:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name (self, $($arg: $type),*) $(-> $result)? {
            // SAFETY: `self` proves that the processor has these instructions. None takes a pointer:
            // memory is reached through checked slices.
            unsafe { $body }
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_endian = "little")))]
pub(super) use intrinsics;

/// The vector at the start of `from`.
#[inline(always)]
pub(super) fn read<Vector: Pod, T: Pod>(from: &[T]) -> Vector {
    bytemuck::pod_read_unaligned(bytemuck::cast_slice(&from[..size_of::<Vector>() / size_of::<T>()]))
}

/// Overwrites the start of `to` with `vector`.
#[inline(always)]
pub(super) fn write<Vector: Pod, T: Pod>(vector: Vector, to: &mut [T]) {
    let to: &mut [u8] = bytemuck::cast_slice_mut(&mut to[..size_of::<Vector>() / size_of::<T>()]);
    to.copy_from_slice(bytemuck::bytes_of(&vector));
}
