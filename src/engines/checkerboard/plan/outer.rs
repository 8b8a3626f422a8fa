//! The cells that stand for a lopsided split under all eight symmetries, where a unit is some whole outer cells.
//!
//! The costly colour's quarter on even rows is *outer*, and its rows and columns are an *outer cell*. The route by eighths
//! takes an outer cell with all the inner rows and columns at once. So units cannot be sets of odd rows, as in `ranking.rs`.
//!
//! Cells are taken and weighed as `cell_weight.rs` explains. The symmetries that keep the outer quarter shorten the list of
//! outer cells. A symmetry that swaps the quarters leaves only the inner sets that rank no higher than the even rows. Ranks
//! by mask would scatter those sets over all the tiles. Here ranks go by the central lines, as tiles do, so whole tiles
//! fall away.

use std::cmp::Ordering;

use super::cell_weight;
use super::cells::{Dealt, Scope, SplitCells};
use super::layout::Layout;
use crate::engines::checkerboard::board::{Centred, ColumnSet, Parity, ProbeRows, Role, Set, Split};

/// The units that a split should have if the layout allows, so that each of some thousand shards has a share of it.
const FEWEST_UNITS: usize = 4096;

/// A set of lines, ranked by its central ones.
#[derive(Clone, Copy)]
struct CentredSet {
    /// The [`Centred`] mask of the costly colour's lines. On an odd board a set and its flip share the greater of theirs.
    rank: u16,
    set: Set,
    /// Whether the set ties with its flip. Only the outer sets of an odd board are compared with their flips.
    is_own_flip: bool,
}

/// The sets of one split, by parity. Each list is by rising rank, and then by rising mask.
pub(super) struct OuterCells {
    split: Split,
    rows: [Vec<CentredSet>; 2],
    columns: [Vec<CentredSet>; 2],
}

/// The sets of one `parity`, in order. `is_outer` says whether they are the outer quarter's rows or columns.
fn ranked_sets(split: Split, parity: Parity, is_outer: bool) -> Vec<CentredSet> {
    let lines = parity.lines(split.n);
    let costly = split.colour(Role::Costly);
    let centred = Centred::of(split.n, parity);
    let mask = |set: Set| centred.mask(set.on_colour(costly, lines));
    let is_odd_board = split.n % 2 == 1;
    let stands_for_flip = is_odd_board && is_outer;
    let mut sets = Vec::new();
    for set in Set::all(lines, split.set_size(parity)) {
        let flipped = set.flip(lines);
        if stands_for_flip && set > flipped {
            continue;
        }
        let rank = if is_odd_board { mask(set).max(mask(flipped)) } else { mask(set) };
        sets.push(CentredSet { rank, set, is_own_flip: stands_for_flip && set == flipped });
    }
    sets.sort_by_key(|ranked| ranked.rank);
    sets
}

impl OuterCells {
    pub(super) fn new(split: Split) -> Self {
        // On even rows, a colour's columns have the parity of that colour.
        let outer_columns = split.colour(Role::Costly);
        let both = [Parity::Even, Parity::Odd];
        Self {
            split,
            rows: both.map(|parity| ranked_sets(split, parity, parity == Parity::Even)),
            columns: both.map(|parity| ranked_sets(split, parity, parity == outer_columns)),
        }
    }

    /// How a set compares with the even rows of `leg`. No symmetry of an odd board takes even lines to odd ones.
    fn compare(&self, leg: usize, parity: Parity, set: &CentredSet) -> Ordering {
        if self.split.n % 2 == 1 && parity == Parity::Odd {
            Ordering::Less
        } else {
            set.rank.cmp(&self.rows[0][leg].rank)
        }
    }

    /// The sets of one `parity` in `all` that rank no higher than the even rows of `leg`.
    fn within<'a>(&self, leg: usize, parity: Parity, all: &'a [Vec<CentredSet>; 2]) -> &'a [CentredSet] {
        let sets = &all[parity as usize];
        &sets[..sets.partition_point(|set| self.compare(leg, parity, set).is_le())]
    }

    /// The ties of a set: with the even rows of `leg`, and with its own flip.
    fn ties(&self, leg: usize, parity: Parity, set: &CentredSet) -> u16 {
        u16::from(self.compare(leg, parity, set).is_eq()) + u16::from(set.is_own_flip)
    }
}

impl SplitCells for OuterCells {
    fn bands(&self, layout: Layout) -> Vec<Scope> {
        let legs = 0..self.rows[0].len();
        let outer_columns = self.split.colour(Role::Costly);
        let outer_cells: usize =
            legs.clone().map(|leg| self.within(leg, outer_columns, &self.columns).len()).sum();
        let [fewest, most] = layout.outer_cells_per_unit;
        let dealt = Dealt::OuterColumns((outer_cells / FEWEST_UNITS).clamp(fewest, most));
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
        let leg = band.legs.start;
        [Parity::Even, Parity::Odd].map(|parity| {
            let with_ties =
                |ranked: &CentredSet| ColumnSet { set: ranked.set, ties: self.ties(leg, parity, ranked) };
            self.within(leg, parity, &self.columns).iter().map(with_ties).collect()
        })
    }

    fn even_rows(&self, leg: usize) -> Set {
        self.rows[0][leg].set
    }

    fn odd_rows(&self, _: &Scope, leg: usize, place: usize) -> ProbeRows {
        let rows = &self.rows[1][place];
        // Only an odd board has the first kind of tie, and only an even board the second.
        let row_ties = u16::from(self.rows[0][leg].is_own_flip) + self.ties(leg, Parity::Odd, rows);
        ProbeRows { rows: rows.set, weights: cell_weight::by_column_ties(self.split.n, row_ties) }
    }
}
