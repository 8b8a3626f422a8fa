//! What every route answers.

use std::fmt::Debug;
use std::time::{Duration, Instant};

use super::piece::{Extent, Piece};
use crate::checkerboard::board::Role;
use crate::checkerboard::join::{Join, LaneSource, ProbeUse};
use crate::checkerboard::plan::{Band, UnitId};
use crate::checkerboard::tile::Tiling;
use crate::error::Result;
use crate::question::Sums;
use crate::schedule::{Claims, Mark, Monitor, Portion, Stopped};
use crate::system::Need;

/// A way to count one split. Nothing outside it knows how it works.
pub(crate) trait Route: Debug + Send + Sync {
    /// Walks through the piece's parts, and sums those that the worker takes. It hands `finished` the worker's share
    /// of each unit as soon as it has passed that unit's parts, and advances the monitor by about their cost.
    fn sum(&self, piece: &Piece, worker: &mut Worker, finished: &mut Finished) -> Result<()>;

    /// The seconds that [`Self::sum`] would take, projected from a random part of the piece.
    fn sample(&self, piece: &Piece, worker: &mut Worker) -> Result<f64, Stopped>;

    fn cost(&self, band: Extent) -> Cost;

    /// What a piece of these bands needs.
    fn bytes(&self, bands: &[Extent]) -> Footprint;

    /// Lists the lanes that serve the whole piece, and are made for its team before any part is summed. Each comes
    /// with its cost, and the longest to make is first.
    fn team_lanes(&self, _piece: &Piece, _list: &mut dyn FnMut(LaneSource, f64)) {}

    /// Whether these neighbours, which want the same units, may be one piece.
    fn may_bundle(&self, _bands: &[Band]) -> bool {
        false
    }

    /// Cuts the piece of a task down to a fair slice that costs about `wanted`, and returns its cost. With `None`, any
    /// few of its rows on one tile are fair.
    fn cut_down(&self, _piece: &mut Piece, _wanted: f64, _random: &mut fastrand::Rng) -> Option<f64> {
        None
    }

    /// How it cuts a band, if it does.
    fn tiling(&self) -> Option<Tiling> {
        None
    }

    /// What a colour's probes are used for, if they are the same for every band and so can be shared.
    fn probe_use(&self, _role: Role) -> Option<ProbeUse> {
        None
    }
}

/// What a route works with on one thread.
pub(crate) struct Worker<'a, 'b> {
    pub(crate) join: &'a mut dyn Join,
    pub(crate) monitor: &'a Monitor<'a>,
    pub(crate) claims: Claims<'b>,
}

/// Where a worker was when it came to some units.
#[derive(Clone, Copy)]
pub(crate) struct Begun {
    mark: Mark,
    pub(crate) at: Instant,
}

impl<'a> Worker<'a, '_> {
    /// One that takes every part.
    pub(crate) fn alone(join: &'a mut dyn Join, monitor: &'a Monitor<'a>) -> Self {
        Self { join, monitor, claims: Claims::all() }
    }

    pub(crate) fn begin(&self) -> Begun {
        Begun { mark: self.claims.mark(), at: Instant::now() }
    }

    /// Its share of a unit, all of whose parts it has passed since it had `begun`.
    pub(crate) fn share(&self, begun: Begun, unit: UnitId, sums: impl Into<Sums>) -> Share {
        Share {
            subtotal: Subtotal { unit, sums: sums.into(), took: begun.at.elapsed() },
            parts: self.claims.since(begun.mark),
        }
    }
}

/// A finished unit.
pub(crate) struct Subtotal {
    pub(crate) unit: UnitId,
    pub(crate) sums: Sums,
    pub(crate) took: Duration,
}

/// What one worker summed of a unit.
pub(crate) struct Share {
    pub(crate) subtotal: Subtotal,
    /// The unit is whole when its shares have all these parts.
    pub(crate) parts: Portion,
}

impl Share {
    /// For a unit that was summed together with others.
    pub(crate) fn timed(mut self, took: Duration) -> Self {
        self.subtotal.took = took;
        self
    }
}

pub(crate) type Finished<'a> = dyn FnMut(Share) -> Result<()> + 'a;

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

    /// One set of probe rows that shares its lanes with no other.
    pub(crate) fn of_lone_rows(self) -> f64 {
        self.per_task + self.per_unit + self.per_rows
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
