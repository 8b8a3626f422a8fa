//! Credits the cells of one tile on one set of probe rows.

use super::pairs;
use super::pairs::{Counts, visit};
use super::squares::{Counting, SquareCredits};
use super::starts::{CountsByTop, HalfStarts, Starts, WholeStarts, WithTops, has_top};
use crate::checkerboard::board::{ProbeRows, Quarter, Role};
use crate::checkerboard::join::{LaneSource, Table, TableCells};
use crate::checkerboard::routes::route::Worker;
use crate::checkerboard::routes::tuning::Tuning;
use crate::checkerboard::tile::Tile;
use crate::question::Sums;
use crate::schedule::Stopped;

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
