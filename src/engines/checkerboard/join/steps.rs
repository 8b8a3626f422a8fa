//! The steps that routes are made of, as the trait [`Join`].
//!
//! The join is generic over the instruction set. If routes called it directly, each of them would be generic too,
//! and compiled once for every kernel. A step is long enough that a dynamic call costs nothing, so routes hold a
//! `dyn Join`. A test can also put in a join that only checks what it is asked.
//!
//! | the costly colour is | steps |
//! |---|---|
//! | tallied | `tally`, `weigh` and `dot`; on a folded tile, `tally` for each colour and `dot_folded` |
//! | looked up | `weigh` and `look_up` |
//! | credited | `tally`, and `credit` or `visit` for each colour |
//! | split into eighths | `list_outer`, `list_eighths`, `weigh_outer_cell` and `look_up_eighths` |

use std::any::Any;
use std::sync::Arc;

use super::credit::{OtherCounts, SquareCredits};
use super::eighths::{InnerCells, InnerTile, ListStore};
use super::fold::Links;
use super::lane_source::LaneSource;
use super::lookup::Visitor;
use super::table::Table;
use super::weights::Weighted;
use crate::engines::checkerboard::board::{Diagonals, ProbeRows, Quarter, Role};
use crate::engines::checkerboard::tile::Tile;
use crate::workers::{Monitor, Stopped};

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

    /// Gives up any team's lanes, and frees the lists that met them, since the next piece may need far shorter ones.
    fn leave_team(&mut self);

    /// Lists some shared probes ahead of their first use.
    fn list_shared_probes(&mut self, quarter: Quarter);

    /// Fills a colour's table: a row for each set id of its lanes, a column for each column set of its probes.
    /// The colours take opposite column sets, so unless they are folded, each table is the other's transposed.
    fn tally(
        &mut self,
        lanes: LaneSource,
        rows: ProbeRows,
        table: &mut Table,
        monitor: &Monitor,
    ) -> Result<(), Stopped>;

    /// Tallies the cheap colour of each tile that has `rows`, with their lanes in the slots from `first_slot`
    /// on, and weighs it. The tiles lie side by side, each at the set ids of its costly lanes.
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

    /// Credits every placement of a colour on one tile to its `squares`, in bulk. Fills any `table` as [`Self::tally`] does.
    fn credit(
        &mut self,
        lanes: LaneSource,
        rows: ProbeRows,
        others: OtherCounts,
        table: Option<&mut Table>,
        squares: &mut SquareCredits,
        monitor: &Monitor,
    ) -> Result<(), Stopped>;

    /// Tallies and weighs the cheap colour of `cells`, whose costly lanes have one column set, on all these `rows`.
    /// The cheap lanes are kept in `slot`. The table has a row for each of their column sets, a column for each of
    /// `rows`, and one more row and column of zeros.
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

    /// Fills `store` with the lists of the first `outer` placements, and returns how many it took, at least one.
    fn list_eighths(
        &mut self,
        inner: &InnerCells,
        outer: &[Diagonals],
        store: &mut ListStore,
        monitor: &Monitor,
    ) -> Result<usize, Stopped>;

    /// The sum of the `cheap` colour's cell over the store's placements in `tile`.
    fn look_up_eighths(
        &mut self,
        inner: &InnerCells,
        store: &ListStore,
        tile: InnerTile,
        cheap: &Weighted,
        monitor: &Monitor,
    ) -> Result<u128, Stopped>;

    /// The sum of one tile, whose rows of the `costly` table start at `first_set_id`.
    fn dot(&self, cheap: &Weighted, costly: &Table, first_set_id: usize) -> u128;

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
