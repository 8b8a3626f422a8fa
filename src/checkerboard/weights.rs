//! Folds a tile's symmetry weights into the cheap colour's counts.

use super::table::{Cell, LINE, Table};
use super::tile::{Probing, Tile};
use crate::simd::JoinOps;

/// A tile's table of the cheap colour, ready for lookups.
pub(crate) struct Weighted {
    pub(crate) cells: AnyTable,
    /// The factor of the weights that is not in the cells.
    pub(crate) common: u32,
}

pub(crate) enum AnyTable {
    Narrow(Table<u16>),
    Wide(Table<u32>),
}

impl From<Table<u16>> for AnyTable {
    fn from(table: Table<u16>) -> Self {
        Self::Narrow(table)
    }
}

impl From<Table<u32>> for AnyTable {
    fn from(table: Table<u32>) -> Self {
        Self::Wide(table)
    }
}

impl Weighted {
    pub(crate) fn most_bytes(tile: &Tile) -> usize {
        tile.columns.map(|sets| sets.len().next_multiple_of(LINE)).iter().product::<usize>()
            * size_of::<u32>()
    }

    pub(crate) fn bytes(&self) -> usize {
        match &self.cells {
            AnyTable::Narrow(table) => size_of_val(table.cells()),
            AnyTable::Wide(table) => size_of_val(table.cells()),
        }
    }
}

/// Multiplies the `counts` by their weights, but for a common factor, which it returns. They go to the
/// columns of `weighted` from `first` on, with zeros in any further rows. With `None`, the cells are too
/// narrow for the counts or the products.
pub(crate) fn weigh<C: Cell>(
    simd: impl JoinOps,
    counts: &Table<C>,
    (tile, probing): (&Tile, Probing),
    (weighted, first): (&mut Table<C>, usize),
) -> Option<u32> {
    let cheap = tile.split().cheap();
    let [rows, columns] = [tile.held(cheap), tile.probing(cheap, probing)].map(|side| tile.columns_of(side));
    let (common, factors) = factors(tile, probing);
    let [untied, once, twice] = factors.map(|factor| C::try_from(factor).ok());
    let (factors, stride) = ([untied?, once?, twice?], counts.stride());
    let mut by_row_ties = factors.map(|factor| vec![factor; stride]);
    for (column, set) in columns.iter().enumerate().filter(|(_, set)| set.ties > 0) {
        for (ties, row) in by_row_ties.iter_mut().enumerate() {
            row[column] = factors[(ties + usize::from(set.ties)).min(2)];
        }
    }
    let highest = simd.enable(
        #[inline(always)]
        || {
            let (mut highest, wider) = ([C::zeroed(); LINE], weighted.stride());
            let mut to = weighted.cells_mut().chunks_exact_mut(wider).map(|row| &mut row[first..][..stride]);
            for ((set, from), to) in rows.iter().zip(counts.cells().chunks_exact(stride)).zip(&mut to) {
                let factors = by_row_ties[usize::from(set.ties)].as_chunks::<LINE>().0;
                for ((to, &from), &factors) in
                    to.as_chunks_mut::<LINE>().0.iter_mut().zip(from.as_chunks::<LINE>().0).zip(factors)
                {
                    highest = std::array::from_fn(|cell| highest[cell].max(from[cell]));
                    *to = std::array::from_fn(|cell| from[cell].wrapping_times(factors[cell]));
                }
            }
            to.for_each(|row| row.fill(C::zeroed()));
            highest.into_iter().fold(C::zeroed(), C::max)
        },
    );
    highest.has_room(factors.into_iter().fold(C::zeroed(), C::max)).then_some(common)
}

/// The greatest common divisor of a tile's weights, and the rest of each by the cell's ties.
pub(crate) fn factors(tile: &Tile, probing: Probing) -> (u32, [u32; 3]) {
    let is_uniform = tile.columns.iter().all(|side| side.iter().all(|set| set.ties == side[0].ties));
    let first = probing.weights[usize::from(tile.columns[0][0].ties + tile.columns[1][0].ties)];
    let weights = if is_uniform { [first; 3] } else { probing.weights };
    let common = weights.into_iter().fold(0, greatest_common_divisor);
    (common, weights.map(|weight| weight / common))
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checkerboard::geometry::{Parity, Set, factorial};
    use crate::checkerboard::table::{MAX_CHEAP_ROWS, can_scale};
    use crate::checkerboard::tile::ColumnSet;
    use crate::kernel::Backend;
    use crate::simd::with_simd;

    /// Weighs a table of 2 × 2 cells whose first, which has the heaviest weight, holds `count`.
    fn weighed<C: Cell>(backend: Backend, count: C, weights: [u32; 3]) -> Option<u64> {
        let sets = [0, 1].map(|ties| ColumnSet { set: Set(1 << ties), ties });
        let tile = Tile {
            n: 8,
            held_parity: Parity::Even,
            held_rows: Set(1),
            columns: [&sets, &sets],
            pin: None,
            is_folded: false,
        };
        let [mut counts, mut weighted] = [Table::new(), Table::new()];
        counts.reset(2, 2);
        weighted.reset(2, 2);
        counts.cells_mut()[0] = count;
        let probing = Probing { rows: Set(1), weights };
        let common = with_simd!(backend, simd => weigh(simd, &counts, (&tile, probing), (&mut weighted, 0)))?;
        Some(u64::from(common) * u64::from(weighted.cells()[0].into()))
    }

    #[test]
    fn a_narrow_cell_is_refused_just_when_it_is_saturated_or_would_overflow() {
        for backend in Backend::all() {
            assert_eq!(weighed(backend, 65534u16, [8; 3]), Some(8 * 65534));
            assert_eq!(weighed(backend, 65535u16, [8; 3]), None);
            assert_eq!(weighed(backend, 10922u16, [24, 12, 8]), Some(24 * 10922));
            assert_eq!(weighed(backend, 10923u16, [24, 12, 8]), None);
        }
    }

    #[test]
    fn the_fullest_wide_cells_that_may_be_scaled_still_fit() {
        assert!(can_scale([MAX_CHEAP_ROWS; 2], 2) && can_scale([8, 7], 6) && !can_scale([8, 8], 3));
        for backend in Backend::all() {
            for (rows, weights) in [([8, 8], [24, 12, 12]), ([8, 7], [24, 12, 8])] {
                let cell = factorial(rows[0]) * factorial(rows[1]);
                assert_eq!(weighed(backend, cell as u32, weights), Some(24 * cell));
            }
        }
    }
}
