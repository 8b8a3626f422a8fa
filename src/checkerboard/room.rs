//! Applies the proof in `spread` to the costly colour of a tile.

use super::geometry::{Quarter, Set};
use super::spread::{self, Spread};
use super::tile::{Probing, Tile};

/// False only if it proves that all the tile's cells are empty.
pub(crate) fn in_any_cell(tile: &Tile, probing: Probing) -> bool {
    let (probes, need) = (tile.probing(tile.split().cheap().other(), probing), needed(tile, probing));
    tile.split().is_possible() && tile.sets_of(probes).any(|set| is_given(probes, set, need))
}

/// The spread that a column set of the costly probes must have, or else its cells are empty throughout the tile.
pub(crate) fn needed(tile: &Tile, probing: Probing) -> i64 {
    let costly = tile.split().cheap().other();
    let (held, probes) = (tile.held(costly), tile.probing(costly, probing));
    let need =
        spread::columns_need([held, probes].map(|side| Spread::of(side.n, side.row_parity, side.rows)));
    if need <= 0 || tile.split().is_dense(costly) {
        return 0;
    }
    need - tile
        .sets_of(held)
        .map(|set| Spread::of(held.n, held.column_parity, set).squares())
        .max()
        .unwrap_or(0)
}

pub(crate) fn is_given(probes: Quarter, set: Set, need: i64) -> bool {
    need <= 0 || Spread::of(probes.n, probes.column_parity, set).squares() >= need
}
