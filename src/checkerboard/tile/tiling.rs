//! Cuts a large rectangle of cells into tiles.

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
    for_lanes: Vec<&'a [ColumnSet]>,
    for_probes: Vec<&'a [ColumnSet]>,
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
    fn add_stretches<'a>(
        self,
        n: u32,
        mut columns: &'a [ColumnSet],
        side: usize,
        stretches: &mut Vec<&'a [ColumnSet]>,
    ) {
        while columns.len() > side {
            let ring = |place: usize| columns[place].set.ring(n / 2);
            let equal = columns.len().div_ceil(columns.len().div_ceil(side));
            let mut ends = (equal..=side).chain((1..equal).rev()).chain(side + 1..columns.len());
            let end = ends.find(|&end| !self.is_folded || ring(end - 1) != ring(end));
            stretches.extend(columns.split_off(..end.unwrap_or(columns.len())));
        }
        stretches.extend(Some(columns).filter(|rest| !rest.is_empty()));
    }
}

impl<'a> Grid<'a> {
    pub(crate) fn strips(&self) -> usize {
        self.for_lanes.len()
    }

    pub(crate) fn tiles_per_strip(&self) -> usize {
        self.for_probes.len()
    }

    pub(crate) fn len(&self) -> usize {
        self.strips() * self.tiles_per_strip()
    }

    /// Tiles are numbered strip by strip.
    pub(crate) fn tile(&self, number: usize) -> Tile<'a> {
        let mut columns = [self.for_probes[number % self.tiles_per_strip()]; 2];
        let lanes = self.whole.lane_quarter(Role::Costly).column_parity;
        columns[lanes as usize] = self.for_lanes[number / self.tiles_per_strip()];
        Tile { columns, ..self.whole }
    }

    pub(crate) fn strip(&self, strip: usize) -> Vec<Tile<'a>> {
        (0..self.tiles_per_strip()).map(|tile| self.tile(strip * self.tiles_per_strip() + tile)).collect()
    }
}
