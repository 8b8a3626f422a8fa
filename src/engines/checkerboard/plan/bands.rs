//! Cuts the cells of a question into bands, units and lots.
//!
//! Cells are too many to number one by one, and cells that are picked freely would share no work. So there are three sizes:
//!
//! - A *band* is the cells on the same column sets and the same *legs*, which are sets of even rows. Its cells share lanes.
//! - A *unit* is a band's cells on some of its sets of odd rows, or of outer columns. It is one line of a journal.
//! - A *lot* is the units that go to one shard together: lot l goes to shard l mod K. It is one unit, or else unit j of each
//!   of several neighbouring bands, so that the shard can sum those bands as a bundle.

use std::iter::StepBy;
use std::ops::Range;
use std::sync::Arc;

use super::cells::{Dealt, Scope, SplitCells};
use super::layout::{Format, Layout};
use super::mirror::Mirrored;
use super::outer::OuterCells;
use super::ranking::Ranking;
use super::unranked::UnrankedCells;
use crate::engines::checkerboard::board::{ColumnSet, Forbidden, ProbeRows, Role, Set, Split};
use crate::puzzle::{Items, Question, Symmetry};

/// A unit's number in its plan.
pub(crate) type UnitId = u32;

/// The units that share a split and their sets of even rows, and so their lanes.
#[derive(Clone, Debug)]
pub(crate) struct Band {
    /// The place of the band's split in the plan's `cells`.
    split_index: usize,
    scope: Scope,
    /// The lot of the band's first unit. Each later unit is in the next lot.
    first_lot: u32,
    pub(crate) split: Split,
    pub(crate) units: Range<UnitId>,
}

/// The weighted cells that stand for a question's board, cut into numbered units.
#[derive(Clone)]
pub(crate) struct Plan {
    question: Question,
    layout: Layout,
    items: Items,
    forbidden: Forbidden,
    /// The cells of each split that the plan takes.
    cells: Vec<Arc<dyn SplitCells>>,
    bands: Vec<Band>,
}

impl Plan {
    /// The plan of an empty board's total, in format 1.
    #[cfg(test)]
    pub(crate) fn total_in_format_1(n: u32) -> Self {
        Self::in_format(&Question::total(n), Format::One)
    }

    pub(crate) fn in_format(question: &Question, format: Format) -> Self {
        Self::in_layout(question, Layout::in_format(question, format))
    }

    /// The plan of `question`, in its fastest format.
    pub(crate) fn for_question(question: &Question) -> Self {
        Self::in_layout(question, Layout::for_question(question))
    }

    pub(crate) fn in_layout(question: &Question, layout: Layout) -> Self {
        let n = question.n();
        let symmetry = question.symmetry();
        // The mirror of an even board swaps the colours, so half of its splits stand for the others.
        let is_taken = |split: &Split| symmetry == Symmetry::None || n % 2 == 1 || split.even_rows <= n / 4;
        let mut cells = Vec::new();
        let mut bands = Vec::new();
        let mut next_unit = 0;
        let mut next_lot = 0;
        for split in Split::all(n).filter(is_taken) {
            let split_cells: Arc<dyn SplitCells> = match symmetry {
                Symmetry::All if layout.has_outer_units(split) => Arc::new(OuterCells::new(split)),
                Symmetry::All => Arc::new(Ranking::new(split, layout.is_turned(split))),
                Symmetry::Mirror => Arc::new(UnrankedCells::halved_by_mirror(split)),
                Symmetry::None => Arc::new(UnrankedCells::whole(split, question.board().queens())),
            };
            for sharing_lots in split_cells.bands(layout).chunks(layout.bands_per_lot(split)) {
                let first_lot = next_lot;
                for scope in sharing_lots {
                    let unit_count = match scope.dealt {
                        Dealt::OddRows => scope.row_sets.div_ceil(layout.rows_per_unit(split)),
                        Dealt::OuterColumns(most) => scope.column_sets[outer_side(split)].div_ceil(most),
                    } as UnitId;
                    bands.push(Band {
                        split_index: cells.len(),
                        scope: scope.clone(),
                        first_lot,
                        split,
                        units: next_unit..next_unit + unit_count,
                    });
                    next_unit += unit_count;
                    next_lot = next_lot.max(first_lot + unit_count);
                }
            }
            cells.push(split_cells);
        }
        let items = Items::of(question);
        let forbidden = Forbidden::on(question.board());
        Self { question: question.clone(), layout, items, forbidden, cells, bands }
    }

    /// A plan whose units have the same subtotals, but whose cells are on the board's mirror image.
    pub(crate) fn mirrored(mut self) -> Self {
        let n = self.n();
        for band in &mut self.bands {
            band.split = band.split.mirrored();
            band.scope = band.scope.mirrored(n);
        }
        let mirror = |cells| Arc::new(Mirrored { n, cells }) as Arc<dyn SplitCells>;
        Self {
            cells: self.cells.into_iter().map(mirror).collect(),
            items: self.items.mirrored(&self.question),
            forbidden: self.forbidden.mirrored(n),
            ..self
        }
    }

    pub(crate) fn n(&self) -> u32 {
        self.question.n()
    }

    pub(crate) fn question(&self) -> &Question {
        &self.question
    }

    pub(crate) fn layout(&self) -> Layout {
        self.layout
    }

    pub(crate) fn items(&self) -> &Items {
        &self.items
    }

    pub(crate) fn forbidden(&self) -> Forbidden {
        self.forbidden
    }

    /// How many units the plan has.
    pub(crate) fn units(&self) -> UnitId {
        self.bands.last().map_or(0, |band| band.units.end)
    }

    pub(crate) fn bands(&self) -> &[Band] {
        &self.bands
    }

    pub(crate) fn band_of(&self, unit: UnitId) -> &Band {
        &self.bands[self.bands.partition_point(|band| band.units.end <= unit)]
    }

    /// The lot of a unit. Shards are dealt whole lots, so that neighbouring bands can still be summed together.
    pub(crate) fn lot_of(&self, unit: UnitId) -> u32 {
        if !self.layout.has_lots_of_several_bands {
            return unit;
        }
        let band = self.band_of(unit);
        band.first_lot + unit - band.units.start
    }

    /// The bands that hold `units`.
    #[cfg(test)]
    pub(crate) fn bands_of(&self, units: Range<UnitId>) -> &[Band] {
        let first = self.bands.partition_point(|band| band.units.end <= units.start);
        let end = self.bands.partition_point(|band| band.units.start < units.end);
        &self.bands[first..end]
    }

    /// A checksum of `opening` and the bands, so that a journal of another plan is known at once.
    pub(crate) fn identity(&self, opening: &str) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(opening.as_bytes());
        for band in &self.bands {
            let first_rows = self.cells[band.split_index].even_rows(band.scope.legs.start);
            let line = format!("{} {} {}\n", band.split.even_rows, first_rows.0, band.units.len());
            hasher.update(line.as_bytes());
        }
        hasher.finalize()
    }

    /// The sets of even columns and of odd columns that all the cells of a unit of `band` are on.
    pub(crate) fn columns(&self, band: &Band, unit: UnitId) -> [Vec<ColumnSet>; 2] {
        let mut columns = self.cells[band.split_index].columns(&band.scope);
        if !band.units_share_columns() {
            let outer = &mut columns[outer_side(band.split)];
            *outer = band.deal(unit, outer.len()).map(|place| outer[place]).collect();
        }
        columns
    }

    /// The even rows of each leg.
    pub(crate) fn even_rows(&self, band: &Band) -> Vec<Set> {
        band.scope.legs.clone().map(|leg| self.cells[band.split_index].even_rows(leg)).collect()
    }

    /// For each leg, the odd rows that a unit of `band` gives it.
    pub(crate) fn odd_rows(&self, band: &Band, unit: UnitId) -> Vec<Vec<ProbeRows>> {
        let cells = &self.cells[band.split_index];
        let of_leg =
            |leg| band.odd_row_places(unit).map(|place| cells.odd_rows(&band.scope, leg, place)).collect();
        band.scope.legs.clone().map(of_leg).collect()
    }
}

/// The parity of the outer columns, as an index. The costly colour stands in those on even rows.
fn outer_side(split: Split) -> usize {
    split.colour(Role::Costly) as usize
}

impl Band {
    /// Whether all the band's units have the same column sets. If not, they have the same odd rows.
    pub(crate) fn units_share_columns(&self) -> bool {
        self.scope.dealt == Dealt::OddRows
    }

    /// The places of the sets that `unit` gets, out of this many `sets`. They are dealt like cards, so that units cost alike.
    fn deal(&self, unit: UnitId, sets: usize) -> StepBy<Range<usize>> {
        ((unit - self.units.start) as usize..sets).step_by(self.units.len())
    }

    /// The places of a unit's sets of odd rows in each leg's list.
    fn odd_row_places(&self, unit: UnitId) -> StepBy<Range<usize>> {
        if self.units_share_columns() {
            self.deal(unit, self.scope.row_sets)
        } else {
            (0..self.scope.row_sets).step_by(1)
        }
    }

    /// How many sets of odd rows a unit gives all the legs together.
    pub(crate) fn rows_in(&self, unit: UnitId) -> usize {
        self.legs() * self.odd_row_places(unit).len()
    }

    pub(crate) fn legs(&self) -> usize {
        self.scope.legs.len()
    }

    /// How many sets of even columns the band's first unit has, and of odd columns. No other unit has more.
    pub(crate) fn column_sets(&self) -> [usize; 2] {
        let mut sets = self.scope.column_sets;
        if !self.units_share_columns() {
            let outer = outer_side(self.split);
            sets[outer] = self.deal(self.units.start, sets[outer]).len();
        }
        sets
    }

    /// How many cells the band has, in all its units.
    pub(crate) fn cells(&self) -> f64 {
        (self.legs() * self.scope.row_sets) as f64 * self.scope.column_sets.iter().product::<usize>() as f64
    }
}
