//! Which lanes a step asks for, and how they are labelled.

use super::table::STRETCH;
use crate::engines::checkerboard::board::{ProbeRows, Role};
use crate::engines::checkerboard::tile::{Sides, Tile};

/// The most tiles whose lanes can be made together.
pub(crate) const MAX_BUNDLED: usize = 32;

/// Lanes that are tallied together, and so must be of one column set.
pub(crate) const PACK: usize = 8;

/// What becomes of the pairs that fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meeting {
    Tally,
    Lookup,
    /// They are handed over one by one, so the lanes keep their queens.
    Visit,
}

/// One colour's lanes of some tiles.
#[derive(Clone, Copy)]
pub(crate) struct LaneSource<'a> {
    /// Where the join keeps them, until it is asked for others of that role there.
    pub(crate) slot: usize,
    pub(crate) role: Role,
    pub(crate) meeting: Meeting,
    /// They are of one split, and each one's column sets start the next one's.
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
        // The cheap colour's are tallied as well.
        Self { meeting: Meeting::Visit, ..Self::alone(usize::from(role == Role::Cheap), role, tile) }
    }

    pub(crate) fn widest(&self) -> &'a Tile<'a> {
        &self.tiles[self.tiles.len() - 1]
    }

    /// A lane's *label* is its column set's place in its tile, plus this many for each tile before.
    pub(crate) fn labels_per_tile(&self) -> usize {
        labels_per_tile(self.widest().sides().lane_sets(self.role))
    }

    pub(crate) fn first_label(&self, tile: usize) -> usize {
        tile * self.labels_per_tile()
    }

    /// One more than the last label.
    pub(crate) fn labels(&self) -> usize {
        self.first_label(self.tiles.len() - 1) + self.widest().sides().lane_sets(self.role)
    }
}

/// They let each tile start on a whole stretch of a table.
fn labels_per_tile(sets: usize) -> usize {
    sets.next_multiple_of(STRETCH)
}

/// What one colour's table for all these tiles takes if it is wide.
pub(crate) fn most_table_bytes(tiles: &[Sides]) -> usize {
    let Sides { lanes, probes } = tiles[tiles.len() - 1];
    let labels = (tiles.len() - 1) * labels_per_tile(lanes) + lanes;
    labels.next_multiple_of(STRETCH) * probes.next_multiple_of(STRETCH) * size_of::<u32>()
}

/// The probe rows of tiles whose lanes are made together. They may differ in their weights alone.
pub(crate) fn common_rows(rows: &[Option<ProbeRows>]) -> ProbeRows {
    let first = *rows.iter().flatten().next().expect("a step has rows for some tile");
    assert!(rows.iter().flatten().all(|other| other.rows == first.rows));
    first
}
