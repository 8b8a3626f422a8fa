//! Sums one term: all the cells on one set of rows, each with a weight of 1.
//!
//! A plan's units will not do, since they have only one cell of each orbit. So the term is made into a piece of its own,
//! which takes the route of its split, and whose parts are shared out among the threads.

use super::probe_sharing::ProbeSharing;
use super::setup::RouteSetup;
use super::shared_tasks::PiecesToSum;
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
    setup: RouteSetup,
    /// `None` if no set of columns can match the rows, so that the term is 0.
    piece: Option<Piece>,
}

impl LoneTerm {
    /// Bit `r` of `rows` is row `r`.
    pub(crate) fn new(n: u32, rows: u32, purpose: Purpose) -> Self {
        Self::with_setup(
            RouteSetup::standard(&Question::total(n), Layout::total_by_odd_rows(n), purpose),
            n,
            rows,
        )
    }

    pub(in crate::engines::checkerboard) fn with_setup(setup: RouteSetup, n: u32, rows: u32) -> Self {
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
        // The even colour has as many columns of each parity as rows. The odd colour's even rows stand on the odd columns
        // that are left, so those must be equally many.
        let has_cells = even.len() == odd.len() + n % 2;
        Self { setup, piece: has_cells.then(|| band().into()) }
    }

    /// How many parts the term has. No more threads than that can be kept busy.
    pub(crate) fn parts(&self) -> usize {
        self.piece.as_ref().map_or(1, |piece| self.setup.route(piece).parts(piece).list().len())
    }

    pub(crate) fn memory(&self) -> Need {
        self.piece.as_ref().map(|piece| self.setup.bytes(piece)).unwrap_or_default().need()
    }

    pub(crate) fn run(&self, pool: &Pool, kernel: DetectedKernel, watch: Watch) -> Result<u128> {
        let Some(piece) = &self.piece else { return Ok(0) };
        // Neighbouring parts share their lanes, so each thread starts on a run of its own.
        let parts = self.parts();
        let tasks = pool.threads().min(parts);
        let pieces = PiecesToSum {
            setup: &self.setup,
            items: &Items::default(),
            teams: Teams::AtTheEnd,
            tasks,
            piece: &|task| (piece.clone(), task * parts / tasks..(task + 1) * parts / tasks),
            finished: &|_| Ok(()),
        };
        let effort = Effort::new(piece.cost(self.setup.route(piece)));
        let finished = pieces.run(ProbeSharing::default(), pool, kernel, watch, effort)?;
        Ok(finished.results[0].total)
    }
}

/// Every set of `size` columns. The sets that slide into each other stand together, so that a tile can be folded.
fn column_sets(lines: u32, size: u32) -> Vec<ColumnSet> {
    let mut sets = Vec::from_iter(Set::all(lines, size).map(|set| ColumnSet { set, ties: 0 }));
    sets.sort_by_cached_key(|column| column.set.ring(lines));
    sets
}
