//! Small operations on bit masks.

/// The lowest `count` bits, for `count` up to 32.
pub(crate) fn low_bits(count: u32) -> u32 {
    ((1u64 << count) - 1) as u32
}

/// The positions of the set bits, in rising order.
#[inline(always)]
pub(crate) fn ones(mut mask: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let position = (mask != 0).then(|| mask.trailing_zeros());
        mask &= mask.wrapping_sub(1);
        position
    })
}

/// Transposes a square of bits: bit `j` of word `i` trades places with bit `i` of word `j`.
#[inline(always)]
pub(crate) fn transpose(words: &mut [u64; 64]) {
    #[inline(always)]
    fn swap_corners<const SIDE: usize>(words: &mut [u64; 64]) {
        let low_halves = u64::MAX / ((1 << SIDE) + 1);
        for square in words.chunks_exact_mut(2 * SIDE) {
            let (upper, lower) = square.split_at_mut(SIDE);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let difference = (*upper >> SIDE ^ *lower) & low_halves;
                *upper ^= difference << SIDE;
                *lower ^= difference;
            }
        }
    }
    swap_corners::<32>(words);
    swap_corners::<16>(words);
    swap_corners::<8>(words);
    swap_corners::<4>(words);
    swap_corners::<2>(words);
    swap_corners::<1>(words);
}
