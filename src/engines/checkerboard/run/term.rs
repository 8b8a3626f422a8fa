//! The tasks of one term.

use super::method::{Method, Sharing};
use super::shared_tasks::Pieces;
use crate::engines::checkerboard::board::{ColumnSet, Forbidden, Parity, ProbeRows, Set};
use crate::engines::checkerboard::plan::Layout;
use crate::engines::checkerboard::routes::{BandPiece, Piece, Purpose, UnitRows};
use crate::error::Result;
use crate::puzzle::{Items, Question};
use crate::simd::DetectedKernel;
use crate::system::Need;
use crate::workers::{Effort, Pool, Teams, Watch};

/// The cells of one set of rows, with no symmetry.
pub(crate) struct LoneTerm {
    method: Method,
    /// There is none if the rows leave no columns to match them.
    piece: Option<Piece>,
}

impl LoneTerm {
    /// Bit `r` of `rows` is row `r`.
    pub(crate) fn new(n: u32, rows: u32, purpose: Purpose) -> Self {
        Self::by(Method::standard(&Question::total(n), Layout::of(n), purpose), n, rows)
    }

    pub(in crate::engines::checkerboard) fn by(method: Method, n: u32, rows: u32) -> Self {
        let [even, odd] = [Parity::Even, Parity::Odd].map(|parity| Set::from_mask(rows, parity));
        let band = || BandPiece {
            n,
            legs: vec![even],
            columns: [
                column_sets(Parity::Even.lines(n), even.len()),
                column_sets(Parity::Odd.lines(n), odd.len()),
            ],
            forbidden: Forbidden::NONE,
            units: vec![UnitRows { id: 0, by_leg: vec![vec![ProbeRows { rows: odd, weights: [1; 3] }]] }],
        };
        Self { method, piece: (even.len() == odd.len() + n % 2).then(|| band().into()) }
    }

    /// No more threads than these can be kept busy.
    pub(crate) fn parts(&self) -> usize {
        self.piece.as_ref().map_or(1, |piece| self.method.route(piece).parts(piece).list().len())
    }

    pub(crate) fn memory(&self) -> Need {
        self.piece.as_ref().map(|piece| self.method.bytes(piece)).unwrap_or_default().need()
    }

    pub(crate) fn run(&self, pool: &Pool, kernel: DetectedKernel, watch: Watch) -> Result<u128> {
        let Some(piece) = &self.piece else { return Ok(0) };
        // Neighbouring parts share their lanes, so each thread starts on a run of its own.
        let (parts, tasks) = (self.parts(), pool.threads().min(self.parts()));
        let pieces = Pieces {
            method: &self.method,
            items: &Items::default(),
            teams: Teams::AtTheEnd,
            count: tasks,
            piece: &|task| (piece.clone(), task * parts / tasks..(task + 1) * parts / tasks),
            finished: &|_| Ok(()),
        };
        let work = Effort::new(piece.cost(self.method.route(piece)));
        Ok(pieces.run(Sharing::default(), pool, kernel, watch, work)?.results[0].total)
    }
}

/// Ring by ring, so that they can be folded.
fn column_sets(lines: u32, size: u32) -> Vec<ColumnSet> {
    let mut sets = Vec::from_iter(Set::all(lines, size).map(|set| ColumnSet { set, ties: 0 }));
    sets.sort_by_cached_key(|column| column.set.ring(lines));
    sets
}
