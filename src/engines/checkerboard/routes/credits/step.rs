//! Credits the cells of one tile on one set of probe rows, and makes a route of that step.
//!
//! Each colour is credited with the other's counts, which would take four passes. The costly colour is the slow one to
//! visit, so one visit both credits and counts it:
//!
//! ```text
//! cheap = tally(cheap colour)
//! for each costly placement:  credit it with cheap[cell];  costly[cell] += 1
//! for each cheap placement:   credit it with costly[cell]
//! ```
//!
//! A colour that has no queen on the wanted rows is counted but not credited. Starts whose two rows have different colours
//! go another way, which `starts` explains.

use super::pairs;
use super::pairs::{Counts, visit};
use super::squares::{Counting, SquareCredits};
use super::starts::{CountsByTop, HalfStarts, Starts, WholeStarts, WithTops, has_top};
use crate::engines::checkerboard::board::{ProbeRows, Quarter, Role, Split};
use crate::engines::checkerboard::join::{LaneSource, Queens, Table, TableCells};
use crate::engines::checkerboard::routes::bytes;
use crate::engines::checkerboard::routes::bytes::{PER_LANE, PER_SORTED_LANE};
use crate::engines::checkerboard::routes::cost::Prices;
use crate::engines::checkerboard::routes::route::{Bytes, Worker};
use crate::engines::checkerboard::routes::stepwise::{JoinStep, Stepwise};
use crate::engines::checkerboard::routes::tuning::Tuning;
use crate::engines::checkerboard::tile::{Sides, Tile, Tiling, bound};
use crate::puzzle::{Breakdown, Question, Sums, Symmetry};
use crate::workers::Stopped;

/// Which items a step credits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wanted {
    Squares,
    /// The squares of row 0 at least.
    FirstRow,
    /// The columns of the queens on rows 0 and 1 together.
    Starts,
}

#[derive(Default)]
pub(crate) struct CreditTables {
    cheap: Table,
    counts: Counts,
    /// The credits of the question's items, which add up from step to step. The total is not used.
    pub(super) sums: Sums,
}

/// One step: a tile on one set of probe rows.
#[derive(Clone, Copy)]
pub(super) struct Crediting<'a> {
    pub(super) tile: &'a Tile<'a>,
    pub(super) rows: ProbeRows,
    pub(super) wanted: Wanted,
    pub(super) tuning: &'a Tuning,
}

/// How many counts a cell has where the cheap colour is counted by its top: at least one for each column of a parity.
/// Twelve serve up to N=24, and keep more of the table in the cache.
fn tops_per_cell(n: u32, tuning: &Tuning) -> usize {
    if n.div_ceil(2).max(tuning.join.fewest_squares) <= 12 { 12 } else { 16 }
}

impl Crediting<'_> {
    /// Adds to the items of the `tables`, and returns the tile's sum.
    pub(super) fn run(&self, tables: &mut CreditTables, worker: &mut Worker) -> Result<u128, Stopped> {
        let CreditTables { cheap, counts, sums } = tables;
        sums.items.resize(self.tile.n.pow(2) as usize, 0);
        let credits_costly = self.credits(Role::Costly);
        let credits_cheap = self.credits(Role::Cheap);
        if self.wanted == Wanted::Starts && credits_costly && credits_cheap {
            return match tops_per_cell(self.tile.n, self.tuning) {
                12 => self.credit_half_starts::<12>(counts, sums, worker),
                _ => self.credit_half_starts::<16>(counts, sums, worker),
            };
        }
        if credits_cheap {
            counts.reset(pairs::cells(self.tile.sides()), self.tuning.digit_base);
        }
        let mut total = 0;
        if credits_costly {
            worker.join.tally(
                LaneSource::alone(0, Role::Cheap, self.tile),
                self.rows,
                cheap,
                worker.monitor,
            )?;
            let counts = credits_cheap.then_some(&mut *counts);
            total = match cheap.read() {
                TableCells::Narrow(cheap) => self.credit(Role::Costly, cheap, 1, counts, sums, worker)?,
                TableCells::Wide(cheap) => self.credit(Role::Costly, cheap, 1, counts, sums, worker)?,
            };
        } else {
            visit(self.tile, Role::Costly, self.rows, &mut *counts, worker)?;
        }
        if credits_cheap {
            // Each colour's credits add up to the total. Checks on the answer would show if they did not.
            total = 0;
            counts.for_each_digit(|costly, worth| {
                total += self.credit(Role::Cheap, costly, worth, None, sums, worker)?;
                Ok(())
            })?;
        }
        Ok(total)
    }

    /// The quarter of a colour's lanes, and the quarter of its probes.
    fn quarters(&self, role: Role) -> [Quarter; 2] {
        [self.tile.lane_quarter(role), self.tile.probe_quarter(role, self.rows)]
    }

    /// Whether a colour has a queen on a wanted row, and so must be credited.
    fn credits(&self, role: Role) -> bool {
        let mut with_top = self.quarters(role).into_iter().filter(has_top);
        match self.wanted {
            Wanted::Squares => true,
            Wanted::FirstRow => with_top.any(|quarter| quarter.row_parity.line(0) == 0),
            Wanted::Starts => with_top.next().is_some(),
        }
    }

    /// Credits each placement of a colour with the count that `others` has for its cell, times `worth`, and returns the
    /// sum of the credits. Any `counts` take the number of placements in each cell.
    fn credit<V: Copy + Into<u64>>(
        &self,
        role: Role,
        others: &[V],
        worth: u128,
        counts: Option<&mut Counts>,
        sums: &mut Sums,
        worker: &mut Worker,
    ) -> Result<u128, Stopped> {
        let Self { tile, rows, .. } = *self;
        let quarters = self.quarters(role);
        let weights = pairs::weights(rows);
        if self.wanted == Wanted::Starts {
            let starts = WithTops::new(quarters, WholeStarts { others, weights, starts: Starts::default() });
            let credited = visit(tile, role, rows, starts, worker)?.inner;
            return Ok(credited.starts.add_to(quarters, sums, worth));
        }
        let credits = SquareCredits::new(quarters, others, weights, self.tuning.pending_credit);
        let credits = match counts {
            Some(counts) => visit(tile, role, rows, Counting { credits, counts }, worker)?.credits,
            None => visit(tile, role, rows, credits, worker)?,
        };
        Ok(credits.add_to(sums, worth))
    }

    /// Credits the starts where each colour has one of rows 0 and 1, and returns the tile's sum.
    fn credit_half_starts<const TOPS: usize>(
        &self,
        counts: &mut Counts,
        sums: &mut Sums,
        worker: &mut Worker,
    ) -> Result<u128, Stopped> {
        let Self { tile, rows, tuning, .. } = *self;
        let costly = self.quarters(Role::Costly);
        let cheap = self.quarters(Role::Cheap);
        counts.reset(TOPS * pairs::cells(tile.sides()), tuning.digit_base);
        visit(tile, Role::Cheap, rows, WithTops::new(cheap, CountsByTop::<TOPS>(counts)), worker)?;
        let with_top = [costly, cheap].map(|[lanes, probes]| if has_top(&lanes) { lanes } else { probes });
        let mut total = 0;
        counts.for_each_digit(|cheap, worth| {
            let starts = HalfStarts::<TOPS>::new(cheap, pairs::weights(rows), tuning.pending_pairs);
            let mut credited = visit(tile, Role::Costly, rows, WithTops::new(costly, starts), worker)?.inner;
            total += credited.flush().add_to(with_top, sums, worth);
            Ok(())
        })?;
        Ok(total)
    }
}

/// How many times as long a cell takes as for its total alone.
const CREDITED_TIME: f64 = 4.0;

/// The bytes of a stored lane's queens. Like [`PER_LANE`], this allows for a third more lanes than is typical.
const QUEENS: f64 = size_of::<Queens>() as f64 * 4.0 / 3.0;

/// The bytes of a lane's queens while the lane is sorted into its group.
const SORTED_QUEENS: f64 = 3.0 * QUEENS;

#[derive(Debug)]
pub(crate) struct Credits {
    split: Split,
    wanted: Wanted,
    tiling: Tiling,
    prices: Prices,
    tuning: Tuning,
}

impl Credits {
    pub(crate) fn new(split: Split, question: &Question, tuning: &Tuning) -> Self {
        let (wanted, limits) = match (question.breakdown(), question.symmetry()) {
            (Breakdown::Branches(2), _) => (Wanted::Starts, tuning.tiles_for_starts),
            // The other symmetries take row 0 to all four edges.
            (Breakdown::Branches(_), Symmetry::None | Symmetry::Mirror) => {
                (Wanted::FirstRow, tuning.tiles_for_squares)
            }
            _ => (Wanted::Squares, tuning.tiles_for_squares),
        };
        // No table here is weighed, so a tile may mix any ties.
        let tiling = Tiling { mixes_ties: tuning.mixes_ties, ..tuning.tiling(split, limits) };
        Self { split, wanted, tiling, prices: Prices::of(split).times(CREDITED_TIME), tuning: *tuning }
    }
}

impl Stepwise for Credits {
    type Tables = CreditTables;

    fn step(
        &self,
        step: JoinStep,
        tables: &mut CreditTables,
        worker: &mut Worker,
    ) -> Result<Vec<u128>, Stopped> {
        let [tile] = step.tiles else { unreachable!("this route takes no bundle") };
        let sum = match step.rows[0] {
            Some(rows) if !bound::is_empty(tile, rows) => {
                Crediting { tile, rows, wanted: self.wanted, tuning: &self.tuning }.run(tables, worker)?
            }
            _ => 0,
        };
        Ok(vec![sum])
    }

    fn take_items(&self, tables: &mut CreditTables) -> Vec<u128> {
        std::mem::take(&mut tables.sums.items)
    }

    fn costly_lanes<'a>(&self, tiles: &'a [Tile<'a>]) -> Vec<LaneSource<'a>> {
        vec![LaneSource::visited(Role::Costly, &tiles[0])]
    }

    fn cheap_lanes<'a>(&self, tiles: &'a [Tile<'a>]) -> Vec<LaneSource<'a>> {
        vec![LaneSource::visited(Role::Cheap, &tiles[0]), LaneSource::alone(0, Role::Cheap, &tiles[0])]
    }

    fn tiling(&self) -> Tiling {
        self.tiling
    }

    fn prices(&self) -> Prices {
        self.prices
    }

    fn bytes_of_step(&self, tiles: &[Sides]) -> Bytes {
        let counts_per_cell =
            if self.wanted == Wanted::Starts { tops_per_cell(self.split.n, &self.tuning) } else { 1 };
        let join = bytes::of_join(self.split, tiles);
        Bytes {
            lanes: join.lanes * (1.0 + SORTED_QUEENS / PER_SORTED_LANE),
            // The cheap lanes are kept twice: for the tally, and with their queens for the visit.
            cheap_lanes: join.cheap_lanes * (2.0 + QUEENS / PER_LANE),
            tables: join.counts + (pairs::cells(tiles[0]) * counts_per_cell * size_of::<u16>()) as f64,
            counts: 0.0,
            ..join
        }
    }
}
