//! One colour's count for each cell of a tile, and the dot product of two such tables.
//!
//! Counts of 32 bits would always do, but would push a table out of the cache. So a table counts in 16 bits, which
//! saturate, and is filled again in 32 if any count does.
//!
//! The two colours' tables are each other's transposes, and reading one of them down its columns would miss the cache
//! at every cell. So the dot product goes by squares, which it transposes in registers:
//!
//! ```text
//! for each square of cells, one vector of 32-bit integers on a side:
//!     across = the other table's square, transposed
//!     for each product of a cell and its match in across:
//!         wrapped += product, modulo 2⁶⁴
//!         high    += product >> 32
//! return high × 2³² + (wrapped − high × 2³², modulo 2⁶⁴)
//! ```
//!
//! The last term is the sum of the products' low halves. A table must have fewer than 2³² cells, so that neither
//! that sum nor `high` overflows. The padding of at least one table must be zero.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use crate::simd::{JoinOps, hot_loop, transpose_integers};

/// A *chunk* is this many neighbouring cells of a row, which the hot loops handle at once. It is the side of the
/// squares of bytes that a tally transposes.
pub(crate) const CELLS_PER_CHUNK: usize = 16;

/// One cache line of cells.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Aligned([u8; 64]);

/// Counts in rows and columns, both padded to whole chunks. A table starts narrow, and stays wide once it has had
/// to be, since its next counts are likely to be as high.
#[derive(Default)]
pub(crate) struct Table {
    storage: Vec<Aligned>,
    stride: usize,
    width: Width,
}

/// A table's cells, row after row.
#[derive(Clone, Copy)]
pub(crate) enum TableCells<'a> {
    Narrow(&'a [u16]),
    Wide(&'a [u32]),
}

impl Table {
    pub(crate) fn read(&self) -> TableCells<'_> {
        match self.width {
            Width::Narrow => TableCells::Narrow(self.cells()),
            Width::Wide => TableCells::Wide(self.cells()),
        }
    }

    pub(crate) fn width(&self) -> Width {
        self.width
    }

    /// The cells mean nothing until the next [`Self::reset`] or [`Self::resize`].
    pub(crate) fn set_width(&mut self, width: Width) {
        self.width = width;
    }

    pub(crate) fn widen(&mut self) {
        assert_eq!(self.width, Width::Narrow, "a route's tiles keep wide counts within their bound");
        self.set_width(Width::Wide);
    }

    /// Gives the table this size, with zero in every cell.
    pub(crate) fn reset(&mut self, rows: usize, columns: usize) {
        self.storage.clear();
        self.resize(rows, columns);
    }

    /// Gives the table this size, and leaves the cells with any values.
    pub(crate) fn resize(&mut self, rows: usize, columns: usize) {
        self.stride = columns.next_multiple_of(CELLS_PER_CHUNK);
        let bytes =
            rows.next_multiple_of(CELLS_PER_CHUNK) * self.stride * in_width!(self.width, I => size_of::<I>());
        let len = bytes / size_of::<Aligned>();
        if self.storage.capacity() < len {
            // Growing in place would double the storage, and keep the old copy meanwhile.
            self.storage = Vec::new();
            self.storage.reserve_exact(len);
        }
        self.storage.resize(len, Zeroable::zeroed());
    }

    /// The cells, row after row. `I` must be the type of the table's width.
    #[inline(always)]
    pub(crate) fn cells<I: Integer>(&self) -> &[I] {
        cast_slice(&self.storage)
    }

    #[inline(always)]
    pub(crate) fn cells_mut<I: Integer>(&mut self) -> &mut [I] {
        cast_slice_mut(&mut self.storage)
    }

    /// Cells from one row to the next.
    #[inline(always)]
    pub(crate) fn stride(&self) -> usize {
        self.stride
    }

    /// Whether the table is narrow, and a count has reached `full`.
    pub(crate) fn is_saturated(&self, simd: impl JoinOps, full: u16) -> bool {
        if self.width != Width::Narrow {
            return false;
        }
        hot_loop!(FindSaturated, simd, || {
            let highest = self.cells::<u16>().iter().fold(0, |highest, &cell| cell.max(highest));
            highest >= full
        },)
    }

    /// The sum of each cell times the one that `other` has with row and column swapped, from its row `first` on.
    pub(crate) fn dot_transposed<S: JoinOps>(&self, simd: S, other: &Self, first: usize) -> u128 {
        in_width!(self.width, Own => in_width!(other.width, Other => self.dot_in::<S, Own, Other>(simd, other, first)))
    }

    /// As [`Self::dot_transposed`], for known widths. Products of two narrow counts have no high halves to sum.
    fn dot_in<S: JoinOps, Own: Integer, Other: Integer>(&self, simd: S, other: &Self, first: usize) -> u128 {
        let [wrapped, high] = hot_loop!(DotProduct, simd, || {
            let side = S::BYTES / size_of::<u32>();
            let mut wrapped = S::Bits::zeroed();
            let mut high = S::Bits::zeroed();
            let others = &other.cells::<Other>()[first * other.stride..][..self.stride * other.stride];
            for (down, rows) in self.cells::<Own>().chunks_exact(side * self.stride).enumerate() {
                for (square, columns) in others.chunks_exact(side * other.stride).enumerate() {
                    let mut across = [S::Bits::zeroed(); CELLS_PER_CHUNK];
                    for (column, across) in across[..side].iter_mut().enumerate() {
                        *across = widened::<S, Other>(&columns[column * other.stride + down * side..]);
                    }
                    for (row, &across) in transpose_integers(simd, across)[..side].iter().enumerate() {
                        let own = widened::<S, Own>(&rows[row * self.stride + square * side..]);
                        // A multiplication takes every other integer, so the odd ones need a second.
                        let odd = simd.multiply_low_halves(simd.high_halves(own), simd.high_halves(across));
                        for product in [simd.multiply_low_halves(own, across), odd] {
                            wrapped = simd.add_words(wrapped, product);
                            if !are_both_narrow::<Own, Other>() {
                                high = simd.add_words(high, simd.high_halves(product));
                            }
                        }
                    }
                }
            }
            [simd.sum_words(wrapped), simd.sum_words(high)]
        },);
        (u128::from(high) << 32) + u128::from(wrapped.wrapping_sub(high << 32))
    }
}

/// Whether a product of these two kinds of count fits in 32 bits.
#[inline(always)]
pub(super) const fn are_both_narrow<A: Integer, B: Integer>() -> bool {
    size_of::<A>() + size_of::<B>() == size_of::<u32>()
}

/// A vector of the first cells, as many as it has 32-bit integers.
#[inline(always)]
fn widened<S: JoinOps, I: Integer>(cells: &[I]) -> S::Bits {
    let mut vector = [S::Bits::zeroed()];
    for (integer, &cell) in
        cast_slice_mut::<_, u32>(&mut vector).iter_mut().zip(&cells[..S::BYTES / size_of::<u32>()])
    {
        *integer = cell.into();
    }
    vector[0]
}

#[cfg(test)]
impl Table {
    pub(crate) fn filled(width: Width, rows: usize, columns: usize, count: u32) -> Self {
        let mut table = Self { width, ..Self::default() };
        table.reset(rows, columns);
        in_width!(width, I => table.cells_mut::<I>().fill(count as I));
        table
    }

    pub(crate) fn first_cell(&self) -> u64 {
        in_width!(self.width, I => self.cells::<I>()[0].into())
    }
}

/// The most rows in a quarter that is tallied. The cheap colour never has more: it holds at most 16 queens.
pub(crate) const MAX_TALLIED_ROWS: u32 = 8;

/// The size of a table's counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Width {
    /// Sixteen bits nearly always do, and keep a table in the cache. A narrow count saturates.
    #[default]
    Narrow,
    /// Thirty-two bits always do: a count is of pairs of placements, one from each quarter, so at most 8! × 8! < 2³¹.
    Wide,
}

/// Evaluates `$body` with `$integer` as the type of a [`Width`].
macro_rules! in_width {
    ($width:expr, $integer:ident => $body:expr) => {
        match $width {
            $crate::engines::checkerboard::join::table::Width::Narrow => {
                type $integer = u16;
                $body
            }
            $crate::engines::checkerboard::join::table::Width::Wide => {
                type $integer = u32;
                $body
            }
        }
    };
}
pub(crate) use in_width;

/// The type of a count of either [`Width`].
pub(crate) trait Integer: Pod + Ord + Into<u32> + TryFrom<u32> {
    /// A narrow sum stops at its greatest value.
    fn plus(self, count: u8) -> Self;
    fn wrapping_times(self, factor: Self) -> Self;
}

impl Integer for u16 {
    #[inline(always)]
    fn plus(self, count: u8) -> Self {
        self.saturating_add(count.into())
    }

    #[inline(always)]
    fn wrapping_times(self, factor: Self) -> Self {
        self.wrapping_mul(factor)
    }
}

impl Integer for u32 {
    #[inline(always)]
    fn plus(self, count: u8) -> Self {
        self + Self::from(count)
    }

    #[inline(always)]
    fn wrapping_times(self, factor: Self) -> Self {
        self.wrapping_mul(factor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{DetectedKernel, with_simd};

    #[test]
    fn one_saturated_cell_is_noticed() {
        for kernel in DetectedKernel::all() {
            let mut table = Table::filled(Width::Narrow, 32, 48, 65534);
            assert!(!with_simd!(kernel, simd => table.is_saturated(simd, u16::MAX)));
            table.cells_mut()[32 * 48 - 1] = u16::MAX;
            assert!(with_simd!(kernel, simd => table.is_saturated(simd, u16::MAX)));
        }
    }

    #[test]
    fn a_dot_product_of_full_cells_carries_past_32_and_64_bits() {
        let widths = [Width::Narrow, Width::Wide];
        for kernel in DetectedKernel::all() {
            for own in widths {
                for theirs in widths.map(|width| Table::filled(width, 48, 32, u32::MAX)) {
                    let ours = Table::filled(own, 32, 48, u32::MAX);
                    let product = with_simd!(kernel, simd => ours.dot_transposed(simd, &theirs, 0));
                    assert_eq!(product, 32 * 48 * u128::from(ours.first_cell() * theirs.first_cell()));
                }
            }
        }
    }
}
