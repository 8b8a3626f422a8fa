//! The route of a lopsided split on a large board, which uses the colour split a second time.
//!
//! The costly colour's quarter on even rows is *outer*, and its rows and columns are an *outer cell*. For each, the cheap
//! colour is tallied on all the *inner* quarter's rows and columns. Each outer placement then leaves so few inner ones
//! that they can be listed as two *eighths*, and each pair of those that fits looks up its cell.

use super::piece::{BandPiece, Extent, Piece, UnitRows};
use super::route::{Bytes, Cost, Finished, Footprint, Route, Worker};
use super::shared::bytes::{self, PER_LANE, PER_PROBE, PER_SORTED_LANE};
use super::shared::cost::Prices;
use super::shared::timing::{Stopwatch, any};
use super::tuning::Tuning;
use crate::checkerboard::board::{Parity, ProbeRows, Role, Set, Split};
use crate::checkerboard::join::{Inner, InnerTile, LaneSource, Stock, Weighted};
use crate::checkerboard::tile::{Sides, Tile};
use crate::error::Result;
use crate::schedule::Stopped;

/// About how much of an outer cell's time goes to the cheap colour.
const WEIGHING_SHARE: f64 = 0.1;

#[derive(Debug)]
pub(super) struct Eighths {
    split: Split,
    tuning: Tuning,
    prices: Prices,
}

/// What a worker keeps from one outer cell to the next.
struct Scratch {
    /// One for each of the tiles that are kept at once.
    tables: Vec<Weighted>,
    stock: Stock,
}

impl Route for Eighths {
    fn sum(&self, piece: &Piece, worker: &mut Worker, finished: &mut Finished) -> Result<()> {
        let (band, mut scratch) =
            (piece.only_band(), Scratch { tables: Vec::new(), stock: Stock::new(self.tuning.stock_entries) });
        for unit in &band.units {
            let (begun, mut thirds) = (worker.begin(), 0);
            for leg in 0..band.legs.len() {
                let (mut inner, cost) = (None, self.cost_of_outer_cell(band, &unit.by_leg[leg]));
                for outer in band.whole(leg).lane_columns(Role::Costly).chunks(1) {
                    if worker.claims.takes_next() {
                        let inner = inner.get_or_insert_with(|| self.inner(band, unit, leg));
                        let cell = band.whole(leg).with_columns(Role::Costly, outer);
                        thirds += self.sum_outer_cell(&cell, inner, cost, &mut scratch, worker)?;
                    }
                }
            }
            finished(worker.share(begun, unit.id, thirds))?;
        }
        Ok(())
    }

    /// Follows one stock of one outer cell, on one tile.
    fn sample(&self, piece: &Piece, worker: &mut Worker) -> Result<f64, Stopped> {
        let (band, leg) = (piece.only_band(), fastrand::usize(..piece.only_band().legs.len()));
        let (inner, outer_sets) =
            (self.inner(band, any(&band.units), leg), band.whole(leg).lane_columns(Role::Costly));
        let cell = band.whole(leg).with_columns(Role::Costly, std::slice::from_ref(any(outer_sets)));
        let (tiles, mut table, mut stock) =
            (Vec::from_iter(inner.tiles()), Weighted::default(), Stock::new(self.tuning.stock_entries));
        let (tile, mut stopwatch) = (*any(&tiles), Stopwatch::start());
        let (cells, mut outer) =
            (cell.with_columns(Role::Cheap, tile.columns), worker.join.list_outer(&cell));
        let mut lap = || stopwatch.lap().as_secs_f64();
        let outer_cells = (outer_sets.len() * band.legs.len() * band.units.len()) as f64;
        if outer.is_empty() {
            return Ok(lap() * outer_cells);
        }
        fastrand::shuffle(&mut outer);

        worker.join.make_lanes(LaneSource::alone(tile.strip, Role::Cheap, &cells), worker.monitor)?;
        let [mut weighing, mut listing, mut looking_up] = [0.0; 3];
        // The first round only makes the buffers, which a count keeps.
        for outer in [&outer[outer.len() / 2..], &outer[..]] {
            lap();
            worker.join.weigh_outer_cell(tile.strip, &cells, tile.rows, &mut table, worker.monitor)?;
            weighing = lap();
            let stocks = outer.len() as f64 / worker.join.list_eighths(&inner, outer, &mut stock) as f64;
            listing = lap() * stocks * self.passes(&tiles).len() as f64;
            std::hint::black_box(worker.join.look_up_eighths(&inner, &stock, tile, &table));
            looking_up = lap() * stocks;
        }
        let of_cell = listing + (weighing + looking_up) * tiles.len() as f64;
        Ok(of_cell * outer_cells)
    }

    fn cost(&self, band: Extent) -> Cost {
        self.prices.in_eighths(band)
    }

    /// Keeps whole outer cells, since each has its lists made once for all its rows.
    fn cut_down(&self, piece: &mut Piece, wanted: f64, random: &mut fastrand::Rng) -> Option<f64> {
        let band = &mut piece.bands[0];
        let each = self.cost_of_outer_cell(band, &band.units[0].by_leg[0]);
        let outer = &mut band.columns[self.split.colour(Role::Costly) as usize];
        random.shuffle(outer);
        outer.truncate(((wanted / each) as usize).max(1));
        Some(each * outer.len() as f64)
    }

    fn bytes(&self, bands: &[Extent]) -> Footprint {
        let ([row_sets, _], [tile_rows, tile_columns]) =
            (self.inner_sets([0; 2]), self.inner_sets(self.head_bits()));
        let tile = Sides { lanes: tile_rows, probes: tile_columns.min(bands[0].sides.probes) };
        let cells = (bands[0].sides.probes * row_sets).min(self.tuning.inner_cells_at_once.max(tile.cells()));
        let (strip, outer) =
            (bytes::lanes(self.split, Role::Cheap, tile), self.split.placements_per_set(Role::Costly));
        Bytes {
            lanes: strip * PER_SORTED_LANE,
            cheap_lanes: strip * PER_LANE,
            more_lanes: bytes::lanes(self.split, Role::Cheap, bands[0].sides) * PER_LANE,
            probes: (bytes::lanes(self.split, Role::Cheap, tile.swapped()) + outer) * PER_PROBE,
            // The outer quarter has short lists of its own.
            short_lists: 2.0 * bytes::of_join(self.split, &[tile]).short_lists,
            // A wide cell with its padding, and an entry with a stock's spare room.
            tables: (5 * cells + 12 * self.tuning.stock_entries) as f64,
            ..Bytes::default()
        }
        .into()
    }
}

impl Eighths {
    pub(super) fn new(split: Split, tuning: &Tuning) -> Self {
        Self { split, tuning: *tuning, prices: Prices::of(split) }
    }

    /// The most sets of inner rows that agree on so many lines, and the same of columns.
    fn inner_sets(&self, head_bits: [u32; 2]) -> [usize; 2] {
        let (queens, parities) =
            (self.split.rows(Role::Costly)[1], [Parity::Odd, self.split.colour(Role::Cheap)]);
        [0, 1].map(|side| {
            let tail = parities[side].lines(self.split.n).saturating_sub(head_bits[side]);
            let in_tail = queens.saturating_sub(head_bits[side])..=queens.min(tail);
            in_tail.map(|queens| Set::count(tail, queens) as usize).fold(1, usize::max)
        })
    }

    /// How many of the most central rows name a tile, and how many columns.
    fn head_bits(&self) -> [u32; 2] {
        let cells = self.inner_sets([0; 2]).iter().product::<usize>();
        let bits = cells.div_ceil(self.tuning.cells_per_inner_tile).next_power_of_two().ilog2();
        // The plan of an odd board leaves out only columns, by pairs of lines.
        let column_bits = if self.split.n % 2 == 1 { bits.min(4) } else { bits.div_ceil(2) };
        [bits - column_bits, column_bits]
    }

    fn inner(&self, band: &BandPiece, unit: &UnitRows, leg: usize) -> Inner {
        Inner::new(&band.whole(leg), &unit.by_leg[leg], self.head_bits())
    }

    fn cost_of_outer_cell(&self, band: &BandPiece, rows: &[ProbeRows]) -> f64 {
        let cost = self.cost(band.extent());
        (cost.per_unit + cost.per_rows * rows.len() as f64) / band.extent().sides.lanes as f64
    }

    /// Runs of tiles whose tables are kept at once.
    fn passes<'a, 'b>(&self, mut tiles: &'b [InnerTile<'a>]) -> Vec<&'b [InnerTile<'a>]> {
        let mut passes = Vec::new();
        while !tiles.is_empty() {
            let mut cells = 0;
            let fit = tiles.iter().take_while(|tile| {
                cells += tile.cells();
                cells <= self.tuning.inner_cells_at_once
            });
            passes.extend(tiles.split_off(..fit.count().max(1)));
        }
        passes
    }

    /// One can take minutes, so its `cost` is reported bit by bit.
    fn sum_outer_cell(
        &self,
        cell: &Tile,
        inner: &Inner,
        cost: f64,
        Scratch { tables, stock }: &mut Scratch,
        worker: &mut Worker,
    ) -> Result<u128, Stopped> {
        let (Worker { join, monitor, .. }, mut sum) = (worker, 0);
        let (outer, tiles) = (join.list_outer(cell), Vec::from_iter(inner.tiles()));
        if outer.is_empty() {
            monitor.advance(cost);
            return Ok(0);
        }
        let of_tile = cost / tiles.len() as f64;
        for tiles in self.passes(&tiles) {
            tables.resize_with(tiles.len(), Weighted::default);
            for (tile, table) in tiles.iter().zip(&mut *tables) {
                join.weigh_outer_cell(
                    tile.strip,
                    &cell.with_columns(Role::Cheap, tile.columns),
                    tile.rows,
                    table,
                    monitor,
                )?;
                monitor.advance(WEIGHING_SHARE * of_tile);
            }
            let mut rest = &outer[..];
            while !rest.is_empty() {
                let taken = join.list_eighths(inner, rest, stock);
                rest = &rest[taken..];
                for (&tile, table) in tiles.iter().zip(&*tables) {
                    monitor.check()?;
                    sum += join.look_up_eighths(inner, stock, tile, table);
                    monitor.advance((1.0 - WEIGHING_SHARE) * of_tile * taken as f64 / outer.len() as f64);
                }
            }
        }
        Ok(sum)
    }
}
