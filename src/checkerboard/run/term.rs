//! The tasks of one term.

use super::method::Method;
use super::sharing::Sharing;
use super::teamwork::Pieces;
use crate::checkerboard::board::{ColumnSet, Forbidden, Parity, ProbeRows, Role, Set};
use crate::checkerboard::plan::Layout;
use crate::checkerboard::routes::{BandPiece, Footprint, Piece, Purpose};
use crate::checkerboard::tile::Tile;
use crate::error::Result;
use crate::question::{Items, Question};
use crate::schedule::{Crew, Teams, Watch, Work};
use crate::simd::Backend;
use crate::system::Need;

/// The cells of one set of rows, with no symmetry.
pub(crate) struct LoneTerm {
    method: Method,
    pieces: Vec<Piece>,
}

impl LoneTerm {
    /// Bit `r` of `rows` is row `r`. There are enough tasks for `threads`, where the route allows.
    pub(crate) fn new(n: u32, rows: u32, purpose: Purpose, threads: usize) -> Self {
        Self::by(Method::standard(&Question::total(n), Layout::of(n), purpose), n, rows, threads)
    }

    pub(in crate::checkerboard) fn by(method: Method, n: u32, rows: u32, threads: usize) -> Self {
        let [even, odd] = [Parity::Even, Parity::Odd].map(|parity| Set::from_mask(rows, parity));
        // Other rows leave no columns to match them.
        if even.len() != odd.len() + n % 2 {
            return Self { method, pieces: Vec::new() };
        }
        let columns =
            [column_sets(Parity::Even.lines(n), even.len()), column_sets(Parity::Odd.lines(n), odd.len())];
        let whole = Tile {
            n,
            lane_parity: Parity::Even,
            lane_rows: even,
            columns: [&columns[0], &columns[1]],
            forbidden: &Forbidden::NONE,
            pin: None,
            is_folded: false,
        };
        let piece = |cells: &Tile| {
            Piece::from(BandPiece::of_tile(cells, ProbeRows { rows: odd, weights: [1; 3] }, 0))
        };
        let Some(tiling) = method.routes.of(whole.split()).tiling().filter(|_| threads > 1) else {
            return Self { pieces: vec![piece(&whole)], method };
        };

        // A strip's tiles share their lanes, so it is cut only as far as the threads need.
        let (grid, mut pieces) = (tiling.cut(whole), Vec::new());
        let together = grid.tiles_per_strip().div_ceil((2 * threads).div_ceil(grid.strips()));
        for strip in (0..grid.strips()).map(|strip| grid.strip(strip)) {
            for tiles in strip.chunks(together) {
                let joined =
                    Vec::from_iter(tiles.iter().flat_map(|tile| tile.lane_columns(Role::Cheap)).copied());
                pieces.push(piece(&tiles[0].with_columns(Role::Cheap, &joined)));
            }
        }
        Self { method, pieces }
    }

    /// How many of these threads it can keep busy. A piece that is not cut into tiles is shared by a team.
    pub(crate) fn useful_threads(&self, threads: usize) -> usize {
        let is_shared =
            |piece: &Piece| self.method.route(piece).tiling().is_none() && piece.split().is_possible();
        if self.pieces.iter().any(is_shared) { threads } else { self.pieces.len().clamp(1, threads) }
    }

    pub(crate) fn memory(&self) -> Need {
        self.pieces
            .iter()
            .map(|piece| self.method.bytes(piece))
            .fold(Footprint::default(), Footprint::max)
            .need()
    }

    pub(crate) fn run(&self, crew: &Crew, backend: Backend, watch: Watch) -> Result<u128> {
        let cost = |piece: &Piece| self.method.route(piece).cost(piece.only_band().extent()).of_lone_rows();
        let pieces = Pieces {
            method: &self.method,
            items: &Items::default(),
            teams: Teams::AtTheEnd,
            count: self.pieces.len(),
            piece: &|index| (self.pieces[index].clone(), cost(&self.pieces[index])),
            finished: &|_| Ok(()),
        };
        let work = Work::new(self.pieces.iter().map(cost).sum());
        Ok(pieces.run(Sharing::default(), crew, backend, watch, work)?.results[0].total)
    }
}

/// Ring by ring, so that they can be folded.
fn column_sets(lines: u32, size: u32) -> Vec<ColumnSet> {
    let mut sets = Vec::from_iter(Set::all(lines, size).map(|set| ColumnSet { set, ties: 0 }));
    sets.sort_by_cached_key(|column| column.set.ring(lines));
    sets
}
