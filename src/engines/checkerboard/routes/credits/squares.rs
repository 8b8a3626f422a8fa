//! The route of a count by square, or by the branches of one row.
//!
//! Each colour is credited with the other's counts, which would take four passes. The costly colour is the slow one, so one pass
//! both credits and counts it. A step on one tile and one set of probe rows is:
//!
//! ```text
//! cheap  = tally(cheap colour)
//! costly = credit(costly colour, with cheap)
//! credit(cheap colour, with costly)
//! ```
//!
//! A colour is credited in bulk by `join/credit`, unless too few of its pairs fit, as for the costly one of a lopsided split, or the
//! kernel is too slow at it. Then `picked` visits each placement.
//!
//! Under all eight symmetries, the branches of one row need all four edges. On a board with fewer they need only row 0, and the
//! colour that lacks that row is counted but not credited.

use super::counts::Counts;
use super::picked::Picking;
use crate::engines::checkerboard::board::{ProbeRows, Role, Split};
use crate::engines::checkerboard::join::{
    LaneSource, MAX_TALLIED_ROWS, OtherCounts, SquareCredits, Table, TableCells, WantedSquares,
};
use crate::engines::checkerboard::routes::bytes::{self, PER_LANE, PER_SORTED_LANE, QUEENS, SORTED_QUEENS};
use crate::engines::checkerboard::routes::cost::Prices;
use crate::engines::checkerboard::routes::route::{Bytes, Worker};
use crate::engines::checkerboard::routes::stepwise::{JoinStep, Stepwise};
use crate::engines::checkerboard::routes::tuning::Tuning;
use crate::engines::checkerboard::tile::{Sides, Tile, Tiling, bound};
use crate::puzzle::{Breakdown, Question, Symmetry};
use crate::workers::Stopped;

/// How many times as long a cell takes as for its total alone.
const CREDITED_TIME: f64 = 3.0;

#[derive(Default)]
pub(crate) struct SquareTables {
    cheap: Table,
    /// The counts of the costly colour go here if it is credited in bulk, and to `visited` if it is not.
    costly: Table,
    visited: Counts,
    squares: Option<SquareCredits>,
}

#[derive(Debug)]
pub(crate) struct SquareRoute {
    split: Split,
    wanted: WantedSquares,
    /// Whether too few of the costly colour's pairs fit for credits in bulk, or it has too many rows for them.
    is_lopsided: bool,
    tiling: Tiling,
    prices: Prices,
    tuning: Tuning,
}

impl SquareRoute {
    pub(crate) fn new(split: Split, question: &Question, tuning: &Tuning) -> Self {
        let wanted = match (question.breakdown(), question.symmetry()) {
            (Breakdown::Squares, _) => WantedSquares::All,
            (_, Symmetry::All) => WantedSquares::Edges,
            (_, Symmetry::None | Symmetry::Mirror) => WantedSquares::FirstRow,
        };
        let can_be_tallied = split.rows(Role::Costly)[0] <= MAX_TALLIED_ROWS;
        Self {
            split,
            wanted,
            is_lopsided: split.lead() >= tuning.least_visited_lead || !can_be_tallied,
            // The worths are weighed cell by cell, so a tile may mix any ties.
            tiling: Tiling {
                mixes_ties: tuning.mixes_ties,
                ..tuning.tiling(split, tuning.tiles_for_squares)
            },
            prices: Prices::of(split).times(CREDITED_TIME),
            tuning: *tuning,
        }
    }

    fn visits(&self, role: Role) -> bool {
        !self.tuning.credits_in_bulk || role == Role::Costly && self.is_lopsided
    }

    /// The lanes on which a colour is credited.
    fn lanes<'a>(&self, role: Role, tile: &'a Tile<'a>) -> LaneSource<'a> {
        if self.visits(role) { LaneSource::visited(role, tile) } else { LaneSource::credited(role, tile) }
    }

    /// The lanes on which the cheap colour is tallied. Lanes for bulk credits serve for that too.
    fn tallied_lanes<'a>(&self, tile: &'a Tile<'a>) -> LaneSource<'a> {
        if self.visits(Role::Cheap) {
            LaneSource::alone(0, Role::Cheap, tile)
        } else {
            self.lanes(Role::Cheap, tile)
        }
    }

    /// Whether a colour has a queen on a wanted row.
    fn credits(&self, role: Role, tile: &Tile) -> bool {
        // Row 0 is the first of the even rows, whose placements are the lanes.
        self.wanted != WantedSquares::FirstRow || tile.lane_quarter(role).rows.contains(0)
    }

    /// Credits the cells of one tile on one set of probe rows, and returns their sum.
    fn credit(
        &self,
        tile: &Tile,
        rows: ProbeRows,
        tables: &mut SquareTables,
        worker: &mut Worker,
    ) -> Result<u128, Stopped> {
        let SquareTables { cheap, costly, visited, squares } = tables;
        let monitor = worker.monitor;
        let squares = squares.get_or_insert_with(|| {
            SquareCredits::new(tile.lane_quarter(Role::Cheap), self.wanted, self.tuning.pending_credit)
        });
        let cheap_lanes = self.lanes(Role::Cheap, tile);
        let costly_lanes = self.lanes(Role::Costly, tile);
        let credits_cheap = self.credits(Role::Cheap, tile);

        let mut of_cheap = None;
        if self.credits(Role::Costly, tile) {
            worker.join.tally(self.tallied_lanes(tile), rows, cheap, monitor)?;
            of_cheap = Some(OtherCounts { cells: cheap.read(), scale: 1 });
        }

        if self.visits(Role::Costly) {
            let counts = credits_cheap.then_some((&mut *visited, self.tuning.digit_base));
            Picking { lanes: costly_lanes, rows, squares }.run(of_cheap, counts, worker)?;
        } else if let Some(of_cheap) = of_cheap {
            worker.join.credit(
                costly_lanes,
                rows,
                of_cheap,
                credits_cheap.then_some(&mut *costly),
                squares,
                monitor,
            )?;
        } else {
            worker.join.tally(costly_lanes, rows, costly, monitor)?;
        }
        let costly_total = squares.take_total();
        if !credits_cheap {
            return Ok(costly_total);
        }

        let mut credit_cheap = |cells: TableCells, scale| {
            let of_costly = OtherCounts { cells, scale };
            if self.visits(Role::Cheap) {
                Picking { lanes: cheap_lanes, rows, squares }.run(Some(of_costly), None, worker)
            } else {
                worker.join.credit(cheap_lanes, rows, of_costly, None, squares, monitor)
            }
        };
        if self.visits(Role::Costly) {
            visited.for_each_digit(|digits, scale| credit_cheap(TableCells::Narrow(digits), scale))?;
        } else {
            credit_cheap(costly.read(), 1)?;
        }
        // Each colour's credits add up to the total. The checks on the answer would show if they did not.
        Ok(squares.take_total())
    }
}

impl Stepwise for SquareRoute {
    type Tables = SquareTables;

    fn step(
        &self,
        step: JoinStep,
        tables: &mut SquareTables,
        worker: &mut Worker,
    ) -> Result<Vec<u128>, Stopped> {
        let [tile] = step.tiles else { unreachable!("this route takes no bundle") };
        let sum = match step.rows[0] {
            Some(rows) if !bound::is_empty(tile, rows) => self.credit(tile, rows, tables, worker)?,
            _ => 0,
        };
        Ok(vec![sum])
    }

    fn take_items(&self, tables: &mut SquareTables) -> Vec<u128> {
        tables.squares.as_mut().map(SquareCredits::take_items).unwrap_or_default()
    }

    fn costly_lanes<'a>(&self, tiles: &'a [Tile<'a>]) -> Vec<LaneSource<'a>> {
        vec![self.lanes(Role::Costly, &tiles[0])]
    }

    fn cheap_lanes<'a>(&self, tiles: &'a [Tile<'a>]) -> Vec<LaneSource<'a>> {
        let mut lanes = vec![self.lanes(Role::Cheap, &tiles[0])];
        lanes.extend(self.visits(Role::Cheap).then(|| self.tallied_lanes(&tiles[0])));
        lanes
    }

    fn tiling(&self) -> Tiling {
        self.tiling
    }

    fn prices(&self) -> Prices {
        self.prices
    }

    fn bytes_of_step(&self, tiles: &[Sides]) -> Bytes {
        let join = bytes::of_join(self.split, tiles);
        let cheap_copies = if self.visits(Role::Cheap) { 2.0 } else { 1.0 };
        Bytes {
            lanes: join.lanes * (1.0 + SORTED_QUEENS / PER_SORTED_LANE),
            cheap_lanes: join.cheap_lanes * (cheap_copies + QUEENS / PER_LANE),
            // A table for each colour, and the worths, which are narrow.
            tables: 2.5 * join.counts,
            counts: 0.0,
            ..join
        }
    }
}
