//! The cheap colour's count for each cell of a tile.

use bytemuck::Zeroable;

use super::geometry::factorial;
use crate::simd::{JoinOps, transpose_integers};

/// Cells in one cache line. Rows of the table are whole lines.
pub(crate) const LINE: usize = 16;

/// The most rows that a quarter of the cheap colour has: that colour holds at most 16 queens.
pub(crate) const MAX_CHEAP_ROWS: u32 = 8;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Line(pub(crate) [u32; LINE]);

/// A cell counts pairs of placements, one from each quarter, so it is at most 8! × 8! < 2³¹.
#[derive(Default)]
pub(crate) struct Table {
    pub(crate) lines: Vec<Line>,
    pub(crate) lines_in_row: usize,
}

/// Whether every cell of a colour whose quarters have these many rows still fits after [`Table::scale`].
pub(crate) fn can_scale(rows: [u32; 2], factor: u32) -> bool {
    factorial(rows[0]) * factorial(rows[1]) * u64::from(factor) <= u64::from(u32::MAX)
}

impl Table {
    pub(crate) fn reset(&mut self, rows: usize, columns: usize) {
        self.lines_in_row = columns.div_ceil(LINE);
        self.lines.clear();
        self.lines.resize(rows.next_multiple_of(LINE) * self.lines_in_row, Line([0; LINE]));
    }

    pub(crate) fn cells(&self) -> &[u32] {
        bytemuck::cast_slice(&self.lines)
    }

    /// Cells from one row to the next.
    pub(crate) fn stride(&self) -> usize {
        self.lines_in_row * LINE
    }

    /// The sum of each cell times the one that `other` has with row and column swapped.
    ///
    /// It keeps the sum modulo 2⁶⁴ and the sum of the products' high halves. A table has fewer than 2³²
    /// cells, so neither halves' sum overflows, and the two give the whole.
    pub(crate) fn dot_transposed<S: JoinOps>(&self, simd: S, other: &Self) -> u128 {
        let side = S::BYTES / size_of::<u32>();
        let [(ours, our_stride), (theirs, their_stride)] = [self, other]
            .map(|table| (bytemuck::cast_slice::<_, S::Bits>(&table.lines), table.stride() / side));
        let [wrapped, high] = simd.enable(
            #[inline(always)]
            || {
                let [mut wrapped, mut high] = [S::Bits::zeroed(); 2];
                for (band, rows) in ours.chunks_exact(side * our_stride).enumerate() {
                    for (square, columns) in theirs.chunks_exact(side * their_stride).enumerate() {
                        let mut across = [S::Bits::zeroed(); LINE];
                        for (column, across) in across[..side].iter_mut().enumerate() {
                            *across = columns[column * their_stride + band];
                        }
                        for (row, &across) in transpose_integers(simd, across)[..side].iter().enumerate() {
                            let own = rows[row * our_stride + square];
                            let odd =
                                simd.multiply_low_halves(simd.high_halves(own), simd.high_halves(across));
                            for product in [simd.multiply_low_halves(own, across), odd] {
                                wrapped = simd.add_words(wrapped, product);
                                high = simd.add_words(high, simd.high_halves(product));
                            }
                        }
                    }
                }
                [simd.sum_words(wrapped), simd.sum_words(high)]
            },
        );
        (u128::from(high) << 32) + u128::from(wrapped.wrapping_sub(high << 32))
    }

    /// Multiplies each cell of `row` by its column's factor. See [`can_scale`].
    #[inline(always)]
    pub(crate) fn scale(&mut self, row: usize, factors: &[u32]) {
        let cells: &mut [u32] = bytemuck::cast_slice_mut(&mut self.lines[row * self.lines_in_row..]);
        for (cell, factor) in cells.iter_mut().zip(factors) {
            *cell *= factor;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::Backend;
    use crate::simd::with_simd;

    fn filled(rows: usize, columns: usize, cell: u32) -> Table {
        let mut table = Table::default();
        table.reset(rows, columns);
        table.lines.fill(Line([cell; LINE]));
        table
    }

    #[test]
    fn the_fullest_cells_that_may_be_scaled_still_fit() {
        assert!(can_scale([MAX_CHEAP_ROWS; 2], 2) && can_scale([8, 7], 6) && !can_scale([8, 8], 3));
        for (rows, factor) in [([8, 8], 2), ([8, 7], 6)] {
            let cell = factorial(rows[0]) * factorial(rows[1]);
            let mut table = filled(1, 1, cell as u32);
            table.scale(0, &[factor]);
            assert_eq!(u64::from(table.cells()[0]), cell * u64::from(factor));
        }
    }

    #[test]
    fn a_dot_product_of_full_cells_carries_past_64_bits() {
        for backend in Backend::all() {
            let product = with_simd!(backend, simd => filled(32, 48, u32::MAX).dot_transposed(simd, &filled(48, 32, u32::MAX)));
            assert_eq!(product, 32 * 48 * u128::from(u32::MAX).pow(2));
        }
    }
}
