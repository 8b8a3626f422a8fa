//! Cuts a large rectangle of cells into tiles.

use std::ops::Range;

use super::rectangle::{Sides, Tile};
use crate::checkerboard::board::{ColumnSet, Role};

/// What a route asks of its tiles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tiling {
    pub(crate) most: Sides,
    /// If not, all the cells of a tile have one weight.
    pub(crate) mixes_ties: bool,
    pub(crate) is_folded: bool,
    /// Whether lanes that serve every tile are made once for a team.
    pub(crate) shares_lanes: bool,
}

/// The tiles of a rectangle. Those of one *strip* share the costly colour's lanes.
pub(crate) struct Grid<'a> {
    whole: Tile<'a>,
    /// The places of the column sets in each stretch of either side.
    for_lanes: Vec<Range<usize>>,
    for_probes: Vec<Range<usize>>,
}

impl Tiling {
    /// Whether [`Self::cut`] leaves every rectangle with these sides whole.
    pub(crate) fn is_one_tile(self, sides: Sides) -> bool {
        self.mixes_ties && sides.within(self.most) == sides
    }

    pub(crate) fn cut(self, whole: Tile) -> Grid {
        let cut_side = |role| {
            let mut stretches = Vec::new();
            for alike in whole.lane_columns(role).chunk_by(|a, b| self.mixes_ties || a.ties == b.ties) {
                self.add_stretches(whole.n, alike, self.most.lane_sets(role), &mut stretches);
            }
            stretches
        };
        let whole = Tile { is_folded: self.is_folded, ..whole };
        Grid { whole, for_lanes: cut_side(Role::Costly), for_probes: cut_side(Role::Cheap) }
    }

    /// Cuts `columns` nearly equally, and into at most `side` sets each unless a folded ring is longer.
    fn add_stretches(
        self,
        n: u32,
        mut columns: &[ColumnSet],
        side: usize,
        stretches: &mut Vec<Range<usize>>,
    ) {
        let mut add = |len: usize| {
            let start = stretches.last().map_or(0, |last| last.end);
            stretches.push(start..start + len);
        };
        while columns.len() > side {
            let ring = |place: usize| columns[place].set.ring(n / 2);
            let equal = columns.len().div_ceil(columns.len().div_ceil(side));
            let mut ends = (equal..=side).chain((1..equal).rev()).chain(side + 1..columns.len());
            let end = ends.find(|&end| !self.is_folded || ring(end - 1) != ring(end));
            let end = end.unwrap_or(columns.len());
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
        let (strip, place) = (number / self.for_probes.len(), number % self.for_probes.len());
        let mut sets = [self.for_lanes[strip].clone(), self.for_probes[place].clone()];
        sets.rotate_left(self.whole.lane_quarter(Role::Costly).column_parity as usize);
        sets
    }

    pub(crate) fn tile(&self, number: usize) -> Tile<'a> {
        let [even, odd] = self.sets(number);
        Tile { columns: [&self.whole.columns[0][even], &self.whole.columns[1][odd]], ..self.whole }
    }
}
