//! Has teams of workers sum pieces by their routes.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::method::Method;
use super::partial::PartialUnits;
use super::sharing::Sharing;
use crate::checkerboard::board::Quarter;
use crate::checkerboard::join::{Join, SharedLanes};
use crate::checkerboard::routes::{Piece, Subtotal, Worker};
use crate::error::Result;
use crate::question::{Items, Sums};
use crate::schedule::{Claims, Crew, Cut, Mark, Monitor, Teams, Teamwork, Watch, Work, Worked};
use crate::simd::Backend;

/// The tasks of one run.
pub(super) struct Pieces<'a> {
    pub(super) method: &'a Method,
    pub(super) items: &'a Items,
    pub(super) teams: Teams,
    pub(super) count: usize,
    /// Each piece, and its cost.
    pub(super) piece: &'a (dyn Fn(usize) -> (Piece, f64) + Sync),
    /// Gets each unit as soon as it is whole.
    pub(super) finished: &'a (dyn Fn(Subtotal) -> Result<()> + Sync),
}

impl Pieces<'_> {
    /// The one result is the sum of all their units.
    pub(super) fn run(
        self,
        sharing: Sharing,
        crew: &Crew,
        backend: Backend,
        watch: Watch,
        work: Work,
    ) -> Result<Worked<Sums>> {
        let run = Run {
            joins: &self.method.joins(backend, sharing.probes),
            listed_first: sharing.listed_first,
            pieces: self,
            sum: Mutex::default(),
            units_open: AtomicUsize::new(0),
        };
        let worked = crew.run_in_teams(&run, watch, work)?;
        assert_eq!(run.units_open.into_inner(), 0, "each unit is finished once");
        Ok(worked.with(|_| vec![run.sum.into_inner().unwrap_or_else(PoisonError::into_inner)]))
    }
}

struct Run<'a> {
    pieces: Pieces<'a>,
    joins: &'a (dyn Fn() -> Box<dyn Join> + Sync),
    /// If there are any, they are the parts of the first task. So nobody waits for them later, and the workers have
    /// something to do while the first lanes are made.
    listed_first: Vec<Quarter>,
    sum: Mutex<Sums>,
    units_open: AtomicUsize,
}

enum Open {
    Probes,
    Piece(OpenPiece),
}

struct OpenPiece {
    piece: Piece,
    /// One for each preparation.
    lanes: Vec<OnceLock<SharedLanes>>,
    units: PartialUnits,
}

impl Run<'_> {
    fn tasks_before_pieces(&self) -> usize {
        self.listed_first.len().min(1)
    }

    fn finish(&self, unit: Subtotal) -> Result<()> {
        let unit = Subtotal { sums: self.pieces.items.by_class(unit.sums), ..unit };
        *self.sum.lock().unwrap_or_else(PoisonError::into_inner) += &unit.sums;
        self.units_open.fetch_sub(1, Ordering::Relaxed);
        (self.pieces.finished)(unit)
    }
}

impl Teamwork for Run<'_> {
    type Tools = Box<dyn Join>;
    type Open = Open;

    fn tasks(&self) -> usize {
        self.tasks_before_pieces() + self.pieces.count
    }

    fn teams(&self) -> Teams {
        self.pieces.teams
    }

    fn tools(&self) -> Self::Tools {
        (self.joins)()
    }

    fn open(&self, task: usize, join: &mut Self::Tools) -> Result<(Open, Cut)> {
        let Some(index) = task.checked_sub(self.tasks_before_pieces()) else {
            return Ok((
                Open::Probes,
                Cut { preparations: 0, parts: self.listed_first.len(), cost: f64::MAX },
            ));
        };
        let (piece, cost) = (self.pieces.piece)(index);
        let (route, mut lanes, mut units) = (self.pieces.method.route(&piece), Vec::new(), 0);
        route.team_lanes(&piece, &mut |_, _| lanes.push(OnceLock::new()));
        let mut onlooker =
            Worker { join: &mut **join, monitor: &Monitor::silent(), claims: Claims::nothing() };
        route.sum(&piece, &mut onlooker, &mut |_| {
            units += 1;
            Ok(())
        })?;
        self.units_open.fetch_add(units, Ordering::Relaxed);
        let cut = Cut { preparations: lanes.len(), parts: onlooker.claims.since(Mark::default()).of, cost };
        Ok((Open::Piece(OpenPiece { piece, lanes, units: PartialUnits::default() }), cut))
    }

    fn prepare(&self, open: &Open, index: usize, join: &mut Self::Tools, monitor: &Monitor) -> Result<()> {
        let Open::Piece(OpenPiece { piece, lanes, .. }) = open else { return Ok(()) };
        let (mut places, mut outcome) = (0.., Ok(()));
        self.pieces.method.route(piece).team_lanes(piece, &mut |source, cost| {
            if places.next() == Some(index) {
                outcome = join.make_shared_lanes(source, monitor).map(|made| {
                    lanes[index].get_or_init(|| made);
                    monitor.advance(cost);
                });
            }
        });
        Ok(outcome?)
    }

    fn walk(&self, open: &Open, mut claims: Claims, join: &mut Self::Tools, monitor: &Monitor) -> Result<()> {
        let Open::Piece(OpenPiece { piece, lanes, units }) = open else {
            let mut taken = self.listed_first.iter().filter(|_| claims.takes_next());
            return Ok(
                taken.try_for_each(|&quarter| monitor.check().map(|()| join.list_shared_probes(quarter)))?
            );
        };
        lanes.iter().filter_map(OnceLock::get).for_each(|lanes| join.borrow_lanes(lanes));
        let worker = &mut Worker { join: &mut **join, monitor, claims };
        let finished = &mut |share| units.add(share).map_or(Ok(()), |unit| self.finish(unit));
        self.pieces.method.route(piece).sum(piece, worker, finished)?;
        join.leave_team();
        Ok(())
    }
}
