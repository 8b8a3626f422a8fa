//! Applies the proof in `board/spread.rs` to the costly colour of a tile.
//!
//! The colour's rows fix how much spread its columns need. Testing each cell would take a pass over the table, so the lanes
//! are granted the most spread that any of their column sets has. The probes' column set must then bring the rest.

use super::geometry::Tile;
use crate::engines::checkerboard::board::{ProbeRows, Quarter, Role, Set, Spread, spread};

/// The spread that a column set of the costly probes must have, or else its cells are empty throughout a tile.
pub(crate) struct Bound {
    probes: Quarter,
    least: i64,
}

impl Bound {
    pub(crate) fn of(tile: &Tile, probe_rows: ProbeRows) -> Self {
        let lanes = tile.lane_quarter(Role::Costly);
        let probes = tile.probe_quarter(Role::Costly, probe_rows);
        let rows = [lanes, probes].map(|side| Spread::of(side.n, side.row_parity, side.rows));
        let need = spread::columns_need(rows);
        let lanes_give =
            tile.sets_of(lanes).map(|set| Spread::of(lanes.n, lanes.column_parity, set).squares());
        Self { probes, least: if need > 0 { need - lanes_give.max().unwrap_or(0) } else { 0 } }
    }

    /// False only if every cell with the probes on this column `set` is empty.
    pub(crate) fn allows(&self, set: Set) -> bool {
        self.least <= 0 || Spread::of(self.probes.n, self.probes.column_parity, set).squares() >= self.least
    }
}

/// True only if the bound proves that all the tile's cells are empty.
pub(crate) fn is_empty(tile: &Tile, probe_rows: ProbeRows) -> bool {
    let bound = Bound::of(tile, probe_rows);
    !tile.sets_of(bound.probes).any(|set| bound.allows(set))
}
