//! The route of a count by square, or by the branches of one row.
//!
//! Each colour is credited with the other's counts, which would take four passes. The costly colour is the slow one, so one pass
//! both credits and counts it. A step on one tile and one set of probe rows is:
//!
//! ```text
//! cheap  = tally(cheap colour)
//! costly = credit(costly colour, with cheap)       in bulk, or on a lopsided split by `picked`
//! credit(cheap colour, with costly)                in bulk
//! ```
//!
//! Where only row 0 is wanted, the colour that lacks that row is counted but not credited.

use super::picked::{PickedCredits, VisitBuffers};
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
    /// The costly colour's counts are in one of these two.
    costly: Table,
    visited: VisitBuffers,
    squares: Option<SquareCredits>,
}

#[derive(Debug)]
pub(crate) struct SquareRoute {
    split: Split,
    wanted: WantedSquares,
    /// Whether the costly colour's placements are picked out one by one.
    visits_costly: bool,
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
            visits_costly: split.lead() >= tuning.least_visited_lead || !can_be_tallied,
            // The worths are weighed cell by cell, so a tile may mix any ties.
            tiling: Tiling {
                mixes_ties: tuning.mixes_ties,
                ..tuning.tiling(split, tuning.tiles_for_squares)
            },
            prices: Prices::of(split).times(CREDITED_TIME),
            tuning: *tuning,
        }
    }

    fn lanes<'a>(&self, role: Role, tile: &'a Tile<'a>) -> LaneSource<'a> {
        if role == Role::Costly && self.visits_costly {
            LaneSource::visited(role, tile)
        } else {
            LaneSource::credited(role, tile)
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

        let mut cheap_counts = None;
        if self.credits(Role::Costly, tile) {
            worker.join.tally(cheap_lanes, rows, cheap, monitor)?;
            cheap_counts = Some(cheap.read());
        }

        let buffers = (&mut *visited, self.tuning.digit_base);
        match (self.visits_costly, cheap_counts) {
            (false, None) => worker.join.tally(costly_lanes, rows, costly, monitor)?,
            (false, Some(cells)) => {
                let table = credits_cheap.then_some(&mut *costly);
                worker.join.credit(
                    costly_lanes,
                    rows,
                    OtherCounts { cells, scale: 1 },
                    table,
                    squares,
                    monitor,
                )?
            }
            (true, None) => PickedCredits::<u16>::new(tile, rows, &[], buffers, squares).run(
                costly_lanes,
                rows,
                worker,
            )?,
            (true, Some(TableCells::Narrow(cells))) => {
                PickedCredits::new(tile, rows, cells, buffers, squares).run(costly_lanes, rows, worker)?
            }
            (true, Some(TableCells::Wide(cells))) => {
                PickedCredits::new(tile, rows, cells, buffers, squares).run(costly_lanes, rows, worker)?
            }
        }
        let costly_total = squares.take_total();
        if !credits_cheap {
            return Ok(costly_total);
        }

        let mut credit_cheap = |cells: TableCells, scale| {
            worker.join.credit(cheap_lanes, rows, OtherCounts { cells, scale }, None, squares, monitor)
        };
        if self.visits_costly {
            visited.counts.for_each_digit(|digits, scale| credit_cheap(TableCells::Narrow(digits), scale))?;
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
        vec![self.lanes(Role::Cheap, &tiles[0])]
    }

    fn tiling(&self) -> Tiling {
        self.tiling
    }

    fn prices(&self) -> Prices {
        self.prices
    }

    fn bytes_of_step(&self, tiles: &[Sides]) -> Bytes {
        let join = bytes::of_join(self.split, tiles);
        Bytes {
            lanes: join.lanes * (1.0 + SORTED_QUEENS / PER_SORTED_LANE),
            cheap_lanes: join.cheap_lanes * (1.0 + QUEENS / PER_LANE),
            // A table for each colour, and the worths, which are narrow.
            tables: 2.5 * join.counts,
            counts: 0.0,
            ..join
        }
    }
}
