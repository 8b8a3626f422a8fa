//! The last tables of a split whose colours are both tallied. Each serves all rows that have the same image.

use super::geometry::Parity;
use super::image;
use super::table::{Cell, Table};
use super::tile::{LastColumns, Probing, Tile};

/// With the columns, all that a table depends on: the image of its colour's rows, and the weights.
type Source = (u64, [u32; 3]);

pub(super) struct Shelf<C> {
    columns: LastColumns,
    /// By colour. A table that is not exact has none.
    sources: [Option<Source>; 2],
    tables: [Table<C>; 2],
}

impl<C: Cell> Shelf<C> {
    pub(super) fn new() -> Self {
        Self { columns: LastColumns::default(), sources: [None; 2], tables: [Table::new(), Table::new()] }
    }

    /// Has `fill` make the table of `colour`, unless that is here already. Both return whether it is exact.
    pub(super) fn stock<E>(
        &mut self,
        colour: Parity,
        (tile, probing): (&Tile, Probing),
        fill: impl FnOnce(&mut Table<C>) -> Result<bool, E>,
    ) -> Result<bool, E> {
        if self.columns.change_to(tile) {
            self.sources = [None; 2];
        }
        let wanted = (image::of_rows(tile, colour, probing), probing.weights);
        let source = &mut self.sources[colour as usize];
        if *source != Some(wanted) {
            *source = None;
            *source = fill(&mut self.tables[colour as usize])?.then_some(wanted);
        }
        Ok(source.is_some())
    }

    pub(super) fn table(&self, colour: Parity) -> &Table<C> {
        &self.tables[colour as usize]
    }
}
