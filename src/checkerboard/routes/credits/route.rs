//! What the route answers.

use super::step::{CreditTables, Wanted};
use super::{pairs, step};
use crate::checkerboard::board::{Role, Split};
use crate::checkerboard::join::{LaneSource, Queens};
use crate::checkerboard::routes::bytes;
use crate::checkerboard::routes::bytes::{PER_LANE, PER_SORTED_LANE};
use crate::checkerboard::routes::cost::Prices;
use crate::checkerboard::routes::route::{Bytes, Worker};
use crate::checkerboard::routes::stepwise::{JoinStep, Stepwise};
use crate::checkerboard::routes::tuning::Tuning;
use crate::checkerboard::tile::{Sides, Tile, Tiling, bound};
use crate::question::{Breakdown, Question, Symmetry};
use crate::schedule::Stopped;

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
    const TAKES_BUNDLES: bool = false;

    fn step(
        &self,
        step: JoinStep,
        tables: &mut CreditTables,
        worker: &mut Worker,
    ) -> Result<Vec<u128>, Stopped> {
        let ([tile], &[rows]) = (step.tiles, step.rows) else { unreachable!("this route takes no bundle") };
        let run = |rows| {
            step::Crediting { tile, rows, wanted: self.wanted, tuning: &self.tuning }.run(tables, worker)
        };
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
            if self.wanted == Wanted::Starts { step::tops(self.split.n, &self.tuning) } else { 1 };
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
