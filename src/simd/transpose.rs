//! Transposes squares of bits, bytes and integers.
//!
//! To move each element alone would take side² steps. Both ways here take log₂(side) rounds on whole vectors:
//!
//! - Bytes and integers go by *perfect shuffles*, which zip the first half of the rows with the second. Write an
//!   element's row and column as one binary number. A shuffle rotates that number by a bit, so log₂(side) shuffles swap
//!   the row with the column.
//! - Bits go by swapping corners. A round cuts the square into smaller ones of twice `side`, and in each swaps the two
//!   corners off the diagonal. That swaps one bit of each element's row with the same bit of its column.

use bytemuck::Zeroable;

use super::common::write;
use super::ops::JoinOps;

/// One perfect shuffle, which zips each listed row with the one `$half` further on. The rounds are written out, as
/// loops would go through memory.
macro_rules! shuffle {
    ($simd:ident . $zip:ident, $rows:ident, $half:literal: $($row:literal)*) => {
        $rows = bytemuck::cast([$($simd.$zip($rows[$row], $rows[$row + $half])),*])
    };
}

/// Transposes each square of 16 × 16 bytes.
#[inline(always)]
pub(crate) fn transpose_bytes<S: JoinOps>(simd: S, mut rows: [S::Bits; 16]) -> [S::Bits; 16] {
    shuffle!(simd.zip_bytes, rows, 8: 0 1 2 3 4 5 6 7);
    shuffle!(simd.zip_bytes, rows, 8: 0 1 2 3 4 5 6 7);
    shuffle!(simd.zip_bytes, rows, 8: 0 1 2 3 4 5 6 7);
    shuffle!(simd.zip_bytes, rows, 8: 0 1 2 3 4 5 6 7);
    rows
}

/// Transposes the square of 32-bit integers in the first rows: 16 for vectors of 64 bytes, or 8 for 32.
#[inline(always)]
pub(crate) fn transpose_integers<S: JoinOps>(simd: S, mut rows: [S::Bits; 16]) -> [S::Bits; 16] {
    const { assert!(S::BYTES == 64 || S::BYTES == 32) };
    if S::BYTES == 64 {
        shuffle!(simd.zip_integers, rows, 8: 0 1 2 3 4 5 6 7);
        shuffle!(simd.zip_integers, rows, 8: 0 1 2 3 4 5 6 7);
        shuffle!(simd.zip_integers, rows, 8: 0 1 2 3 4 5 6 7);
        shuffle!(simd.zip_integers, rows, 8: 0 1 2 3 4 5 6 7);
    } else {
        // The rows are listed twice only to fill the array of 16.
        shuffle!(simd.zip_integers, rows, 4: 0 1 2 3 0 1 2 3);
        shuffle!(simd.zip_integers, rows, 4: 0 1 2 3 0 1 2 3);
        shuffle!(simd.zip_integers, rows, 4: 0 1 2 3 0 1 2 3);
    }
    rows
}

/// Sums the 32-bit integers of each row of such a square, and gives the sums in order. None may overflow.
///
/// This is a transposition whose rounds also add: each shuffle leaves two halves of the same rows' integers, so half as many
/// vectors go on to the next.
#[inline(always)]
pub(crate) fn sum_each_row<S: JoinOps>(simd: S, rows: &[S::Bits]) -> S::Bits {
    let mut sums = [S::Bits::zeroed(); 8];
    let mut half = S::BYTES / size_of::<u32>() / 2;
    for row in 0..half {
        let [first, second] = simd.zip_integers(rows[row], rows[row + half]);
        sums[row] = simd.add_words(first, second);
    }
    while half > 1 {
        half /= 2;
        for row in 0..half {
            let [first, second] = simd.zip_integers(sums[row], sums[row + half]);
            sums[row] = simd.add_words(first, second);
        }
    }
    sums[0]
}

/// Takes each two neighbouring fields of `width` bits in `a` and in `b`, and transposes that square of 2 × 2. So the first result
/// has the low fields of `a` and `b` side by side, and the second has their high fields.
#[inline(always)]
pub(crate) fn transpose_fields<S: JoinOps>(simd: S, [a, b]: [S::Bits; 2], width: u8) -> [S::Bits; 2] {
    let low = low_fields(simd, width);
    [
        simd.or(simd.and(a, low), simd.and_not(simd.shift_words_up(b, width), low)),
        simd.or(simd.and(simd.shift_words_down(a, width), low), simd.and_not(b, low)),
    ]
}

/// `width` ones and `width` zeros by turns: 0x5555… for 1, 0x3333… for 2, 0x0f0f… for 4.
#[inline(always)]
fn low_fields<S: JoinOps>(simd: S, width: u8) -> S::Bits {
    simd.splat_word(u64::MAX / ((1 << width) + 1))
}

/// Transposes the squares of bits that lie side by side in `rows`, one in each integer of `SIDE` (32 or 64)
/// bits: bit `j` of row `i` trades places with bit `i` of row `j`.
#[inline(always)]
pub(crate) fn transpose_bits<S: JoinOps, const SIDE: usize>(simd: S, rows: &mut [S::Bits; SIDE]) {
    const { assert!(SIDE == 32 || SIDE == 64) };
    swap_corners(simd, rows, 1);
    swap_corners(simd, rows, 2);
    swap_corners(simd, rows, 4);
    swap_corners(simd, rows, 8);
    swap_corners(simd, rows, 16);
    if SIDE == 64 {
        swap_corners(simd, rows, 32);
    }
}

/// Transposes one square of 32 × 32 bits. A perfect shuffle brings each two rows that must trade corners half the
/// square apart, and so into different vectors.
#[inline(always)]
pub(crate) fn transpose_masks<S: JoinOps>(simd: S, mut masks: [u32; 32]) -> [u32; 32] {
    let half = size_of_val(&masks) / 2;
    for side in [16, 8, 4, 2, 1] {
        let mut rows = [S::Bits::zeroed(); 4];
        let rows = &mut rows[..2 * half / S::BYTES];
        bytemuck::cast_slice_mut(rows).copy_from_slice(&masks);
        let (upper, lower) = rows.split_at_mut(half / S::BYTES);
        for (place, (upper, lower)) in upper.iter_mut().zip(lower).enumerate() {
            swap_corner(simd, upper, lower, side);
            write(simd.zip_integers(*upper, *lower), &mut masks[place * S::BYTES / 2..]);
        }
    }
    masks
}

/// In each square of twice `side`, swaps the two corners that are off the diagonal.
#[inline(always)]
fn swap_corners<S: JoinOps>(simd: S, rows: &mut [S::Bits], side: u8) {
    for square in rows.chunks_exact_mut(2 * usize::from(side)) {
        let (upper, lower) = square.split_at_mut(side.into());
        for (upper, lower) in upper.iter_mut().zip(lower) {
            swap_corner(simd, upper, lower, side);
        }
    }
}

/// In each run of twice `side` bits, swaps the high half of `upper` with the low half of `lower`.
#[inline(always)]
fn swap_corner<S: JoinOps>(simd: S, upper: &mut S::Bits, lower: &mut S::Bits, side: u8) {
    let low_halves = low_fields(simd, side);
    // To flip two bits where they differ is to swap them.
    let difference = simd.and(simd.xor(simd.shift_words_down(*upper, side), *lower), low_halves);
    *upper = simd.xor(*upper, simd.shift_words_up(difference, side));
    *lower = simd.xor(*lower, difference);
}
