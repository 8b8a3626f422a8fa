//! The same cells on the board's mirror image, where an audit sums them.
//!
//! Summing a unit again in the same way would repeat any fault that depends on the data. On the mirror image the subtotal
//! is the same, but every list and table holds other bits.
//!
//! Left and right change places. On an even board that swaps the colours, and the parities of the columns.

use std::sync::Arc;

use super::cells::{Scope, SplitCells};
use super::layout::Layout;
use crate::engines::checkerboard::board::{ColumnSet, Parity, ProbeRows, Set};

/// The mirror image of a split's `cells`, with the same weights.
pub(super) struct Mirrored {
    pub(super) n: u32,
    pub(super) cells: Arc<dyn SplitCells>,
}

/// Swaps the values for the even and the odd columns, if the mirror swaps those columns.
fn by_mirrored_parity<T>(n: u32, [even, odd]: [T; 2]) -> [T; 2] {
    if n.is_multiple_of(2) { [odd, even] } else { [even, odd] }
}

impl Scope {
    pub(super) fn mirrored(&self, n: u32) -> Self {
        Self { column_sets: by_mirrored_parity(n, self.column_sets), ..self.clone() }
    }
}

impl Mirrored {
    /// Given lines of the even colour, returns those of the colour that the mirror makes even.
    fn of_new_even_colour(&self, set: Set) -> Set {
        if self.n.is_multiple_of(2) { set.complement(self.n / 2) } else { set }
    }
}

impl SplitCells for Mirrored {
    fn bands(&self, layout: Layout) -> Vec<Scope> {
        self.cells.bands(layout).iter().map(|band| band.mirrored(self.n)).collect()
    }

    fn columns(&self, band: &Scope) -> [Vec<ColumnSet>; 2] {
        let mut columns = self.cells.columns(&band.mirrored(self.n));
        for (parity, sets) in [Parity::Even, Parity::Odd].into_iter().zip(&mut columns) {
            for ColumnSet { set, .. } in sets {
                *set = self.of_new_even_colour(*set).flip(parity.lines(self.n));
            }
        }
        by_mirrored_parity(self.n, columns)
    }

    fn even_rows(&self, leg: usize) -> Set {
        self.of_new_even_colour(self.cells.even_rows(leg))
    }

    fn odd_rows(&self, band: &Scope, leg: usize, place: usize) -> ProbeRows {
        let own = self.cells.odd_rows(&band.mirrored(self.n), leg, place);
        ProbeRows { rows: self.of_new_even_colour(own.rows), ..own }
    }
}
