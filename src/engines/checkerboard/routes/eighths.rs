//! The route of a lopsided split from N=21, which uses the colour split a second time. `count 22` spends most of its
//! time here.
//!
//! The costly colour of such a split has long lists, and hardly any pair of its two quarters fits, so the usual join
//! would test nearly all pairs in vain. This route fixes the queens of one quarter first, and lists only what they leave.
//!
//! The costly colour's quarter on even rows is *outer*, and its other one is *inner*. The rows and columns of the outer
//! queens are an *outer cell*. The inner quarter's own two colours are the *eighths*, which share no diagonal.
//! `EighthsParts::sum` does this for one outer cell:
//!
//! ```text
//! outer = the outer quarter's placements in the outer cell                  Join::list_outer
//! for each tile of inner cells:
//!     table[tile] = weight × the cheap colour's count, for each cell        Join::weigh_outer_cell
//! until all outer placements are taken:
//!     fill the store with both eighths' lists for the next ones             Join::list_eighths
//!     for each tile, and each stored pair in it that shares no line:        Join::look_up_eighths
//!         sum += table[tile][the pair's rows and columns]
//! ```
//!
//! `join/sliced.rs` hands those calls on to the hot loops. The table is a tally, in `join/tally.rs`. The eighths are listed
//! in `join/eighths/lister.rs`, and paired and looked up in `join/eighths/pairs.rs`. Up to N=24 there is only one tile.

use std::ops::Range;
use std::sync::Arc;

use super::bytes;
use super::bytes::{PER_LANE, PER_PROBE, PER_SORTED_LANE};
use super::cost::Prices;
use super::route::{BandPiece, Bytes, Cost, Extent, Footprint, Part, Parts, Piece, Route, Worker};
use super::tuning::Tuning;
use crate::engines::checkerboard::board::{Parity, Role, Set, Split};
use crate::engines::checkerboard::join::{InnerCells, InnerTile, ListStore, Weighted};
use crate::engines::checkerboard::tile::{Sides, Tile};
use crate::puzzle::Sums;
use crate::workers::Stopped;

/// About how much of an outer cell's time goes to the cheap colour. Only the reports of progress depend on it.
const WEIGHING_SHARE: f64 = 0.1;

/// The bytes for a cell of a table: a count of 32 bits, and its share of the padding.
const PER_TABLE_CELL: usize = 5;

/// The bytes for each placement that the store may hold: its 32 bits, and the spare room of vectors that grow.
const PER_STORED_PLACEMENT: usize = 12;

/// On an odd board, the most columns in a tile's head: two columns and their mirror images.
const MOST_HEAD_COLUMNS_ON_ODD_BOARDS: u32 = 4;

#[derive(Debug)]
pub(super) struct Eighths {
    split: Split,
    tuning: Tuning,
    prices: Prices,
}

/// The parts of a piece, with one worker's tables and store. Each part is one [`Pass`].
struct EighthsParts<'a> {
    /// The inner cells of each leg of each unit.
    inners: Vec<InnerCells>,
    /// What each of `parts` is to sum.
    passes: Vec<Pass<'a>>,
    parts: Vec<Part>,
    /// The cheap colour's table for each tile of the latest pass.
    tables: Vec<Weighted>,
    store: ListStore,
}

/// One outer cell, on as many of its inner tiles as may have their tables in memory at once. Each further pass lists the
/// eighths again.
struct Pass<'a> {
    /// The band's cells that have the outer cell's rows and columns.
    outer_cell: Tile<'a>,
    /// A place in [`EighthsParts::inners`].
    inner: usize,
    /// Places among the tiles of those inner cells.
    tiles: Range<usize>,
}

impl Route for Eighths {
    fn parts<'a>(&'a self, piece: &'a Piece) -> Box<dyn Parts + 'a> {
        let mut all = EighthsParts {
            inners: Vec::new(),
            passes: Vec::new(),
            parts: Vec::new(),
            tables: Vec::new(),
            store: ListStore::new(self.tuning.store_capacity),
        };
        for unit in 0..piece.only_band().units.len() {
            self.add_parts(piece.only_band(), unit, &mut all);
        }
        Box::new(all)
    }

    fn cost(&self, band: Extent) -> Cost {
        self.prices.in_eighths(band)
    }

    fn bytes(&self, bands: &[Extent]) -> Footprint {
        let [row_sets, _] = self.most_sets_per_head([0; 2]);
        let [tile_rows, tile_columns] = self.most_sets_per_head(self.head_bits());
        let tile = Sides { lanes: tile_rows, probes: tile_columns.min(bands[0].sides.probes) };
        let most_cells_in_pass = self.tuning.inner_cells_at_once.max(tile.cells());
        let cells = (bands[0].sides.probes * row_sets).min(most_cells_in_pass);
        let strip_lanes = bytes::lanes(self.split, Role::Cheap, tile);
        let outer_placements = self.split.placements_per_set(Role::Costly);
        Bytes {
            lanes: strip_lanes * PER_SORTED_LANE,
            cheap_lanes: strip_lanes * PER_LANE,
            more_lanes: bytes::lanes(self.split, Role::Cheap, bands[0].sides) * PER_LANE,
            probes: (bytes::lanes(self.split, Role::Cheap, tile.swapped()) + outer_placements) * PER_PROBE,
            // The outer quarter has short lists of its own.
            short_lists: 2.0 * bytes::of_join(self.split, &[tile]).short_lists,
            tables: (PER_TABLE_CELL * cells + PER_STORED_PLACEMENT * self.tuning.store_capacity) as f64,
            ..Bytes::default()
        }
        .into()
    }
}

impl Eighths {
    pub(super) fn new(split: Split, tuning: &Tuning) -> Self {
        Self { split, tuning: *tuning, prices: Prices::of(split) }
    }

    /// The most sets of inner rows that share a head, and the same of columns. A set's *head* tells which of the most
    /// central lines it has, and `head_bits` says how many rows and how many columns that covers.
    fn most_sets_per_head(&self, head_bits: [u32; 2]) -> [usize; 2] {
        let queens = self.split.rows(Role::Costly)[1];
        // The inner quarter is on odd rows, so its columns have the cheap colour's parity.
        let parities = [Parity::Odd, self.split.colour(Role::Cheap)];
        [0, 1].map(|axis| {
            let other_lines = parities[axis].lines(self.split.n).saturating_sub(head_bits[axis]);
            let on_other_lines = queens.saturating_sub(head_bits[axis])..=queens.min(other_lines);
            on_other_lines.map(|queens| Set::count(other_lines, queens) as usize).fold(1, usize::max)
        })
    }

    /// How many of the most central rows name a tile, and how many columns. Each bit about halves a tile, and there
    /// are just enough for its table to stay in the cache.
    fn head_bits(&self) -> [u32; 2] {
        let cells = self.most_sets_per_head([0; 2]).iter().product::<usize>();
        let tiles = cells.div_ceil(self.tuning.cells_per_inner_tile);
        let bits = tiles.next_power_of_two().ilog2();
        // The cells that the plan leaves out should be whole tiles. On an odd board it leaves out only sets of columns, by
        // pairs of lines.
        let column_bits =
            if self.split.n % 2 == 1 { bits.min(MOST_HEAD_COLUMNS_ON_ODD_BOARDS) } else { bits.div_ceil(2) };
        [bits - column_bits, column_bits]
    }

    /// Adds a part for each pass of each outer cell of the band's `unit`. They share its cost by their inner cells.
    fn add_parts<'a>(&self, band: &'a BandPiece, unit: usize, all: &mut EighthsParts<'a>) {
        let units = Arc::from([band.units[unit].id]);
        let cost = self.cost(band.extent());
        for (leg, rows) in band.units[unit].by_leg.iter().enumerate() {
            let whole = band.whole(leg);
            let inner = InnerCells::new(&whole, rows, self.head_bits());
            // The outer quarter is the one that other routes make the costly lanes of, and the inner one their probes.
            let outer_cells = whole.sides().lanes;
            let inner_cells = rows.len() * whole.sides().probes;
            let cost_of_outer_cell = (cost.per_unit + cost.per_rows * rows.len() as f64) / outer_cells as f64;
            let passes = self.cut_into_passes(&inner);
            for outer_columns in whole.lane_columns(Role::Costly).chunks(1) {
                for (tiles, cells) in passes.iter().cloned() {
                    let cost = cost_of_outer_cell * cells as f64 / inner_cells as f64;
                    all.parts.push(Part { units: Arc::clone(&units), cost, cells: cells as f64 });
                    all.passes.push(Pass {
                        outer_cell: whole.with_columns(Role::Costly, outer_columns),
                        inner: all.inners.len(),
                        tiles,
                    });
                }
            }
            all.inners.push(inner);
        }
    }

    /// The tiles of each pass, with the number of their cells.
    fn cut_into_passes(&self, inner: &InnerCells) -> Vec<(Range<usize>, usize)> {
        let mut passes: Vec<(Range<usize>, usize)> = Vec::new();
        for (place, tile) in inner.tiles().enumerate() {
            match passes.last_mut() {
                Some((tiles, cells)) if *cells + tile.cells() <= self.tuning.inner_cells_at_once => {
                    tiles.end += 1;
                    *cells += tile.cells();
                }
                _ => passes.push((place..place + 1, tile.cells())),
            }
        }
        passes
    }
}

impl Parts for EighthsParts<'_> {
    fn list(&self) -> &[Part] {
        &self.parts
    }

    /// A part can take many seconds, so its cost is reported bit by bit.
    fn sum(&mut self, part: usize, Worker { join, monitor }: &mut Worker) -> Result<Vec<Sums>, Stopped> {
        let pass = &self.passes[part];
        let inner = &self.inners[pass.inner];
        let outer = join.list_outer(&pass.outer_cell);
        if outer.is_empty() {
            monitor.advance(self.parts[part].cost);
            return Ok(vec![Sums::default()]);
        }

        // Tally the cheap colour, and weigh its counts.
        let tiles: Vec<InnerTile> = inner.tiles().skip(pass.tiles.start).take(pass.tiles.len()).collect();
        let cost_of_tile = self.parts[part].cost / tiles.len() as f64;
        self.tables.resize_with(tiles.len(), Weighted::default);
        for (tile, table) in tiles.iter().zip(&mut self.tables) {
            let cells = pass.outer_cell.with_columns(Role::Cheap, tile.columns);
            join.weigh_outer_cell(tile.strip, &cells, tile.rows, table, monitor)?;
            monitor.advance(WEIGHING_SHARE * cost_of_tile);
        }

        // Find each placement of the costly colour, and add the cheap colour's count in its cell.
        let mut sum = 0;
        let mut outer_left = &outer[..];
        while !outer_left.is_empty() {
            let taken = join.list_eighths(inner, outer_left, &mut self.store, monitor)?;
            outer_left = &outer_left[taken..];
            for (&tile, table) in tiles.iter().zip(&self.tables) {
                sum += join.look_up_eighths(inner, &self.store, tile, table, monitor)?;
                monitor.advance((1.0 - WEIGHING_SHARE) * cost_of_tile * taken as f64 / outer.len() as f64);
            }
        }
        Ok(vec![sum.into()])
    }
}
