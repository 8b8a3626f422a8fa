//! What every route answers.

use std::fmt::Debug;
use std::time::Duration;

use super::piece::{Extent, Piece};
use crate::checkerboard::board::Role;
use crate::checkerboard::join::Join;
use crate::checkerboard::plan::{Band, UnitId};
use crate::checkerboard::tile::Tiling;
use crate::error::Result;
use crate::schedule::{Monitor, Stopped};

/// A way to count one split. Nothing outside it knows how it works.
pub(crate) trait Route: Debug + Send + Sync {
    /// Hands `finished` each unit as soon as it is whole, and advances the monitor by about its [`Self::cost`].
    fn sum(&self, piece: &Piece, worker: &mut Worker, finished: &mut Finished) -> Result<()>;

    /// The seconds that [`Self::sum`] would take, projected from a random part of the piece.
    fn sample(&self, piece: &Piece, worker: &mut Worker) -> Result<f64, Stopped>;

    fn cost(&self, band: Extent) -> Cost;

    /// What a worker needs for a piece of these bands.
    fn bytes(&self, bands: &[Extent]) -> Bytes;

    /// Whether these neighbours, which want the same units, may be one piece.
    fn may_bundle(&self, _bands: &[Band]) -> bool {
        false
    }

    /// How it cuts a band, if workers can take its tiles apart at little cost.
    fn tiling(&self) -> Option<Tiling> {
        None
    }

    /// Whether a colour is tallied on so few lanes that the workers had better share its probes, unsieved.
    fn shares_probes(&self, _role: Role) -> bool {
        false
    }
}

/// What a route works with on one thread.
pub(crate) struct Worker<'a> {
    pub(crate) join: &'a mut dyn Join,
    pub(crate) monitor: &'a Monitor<'a>,
}

/// A finished unit.
#[derive(Clone, Copy)]
pub(crate) struct Subtotal {
    pub(crate) unit: UnitId,
    pub(crate) thirds: u128,
    pub(crate) took: Duration,
}

pub(crate) type Finished<'a> = dyn FnMut(Subtotal) -> Result<()> + 'a;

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
    /// The pair tables and the stack.
    const BESIDE: f64 = 3e6;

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

    pub(crate) fn total(self) -> u64 {
        let Self { lanes, cheap_lanes, more_lanes, probes, short_lists, counts, tables } = self;
        (Self::BESIDE + lanes + cheap_lanes + more_lanes + probes + short_lists + counts + tables) as u64
    }
}
