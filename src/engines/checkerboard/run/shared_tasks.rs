//! Has teams of workers sum pieces by their routes, and adds their parts up to units.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::method::{Method, Sharing};
use crate::engines::checkerboard::board::Quarter;
use crate::engines::checkerboard::join::{Join, NewJoin, SharedLanes};
use crate::engines::checkerboard::plan::UnitId;
use crate::engines::checkerboard::routes::{Piece, Worker};
use crate::error::Result;
use crate::puzzle::{Items, Sums};
use crate::simd::DetectedKernel;
use crate::workers::{Effort, Finished, Monitor, Pool, SharedTasks, TaskSize, Teams, Watch};

pub(super) const ALL_PARTS: Range<usize> = 0..usize::MAX;

/// A finished unit.
pub(crate) struct Subtotal {
    pub(crate) unit: UnitId,
    pub(crate) sums: Sums,
    pub(crate) took: Duration,
}

/// The tasks of one run.
pub(super) struct Pieces<'a> {
    pub(super) method: &'a Method,
    pub(super) items: &'a Items,
    pub(super) teams: Teams,
    pub(super) count: usize,
    /// Each task's piece, and the parts of it that are wanted.
    pub(super) piece: &'a (dyn Fn(usize) -> (Piece, Range<usize>) + Sync),
    /// Gets each unit as soon as all its wanted parts are summed.
    pub(super) finished: &'a (dyn Fn(Subtotal) -> Result<()> + Sync),
}

impl Pieces<'_> {
    /// The one result is the sum of all their units.
    pub(super) fn run(
        self,
        sharing: Sharing,
        pool: &Pool,
        kernel: DetectedKernel,
        watch: Watch,
        work: Effort,
    ) -> Result<Finished<Sums>> {
        let run = Summing {
            new_join: self.method.joins(kernel, sharing.probes),
            listed_first: sharing.listed_first,
            pieces: self,
            sum: Mutex::default(),
            units_open: AtomicUsize::new(0),
        };
        let finished = pool.run_in_teams(&run, watch, work)?;
        assert_eq!(run.units_open.into_inner(), 0, "each unit is finished once");
        Ok(finished.with(|_| vec![run.sum.into_inner().unwrap_or_else(PoisonError::into_inner)]))
    }
}

struct Summing<'a> {
    pieces: Pieces<'a>,
    new_join: NewJoin,
    /// If there are any, they are the parts of the first task. So nobody waits for them later, and the workers have
    /// something to do while the first lanes are made.
    listed_first: Vec<Quarter>,
    sum: Mutex<Sums>,
    units_open: AtomicUsize,
}

enum Opened {
    Probes,
    Piece(OpenPiece),
}

struct OpenPiece {
    piece: Piece,
    first_part: usize,
    /// One for each preparation.
    lanes: Vec<OnceLock<SharedLanes>>,
    /// Each unfinished unit so far, and how many parts it lacks.
    units: Mutex<HashMap<UnitId, (Subtotal, usize)>>,
}

/// What one worker has summed of some units, over parts in a row.
struct Share {
    units: Arc<[UnitId]>,
    sums: Vec<Sums>,
    parts: usize,
    start: Instant,
}

impl Summing<'_> {
    fn tasks_before_pieces(&self) -> usize {
        self.listed_first.len().min(1)
    }

    fn hand_in(&self, open: &OpenPiece, share: Share) -> Result<()> {
        let took = share.start.elapsed() / share.units.len() as u32;
        let mut whole = Vec::new();
        let mut units = open.units.lock().unwrap_or_else(PoisonError::into_inner);
        for (unit, sums) in share.units.iter().zip(&share.sums) {
            let (subtotal, lacking) = units.get_mut(unit).expect("a unit is open until its last part");
            subtotal.sums += sums;
            subtotal.took += took;
            *lacking -= share.parts;
            if *lacking == 0 {
                whole.extend(units.remove(unit));
            }
        }
        drop(units);
        whole.into_iter().try_for_each(|(subtotal, _)| self.finish(subtotal))
    }

    fn finish(&self, unit: Subtotal) -> Result<()> {
        let unit = Subtotal { sums: self.pieces.items.by_class(unit.sums), ..unit };
        *self.sum.lock().unwrap_or_else(PoisonError::into_inner) += &unit.sums;
        self.units_open.fetch_sub(1, Ordering::Relaxed);
        (self.pieces.finished)(unit)
    }

    fn sum_parts(
        &self,
        open: &OpenPiece,
        claimed: impl Iterator<Item = usize>,
        worker: &mut Worker,
    ) -> Result<()> {
        let mut parts = self.pieces.method.route(&open.piece).parts(&open.piece);
        let mut last: Option<Share> = None;
        for part in claimed.map(|part| open.first_part + part) {
            let units = parts.list()[part].units.clone();
            if let Some(share) = last.take_if(|share| share.units != units) {
                self.hand_in(open, share)?;
            }
            let share = last.get_or_insert_with(|| Share {
                sums: vec![Sums::default(); units.len()],
                units,
                parts: 0,
                start: Instant::now(),
            });
            share.sums.iter_mut().zip(parts.sum(part, worker)?).for_each(|(all, sums)| *all += &sums);
            share.parts += 1;
        }
        last.map_or(Ok(()), |share| self.hand_in(open, share))
    }
}

impl SharedTasks for Summing<'_> {
    type Tools = Box<dyn Join>;
    type Open = Opened;

    fn tasks(&self) -> usize {
        self.tasks_before_pieces() + self.pieces.count
    }

    fn teams(&self) -> Teams {
        self.pieces.teams
    }

    fn tools(&self) -> Self::Tools {
        (self.new_join)()
    }

    fn open(&self, task: usize) -> (Opened, TaskSize) {
        let Some(index) = task.checked_sub(self.tasks_before_pieces()) else {
            return (
                Opened::Probes,
                TaskSize { preparations: 0, parts: self.listed_first.len(), cost: f64::MAX },
            );
        };
        let (piece, wanted) = (self.pieces.piece)(index);
        let parts = self.pieces.method.route(&piece).parts(&piece);
        let listed = &parts.list()[wanted.start..wanted.end.min(parts.list().len())];
        let mut units = HashMap::new();
        for alike in listed.chunk_by(|a, b| a.units == b.units) {
            for &unit in alike[0].units.iter() {
                let nothing = (Subtotal { unit, sums: Sums::default(), took: Duration::ZERO }, 0);
                units.entry(unit).or_insert(nothing).1 += alike.len();
            }
        }
        self.units_open.fetch_add(units.len(), Ordering::Relaxed);
        let cost = listed.iter().map(|part| part.cost).sum();
        let cut = TaskSize { preparations: parts.team_lanes().len(), parts: listed.len(), cost };
        drop(parts);
        let lanes = (0..cut.preparations).map(|_| OnceLock::new()).collect();
        (Opened::Piece(OpenPiece { piece, first_part: wanted.start, lanes, units: Mutex::new(units) }), cut)
    }

    fn prepare(&self, open: &Opened, index: usize, join: &mut Self::Tools, monitor: &Monitor) -> Result<()> {
        let Opened::Piece(OpenPiece { piece, lanes, .. }) = open else { return Ok(()) };
        let parts = self.pieces.method.route(piece).parts(piece);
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
        open.lanes.iter().filter_map(OnceLock::get).for_each(|lanes| join.borrow_lanes(lanes));
        self.sum_parts(open, claimed, &mut Worker { join: &mut **join, monitor })?;
        join.leave_team();
        Ok(())
    }
}
