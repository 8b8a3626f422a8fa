//! One colour's count for each cell of a tile.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use super::geometry::factorial;
use crate::simd::{JoinOps, transpose_integers};

/// Cells that are added to at once. Rows of a table are whole lines.
pub(crate) const LINE: usize = 16;

/// The most rows that a quarter of the cheap colour has: that colour holds at most 16 queens.
pub(crate) const MAX_CHEAP_ROWS: u32 = 8;

/// What a table counts in. Sixteen bits nearly always do, and keep it in the cache. Thirty-two always do:
/// a cell counts pairs of placements, one from each quarter, so it is at most 8! × 8! < 2³¹.
pub(crate) trait Cell: Pod + Ord + Into<u32> + TryFrom<u32> + Send {
    const MAX: Self;

    /// The sum, or [`Self::MAX`] if that is less.
    fn plus(self, count: u8) -> Self;
    fn wrapping_times(self, factor: Self) -> Self;

    /// Whether this has not saturated, and can still be multiplied by `factor`.
    fn has_room(self, factor: Self) -> bool {
        u64::from(self.into()) * u64::from(factor.into()) < u64::from(Self::MAX.into())
    }
}

impl Cell for u16 {
    const MAX: Self = Self::MAX;

    #[inline(always)]
    fn plus(self, count: u8) -> Self {
        self.saturating_add(count.into())
    }

    #[inline(always)]
    fn wrapping_times(self, factor: Self) -> Self {
        self.wrapping_mul(factor)
    }
}

impl Cell for u32 {
    const MAX: Self = Self::MAX;

    #[inline(always)]
    fn plus(self, count: u8) -> Self {
        self + Self::from(count)
    }

    #[inline(always)]
    fn wrapping_times(self, factor: Self) -> Self {
        self.wrapping_mul(factor)
    }
}

/// Whether every 32-bit cell of a colour whose quarters have these many rows has room for `factor`.
pub(crate) fn can_scale(rows: [u32; 2], factor: u32) -> bool {
    factorial(rows[0]) * factorial(rows[1]) * u64::from(factor) < u64::from(u32::MAX)
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

/// Its rows and its columns are padded to whole lines.
pub(crate) struct Table<C> {
    storage: Vec<CacheLine>,
    stride: usize,
    cell: PhantomData<C>,
}

impl<C: Cell> Table<C> {
    pub(crate) fn new() -> Self {
        Self { storage: Vec::new(), stride: 0, cell: PhantomData }
    }

    pub(crate) fn reset(&mut self, rows: usize, columns: usize) {
        self.storage.clear();
        self.reshape(rows, columns);
    }

    /// Leaves the cells with any values.
    pub(crate) fn reshape(&mut self, rows: usize, columns: usize) {
        self.stride = columns.next_multiple_of(LINE);
        let bytes = rows.next_multiple_of(LINE) * self.stride * size_of::<C>();
        self.storage.resize(bytes / size_of::<CacheLine>(), Zeroable::zeroed());
    }

    #[inline(always)]
    pub(crate) fn cells(&self) -> &[C] {
        cast_slice(&self.storage)
    }

    #[inline(always)]
    pub(crate) fn cells_mut(&mut self) -> &mut [C] {
        cast_slice_mut(&mut self.storage)
    }

    /// Cells from one row to the next.
    #[inline(always)]
    pub(crate) fn stride(&self) -> usize {
        self.stride
    }

    pub(crate) fn is_saturated(&self, simd: impl JoinOps) -> bool {
        simd.enable(
            #[inline(always)]
            || self.cells().iter().fold(C::zeroed(), |highest, &cell| highest.max(cell)) == C::MAX,
        )
    }

    /// The sum of each cell times the one that `other` has with row and column swapped, from its row `first` on.
    ///
    /// It keeps the sum modulo 2⁶⁴ and the sum of the products' high halves, which 16-bit cells do not have.
    /// A table has fewer than 2³² cells, so neither halves' sum overflows, and the two give the whole.
    pub(crate) fn dot_transposed<S: JoinOps>(&self, simd: S, other: &Self, first: usize) -> u128 {
        let [wrapped, high] = simd.enable(
            #[inline(always)]
            || {
                let side = S::BYTES / size_of::<u32>();
                let [mut wrapped, mut high] = [S::Bits::zeroed(); 2];
                let others = &other.cells()[first * other.stride..][..self.stride * other.stride];
                for (band, rows) in self.cells().chunks_exact(side * self.stride).enumerate() {
                    for (square, columns) in others.chunks_exact(side * other.stride).enumerate() {
                        let mut across = [S::Bits::zeroed(); LINE];
                        for (column, across) in across[..side].iter_mut().enumerate() {
                            *across = widened::<S, C>(&columns[column * other.stride + band * side..]);
                        }
                        for (row, &across) in transpose_integers(simd, across)[..side].iter().enumerate() {
                            let own = widened::<S, C>(&rows[row * self.stride + square * side..]);
                            let odd =
                                simd.multiply_low_halves(simd.high_halves(own), simd.high_halves(across));
                            for product in [simd.multiply_low_halves(own, across), odd] {
                                wrapped = simd.add_words(wrapped, product);
                                if size_of::<C>() > 2 {
                                    high = simd.add_words(high, simd.high_halves(product));
                                }
                            }
                        }
                    }
                }
                [simd.sum_words(wrapped), simd.sum_words(high)]
            },
        );
        (u128::from(high) << 32) + u128::from(wrapped.wrapping_sub(high << 32))
    }
}

/// A vector of the first cells, as many as it has 32-bit integers.
#[inline(always)]
fn widened<S: JoinOps, C: Cell>(cells: &[C]) -> S::Bits {
    let mut vector = [S::Bits::zeroed()];
    for (integer, &cell) in
        cast_slice_mut::<_, u32>(&mut vector).iter_mut().zip(&cells[..S::BYTES / size_of::<u32>()])
    {
        *integer = cell.into();
    }
    vector[0]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::Backend;
    use crate::simd::with_simd;

    fn filled<C: Cell>(rows: usize, columns: usize, cell: C) -> Table<C> {
        let mut table = Table::new();
        table.reset(rows, columns);
        table.cells_mut().fill(cell);
        table
    }

    #[test]
    fn one_saturated_cell_is_noticed() {
        for backend in Backend::all() {
            let mut table = filled(32, 48, u16::MAX - 1);
            assert!(!with_simd!(backend, simd => table.is_saturated(simd)));
            table.cells_mut()[32 * 48 - 1] = u16::MAX;
            assert!(with_simd!(backend, simd => table.is_saturated(simd)));
        }
    }

    fn check_full_product<C: Cell>(backend: Backend) {
        let [ours, theirs] = [filled(32, 48, C::MAX), filled(48, 32, C::MAX)];
        let product = with_simd!(backend, simd => ours.dot_transposed(simd, &theirs, 0));
        assert_eq!(product, 32 * 48 * u128::from(C::MAX.into()).pow(2));
    }

    #[test]
    fn a_dot_product_of_full_cells_carries_past_32_and_64_bits() {
        for backend in Backend::all() {
            check_full_product::<u16>(backend);
            check_full_product::<u32>(backend);
        }
    }
}
