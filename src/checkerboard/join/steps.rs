//! The steps that routes are made of, and the lanes that each asks for.

use std::any::Any;
use std::sync::Arc;

use super::eighths::{Inner, InnerTile, Stock};
use super::fold::Links;
use super::lookup::Visitor;
use super::table::{STRETCH, Table};
use super::weights::Weighted;
use crate::checkerboard::board::{Diagonals, ProbeRows, Quarter, Role};
use crate::checkerboard::tile::{Sides, Tile};
use crate::schedule::{Monitor, Stopped};

/// Lanes that any join on the same instruction set can read.
pub(crate) struct SharedLanes {
    pub(crate) slot: usize,
    pub(crate) role: Role,
    pub(crate) lanes: Arc<dyn Any + Send + Sync>,
}

/// One worker's join, on some instruction set. Each step makes the lanes that it lacks, and counts again in
/// a wide table if a narrow one saturates.
pub(crate) trait Join: Send {
    /// Makes lanes for a team, and keeps nothing of them.
    fn make_shared_lanes(&mut self, lanes: LaneSource, monitor: &Monitor) -> Result<SharedLanes, Stopped>;

    /// Puts a team's lanes in their slot, in place of any that are there.
    fn borrow_lanes(&mut self, lanes: &SharedLanes);

    /// Gives up any team's lanes, and the lists that met them. Those of the next piece may be far shorter.
    fn leave_team(&mut self);

    /// Lists some shared probes ahead of their first use.
    fn list_shared_probes(&mut self, quarter: Quarter);

    /// Fills a colour's table: a row for each label of its lanes, a column for each column set of its probes.
    /// The colours take opposite column sets, so unless they are folded, each table is the other's transposed.
    fn tally(
        &mut self,
        lanes: LaneSource,
        rows: ProbeRows,
        table: &mut Table,
        monitor: &Monitor,
    ) -> Result<(), Stopped>;

    /// Tallies the cheap colour of each tile that has `rows`, with their lanes in the slots from `first_slot`
    /// on, and weighs it. The tiles lie side by side, each at the labels of its costly lanes.
    fn weigh(
        &mut self,
        first_slot: usize,
        tiles: &[Tile],
        rows: &[Option<ProbeRows>],
        cheap: &mut Weighted,
        monitor: &Monitor,
    ) -> Result<(), Stopped>;

    /// For each tile, the sum of the `cheap` colour's cell over all placements of the costly one.
    fn look_up(
        &mut self,
        tiles: &[Tile],
        rows: &[Option<ProbeRows>],
        cheap: &Weighted,
        monitor: &Monitor,
    ) -> Result<Vec<u128>, Stopped>;

    /// Shows `visitor` every placement of a colour on one tile, as a lane and a probe.
    fn visit(
        &mut self,
        lanes: LaneSource,
        rows: ProbeRows,
        visitor: &mut dyn Visitor,
        monitor: &Monitor,
    ) -> Result<(), Stopped>;

    /// Tallies and weighs the cheap colour of `cells`, whose costly lanes have one column set, on all these `rows`. Its
    /// lanes are in `slot`. The table has a row for each of their column sets, a column for each of `rows`, and an
    /// empty one more of each.
    fn weigh_outer_cell(
        &mut self,
        slot: usize,
        cells: &Tile,
        rows: &[ProbeRows],
        cheap: &mut Weighted,
        monitor: &Monitor,
    ) -> Result<(), Stopped>;

    /// The placements of the costly lanes of `cells`, which have one column set.
    fn list_outer(&mut self, cells: &Tile) -> Vec<Diagonals>;

    /// Fills `stock` with the lists of the first `outer` placements, and returns how many it took, at least one.
    fn list_eighths(&mut self, inner: &Inner, outer: &[Diagonals], stock: &mut Stock) -> usize;

    /// The sum of the `cheap` colour's cell over the stock's placements in `tile`.
    fn look_up_eighths(&mut self, inner: &Inner, stock: &Stock, tile: InnerTile, cheap: &Weighted) -> u128;

    /// The sum of one tile, whose rows of the `costly` table start at `first_label`.
    fn dot(&self, cheap: &Weighted, costly: &Table, first_label: usize) -> u128;

    /// The sum of a folded tile.
    fn dot_folded(
        &self,
        tile: &Tile,
        weights: [u32; 3],
        links: &mut Links,
        cheap: &Table,
        costly: &Table,
    ) -> u128;
}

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
