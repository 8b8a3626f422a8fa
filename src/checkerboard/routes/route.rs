//! What every route answers.

use std::fmt::Debug;
use std::sync::Arc;

use super::piece::{BandPiece, Extent, Piece};
use crate::checkerboard::board::Role;
use crate::checkerboard::join::{Join, LaneSource, ProbeUse};
use crate::checkerboard::plan::{Band, UnitId};
use crate::question::Sums;
use crate::schedule::{Monitor, Stopped};
use crate::system::Need;

/// A way to count one split. Nothing outside it knows how it works.
pub(crate) trait Route: Debug + Send + Sync {
    /// Cuts a piece into parts, the same ones each time. Each worker on the piece asks for its own.
    fn parts<'a>(&'a self, piece: &'a Piece) -> Box<dyn Parts + 'a>;

    fn cost(&self, band: Extent) -> Cost;

    /// At most what a piece of these bands needs.
    fn bytes(&self, bands: &[Extent]) -> Footprint;

    /// Whether these neighbours, which want the same units, may be one piece.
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
    /// There is at least one. They can be summed in any order, but are quickest in this one.
    fn list(&self) -> &[Part];

    /// The lanes that serve every part, and are made once for a team. Each has its cost, and the longest is first.
    fn team_lanes(&self) -> Vec<(LaneSource<'_>, f64)> {
        Vec::new()
    }

    /// What a part adds to each of its units. It advances the monitor by the part's cost.
    fn sum(&mut self, part: usize, worker: &mut Worker) -> Result<Vec<Sums>, Stopped>;
}

/// The least that one worker does of a task.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    /// The units that it adds to. One may come several times.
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
    /// That of all its parts and its team's lanes.
    pub(crate) fn cost(&self, route: &dyn Route) -> f64 {
        let of_band = |band: &BandPiece| {
            let (cost, rows) =
                (route.cost(band.extent()), band.units.iter().flat_map(|unit| &unit.by_leg).map(Vec::len));
            cost.per_task
                + cost.per_unit * band.units.len() as f64
                + cost.per_rows * rows.sum::<usize>() as f64
        };
        self.bands.iter().map(of_band).sum()
    }
}

/// About how many nanoseconds a band takes. It only sizes tasks and weighs progress: every time shown to a
/// user is scaled by a measured pace.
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

/// A worker's buffers. It keeps them from task to task, so each ends up at its largest.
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
    /// What a worker needs that does both.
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
    /// A worker's pair tables and its stack.
    const BESIDE: u64 = 3_000_000;

    pub(crate) fn max(self, other: Self) -> Self {
        Self { own: self.own.max(other.own), team: self.team.max(other.team) }
    }

    pub(crate) fn need(self) -> Need {
        Need { shared: 0, per_team: self.team.total(), per_thread: Self::BESIDE + self.own.total() }
    }
}
