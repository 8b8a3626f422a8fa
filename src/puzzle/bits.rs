//! Small operations on bit masks.

/// The lowest `count` bits, for `count` up to 32.
#[inline(always)]
pub(crate) fn low_bits(count: u32) -> u32 {
    // The shift is in 64 bits, since a shift of a `u32` by 32 overflows.
    ((1u64 << count) - 1) as u32
}

/// The positions of the set bits, in rising order.
#[inline(always)]
pub(crate) fn ones(mut mask: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let position = (mask != 0).then(|| mask.trailing_zeros());
        // Subtracting one flips the lowest set bit and the zeros below it, so this clears that bit.
        mask &= mask.wrapping_sub(1);
        position
    })
}
