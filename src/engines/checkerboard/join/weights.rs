//! Multiplies the cheap colour's counts by the weights of their cells.
//!
//! A cell of the plan stands for its symmetric images too, so it has a weight, which is one of three by the cell's
//! ties. Weighing the cheap table once spares every lookup a multiplication. But whole weights of up to 24 would
//! overflow 16-bit counts far sooner. So their greatest common divisor stays out of the table, and multiplies the
//! tile's sum instead.
//!
//! ```text
//! common  = the greatest common divisor of the tile's weights
//! factors = weights / common
//! for each cell: weighted = count × factors[the ties of its two column sets], wrapping
//! refuse the table if the highest count × the highest factor may not fit
//! ```
//!
//! The products wrap, so that the loop needs no check for each cell. A table that is refused is never read: the
//! caller widens it and counts again. [`can_mix_ties`] says where a wide table is sure to be enough.

use super::table::{CELLS_PER_CHUNK, Integer, Table, Width, in_width};
use crate::engines::checkerboard::board::{ColumnSet, ProbeRows, Role, Split, factorial};
use crate::engines::checkerboard::tile::Tile;
use crate::simd::{JoinOps, hot_loop};

/// The highest factor that goes into a table. The weights 24, 12 and 8 have the factors 6, 3 and 2.
const MAX_FACTOR: u64 = 6;

/// Whether every wide count of the cheap colour fits when it is weighed. If not, all the cells of a tile must
/// have one weight, which then stays out of the table.
pub(crate) fn can_mix_ties(split: Split) -> bool {
    split.rows(Role::Cheap).map(factorial).iter().product::<u64>() * MAX_FACTOR < u64::from(u32::MAX)
}

/// The cheap colour's table for some tiles, side by side.
#[derive(Default)]
pub(crate) struct Weighted {
    pub(crate) table: Table,
    /// For each tile, the factor of its weights that is not in the table. A tile that was not weighed has 0 here,
    /// so its cells may hold anything.
    pub(crate) common_factors: Vec<u32>,
}

impl Weighted {
    /// Makes room for this many `tiles`, none of which is weighed yet.
    pub(crate) fn start(&mut self, rows: usize, columns: usize, tiles: usize) {
        self.table.resize(rows, columns);
        self.common_factors.clear();
        self.common_factors.resize(tiles, 0);
    }

    /// Multiplies the `counts` by their weights, but for a common factor, which it returns. The products go to the
    /// columns from `first` on, with zeros in any further rows. `None` means that the table is too narrow: a count
    /// or a product may have reached `full_narrow`.
    pub(crate) fn weigh(
        &mut self,
        simd: impl JoinOps,
        counts: &Table,
        tile: &Tile,
        rows: ProbeRows,
        first: usize,
        full_narrow: u16,
    ) -> Option<u32> {
        let (common, factors) = factors(tile, rows.weights);
        let highest =
            in_width!(counts.width(), I => scale::<I>(simd, counts, tile, factors, &mut self.table, first))?;
        let full = if counts.width() == Width::Narrow { full_narrow.into() } else { u64::from(u32::MAX) };
        let highest_factor = factors.into_iter().fold(0, u32::max);
        let fits = u64::from(highest) * u64::from(highest_factor) < full;
        fits.then_some(common)
    }

    /// Weighs `self.table`, which has a row for each column set of the cheap lanes of `cells`, and a column for each
    /// of `rows`. The costly lanes have just one column set. Returns whether the table was wide enough.
    pub(crate) fn weigh_in_place(
        &mut self,
        simd: impl JoinOps,
        cells: &Tile,
        rows: &[ProbeRows],
        full_narrow: u16,
    ) -> bool {
        let outer = cells.lane_columns(Role::Costly)[0];
        let columns = cells.lane_columns(Role::Cheap);
        // The weights along a row of the table, by the ties of its column set. Ties that no set has get none, so
        // that they cannot lower the common factor.
        let by_ties = [0, 1, 2].map(|ties| {
            let rows = if columns.iter().any(|set| set.ties == ties) { rows } else { &[] };
            Vec::from_iter(rows.iter().map(|rows| rows.weights[usize::from(outer.ties + ties)]))
        });
        let common =
            by_ties.iter().flatten().fold(0, |common, &weight| greatest_common_divisor(weight, common));
        let factors =
            by_ties.map(|weights| Vec::from_iter(weights.into_iter().map(|weight| weight / common)));
        let most = factors.iter().flatten().copied().fold(1, u32::max);
        assert!(u64::from(most) <= MAX_FACTOR && can_mix_ties(cells.split()));
        if self.table.is_saturated(simd, full_narrow.div_ceil(most as u16)) {
            return false;
        }
        if most > 1 {
            in_width!(self.table.width(), I => multiply::<I>(simd, &mut self.table, columns, &factors));
        }
        self.common_factors = vec![common];
        true
    }
}

/// Multiplies the row of each of `sets` by the factors for its ties.
fn multiply<I: Integer>(simd: impl JoinOps, table: &mut Table, sets: &[ColumnSet], by_ties: &[Vec<u32>; 3]) {
    let by_ties = by_ties
        .each_ref()
        .map(|factors| Vec::from_iter(factors.iter().flat_map(|&factor| I::try_from(factor))));
    hot_loop!(WeighInPlace, simd, || {
        let stride = table.stride();
        for (set, row) in sets.iter().zip(table.cells_mut::<I>().chunks_exact_mut(stride)) {
            for (cell, &factor) in row.iter_mut().zip(&by_ties[usize::from(set.ties)]) {
                *cell = cell.wrapping_times(factor);
            }
        }
    },);
}

/// Writes each count times its factor to `weighted`, in the columns from `first` on. Returns the highest of the
/// `counts`, or `None` if a factor does not fit.
fn scale<I: Integer>(
    simd: impl JoinOps,
    counts: &Table,
    tile: &Tile,
    factors: [u32; 3],
    weighted: &mut Table,
    first: usize,
) -> Option<u32> {
    let rows = tile.lane_columns(Role::Cheap);
    let columns = tile.lane_columns(Role::Costly);
    let [untied, once, twice] = factors.map(|factor| I::try_from(factor).ok());
    let factors = [untied?, once?, twice?];
    let stride = counts.stride();
    // A whole row of factors for each number of ties that a row's own set may have.
    let mut by_row_ties = Vec::with_capacity(factors.len() * stride);
    for factor in factors {
        by_row_ties.extend(std::iter::repeat_n(factor, stride));
    }
    // No cell has more than two ties, so nothing reads what stands in for more.
    for (column, set) in columns.iter().enumerate().filter(|(_, set)| set.ties > 0) {
        for (ties, row) in by_row_ties.chunks_exact_mut(stride).enumerate() {
            row[column] = factors[(ties + usize::from(set.ties)).min(2)];
        }
    }
    let highest = hot_loop!(WeighTransposed, simd, || {
        let mut highest = [I::zeroed(); CELLS_PER_CHUNK];
        let wider = weighted.stride();
        let mut to = weighted.cells_mut::<I>().chunks_exact_mut(wider).map(|row| &mut row[first..][..stride]);
        for ((set, from), to) in rows.iter().zip(counts.cells::<I>().chunks_exact(stride)).zip(&mut to) {
            let factors =
                by_row_ties[usize::from(set.ties) * stride..][..stride].as_chunks::<CELLS_PER_CHUNK>().0;
            for ((to, &from), &factors) in to
                .as_chunks_mut::<CELLS_PER_CHUNK>()
                .0
                .iter_mut()
                .zip(from.as_chunks::<CELLS_PER_CHUNK>().0)
                .zip(factors)
            {
                // Without this barrier the compiler takes one cell from each of many chunks, by gather and
                // scatter instructions, which are slow.
                std::hint::black_box(());
                highest = std::array::from_fn(|cell| highest[cell].max(from[cell]));
                *to = std::array::from_fn(|cell| from[cell].wrapping_times(factors[cell]));
            }
        }
        for row in to {
            row.fill(I::zeroed());
        }
        highest.into_iter().fold(I::zeroed(), I::max)
    },);
    Some(highest.into())
}

/// The greatest common divisor of a tile's weights, and the rest of each by the cell's ties.
fn factors(tile: &Tile, weights: [u32; 3]) -> (u32, [u32; 3]) {
    let is_uniform = tile.columns.iter().all(|side| side.iter().all(|set| set.ties == side[0].ties));
    let first = weights[usize::from(tile.columns[0][0].ties + tile.columns[1][0].ties)];
    let weights = if is_uniform { [first; 3] } else { weights };
    let common = weights.into_iter().fold(0, greatest_common_divisor);
    (common, weights.map(|weight| weight / common))
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::checkerboard::board::{Forbidden, Set};
    use crate::simd::{DetectedKernel, with_simd};

    /// Weighs a table of 2 × 2 cells that hold `count`, and returns the first, which has the heaviest weight.
    fn weighed(kernel: DetectedKernel, width: Width, count: u32, weights: [u32; 3]) -> Option<u64> {
        let sets = [0, 1].map(|ties| ColumnSet { set: Set(1 << ties), ties });
        let tile = Tile {
            n: 8,
            lane_rows: Set(1),
            columns: [&sets, &sets],
            forbidden: &Forbidden::NONE,
            is_folded: false,
        };
        let counts = Table::filled(width, 2, 2, count);
        let rows = ProbeRows { rows: Set(1), weights };
        let mut weighted = Weighted { table: Table::filled(width, 2, 2, 0), common_factors: Vec::new() };
        let common = with_simd!(kernel, simd => weighted.weigh(simd, &counts, &tile, rows, 0, u16::MAX))?;
        Some(u64::from(common) * weighted.table.first_cell())
    }

    #[test]
    fn a_narrow_cell_is_refused_just_when_it_is_saturated_or_would_overflow() {
        for kernel in DetectedKernel::all() {
            assert_eq!(weighed(kernel, Width::Narrow, 65534, [8; 3]), Some(8 * 65534));
            assert_eq!(weighed(kernel, Width::Narrow, 65535, [8; 3]), None);
            assert_eq!(weighed(kernel, Width::Narrow, 10922, [24, 12, 8]), Some(24 * 10922));
            assert_eq!(weighed(kernel, Width::Narrow, 10923, [24, 12, 8]), None);
        }
    }

    #[test]
    fn a_table_that_is_weighed_in_place_is_refused_before_it_would_overflow() {
        let sets = [0, 1].map(|ties| ColumnSet { set: Set(1 << ties), ties });
        let tile = Tile {
            n: 8,
            lane_rows: Set(1),
            columns: [&sets, &sets[..1]],
            forbidden: &Forbidden::NONE,
            is_folded: false,
        };
        let rows = [[24, 12, 8], [12, 8, 6]].map(|weights| ProbeRows { rows: Set(1), weights });
        let fullest = (factorial(8) * factorial(7)) as u32;
        for kernel in DetectedKernel::all() {
            for (width, count, fits) in
                [(Width::Narrow, 10922, true), (Width::Narrow, 10923, false), (Width::Wide, fullest, true)]
            {
                let mut weighted =
                    Weighted { table: Table::filled(width, 2, 2, count), common_factors: Vec::new() };
                assert_eq!(
                    with_simd!(kernel, simd => weighted.weigh_in_place(simd, &tile, &rows, u16::MAX)),
                    fits
                );
                if fits {
                    let first_cell = u64::from(weighted.common_factors[0]) * weighted.table.first_cell();
                    assert_eq!(first_cell, 24 * u64::from(count));
                }
            }
        }
    }

    #[test]
    fn the_fullest_wide_cells_that_may_be_scaled_still_fit() {
        let too_full = (0..=32).flat_map(Split::all).filter(|&split| !can_mix_ties(split));
        assert_eq!(Vec::from_iter(too_full.map(|split| split.rows(Role::Cheap))), [[8, 8]]);
        for kernel in DetectedKernel::all() {
            for (rows, weights) in [([8, 8], [24, 12, 12]), ([8, 7], [24, 12, 8])] {
                let cell = factorial(rows[0]) * factorial(rows[1]);
                assert_eq!(weighed(kernel, Width::Wide, cell as u32, weights), Some(24 * cell));
            }
        }
    }
}
