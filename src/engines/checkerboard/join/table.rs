//! One colour's count for each cell of a tile.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use crate::simd::{JoinOps, hot_loop, transpose_integers};

/// Cells that are added to at once.
pub(crate) const STRETCH: usize = 16;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Aligned([u8; 64]);

/// Its rows and its columns are padded to whole stretches. It starts narrow, and stays wide once it has had
/// to be, since its next counts are likely to be as high.
#[derive(Default)]
pub(crate) struct Table {
    storage: Vec<Aligned>,
    stride: usize,
    width: Width,
}

/// A table's cells, row after row.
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

    pub(crate) fn reset(&mut self, rows: usize, columns: usize) {
        self.storage.clear();
        self.resize(rows, columns);
    }

    /// Leaves the cells with any values.
    pub(crate) fn resize(&mut self, rows: usize, columns: usize) {
        self.stride = columns.next_multiple_of(STRETCH);
        let bytes = rows.next_multiple_of(STRETCH) * self.stride * in_width!(self.width, I => size_of::<I>());
        let len = bytes / size_of::<Aligned>();
        if self.storage.capacity() < len {
            // Growing in place would double it, and keep the old one meanwhile.
            self.storage = Vec::new();
            self.storage.reserve_exact(len);
        }
        self.storage.resize(len, Zeroable::zeroed());
    }

    /// `I` is the type of its width.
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

    /// Whether it is narrow, and a count has reached `full`.
    pub(crate) fn is_saturated(&self, simd: impl JoinOps, full: u16) -> bool {
        self.width == Width::Narrow
            && hot_loop!(FindSaturated, simd, || self
                .cells::<u16>()
                .iter()
                .fold(0, |highest, &cell| cell.max(highest))
                >= full,)
    }

    /// The sum of each cell times the one that `other` has with row and column swapped, from its row `first` on.
    pub(crate) fn dot_transposed<S: JoinOps>(&self, simd: S, other: &Self, first: usize) -> u128 {
        in_width!(self.width, Own => in_width!(other.width, Other => self.dot_in::<S, Own, Other>(simd, other, first)))
    }

    /// It keeps the sum modulo 2⁶⁴ and the sum of the products' high halves, which two narrow counts do not have.
    /// A table has fewer than 2³² cells, so neither halves' sum overflows, and the two give the whole.
    fn dot_in<S: JoinOps, Own: Integer, Other: Integer>(&self, simd: S, other: &Self, first: usize) -> u128 {
        let [wrapped, high] = hot_loop!(DotProduct, simd, || {
            let side = S::BYTES / size_of::<u32>();
            let [mut wrapped, mut high] = [S::Bits::zeroed(); 2];
            let others = &other.cells::<Other>()[first * other.stride..][..self.stride * other.stride];
            for (down, rows) in self.cells::<Own>().chunks_exact(side * self.stride).enumerate() {
                for (square, columns) in others.chunks_exact(side * other.stride).enumerate() {
                    let mut across = [S::Bits::zeroed(); STRETCH];
                    for (column, across) in across[..side].iter_mut().enumerate() {
                        *across = widened::<S, Other>(&columns[column * other.stride + down * side..]);
                    }
                    for (row, &across) in transpose_integers(simd, across)[..side].iter().enumerate() {
                        let own = widened::<S, Own>(&rows[row * self.stride + square * side..]);
                        let odd = simd.multiply_low_halves(simd.high_halves(own), simd.high_halves(across));
                        for product in [simd.multiply_low_halves(own, across), odd] {
                            wrapped = simd.add_words(wrapped, product);
                            if size_of::<Own>() + size_of::<Other>() > 4 {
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Width {
    /// Sixteen bits nearly always do, and keep a table in the cache. They saturate.
    #[default]
    Narrow,
    /// Thirty-two always do: a count is of pairs of placements, one from each quarter, so at most 8! × 8! < 2³¹.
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
        for (kernel, own) in
            DetectedKernel::all().into_iter().flat_map(|kernel| widths.map(|own| (kernel, own)))
        {
            for theirs in widths.map(|width| Table::filled(width, 48, 32, u32::MAX)) {
                let ours = Table::filled(own, 32, 48, u32::MAX);
                let product = with_simd!(kernel, simd => ours.dot_transposed(simd, &theirs, 0));
                assert_eq!(product, 32 * 48 * u128::from(ours.first_cell() * theirs.first_cell()));
            }
        }
    }
}
