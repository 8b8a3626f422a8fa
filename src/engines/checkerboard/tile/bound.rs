//! Applies the proof in `spread` to the costly colour of a tile.

use super::rectangle::Tile;
use crate::engines::checkerboard::board::{ProbeRows, Quarter, Role, Set, Spread, spread};

/// The spread that a column set of the costly probes must have, or else its cells are empty throughout a tile.
pub(crate) struct Bound {
    probes: Quarter,
    least: i64,
}

impl Bound {
    pub(crate) fn of(tile: &Tile, probe_rows: ProbeRows) -> Self {
        let (lanes, probes) = (tile.lane_quarter(Role::Costly), tile.probe_quarter(Role::Costly, probe_rows));
        let need =
            spread::columns_need([lanes, probes].map(|side| Spread::of(side.n, side.row_parity, side.rows)));
        let given = tile.sets_of(lanes).map(|set| Spread::of(lanes.n, lanes.column_parity, set).squares());
        Self { probes, least: if need > 0 { need - given.max().unwrap_or(0) } else { 0 } }
    }

    pub(crate) fn allows(&self, set: Set) -> bool {
        self.least <= 0 || Spread::of(self.probes.n, self.probes.column_parity, set).squares() >= self.least
    }
}

/// True only if it proves that all the tile's cells are empty.
pub(crate) fn is_empty(tile: &Tile, probe_rows: ProbeRows) -> bool {
    let bound = Bound::of(tile, probe_rows);
    !tile.sets_of(bound.probes).any(|set| bound.allows(set))
}
