//! Says which lanes a step asks for, and numbers their column sets.
//!
//! Lanes cost too much to make again for each set of probe rows. So a route never hands over lanes, only this
//! description of them, and the join makes them unless their slot holds them already.
//!
//! A lane's *set id* is the place of its column set in its tile, plus a fixed number for each tile before. So the
//! lanes of bundled tiles can share blocks and one table, and a division still tells a lane's tile.

use super::table::CELLS_PER_CHUNK;
use crate::engines::checkerboard::board::{ProbeRows, Role};
use crate::engines::checkerboard::tile::{Sides, Tile};

/// The most tiles whose lanes can be made together.
pub(crate) const MAX_BUNDLED: usize = 32;

/// A tally counts the lanes of one byte together, so they must be of one column set.
pub(crate) const LANES_PER_BYTE: usize = 8;

/// What becomes of the pairs that fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meeting {
    /// The pairs are counted in bulk, into a table of cells.
    Tally,
    /// Each pair adds the other colour's count in its cell.
    Lookup,
    /// The pairs are handed to a visitor one by one, so the lanes keep their queens.
    Visit,
    /// The pairs are credited in bulk, so the lanes keep their queens. Such lanes serve a tally too.
    Credit,
}

impl Meeting {
    /// Whether each byte of lanes must be of one column set.
    pub(crate) fn is_in_bulk(self) -> bool {
        matches!(self, Self::Tally | Self::Credit)
    }

    pub(crate) fn needs_queens(self) -> bool {
        matches!(self, Self::Visit | Self::Credit)
    }
}

/// One colour's lanes of some tiles.
#[derive(Clone, Copy)]
pub(crate) struct LaneSource<'a> {
    /// Where the join keeps the lanes, until it is asked for others of the same role in the same slot.
    pub(crate) slot: usize,
    pub(crate) role: Role,
    pub(crate) meeting: Meeting,
    /// Tiles of one split. The column sets of each are a prefix of those of the next.
    pub(crate) tiles: &'a [Tile<'a>],
}

impl<'a> LaneSource<'a> {
    /// A colour's lanes of one tile, for a tally.
    pub(crate) fn alone(slot: usize, role: Role, tile: &'a Tile<'a>) -> Self {
        Self { slot, role, meeting: Meeting::Tally, tiles: std::slice::from_ref(tile) }
    }

    /// The costly lanes of all `tiles` together, for a tally.
    pub(crate) fn tallied(tiles: &'a [Tile<'a>]) -> Self {
        Self { slot: 0, role: Role::Costly, meeting: Meeting::Tally, tiles }
    }

    /// The costly lanes of all `tiles` together, for lookups.
    pub(crate) fn looked_up(tiles: &'a [Tile<'a>]) -> Self {
        Self { meeting: Meeting::Lookup, ..Self::tallied(tiles) }
    }

    /// A colour's lanes of one tile, for a visit to each pair.
    pub(crate) fn visited(role: Role, tile: &'a Tile<'a>) -> Self {
        // The cheap colour is tallied as well, and its lanes for that are in slot 0.
        let slot = usize::from(role == Role::Cheap);
        Self { meeting: Meeting::Visit, ..Self::alone(slot, role, tile) }
    }

    /// A colour's lanes of one tile, for credits in bulk and for a tally.
    pub(crate) fn credited(role: Role, tile: &'a Tile<'a>) -> Self {
        Self { meeting: Meeting::Credit, ..Self::alone(0, role, tile) }
    }

    /// The last tile, which has the column sets of all the others.
    pub(crate) fn widest(&self) -> &'a Tile<'a> {
        &self.tiles[self.tiles.len() - 1]
    }

    /// How far the set ids of one tile lie from those of the next.
    pub(crate) fn set_ids_per_tile(&self) -> usize {
        set_ids_per_tile(self.widest().sides().lane_sets(self.role))
    }

    pub(crate) fn first_set_id(&self, tile: usize) -> usize {
        tile * self.set_ids_per_tile()
    }

    /// One more than the last set id.
    pub(crate) fn set_id_count(&self) -> usize {
        self.first_set_id(self.tiles.len() - 1) + self.widest().sides().lane_sets(self.role)
    }
}

/// Rounding up lets each tile start on a whole chunk of a table.
fn set_ids_per_tile(sets: usize) -> usize {
    sets.next_multiple_of(CELLS_PER_CHUNK)
}

/// What one colour's table for all these tiles takes if it is wide.
pub(crate) fn most_table_bytes(tiles: &[Sides]) -> usize {
    let Sides { lanes, probes } = tiles[tiles.len() - 1];
    let rows = (tiles.len() - 1) * set_ids_per_tile(lanes) + lanes;
    rows.next_multiple_of(CELLS_PER_CHUNK) * probes.next_multiple_of(CELLS_PER_CHUNK) * size_of::<u32>()
}

/// The probe rows of tiles whose lanes are made together. The tiles' rows may differ in their weights alone.
pub(crate) fn common_rows(rows: &[Option<ProbeRows>]) -> ProbeRows {
    let first = *rows.iter().flatten().next().expect("a step has rows for some tile");
    assert!(rows.iter().flatten().all(|other| other.rows == first.rows));
    first
}
