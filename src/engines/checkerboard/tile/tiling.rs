//! Cuts a large rectangle of cells into tiles.
//!
//! The lanes, probes and table of a whole band would not fit in memory on a large board. So each side is cut into runs of
//! column sets, and a tile is one run from each side.

use std::ops::Range;

use super::geometry::{Sides, Tile};
use crate::engines::checkerboard::board::{ColumnSet, Role};

/// What a route asks of its tiles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tiling {
    /// The longest sides that a tile may have.
    pub(crate) most: Sides,
    /// Whether the column sets on one side of a tile may differ in their ties. If not, all the cells of a tile have one weight.
    pub(crate) mixes_ties: bool,
    /// Whether the tiles are [folded](Tile::is_folded), so that no cut may part a ring.
    pub(crate) is_folded: bool,
    /// Whether lanes that serve every tile are made once for a team.
    pub(crate) shares_lanes: bool,
}

/// The tiles of a rectangle. The tiles of one *strip* share the costly colour's lanes.
pub(crate) struct Grid<'a> {
    whole: Tile<'a>,
    /// The places of the column sets in each run, on the side of the costly colour's lanes.
    for_lanes: Vec<Range<usize>>,
    /// The same on the side of its probes.
    for_probes: Vec<Range<usize>>,
}

impl Tiling {
    /// Whether [`Self::cut`] leaves every rectangle with these sides whole.
    pub(crate) fn is_one_tile(self, sides: Sides) -> bool {
        self.mixes_ties && sides.within(self.most) == sides
    }

    pub(crate) fn cut(self, whole: Tile) -> Grid {
        let cut_side = |role| {
            let mut runs = Vec::new();
            for alike in whole.lane_columns(role).chunk_by(|a, b| self.mixes_ties || a.ties == b.ties) {
                self.add_runs(whole.n, alike, self.most.lane_sets(role), &mut runs);
            }
            runs
        };
        let whole = Tile { is_folded: self.is_folded, ..whole };
        Grid { whole, for_lanes: cut_side(Role::Costly), for_probes: cut_side(Role::Cheap) }
    }

    /// Cuts `columns` into nearly equal `runs`, of at most `side` sets each unless a folded ring is longer.
    fn add_runs(self, n: u32, mut columns: &[ColumnSet], side: usize, runs: &mut Vec<Range<usize>>) {
        let mut add = |len: usize| {
            let start = runs.last().map_or(0, |last| last.end);
            runs.push(start..start + len);
        };
        while columns.len() > side {
            let ring = |place: usize| columns[place].set.ring(n / 2);
            let can_cut_at = |&end: &usize| !self.is_folded || ring(end - 1) != ring(end);
            let runs_left = columns.len().div_ceil(side);
            let equal = columns.len().div_ceil(runs_left);
            // The best length is the equal one, then a longer one that fits, then a shorter one, and last one that is too long.
            let mut ends = (equal..=side).chain((1..equal).rev()).chain(side + 1..columns.len());
            let end = ends.find(can_cut_at).unwrap_or(columns.len());
            add(end);
            columns = &columns[end..];
        }
        if !columns.is_empty() {
            add(columns.len());
        }
    }
}

impl<'a> Grid<'a> {
    pub(crate) fn len(&self) -> usize {
        self.for_lanes.len() * self.for_probes.len()
    }

    /// The places of a tile's even and odd column sets among those of the whole. Tiles are numbered strip by strip.
    pub(crate) fn sets(&self, number: usize) -> [Range<usize>; 2] {
        let strip = number / self.for_probes.len();
        let place = number % self.for_probes.len();
        let mut sets = [self.for_lanes[strip].clone(), self.for_probes[place].clone()];
        // The lanes' side comes second if it is the odd columns.
        sets.rotate_left(self.whole.lane_quarter(Role::Costly).column_parity as usize);
        sets
    }

    pub(crate) fn tile(&self, number: usize) -> Tile<'a> {
        let [even, odd] = self.sets(number);
        Tile { columns: [&self.whole.columns[0][even], &self.whole.columns[1][odd]], ..self.whole }
    }
}
