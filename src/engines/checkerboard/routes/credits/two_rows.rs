//! The route of a count by the branches of two rows, which credits placements to their *start*.
//!
//! A start depends on the lane and the probe together, so it cannot be credited in bulk, and each placement is visited:
//!
//! ```text
//! if one colour has both rows:
//!     others = the other colour's count in each cell, by a tally if that is the cheap one
//!     for each placement of the colour:  credit its start with others[cell]
//! ```
//!
//! Where each colour has one of the rows, the step goes another way, which `starts` explains.

use super::counts::Counts;
use super::pairs::{self, visit};
use super::starts::{CountsByTop, HalfStarts, Starts, WholeStarts, WithTops, has_top};
use crate::engines::checkerboard::board::{ProbeRows, Quarter, Role, Split};
use crate::engines::checkerboard::join::{LaneSource, Table, TableCells};
use crate::engines::checkerboard::routes::bytes;
use crate::engines::checkerboard::routes::bytes::{PER_LANE, PER_SORTED_LANE, QUEENS, SORTED_QUEENS};
use crate::engines::checkerboard::routes::cost::Prices;
use crate::engines::checkerboard::routes::route::{Bytes, Worker};
use crate::engines::checkerboard::routes::stepwise::{JoinStep, Stepwise};
use crate::engines::checkerboard::routes::tuning::Tuning;
use crate::engines::checkerboard::tile::{Sides, Tile, Tiling, bound};
use crate::puzzle::Sums;
use crate::workers::Stopped;

#[derive(Default)]
pub(crate) struct StartTables {
    cheap: Table,
    counts: Counts,
    /// The credits of the question's items, which add up from step to step. The total is not used.
    sums: Sums,
}

/// One step: a tile on one set of probe rows.
#[derive(Clone, Copy)]
struct Crediting<'a> {
    tile: &'a Tile<'a>,
    rows: ProbeRows,
    tuning: &'a Tuning,
}

/// How many counts a cell has where the cheap colour is counted by its top: at least one for each column of a parity.
/// Twelve serve up to N=24, and keep more of the table in the cache.
fn tops_per_cell(n: u32, tuning: &Tuning) -> usize {
    if n.div_ceil(2).max(tuning.join.fewest_squares) <= 12 { 12 } else { 16 }
}

impl Crediting<'_> {
    /// Adds to the items of the `tables`, and returns the tile's sum.
    fn run(&self, tables: &mut StartTables, worker: &mut Worker) -> Result<u128, Stopped> {
        let StartTables { cheap, counts, sums } = tables;
        sums.items.resize(self.tile.n.pow(2) as usize, 0);
        let has_rows = |role| self.quarters(role).iter().any(has_top);
        match (has_rows(Role::Costly), has_rows(Role::Cheap)) {
            (true, true) if tops_per_cell(self.tile.n, self.tuning) == 12 => {
                self.credit_half_starts::<12>(counts, sums, worker)
            }
            (true, true) => self.credit_half_starts::<16>(counts, sums, worker),
            (true, false) => {
                worker.join.tally(
                    LaneSource::alone(0, Role::Cheap, self.tile),
                    self.rows,
                    cheap,
                    worker.monitor,
                )?;
                match cheap.read() {
                    TableCells::Narrow(cheap) => {
                        self.credit_whole_starts(Role::Costly, cheap, 1, sums, worker)
                    }
                    TableCells::Wide(cheap) => self.credit_whole_starts(Role::Costly, cheap, 1, sums, worker),
                }
            }
            (false, _) => {
                counts.reset(pairs::cells(self.tile.sides()), self.tuning.digit_base);
                visit(self.tile, Role::Costly, self.rows, &mut *counts, worker)?;
                let mut total = 0;
                counts.for_each_digit(|costly, scale| {
                    total += self.credit_whole_starts(Role::Cheap, costly, scale, sums, worker)?;
                    Ok(())
                })?;
                Ok(total)
            }
        }
    }

    /// The quarter of a colour's lanes, and the quarter of its probes.
    fn quarters(&self, role: Role) -> [Quarter; 2] {
        [self.tile.lane_quarter(role), self.tile.probe_quarter(role, self.rows)]
    }

    /// Credits each placement of a colour that has both rows with the count that `others` has for its cell, times `scale`.
    /// Returns the sum of the credits.
    fn credit_whole_starts<V: Copy + Into<u64>>(
        &self,
        role: Role,
        others: &[V],
        scale: u128,
        sums: &mut Sums,
        worker: &mut Worker,
    ) -> Result<u128, Stopped> {
        let quarters = self.quarters(role);
        let starts = WholeStarts { others, weights: pairs::weights(self.rows), starts: Starts::default() };
        let credited = visit(self.tile, role, self.rows, WithTops::new(quarters, starts), worker)?.inner;
        Ok(credited.starts.add_to(quarters, sums, scale))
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
        counts.for_each_digit(|cheap, scale| {
            let starts = HalfStarts::<TOPS>::new(cheap, pairs::weights(rows), tuning.pending_pairs);
            let mut credited = visit(tile, Role::Costly, rows, WithTops::new(costly, starts), worker)?.inner;
            total += credited.flush().add_to(with_top, sums, scale);
            Ok(())
        })?;
        Ok(total)
    }
}

/// How many times as long a cell takes as for its total alone.
const CREDITED_TIME: f64 = 4.0;

#[derive(Debug)]
pub(crate) struct TwoRowRoute {
    split: Split,
    tiling: Tiling,
    prices: Prices,
    tuning: Tuning,
}

impl TwoRowRoute {
    pub(crate) fn new(split: Split, tuning: &Tuning) -> Self {
        // No table here is weighed, so a tile may mix any ties.
        let tiling =
            Tiling { mixes_ties: tuning.mixes_ties, ..tuning.tiling(split, tuning.tiles_for_starts) };
        Self { split, tiling, prices: Prices::of(split).times(CREDITED_TIME), tuning: *tuning }
    }
}

impl Stepwise for TwoRowRoute {
    type Tables = StartTables;

    fn step(
        &self,
        step: JoinStep,
        tables: &mut StartTables,
        worker: &mut Worker,
    ) -> Result<Vec<u128>, Stopped> {
        let [tile] = step.tiles else { unreachable!("this route takes no bundle") };
        let sum = match step.rows[0] {
            Some(rows) if !bound::is_empty(tile, rows) => {
                Crediting { tile, rows, tuning: &self.tuning }.run(tables, worker)?
            }
            _ => 0,
        };
        Ok(vec![sum])
    }

    fn take_items(&self, tables: &mut StartTables) -> Vec<u128> {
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
        let counts_per_cell = tops_per_cell(self.split.n, &self.tuning);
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
