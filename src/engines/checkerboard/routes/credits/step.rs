//! What the route answers, and how it credits the cells of one tile on one set of probe rows.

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
    Starts,
}

#[derive(Default)]
pub(crate) struct CreditTables {
    cheap: Table,
    counts: Counts,
    /// Only its items are kept from step to step.
    pub(super) sums: Sums,
}

#[derive(Clone, Copy)]
pub(super) struct Crediting<'a> {
    pub(super) tile: &'a Tile<'a>,
    pub(super) rows: ProbeRows,
    pub(super) wanted: Wanted,
    pub(super) tuning: &'a Tuning,
}

/// The counts for each cell where the cheap colour is counted by its top queen. Fewer keep the table in the cache.
pub(super) fn tops(n: u32, tuning: &Tuning) -> usize {
    if n.div_ceil(2).max(tuning.join.fewest_squares) <= 12 { 12 } else { 16 }
}

impl Crediting<'_> {
    /// Adds to the items of the `tables`, and returns the tile's sum.
    pub(super) fn run(&self, tables: &mut CreditTables, worker: &mut Worker) -> Result<u128, Stopped> {
        let CreditTables { cheap, counts, sums } = tables;
        sums.items.resize(self.tile.n.pow(2) as usize, 0);
        let [credits_costly, credits_cheap] = Role::BOTH.map(|role| self.credits(role));
        if self.wanted == Wanted::Starts && credits_costly && credits_cheap {
            return match tops(self.tile.n, self.tuning) {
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
                TableCells::Narrow(cheap) => self.credit(Role::Costly, (cheap, 1), counts, sums, worker)?,
                TableCells::Wide(cheap) => self.credit(Role::Costly, (cheap, 1), counts, sums, worker)?,
            };
        } else {
            visit(self.tile, Role::Costly, self.rows, &mut *counts, worker)?;
        }
        if credits_cheap {
            // Each colour's credits add up to the total. Checks on the answer would show if they did not.
            total = 0;
            counts.for_each_digit(|costly, worth| {
                self.credit(Role::Cheap, (costly, worth), None, sums, worker).map(|sum| total += sum)
            })?;
        }
        Ok(total)
    }

    /// Those of its lanes and of its probes.
    fn quarters(&self, role: Role) -> [Quarter; 2] {
        [self.tile.lane_quarter(role), self.tile.probe_quarter(role, self.rows)]
    }

    fn credits(&self, role: Role) -> bool {
        let mut with_top = self.quarters(role).into_iter().filter(has_top);
        match self.wanted {
            Wanted::Squares => true,
            Wanted::FirstRow => with_top.any(|quarter| quarter.row_parity.line(0) == 0),
            Wanted::Starts => with_top.next().is_some(),
        }
    }

    /// Credits each placement of a colour with the count that `others` has for its cell, times its `worth`.
    fn credit<V: Copy + Into<u64>>(
        &self,
        role: Role,
        (others, worth): (&[V], u128),
        counts: Option<&mut Counts>,
        sums: &mut Sums,
        worker: &mut Worker,
    ) -> Result<u128, Stopped> {
        let (Self { tile, rows, .. }, quarters, weights) =
            (*self, self.quarters(role), pairs::weights(self.rows));
        if self.wanted == Wanted::Starts {
            let starts = WithTops::new(quarters, WholeStarts { others, weights, starts: Starts::default() });
            return Ok(visit(tile, role, rows, starts, worker)?.1.starts.add_to(quarters, sums, worth));
        }
        let credits = SquareCredits::new(quarters, others, weights, self.tuning.pending_credit);
        let credits = match counts {
            Some(counts) => visit(tile, role, rows, Counting(credits, counts), worker)?.0,
            None => visit(tile, role, rows, credits, worker)?,
        };
        Ok(credits.add_to(sums, worth))
    }

    fn credit_half_starts<const TOPS: usize>(
        &self,
        counts: &mut Counts,
        sums: &mut Sums,
        worker: &mut Worker,
    ) -> Result<u128, Stopped> {
        let (Self { tile, rows, tuning, .. }, [costly, cheap], mut total) =
            (*self, Role::BOTH.map(|role| self.quarters(role)), 0);
        counts.reset(TOPS * pairs::cells(tile.sides()), tuning.digit_base);
        visit(tile, Role::Cheap, rows, WithTops::new(cheap, CountsByTop::<TOPS>(counts)), worker)?;
        let with_top = [costly, cheap].map(|[lanes, probes]| if has_top(&lanes) { lanes } else { probes });
        counts.for_each_digit(|cheap, worth| {
            let starts = HalfStarts::<TOPS>::new(cheap, pairs::weights(rows), tuning.pending_pairs);
            total += visit(tile, Role::Costly, rows, WithTops::new(costly, starts), worker)?
                .1
                .flush()
                .add_to(with_top, sums, worth);
            Ok(())
        })?;
        Ok(total)
    }
}

/// How many times as long a cell takes as for its total alone.
const TIME: f64 = 4.0;

/// A lane's queens, for a lane that is stored and one that is being sorted. They allow for a third more, as those do.
const QUEENS: f64 = size_of::<Queens>() as f64 * 4.0 / 3.0;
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
        Self { split, wanted, tiling, prices: Prices::of(split).times(TIME), tuning: *tuning }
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
        let ([tile], &[rows]) = (step.tiles, step.rows) else { unreachable!("this route takes no bundle") };
        let run =
            |rows| Crediting { tile, rows, wanted: self.wanted, tuning: &self.tuning }.run(tables, worker);
        Ok(vec![rows.filter(|&rows| !bound::is_empty(tile, rows)).map_or(Ok(0), run)?])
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
            if self.wanted == Wanted::Starts { tops(self.split.n, &self.tuning) } else { 1 };
        let join = bytes::of_join(self.split, tiles);
        Bytes {
            lanes: join.lanes * (1.0 + SORTED_QUEENS / PER_SORTED_LANE),
            cheap_lanes: join.cheap_lanes * (2.0 + QUEENS / PER_LANE),
            tables: join.counts + (pairs::cells(tiles[0]) * counts_per_cell * size_of::<u16>()) as f64,
            counts: 0.0,
            ..join
        }
    }
}
