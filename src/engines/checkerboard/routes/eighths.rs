//! The route of a lopsided split from N=21, which uses the colour split a second time.
//!
//! The costly colour's quarter on even rows is *outer*, and its rows and columns are an *outer cell*. For each, the cheap
//! colour is tallied on all the *inner* quarter's rows and columns. Each outer placement then leaves so few inner ones
//! that they can be listed as two *eighths*, and each pair of those that fits looks up its cell.

use std::ops::Range;
use std::sync::Arc;

use super::bytes;
use super::bytes::{PER_LANE, PER_PROBE, PER_SORTED_LANE};
use super::cost::Prices;
use super::route::{BandPiece, Bytes, Cost, Extent, Footprint, Part, Parts, Piece, Route, Worker};
use super::tuning::Tuning;
use crate::engines::checkerboard::board::{Parity, Role, Set, Split};
use crate::engines::checkerboard::join::{Inner, InnerTile, Stock, Weighted};
use crate::engines::checkerboard::tile::{Sides, Tile};
use crate::puzzle::Sums;
use crate::workers::Stopped;

/// About how much of an outer cell's time goes to the cheap colour.
const WEIGHING_SHARE: f64 = 0.1;

#[derive(Debug)]
pub(super) struct Eighths {
    split: Split,
    tuning: Tuning,
    prices: Prices,
}

/// A part is one outer cell, on a *pass*: as many inner tiles as have their tables kept at once.
struct Passes<'a> {
    /// For each unit and leg.
    inners: Vec<Inner>,
    places: Vec<Pass<'a>>,
    parts: Vec<Part>,
    /// One for each tile of a pass.
    tables: Vec<Weighted>,
    stock: Stock,
}

struct Pass<'a> {
    cell: Tile<'a>,
    inner: usize,
    pass: Range<usize>,
}

impl Route for Eighths {
    fn parts<'a>(&'a self, piece: &'a Piece) -> Box<dyn Parts + 'a> {
        let stock = Stock::new(self.tuning.stock_entries);
        let mut cells =
            Passes { inners: Vec::new(), places: Vec::new(), parts: Vec::new(), tables: Vec::new(), stock };
        for unit in 0..piece.only_band().units.len() {
            self.add_parts(piece.only_band(), unit, &mut cells);
        }
        Box::new(cells)
    }

    fn cost(&self, band: Extent) -> Cost {
        self.prices.in_eighths(band)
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

    fn add_parts<'a>(&self, band: &'a BandPiece, unit: usize, all: &mut Passes<'a>) {
        let (units, cost) = (Arc::from([band.units[unit].id]), self.cost(band.extent()));
        for (leg, rows) in band.units[unit].by_leg.iter().enumerate() {
            let whole = band.whole(leg);
            let inner = Inner::new(&whole, rows, self.head_bits());
            let of_outer_cell =
                (cost.per_unit + cost.per_rows * rows.len() as f64) / whole.sides().lanes as f64;
            let (passes, inner_cells) = (self.passes(&inner), rows.len() * whole.sides().probes);
            for outer in whole.lane_columns(Role::Costly).chunks(1) {
                for (pass, cells) in passes.iter().cloned() {
                    let cost = of_outer_cell * cells as f64 / inner_cells as f64;
                    all.parts.push(Part { units: Arc::clone(&units), cost, cells: cells as f64 });
                    all.places.push(Pass {
                        cell: whole.with_columns(Role::Costly, outer),
                        inner: all.inners.len(),
                        pass,
                    });
                }
            }
            all.inners.push(inner);
        }
    }

    /// Each with its cells.
    fn passes(&self, inner: &Inner) -> Vec<(Range<usize>, usize)> {
        let mut passes: Vec<(Range<usize>, usize)> = Vec::new();
        for (number, tile) in inner.tiles().enumerate() {
            match passes.last_mut() {
                Some((pass, cells)) if *cells + tile.cells() <= self.tuning.inner_cells_at_once => {
                    pass.end += 1;
                    *cells += tile.cells();
                }
                _ => passes.push((number..number + 1, tile.cells())),
            }
        }
        passes
    }
}

impl Parts for Passes<'_> {
    fn list(&self) -> &[Part] {
        &self.parts
    }

    /// One can take many seconds, so its cost is reported bit by bit.
    fn sum(&mut self, part: usize, Worker { join, monitor }: &mut Worker) -> Result<Vec<Sums>, Stopped> {
        let Pass { cell, inner, pass } = &self.places[part];
        let inner = &self.inners[*inner];
        let outer = join.list_outer(cell);
        if outer.is_empty() {
            monitor.advance(self.parts[part].cost);
            return Ok(vec![Sums::default()]);
        }
        let tiles: Vec<InnerTile> = inner.tiles().skip(pass.start).take(pass.len()).collect();
        let of_tile = self.parts[part].cost / tiles.len() as f64;
        self.tables.resize_with(tiles.len(), Weighted::default);
        for (tile, table) in tiles.iter().zip(&mut self.tables) {
            join.weigh_outer_cell(
                tile.strip,
                &cell.with_columns(Role::Cheap, tile.columns),
                tile.rows,
                table,
                monitor,
            )?;
            monitor.advance(WEIGHING_SHARE * of_tile);
        }
        let (mut sum, mut rest) = (0, &outer[..]);
        while !rest.is_empty() {
            let taken = join.list_eighths(inner, rest, &mut self.stock, monitor)?;
            rest = &rest[taken..];
            for (&tile, table) in tiles.iter().zip(&self.tables) {
                sum += join.look_up_eighths(inner, &self.stock, tile, table, monitor)?;
                monitor.advance((1.0 - WEIGHING_SHARE) * of_tile * taken as f64 / outer.len() as f64);
            }
        }
        Ok(vec![sum.into()])
    }
}
