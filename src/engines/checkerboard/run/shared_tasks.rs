//! Has teams of workers sum pieces by their routes, and adds their parts up to units.
//!
//! With one worker to a task, many threads would each need lanes of their own, and would idle while the last tasks end.
//! Smaller tasks would share less. So the workers share a task, and the pool calls [`Summing`] for each step:
//!
//! ```text
//! open       one worker builds the task's piece, and counts the parts that add to each unit
//! prepare    each set of the team's lanes is made by one worker
//! do_parts   each member sums the parts that it claims, by the route's `Parts::sum`, and hands in the sums
//! ```
//!
//! Whoever hands in a unit's last part finishes that unit.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::probe_sharing::ProbeSharing;
use super::setup::RouteSetup;
use crate::engines::checkerboard::board::Quarter;
use crate::engines::checkerboard::join::{Join, NewJoin, SharedLanes};
use crate::engines::checkerboard::plan::UnitId;
use crate::engines::checkerboard::routes::{Piece, Worker};
use crate::error::Result;
use crate::puzzle::{Items, Sums};
use crate::simd::DetectedKernel;
use crate::workers::{Effort, Finished, Monitor, Pool, SharedTasks, TaskSize, Teams, Watch, lock};

/// Every part of a piece, however many it has.
pub(super) const ALL_PARTS: Range<usize> = 0..usize::MAX;

/// A finished unit.
pub(crate) struct Subtotal {
    pub(crate) unit: UnitId,
    pub(crate) sums: Sums,
    /// The time that workers spent on the unit's parts, added up.
    pub(crate) took: Duration,
}

/// What one run is to sum: some tasks, each of which is a piece or some of its parts.
pub(super) struct PiecesToSum<'a> {
    pub(super) setup: &'a RouteSetup,
    pub(super) items: &'a Items,
    pub(super) teams: Teams,
    /// How many tasks there are.
    pub(super) tasks: usize,
    /// Each task's piece, and the parts of it that are wanted.
    pub(super) piece: &'a (dyn Fn(usize) -> (Piece, Range<usize>) + Sync),
    /// Gets each unit as soon as all its wanted parts are summed.
    pub(super) finished: &'a (dyn Fn(Subtotal) -> Result<()> + Sync),
}

impl PiecesToSum<'_> {
    /// Sums all the pieces on the `pool`. The one result is the sum of all their units.
    pub(super) fn run(
        self,
        sharing: ProbeSharing,
        pool: &Pool,
        kernel: DetectedKernel,
        watch: Watch,
        effort: Effort,
    ) -> Result<Finished<Sums>> {
        let run = Summing {
            new_join: self.setup.joins(kernel, sharing.probes),
            listed_first: sharing.listed_first,
            pieces: self,
            sum: Mutex::default(),
            units_open: AtomicUsize::new(0),
        };
        let finished = pool.run_in_teams(&run, watch, effort)?;
        assert_eq!(run.units_open.into_inner(), 0, "each unit is finished once");
        let sum = run.sum.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(finished.with(|_| vec![sum]))
    }
}

/// What all the workers of a run have in common.
struct Summing<'a> {
    pieces: PiecesToSum<'a>,
    new_join: NewJoin,
    /// The quarters whose shared probes are listed by a first task of their own, one in each part. So nobody waits for
    /// those probes later, and the workers have something to do while the first lanes are made.
    listed_first: Vec<Quarter>,
    /// The sum of the finished units.
    sum: Mutex<Sums>,
    /// How many units have been opened and not finished, as a check that no part is lost.
    units_open: AtomicUsize,
}

/// A task that has been opened.
enum Opened {
    /// The first task, which lists shared probes.
    Probes,
    Piece(OpenPiece),
}

/// What the members of a team have in common.
struct OpenPiece {
    piece: Piece,
    /// The route's number for the first wanted part, which the workers claim as part 0.
    first_part: usize,
    /// The team's lanes. Each preparation makes one set of them.
    lanes: Vec<OnceLock<SharedLanes>>,
    unfinished: Mutex<HashMap<UnitId, UnfinishedUnit>>,
}

struct UnfinishedUnit {
    so_far: Subtotal,
    parts_left: usize,
}

/// What one worker has summed over successive parts that add to the same units. They are handed in together, so that
/// the team's lock is seldom taken.
struct PartialSums {
    units: Arc<[UnitId]>,
    sums: Vec<Sums>,
    parts: usize,
    start: Instant,
}

impl Summing<'_> {
    /// 1 if a first task lists shared probes, and else 0.
    fn tasks_before_pieces(&self) -> usize {
        self.listed_first.len().min(1)
    }

    /// Adds a worker's sums to their units, and finishes each unit that then has all its parts.
    fn hand_in(&self, open: &OpenPiece, partial: PartialSums) -> Result<()> {
        let took_per_unit = partial.start.elapsed() / partial.units.len() as u32;
        let mut whole = Vec::new();
        let mut unfinished = lock(&open.unfinished);
        for (id, sums) in partial.units.iter().zip(&partial.sums) {
            let unit = unfinished.get_mut(id).expect("a unit is open until its last part");
            unit.so_far.sums += sums;
            unit.so_far.took += took_per_unit;
            unit.parts_left -= partial.parts;
            if unit.parts_left == 0 {
                whole.extend(unfinished.remove(id));
            }
        }
        // Finishing a unit may write to a journal, and the team should not wait for that.
        drop(unfinished);
        for unit in whole {
            self.finish(unit.so_far)?;
        }
        Ok(())
    }

    /// Adds a whole unit to the run's sum, and reports it.
    fn finish(&self, unit: Subtotal) -> Result<()> {
        let unit = Subtotal { sums: self.pieces.items.by_class(unit.sums), ..unit };
        *lock(&self.sum) += &unit.sums;
        self.units_open.fetch_sub(1, Ordering::Relaxed);
        (self.pieces.finished)(unit)
    }

    /// Sums each `claimed` part by the piece's route. A count spends nearly all its time under this function.
    fn sum_parts(
        &self,
        open: &OpenPiece,
        claimed: impl Iterator<Item = usize>,
        worker: &mut Worker,
    ) -> Result<()> {
        let mut parts = self.pieces.setup.route(&open.piece).parts(&open.piece);
        let mut pending: Option<PartialSums> = None;
        for part in claimed.map(|part| open.first_part + part) {
            let units = parts.list()[part].units.clone();
            if let Some(partial) = pending.take_if(|partial| partial.units != units) {
                self.hand_in(open, partial)?;
            }
            let partial = pending.get_or_insert_with(|| PartialSums {
                sums: vec![Sums::default(); units.len()],
                units,
                parts: 0,
                start: Instant::now(),
            });
            let of_part = parts.sum(part, worker)?;
            for (so_far, sums) in partial.sums.iter_mut().zip(of_part) {
                *so_far += &sums;
            }
            partial.parts += 1;
        }
        if let Some(partial) = pending {
            self.hand_in(open, partial)?;
        }
        Ok(())
    }
}

impl SharedTasks for Summing<'_> {
    type Tools = Box<dyn Join>;
    type Open = Opened;

    fn tasks(&self) -> usize {
        self.tasks_before_pieces() + self.pieces.tasks
    }

    fn teams(&self) -> Teams {
        self.pieces.teams
    }

    fn tools(&self) -> Self::Tools {
        (self.new_join)()
    }

    fn open(&self, task: usize) -> (Opened, TaskSize) {
        let Some(index) = task.checked_sub(self.tasks_before_pieces()) else {
            // A free worker joins the task with the most left to do, so this cost puts the probes first.
            let size = TaskSize { preparations: 0, parts: self.listed_first.len(), cost: f64::MAX };
            return (Opened::Probes, size);
        };
        let (piece, wanted) = (self.pieces.piece)(index);
        let parts = self.pieces.setup.route(&piece).parts(&piece);
        let listed = &parts.list()[wanted.start..wanted.end.min(parts.list().len())];
        let mut unfinished = HashMap::new();
        for alike in listed.chunk_by(|a, b| a.units == b.units) {
            for &unit in alike[0].units.iter() {
                let so_far = Subtotal { unit, sums: Sums::default(), took: Duration::ZERO };
                let unit = unfinished.entry(unit).or_insert(UnfinishedUnit { so_far, parts_left: 0 });
                unit.parts_left += alike.len();
            }
        }
        self.units_open.fetch_add(unfinished.len(), Ordering::Relaxed);
        let cost = listed.iter().map(|part| part.cost).sum();
        let size = TaskSize { preparations: parts.team_lanes().len(), parts: listed.len(), cost };
        drop(parts);
        let lanes = (0..size.preparations).map(|_| OnceLock::new()).collect();
        let open = OpenPiece { piece, first_part: wanted.start, lanes, unfinished: Mutex::new(unfinished) };
        (Opened::Piece(open), size)
    }

    fn prepare(&self, open: &Opened, index: usize, join: &mut Self::Tools, monitor: &Monitor) -> Result<()> {
        let Opened::Piece(OpenPiece { piece, lanes, .. }) = open else { return Ok(()) };
        let parts = self.pieces.setup.route(piece).parts(piece);
        let (source, cost) = parts.team_lanes()[index];
        let made = join.make_shared_lanes(source, monitor)?;
        lanes[index].get_or_init(|| made);
        monitor.advance(cost);
        Ok(())
    }

    fn do_parts(
        &self,
        open: &Opened,
        claimed: impl Iterator<Item = usize>,
        join: &mut Self::Tools,
        monitor: &Monitor,
    ) -> Result<()> {
        let Opened::Piece(open) = open else {
            for part in claimed {
                monitor.check()?;
                join.list_shared_probes(self.listed_first[part]);
            }
            return Ok(());
        };
        for lanes in open.lanes.iter().filter_map(OnceLock::get) {
            join.borrow_lanes(lanes);
        }
        self.sum_parts(open, claimed, &mut Worker { join: &mut **join, monitor })?;
        join.leave_team();
        Ok(())
    }
}
