//! The fast join: the weighted sum of one tile's cells. `plain` computes the same sum and explains it.

use std::sync::Arc;

use super::cover::Shape;
use super::geometry::{Parity, Quarter, Set};
use super::lanes::{Lanes, Scratch};
use super::lookup::Lookup;
use super::pairs::PairTables;
use super::probes::{ProbeSource, SharedProbes};
use super::runs::Runs;
use super::sieve::Sieve;
use super::spread::{self, Spread};
use super::table::Table;
use super::tally::{PACK, Tally};
use super::tile::{Probing, Tile};
use crate::kernel::Backend;
use crate::schedule::{Monitor, Stopped};
use crate::simd::{JoinOps, with_simd};

/// The fewest blocks in a group that is counted in bulk. Fewer do not pay for packing their probes.
const BULK_BLOCKS: usize = 4;

/// The fewest lanes of each column set, on average, in such a group. Fewer leave most packs unfilled.
const BULK_LANES_PER_SET: usize = 2;

/// One worker's means of summing tiles.
pub(crate) trait Join: Send {
    /// Puts its lanes aside, and takes up those that it last held in `seat`. It starts in seat 0.
    fn take_seat(&mut self, seat: usize);

    /// Makes the lanes of `colour`, which all probings of `tile` share, and returns whether there was anything
    /// to do. [`Self::sum`] does so when it must.
    fn hold(
        &mut self,
        colour: Parity,
        tile: &Tile,
        probing: Probing,
        monitor: &Monitor,
    ) -> Result<bool, Stopped>;

    /// The sum over the cells of weight × even placements × odd placements, for a tile from [`Tile::strips`].
    fn sum(&mut self, tile: &Tile, probing: Probing, monitor: &Monitor) -> Result<u128, Stopped>;
}

pub(crate) fn new(backend: Backend, shared: Arc<SharedProbes>) -> Box<dyn Join> {
    with_simd!(backend, simd => Box::new(BitSliced::new(simd, shared)))
}

struct BitSliced<S: JoinOps> {
    simd: S,
    /// By seat and colour.
    lanes: Vec<[Lanes<S>; 2]>,
    seat: usize,
    /// By colour.
    tables: [Table; 2],
    scratch: Scratch,
    source: ProbeSource,
    sieve: Sieve,
    pairs: PairTables<S>,
    runs: Runs,
    tally: Tally<S>,
    lookup: Lookup,
}

impl<S: JoinOps> Join for BitSliced<S> {
    fn take_seat(&mut self, seat: usize) {
        self.lanes.resize_with(self.lanes.len().max(seat + 1), || [Lanes::new(), Lanes::new()]);
        self.seat = seat;
    }

    fn hold(
        &mut self,
        colour: Parity,
        tile: &Tile,
        probing: Probing,
        monitor: &Monitor,
    ) -> Result<bool, Stopped> {
        let (lanes, held) = (&mut self.lanes[self.seat][colour as usize], tile.held(colour));
        if lanes.holds(tile, held) || !tile.split().is_possible() {
            return Ok(false);
        }
        let (group, blocks, pack) = if tile.split().is_dense(colour) {
            (
                (tile.columns_of(held).len() * BULK_LANES_PER_SET).max(BULK_BLOCKS * S::LANES),
                BULK_BLOCKS,
                PACK,
            )
        } else {
            (S::LANES, 1, 1)
        };
        let shape = Shape { group, blocks, pack, worth: worth(tile.probing(colour, probing)) };
        lanes
            .fill(self.simd, (tile, held), shape, (&mut self.scratch, &mut self.source.lister), monitor)
            .map(|()| true)
    }

    fn sum(&mut self, tile: &Tile, probing: Probing, monitor: &Monitor) -> Result<u128, Stopped> {
        let (split, cheap) = (tile.split(), tile.split().cheap());
        let has_room = room_test(tile, probing);
        if !split.is_possible() || !tile.sets_of(tile.probing(cheap.other(), probing)).any(&has_room) {
            return Ok(0);
        }
        self.hold(cheap.other(), tile, probing, monitor)?;
        self.hold(cheap, tile, probing, monitor)?;
        self.tally(cheap, tile, probing, monitor)?;
        let common_weight = self.weigh(tile, probing);
        let sum = if split.is_dense(cheap.other()) {
            self.tally(cheap.other(), tile, probing, monitor)?;
            self.tables[0].dot_transposed(self.simd, &self.tables[1])
        } else {
            self.look_up(tile, probing, has_room, monitor)?
        };
        Ok(u128::from(common_weight) * sum)
    }
}

impl<S: JoinOps> BitSliced<S> {
    fn new(simd: S, shared: Arc<SharedProbes>) -> Self {
        Self {
            simd,
            lanes: vec![[Lanes::new(), Lanes::new()]],
            seat: 0,
            tables: Default::default(),
            scratch: Scratch::default(),
            source: ProbeSource::new(shared),
            sieve: Sieve::default(),
            pairs: PairTables::new(),
            runs: Runs::default(),
            tally: Tally::new(),
            lookup: Lookup::new(),
        }
    }

    /// Fills a colour's table: a row for each column set of its lanes, a column for each of its probes'.
    /// The colours take opposite column sets, so each table is the other's transposed.
    fn tally(
        &mut self,
        colour: Parity,
        tile: &Tile,
        probing: Probing,
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        let (lanes, table) = (&self.lanes[self.seat][colour as usize], &mut self.tables[colour as usize]);
        let (simd, quarter) = (self.simd, tile.probing(colour, probing));
        let sets = Vec::from_iter(tile.sets_of(quarter));
        table.reset(tile.columns_of(tile.held(colour)).len(), sets.len());
        self.pairs.start(quarter);
        // Boards whose probes are shared have too few lanes for a sieve to pay.
        if let Some(runs) = self.source.shared_runs(simd, quarter, &sets) {
            self.tally.meet(simd, (lanes, 0..lanes.blocks.len()), (runs, sets.len()), &mut self.pairs, table);
            return monitor.check();
        }
        let probes = self.source.list(simd, quarter, &sets, |_| true, monitor)?;
        self.sieve.run(simd, &lanes.nodes, probes, monitor, &mut |blocks, survivors| {
            simd.enable(
                #[inline(always)]
                || self.runs.fill::<S>(survivors.iter(), sets.len()),
            );
            self.tally.meet(simd, (lanes, blocks), (&self.runs, sets.len()), &mut self.pairs, table);
        })
    }

    /// Multiplies each cell by its weight, but for a common factor, which it returns.
    fn weigh(&mut self, tile: &Tile, probing: Probing) -> u32 {
        let cheap = tile.split().cheap();
        let [rows, columns] =
            [tile.held(cheap), tile.probing(cheap, probing)].map(|side| tile.columns_of(side));
        let weight = |ties: u8| probing.weights[usize::from(ties)];
        if [rows, columns].iter().all(|side| side.iter().all(|set| set.ties == side[0].ties)) {
            return weight(rows[0].ties + columns[0].ties);
        }
        let common = probing.weights.into_iter().fold(0, greatest_common_divisor);
        let factor = probing.weights.map(|weight| weight / common);
        let table = &mut self.tables[cheap as usize];
        let by_row_ties = [0, 1, 2].map(|ties| {
            let mut factors = vec![0; table.stride()];
            for (cell, column) in factors.iter_mut().zip(columns) {
                *cell = factor.get(ties + usize::from(column.ties)).copied().unwrap_or(0);
            }
            factors
        });
        self.simd.enable(
            #[inline(always)]
            || {
                for (row, set) in rows.iter().enumerate() {
                    table.scale(row, &by_row_ties[usize::from(set.ties)]);
                }
            },
        );
        common
    }

    /// Sums the cheap colour's cell for each placement of the costly colour.
    fn look_up(
        &mut self,
        tile: &Tile,
        probing: Probing,
        has_room: impl Fn(Set) -> bool,
        monitor: &Monitor,
    ) -> Result<u128, Stopped> {
        let cheap = tile.split().cheap();
        let (lanes, table) = (&self.lanes[self.seat][cheap.other() as usize], &self.tables[cheap as usize]);
        let quarter = tile.probing(cheap.other(), probing);
        self.pairs.start(quarter);
        let probes = self.source.list(
            self.simd,
            quarter,
            &Vec::from_iter(tile.sets_of(quarter)),
            has_room,
            monitor,
        )?;
        let mut sum = 0;
        self.sieve.run(self.simd, &lanes.nodes, probes, monitor, &mut |blocks, survivors| {
            sum += self.lookup.meet(self.simd, (lanes, blocks), survivors, &mut self.pairs, table);
        })?;
        Ok(sum)
    }
}

/// A test that fails the costly probes' column sets whose cells `spread` proves empty throughout the tile.
fn room_test(tile: &Tile, probing: Probing) -> impl Fn(Set) -> bool + use<> {
    let costly = tile.split().cheap().other();
    let (held, probes) = (tile.held(costly), tile.probing(costly, probing));
    let squares = |side: Quarter, set: Set| Spread::of(side.n, side.column_parity, set).squares();
    let mut need =
        spread::columns_need([held, probes].map(|side| Spread::of(side.n, side.row_parity, side.rows)));
    if need > 0 && !tile.split().is_dense(costly) {
        need -= tile.sets_of(held).map(|set| squares(held, set)).max().unwrap_or(0);
    } else {
        need = 0;
    }
    move |set| need <= 0 || squares(probes, set) >= need
}

/// How much it is worth that lanes share each central diagonal, from how many probes use it. It looks at
/// all rows of the probes' parity, since lanes outlive one probing.
fn worth(probes: Quarter) -> [f32; 32] {
    let (height, mut used) = (probes.row_parity.lines(probes.n), [0f32; 64]);
    for square in 0..height * probes.width() {
        for diagonal in probes.diagonals_through(square / probes.width(), square % probes.width()) {
            used[usize::from(diagonal)] += probes.rows.len() as f32 / (height * probes.width()) as f32;
        }
    }
    std::array::from_fn(|diagonal| used[diagonal])
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
