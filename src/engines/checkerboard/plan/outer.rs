//! The cells that stand for a lopsided split under all eight symmetries, where a unit is some whole outer cells.
//!
//! The symmetries that keep the outer quarter shorten the list of outer cells. One that swaps the quarters leaves
//! only the inner sets that rank no higher. Ranks go by the central lines, as tiles do, so whole tiles fall away.

use std::cmp::Ordering;

use super::cells::{Dealt, Scope, SplitCells};
use super::layout::Layout;
use crate::engines::checkerboard::board::{Centred, ColumnSet, Parity, ProbeRows, Role, Set, Split};

/// So that each of some thousand shards has a share of the split.
const FEWEST_UNITS: usize = 4096;

#[derive(Clone, Copy)]
struct RankedOuterSets {
    rank: u16,
    set: Set,
    /// Whether a flip of an odd board, which the plan uses on this set, fails to move it.
    is_own_flip: bool,
}

/// Each list is by rising rank, and then by rising mask.
pub(super) struct OuterCells {
    split: Split,
    /// By parity.
    rows: [Vec<RankedOuterSets>; 2],
    columns: [Vec<RankedOuterSets>; 2],
}

impl OuterCells {
    pub(super) fn new(split: Split) -> Self {
        let (n, costly) = (split.n, split.colour(Role::Costly));
        // The outer quarter's lines stand for their flips.
        let sets = |parity: Parity, is_outer: bool| {
            let (lines, centred, flips) = (parity.lines(n), Centred::of(n, parity), n % 2 == 1);
            let mask = |set: Set| centred.mask(set.on_colour(costly, lines));
            let all = Set::all(lines, split.set_size(parity));
            let mut sets =
                Vec::from_iter(all.filter(|&set| !(flips && is_outer) || set <= set.flip(lines)).map(
                    |set| RankedOuterSets {
                        rank: if flips { mask(set).max(mask(set.flip(lines))) } else { mask(set) },
                        set,
                        is_own_flip: flips && is_outer && set == set.flip(lines),
                    },
                ));
            sets.sort_by_key(|ranked| ranked.rank);
            sets
        };
        let both = [Parity::Even, Parity::Odd];
        Self {
            split,
            rows: both.map(|parity| sets(parity, parity == Parity::Even)),
            columns: both.map(|parity| sets(parity, parity == costly)),
        }
    }

    /// How a set compares with the even rows of `leg`. No symmetry of an odd board takes even lines to odd ones.
    fn compare(&self, leg: usize, parity: Parity, set: &RankedOuterSets) -> Ordering {
        if self.split.n % 2 == 1 && parity == Parity::Odd {
            Ordering::Less
        } else {
            set.rank.cmp(&self.rows[0][leg].rank)
        }
    }

    /// Those of `all` that rank no higher than the even rows of `leg`.
    fn within<'a>(
        &self,
        leg: usize,
        parity: Parity,
        all: &'a [Vec<RankedOuterSets>; 2],
    ) -> &'a [RankedOuterSets] {
        let sets = &all[parity as usize];
        &sets[..sets.partition_point(|set| self.compare(leg, parity, set).is_le())]
    }

    fn ties(&self, leg: usize, parity: Parity, set: &RankedOuterSets) -> u16 {
        u16::from(self.compare(leg, parity, set).is_eq()) + u16::from(set.is_own_flip)
    }
}

impl SplitCells for OuterCells {
    fn bands(&self, layout: Layout) -> Vec<Scope> {
        let legs = 0..self.rows[0].len();
        let outer_cells: usize = legs
            .clone()
            .map(|leg| self.within(leg, self.split.colour(Role::Costly), &self.columns).len())
            .sum();
        let dealt = Dealt::OuterColumns(
            (outer_cells / FEWEST_UNITS)
                .clamp(layout.outer_cells_per_unit[0], layout.outer_cells_per_unit[1]),
        );
        let band = |leg| Scope {
            legs: leg..leg + 1,
            column_sets: [Parity::Even, Parity::Odd]
                .map(|parity| self.within(leg, parity, &self.columns).len()),
            row_sets: self.within(leg, Parity::Odd, &self.rows).len(),
            dealt,
        };
        legs.map(band).collect()
    }

    fn columns(&self, band: &Scope) -> [Vec<ColumnSet>; 2] {
        [Parity::Even, Parity::Odd].map(|parity| {
            let sets = self.within(band.legs.start, parity, &self.columns).iter();
            sets.map(|ranked| ColumnSet { set: ranked.set, ties: self.ties(band.legs.start, parity, ranked) })
                .collect()
        })
    }

    fn even_rows(&self, leg: usize) -> Set {
        self.rows[0][leg].set
    }

    fn odd_rows(&self, _: &Scope, leg: usize, place: usize) -> ProbeRows {
        let rows = &self.rows[1][place];
        let weight = |column_ties: u16| match self.split.n % 2 {
            0 => 24 / u32::from(1 + self.ties(leg, Parity::Odd, rows) + column_ties),
            _ => 24 >> (u16::from(self.rows[0][leg].is_own_flip) + column_ties),
        };
        ProbeRows { rows: rows.set, weights: [0, 1, 2].map(weight) }
    }
}
