//! The fast join: the weighted sum of one tile's cells. `plain` computes the same sum and explains it.

use std::sync::Arc;

use super::geometry::Parity;
use super::probes::SharedProbes;
use super::room;
use super::routes::Tables;
use super::sliced::BitSliced;
use super::tile::{Probing, Tile};
use super::weights::{AnyTable, Weighted};
use crate::kernel::Backend;
use crate::schedule::{Monitor, Stopped};
use crate::simd::{JoinOps, with_simd};

/// One worker's means of summing tiles, which come from [`Tile::strips`].
///
/// Several tiles may go together if they are of one split, and each one's column sets start the next one's.
/// Turned ones then share tables. Others share their probes, and pool their costly lanes so that those share
/// more diagonals.
pub(crate) trait Join: Send {
    /// Makes the lanes of `colour`, which all probings of `tiles` share, and returns whether there was
    /// anything to do. [`Self::sums`] does so when it must.
    fn hold(&mut self, colour: Parity, tiles: &[Tile], monitor: &Monitor) -> Result<bool, Stopped>;

    /// For each tile, the sum over its cells of weight × even placements × odd placements, or 0 if it has
    /// no probing. Where lanes are pooled, the probings differ only in their weights.
    fn sums(
        &mut self,
        tiles: &[Tile],
        probings: &[Option<Probing>],
        monitor: &Monitor,
    ) -> Result<Vec<u128>, Stopped>;

    /// The sum of a tile whose colours are both tallied. It makes only the lanes and tables that differ from
    /// the last ones on this `shelf`.
    fn sum_keeping(
        &mut self,
        shelf: usize,
        tile: &Tile,
        probing: Probing,
        monitor: &Monitor,
    ) -> Result<u128, Stopped>;

    /// The first half of a sum in which the costly colour is looked up.
    fn weigh(&mut self, tile: &Tile, probing: Probing, monitor: &Monitor) -> Result<Weighted, Stopped>;

    /// The second half, for all placements or for those on the tile's pin.
    fn look_up(
        &mut self,
        tile: &Tile,
        probing: Probing,
        table: &Weighted,
        monitor: &Monitor,
    ) -> Result<u128, Stopped>;

    fn sum(&mut self, tile: &Tile, probing: Probing, monitor: &Monitor) -> Result<u128, Stopped> {
        Ok(self.sums(&[*tile], &[Some(probing)], monitor)?[0])
    }
}

pub(crate) fn new(backend: Backend, shared: Arc<SharedProbes>) -> Box<dyn Join> {
    with_simd!(backend, simd => Box::new(AnyWidth {
        join: BitSliced::new(simd, shared),
        narrow: Tables::new(),
        wide: Tables::new(),
        needs_wide: false,
    }))
}

/// Counts in narrow cells, and starts again in wide ones if those prove too narrow.
struct AnyWidth<S: JoinOps> {
    join: BitSliced<S>,
    narrow: Tables<u16>,
    wide: Tables<u32>,
    /// Whether that has happened since the last [`Join::hold`] made lanes, and so is likely to again.
    needs_wide: bool,
}

/// Evaluates `$attempt`, which gives `None` if the cells are too narrow, on the first `$tables` that suffice.
/// A closure could not take tables of either width.
macro_rules! in_any_width {
    ($self:ident, $tables:ident => $attempt:expr) => {{
        let $tables = &mut $self.narrow;
        let narrow = if $self.needs_wide { None } else { $attempt };
        match narrow {
            Some(result) => Ok(result),
            None => {
                $self.needs_wide = true;
                $self.narrow.clear_shelves();
                let $tables = &mut $self.wide;
                Ok($attempt.expect("`Tile::strips` leaves wide cells room for their weights"))
            }
        }
    }};
}

impl<S: JoinOps> Join for AnyWidth<S> {
    fn hold(&mut self, colour: Parity, tiles: &[Tile], monitor: &Monitor) -> Result<bool, Stopped> {
        let is_new = self.join.hold(colour, tiles, monitor)?;
        self.needs_wide &= !is_new;
        Ok(is_new)
    }

    fn sums(
        &mut self,
        tiles: &[Tile],
        probings: &[Option<Probing>],
        monitor: &Monitor,
    ) -> Result<Vec<u128>, Stopped> {
        // Pooled tiles are too small to pay for the test.
        let is_empty = match (tiles, probings) {
            ([tile], &[Some(probing)]) => !room::in_any_cell(tile, probing),
            _ => !tiles[0].split().is_possible(),
        };
        if is_empty {
            return Ok(vec![0; tiles.len()]);
        }
        let cheap = tiles[0].split().cheap();
        self.hold(cheap.other(), tiles, monitor)?;
        self.hold(cheap, tiles, monitor)?;
        in_any_width!(self, tables => self.join.sums(tables, tiles, probings, monitor)?)
    }

    fn sum_keeping(
        &mut self,
        shelf: usize,
        tile: &Tile,
        probing: Probing,
        monitor: &Monitor,
    ) -> Result<u128, Stopped> {
        in_any_width!(self, tables => self.join.sum_by_tallies(tables, shelf, (0, tile), probing, monitor)?)
    }

    fn weigh(&mut self, tile: &Tile, probing: Probing, monitor: &Monitor) -> Result<Weighted, Stopped> {
        self.narrow.clear_shelves();
        self.wide.clear_shelves();
        self.hold(tile.split().cheap(), &[*tile], monitor)?;
        in_any_width!(self, tables => self.join.weighted(tables, tile, probing, monitor)?)
    }

    fn look_up(
        &mut self,
        tile: &Tile,
        probing: Probing,
        table: &Weighted,
        monitor: &Monitor,
    ) -> Result<u128, Stopped> {
        let (tiles, probings, mut sum) = (&[*tile], &[Some(probing)], [0]);
        self.hold(tile.split().cheap().other(), tiles, monitor)?;
        match &table.cells {
            AnyTable::Narrow(cells) => self.join.look_up(cells, tiles, probings, &mut sum, monitor)?,
            AnyTable::Wide(cells) => self.join.look_up(cells, tiles, probings, &mut sum, monitor)?,
        }
        Ok(sum[0] * u128::from(table.common))
    }
}
