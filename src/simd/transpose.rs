//! Transposes squares by perfect shuffles: each zips the first half of the rows with the second, and
//! log₂(side) of them are a transposition. They are written out, as loops would go through memory.

use super::JoinOps;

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
        shuffle!(simd.zip_integers, rows, 4: 0 1 2 3 0 1 2 3);
        shuffle!(simd.zip_integers, rows, 4: 0 1 2 3 0 1 2 3);
        shuffle!(simd.zip_integers, rows, 4: 0 1 2 3 0 1 2 3);
    }
    rows
}
