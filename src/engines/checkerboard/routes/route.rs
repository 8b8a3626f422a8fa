//! What every route is given, and what it answers.
//!
//! A route is given a [`Piece`], which is the cells of one task. One call that summed them all would leave a team nothing
//! to share and an estimate nothing short to time. So a route cuts the piece into [`Parts`] that can be summed in any order.
//! A route also predicts the parts' [`Cost`] and [`Footprint`] in memory, so that tasks can be sized before any is run.

use std::fmt::Debug;
use std::sync::Arc;

use crate::engines::checkerboard::board::{ColumnSet, Forbidden, ProbeRows, Role, Set, Split};
use crate::engines::checkerboard::join::{Join, LaneSource, ProbeUse};
use crate::engines::checkerboard::plan::{Band, Plan, UnitId};
use crate::engines::checkerboard::tile::{Sides, Tile};
use crate::puzzle::Sums;
use crate::system::Need;
use crate::workers::{Monitor, Stopped, Teams};

/// A way to count one split. The rest of the engine knows a route only by this trait.
pub(crate) trait Route: Debug + Send + Sync {
    /// Cuts a piece into parts, the same ones each time. Each worker on the piece asks for its own.
    fn parts<'a>(&'a self, piece: &'a Piece) -> Box<dyn Parts + 'a>;

    fn cost(&self, band: Extent) -> Cost;

    /// The most memory that a piece of these bands needs.
    fn bytes(&self, bands: &[Extent]) -> Footprint;

    /// Whether these neighbouring bands, which want the same units, may be one piece.
    fn may_bundle(&self, _bands: &[Band]) -> bool {
        false
    }

    /// What a colour's probes are used for, if they are the same for every band and so can be shared.
    fn probe_use(&self, _role: Role) -> Option<ProbeUse> {
        None
    }
}

/// A piece's parts, with the tables that one worker keeps from each to the next.
pub(crate) trait Parts {
    /// The parts, of which there is at least one. Any order gives the same sums, but this order is the quickest.
    fn list(&self) -> &[Part];

    /// The lanes that serve every part, and are made once for a team. Each has its cost, and the longest is first.
    fn team_lanes(&self) -> Vec<(LaneSource<'_>, f64)> {
        Vec::new()
    }

    /// What a part adds to each of its units. Summing advances the monitor by the part's cost.
    fn sum(&mut self, part: usize, worker: &mut Worker) -> Result<Vec<Sums>, Stopped>;
}

/// The least that one worker does of a task.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    /// The units that the part adds to. A unit may come several times.
    pub(crate) units: Arc<[UnitId]>,
    pub(crate) cost: f64,
    pub(crate) cells: f64,
}

/// What a route works with on one thread.
pub(crate) struct Worker<'a> {
    pub(crate) join: &'a mut dyn Join,
    pub(crate) monitor: &'a Monitor<'a>,
}

impl Piece {
    /// The cost of all the piece's parts and of its team's lanes.
    pub(crate) fn cost(&self, route: &dyn Route) -> f64 {
        let of_band = |band: &BandPiece| {
            let cost = route.cost(band.extent());
            let row_sets: usize = band.units.iter().flat_map(|unit| &unit.by_leg).map(Vec::len).sum();
            cost.per_task + cost.per_unit * band.units.len() as f64 + cost.per_rows * row_sets as f64
        };
        self.bands.iter().map(of_band).sum()
    }
}

/// About how many nanoseconds a band takes. A cost only sizes tasks and weighs progress: every time shown
/// to a user is scaled by a measured pace.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub(crate) per_task: f64,
    pub(crate) per_unit: f64,
    /// For each set of probe rows of each leg.
    pub(crate) per_rows: f64,
}

impl Cost {
    pub(crate) fn of_unit(self, band: &Band, unit: UnitId) -> f64 {
        self.per_unit + self.per_rows * band.rows_in(unit) as f64
    }
}

/// The sizes of a worker's buffers. The worker keeps them from task to task, so each ends up at its largest.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bytes {
    /// The costly lanes in the join's first slot, with what sorts them into groups.
    pub(crate) lanes: f64,
    pub(crate) cheap_lanes: f64,
    /// The costly lanes in the other slots.
    pub(crate) more_lanes: f64,
    pub(crate) probes: f64,
    pub(crate) short_lists: f64,
    /// The cheap colour's table before it is weighed.
    pub(crate) counts: f64,
    /// The route's own tables.
    pub(crate) tables: f64,
}

impl Bytes {
    /// What a worker needs that does both kinds of piece, one after the other.
    pub(crate) fn max(self, other: Self) -> Self {
        Self {
            lanes: self.lanes.max(other.lanes),
            cheap_lanes: self.cheap_lanes.max(other.cheap_lanes),
            more_lanes: self.more_lanes.max(other.more_lanes),
            probes: self.probes.max(other.probes),
            short_lists: self.short_lists.max(other.short_lists),
            counts: self.counts.max(other.counts),
            tables: self.tables.max(other.tables),
        }
    }

    fn total(self) -> u64 {
        let Self { lanes, cheap_lanes, more_lanes, probes, short_lists, counts, tables } = self;
        (lanes + cheap_lanes + more_lanes + probes + short_lists + counts + tables) as u64
    }
}

/// What each worker on a piece needs, and what its team needs once.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Footprint {
    pub(crate) own: Bytes,
    pub(crate) team: Bytes,
}

impl From<Bytes> for Footprint {
    fn from(own: Bytes) -> Self {
        Self { own, ..Self::default() }
    }
}

impl Footprint {
    /// What each worker needs beside its [`Bytes`]: its pair tables and its stack.
    const FIXED_BYTES_PER_WORKER: u64 = 3_000_000;

    pub(crate) fn max(self, other: Self) -> Self {
        Self { own: self.own.max(other.own), team: self.team.max(other.team) }
    }

    pub(crate) fn need(self) -> Need {
        Need {
            shared: 0,
            per_team: self.team.total(),
            teams_of: |threads| Teams::Throughout.most_open(threads),
            per_thread: Self::FIXED_BYTES_PER_WORKER + self.own.total(),
        }
    }
}

/// The cells of one task: of one band, or of a bundle that its route allowed.
#[derive(Clone)]
pub(crate) struct Piece {
    /// The bands have equally many units, and each band's column sets are the first of the next band's.
    pub(crate) bands: Vec<BandPiece>,
}

/// The cells that a piece has of one band: those of some of the band's units.
#[derive(Clone)]
pub(crate) struct BandPiece {
    pub(crate) n: u32,
    /// Each leg's even rows.
    pub(crate) legs: Vec<Set>,
    /// The sets of even columns, and those of odd columns. A cell has one of each.
    pub(crate) columns: [Vec<ColumnSet>; 2],
    pub(crate) forbidden: Forbidden,
    pub(crate) units: Vec<UnitRows>,
}

/// One unit's sets of odd rows, for each leg of its band.
#[derive(Clone)]
pub(crate) struct UnitRows {
    pub(crate) id: UnitId,
    pub(crate) by_leg: Vec<Vec<ProbeRows>>,
}

/// The size of a band, which is all that its cost and memory depend on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub(crate) sides: Sides,
    pub(crate) legs: usize,
}

impl Extent {
    pub(crate) fn of(band: &Band) -> Self {
        // With lanes on the even rows, a colour's lanes stand on the columns of its own parity.
        let sets = |role| band.column_sets()[band.split.colour(role) as usize];
        Self { sides: Sides { lanes: sets(Role::Costly), probes: sets(Role::Cheap) }, legs: band.legs() }
    }
}

impl Piece {
    /// The `units` are in rising order. The units of one band must share their columns.
    pub(crate) fn of_units(plan: &Plan, units: &[UnitId]) -> Self {
        let of_band = |units: &[UnitId]| {
            let band = plan.band_of(units[0]);
            BandPiece {
                n: plan.n(),
                legs: plan.even_rows(band),
                columns: plan.columns(band, units[0]),
                forbidden: plan.forbidden(),
                units: units.iter().map(|&id| UnitRows { id, by_leg: plan.odd_rows(band, id) }).collect(),
            }
        };
        let by_band = units.chunk_by(|&unit, &next| next < plan.band_of(unit).units.end);
        Self { bands: by_band.map(of_band).collect() }
    }

    /// Reverses the order of the column sets that all the bands have, so that an audit keeps its counts in other places.
    ///
    /// A wider band's further sets stay where they are, so that its first sets are still those of the band before. The
    /// middle set of an odd number stays too. `tests/faults.rs` shows what an audit can miss in cells that do not move.
    pub(crate) fn with_columns_reversed(mut self) -> Self {
        let common = self.bands[0].columns.each_ref().map(Vec::len);
        for band in &mut self.bands {
            for (sets, common) in band.columns.iter_mut().zip(common) {
                sets[..common].reverse();
            }
        }
        self
    }

    pub(crate) fn split(&self) -> Split {
        self.bands[0].whole(0).split()
    }

    /// The piece's one band, for a route that takes no bundles.
    pub(crate) fn only_band(&self) -> &BandPiece {
        assert_eq!(self.bands.len(), 1, "this route takes no bundle");
        &self.bands[0]
    }
}

impl From<BandPiece> for Piece {
    fn from(band: BandPiece) -> Self {
        Self { bands: vec![band] }
    }
}

impl BandPiece {
    /// The cells of `tile` on one set of probe rows, as unit `id`.
    #[cfg(test)]
    pub(crate) fn of_tile(tile: &Tile, probe_rows: ProbeRows, id: UnitId) -> Self {
        Self {
            n: tile.n,
            legs: vec![tile.lane_rows],
            columns: tile.columns.map(<[_]>::to_vec),
            forbidden: *tile.forbidden,
            units: vec![UnitRows { id, by_leg: vec![vec![probe_rows]] }],
        }
    }

    /// All the cells of a leg, for any probe rows.
    pub(crate) fn whole(&self, leg: usize) -> Tile<'_> {
        Tile {
            n: self.n,
            lane_rows: self.legs[leg],
            columns: [&self.columns[0], &self.columns[1]],
            forbidden: &self.forbidden,
            is_folded: false,
        }
    }

    pub(crate) fn extent(&self) -> Extent {
        Extent { sides: self.whole(0).sides(), legs: self.legs.len() }
    }
}
