//! Cuts the cells of a question into bands, units and lots.

use std::iter::StepBy;
use std::ops::Range;
use std::sync::Arc;

use super::cells::{Dealt, Scope, SplitCells};
use super::layout::{Format, Layout};
use super::mirror::Mirrored;
use super::outer::OuterCells;
use super::ranking::Ranking;
use super::rectangle::Rectangle;
use crate::engines::checkerboard::board::{ColumnSet, Forbidden, ProbeRows, Role, Set, Split};
use crate::puzzle::{Items, Question, Symmetry};

/// A unit's number in its plan.
pub(crate) type UnitId = u32;

/// The units that share a split and their sets of even rows, and so their lanes.
#[derive(Clone, Debug)]
pub(crate) struct Band {
    /// Its split's place in the plan.
    cells: usize,
    scope: Scope,
    first_lot: u32,
    pub(crate) split: Split,
    pub(crate) units: Range<UnitId>,
}

#[derive(Clone)]
pub(crate) struct Plan {
    question: Question,
    layout: Layout,
    items: Items,
    forbidden: Forbidden,
    cells: Vec<Arc<dyn SplitCells>>,
    bands: Vec<Band>,
}

impl Plan {
    /// That of the unconstrained total, in format 1.
    #[cfg(test)]
    pub(crate) fn new(n: u32) -> Self {
        Self::in_format(&Question::total(n), Format::One)
    }

    pub(crate) fn in_format(question: &Question, format: Format) -> Self {
        Self::in_layout(question, Layout::in_format(question, format))
    }

    pub(crate) fn of(question: &Question) -> Self {
        Self::in_layout(question, Layout::for_question(question))
    }

    pub(crate) fn in_layout(question: &Question, layout: Layout) -> Self {
        let (n, symmetry, mut cells, mut bands) = (question.n(), question.symmetry(), Vec::new(), Vec::new());
        // The mirror of an even board swaps the colours, so half of its splits stand for the others.
        let stands = |split: &Split| symmetry == Symmetry::None || n % 2 == 1 || split.even_rows <= n / 4;
        let (mut units, mut lots) = (0..0, 0);
        for split in Split::all(n).filter(stands) {
            let own: Arc<dyn SplitCells> = match symmetry {
                Symmetry::All if layout.has_outer_units(split) => Arc::new(OuterCells::new(split)),
                Symmetry::All => Arc::new(Ranking::new(split, layout.is_turned(split))),
                Symmetry::Mirror => Arc::new(Rectangle::mirrored(split)),
                Symmetry::None => Arc::new(Rectangle::whole(split, question.board().queens())),
            };
            for together in own.bands(layout).chunks(layout.bands_per_lot(split)) {
                let first_lot = lots;
                for scope in together {
                    let count = match scope.dealt {
                        Dealt::OddRows => scope.row_sets.div_ceil(layout.rows_per_unit(split)),
                        Dealt::OuterColumns(most) => scope.column_sets[outer_side(split)].div_ceil(most),
                    } as UnitId;
                    (units, lots) = (units.end..units.end + count, lots.max(first_lot + count));
                    bands.push(Band {
                        cells: cells.len(),
                        scope: scope.clone(),
                        first_lot,
                        split,
                        units: units.clone(),
                    });
                }
            }
            cells.push(own);
        }
        let (items, forbidden) = (Items::of(question), Forbidden::on(question.board()));
        Self { question: question.clone(), layout, items, forbidden, cells, bands }
    }

    /// Its units have the same subtotals, but their cells are on the board's mirror image.
    pub(crate) fn mirrored(mut self) -> Self {
        let n = self.n();
        for band in &mut self.bands {
            (band.split, band.scope) = (band.split.mirrored(), band.scope.mirrored(n));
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

    pub(crate) fn units(&self) -> UnitId {
        self.bands.last().map_or(0, |band| band.units.end)
    }

    pub(crate) fn bands(&self) -> &[Band] {
        &self.bands
    }

    pub(crate) fn band_of(&self, unit: UnitId) -> &Band {
        &self.bands[self.bands.partition_point(|band| band.units.end <= unit)]
    }

    /// Shards are dealt whole *lots*, so that neighbouring bands can still be summed together.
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
        &self.bands[first..self.bands.partition_point(|band| band.units.start < units.end)]
    }

    /// A checksum of `opening` and the bands, so that a journal of another plan is known at once.
    pub(crate) fn identity(&self, opening: &str) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(opening.as_bytes());
        for band in &self.bands {
            let first_rows = self.cells[band.cells].even_rows(band.scope.legs.start);
            hasher.update(
                format!("{} {} {}\n", band.split.even_rows, first_rows.0, band.units.len()).as_bytes(),
            );
        }
        hasher.finalize()
    }

    /// The sets of even columns and of odd columns that all the cells of a unit of `band` are on.
    pub(crate) fn columns(&self, band: &Band, unit: UnitId) -> [Vec<ColumnSet>; 2] {
        let mut columns = self.cells[band.cells].columns(&band.scope);
        if !band.units_share_columns() {
            let outer = &mut columns[outer_side(band.split)];
            *outer = band.deal(unit, outer.len()).map(|place| outer[place]).collect();
        }
        columns
    }

    /// The even rows of each leg.
    pub(crate) fn even_rows(&self, band: &Band) -> Vec<Set> {
        band.scope.legs.clone().map(|leg| self.cells[band.cells].even_rows(leg)).collect()
    }

    /// For each leg, the odd rows that a unit of `band` gives it.
    pub(crate) fn odd_rows(&self, band: &Band, unit: UnitId) -> Vec<Vec<ProbeRows>> {
        let of_leg = |leg| {
            band.places(unit).map(|place| self.cells[band.cells].odd_rows(&band.scope, leg, place)).collect()
        };
        band.scope.legs.clone().map(of_leg).collect()
    }
}

/// Which of the even and the odd columns the costly colour has on even rows.
fn outer_side(split: Split) -> usize {
    split.colour(Role::Costly) as usize
}

impl Band {
    /// If not, they share their odd rows.
    pub(crate) fn units_share_columns(&self) -> bool {
        self.scope.dealt == Dealt::OddRows
    }

    /// Sets are dealt to the units one after another, so that these cost alike.
    fn deal(&self, unit: UnitId, sets: usize) -> StepBy<Range<usize>> {
        ((unit - self.units.start) as usize..sets).step_by(self.units.len())
    }

    /// Those of a unit's odd rows.
    fn places(&self, unit: UnitId) -> StepBy<Range<usize>> {
        if self.units_share_columns() {
            self.deal(unit, self.scope.row_sets)
        } else {
            (0..self.scope.row_sets).step_by(1)
        }
    }

    /// The sets of odd rows that a unit gives all the legs together.
    pub(crate) fn rows_in(&self, unit: UnitId) -> usize {
        self.legs() * self.places(unit).len()
    }

    pub(crate) fn legs(&self) -> usize {
        self.scope.legs.len()
    }

    /// How many sets of even columns its first unit has, and of odd columns. No other has more.
    pub(crate) fn column_sets(&self) -> [usize; 2] {
        let mut sets = self.scope.column_sets;
        if !self.units_share_columns() {
            sets[outer_side(self.split)] = self.deal(self.units.start, sets[outer_side(self.split)]).len();
        }
        sets
    }

    pub(crate) fn cells(&self) -> f64 {
        (self.legs() * self.scope.row_sets) as f64 * self.scope.column_sets.iter().product::<usize>() as f64
    }
}
