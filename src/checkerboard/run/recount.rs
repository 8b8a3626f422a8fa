//! Sums units again by another route than a count takes, for an audit.

use super::method::Method;
use crate::checkerboard::board::{Parity, ProbeRows, Set};
use crate::checkerboard::plan::{Plan, UnitId};
use crate::checkerboard::routes::{BandPiece, Bytes, Extent, Piece, Purpose};
use crate::checkerboard::tile::Tile;
use crate::error::Result;
use crate::schedule::{Crew, Watch, Work};
use crate::simd::Backend;
use crate::system::Need;

/// All the rows of some cells of a unit.
struct Rows {
    unit: UnitId,
    even: Set,
    odd: ProbeRows,
}

/// Units to recount, with a task for each set of rows. The quarters take each other's places: what a count
/// probes with becomes lanes, so every list, group and table differs.
pub(crate) struct Recount<'a> {
    plan: &'a Plan,
    method: Method,
    tasks: Vec<Rows>,
}

impl<'a> Recount<'a> {
    pub(crate) fn new(plan: &'a Plan, units: &[UnitId], purpose: Purpose) -> Self {
        let mut tasks = Vec::new();
        for &unit in units {
            let band = plan.band_of(unit);
            for (even, odd) in plan.even_rows(band).into_iter().zip(plan.odd_rows(band, unit)) {
                tasks.extend(odd.into_iter().map(|odd| Rows { unit, even, odd }));
            }
        }
        Self { plan, method: Method::standard(plan.n(), purpose), tasks }
    }

    pub(crate) fn tasks(&self) -> usize {
        self.tasks.len()
    }

    fn extent(&self, rows: &Rows) -> Extent {
        Extent { sides: Extent::of(self.plan.band_of(rows.unit)).sides.swapped(), legs: 1 }
    }

    pub(crate) fn memory(&self) -> Need {
        let bytes = |rows: &Rows| {
            self.method.routes.of(self.plan.band_of(rows.unit).split).bytes(&[self.extent(rows)])
        };
        Need {
            shared: 0,
            per_thread: self.tasks.iter().map(bytes).fold(Bytes::default(), Bytes::max).total(),
        }
    }

    /// Hands `finished` each task's unit and sum, in thirds.
    pub(crate) fn run(
        &self,
        crew: &Crew,
        backend: Backend,
        watch: Watch,
        finished: impl Fn(UnitId, u128) + Sync,
    ) -> Result<()> {
        let cost = |rows: &Rows| {
            self.method.routes.of(self.plan.band_of(rows.unit).split).cost(self.extent(rows)).of_lone_rows()
        };
        let (work, joins) =
            (Work::new(self.tasks.iter().map(cost).sum()), self.method.joins(backend, Default::default()));
        let recounted =
            crew.run(&self.tasks, watch, work, joins, |join, &Rows { unit, even, odd }, monitor| {
                let [even_columns, odd_columns] = self.plan.columns(self.plan.band_of(unit));
                let tile = Tile {
                    n: self.plan.n(),
                    lane_parity: Parity::Odd,
                    lane_rows: odd.rows,
                    columns: [&even_columns, &odd_columns],
                    pin: None,
                    is_folded: false,
                };
                let piece = Piece::from(BandPiece::of_tile(&tile, ProbeRows { rows: even, ..odd }, unit));
                self.method
                    .sum(&piece, &mut **join, monitor, &mut |_| Ok(()))
                    .map(|thirds| finished(unit, thirds))
            });
        recounted.map(drop)
    }
}
