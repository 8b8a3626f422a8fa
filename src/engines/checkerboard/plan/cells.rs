//! What a plan asks of one split: its bands, and the sets of lines that make up their cells.
//!
//! A large board has far too many cells to list. But a band's cells are every combination of a few lists of sets, so the
//! plan keeps only the lengths of those lists, and asks for the sets when a unit is opened.

use std::ops::Range;

use super::layout::Layout;
use crate::engines::checkerboard::board::{ColumnSet, ProbeRows, Set};

/// Which of a split's cells a band has.
#[derive(Clone, Debug)]
pub(super) struct Scope {
    /// The places of the band's legs among the split's legs.
    pub(super) legs: Range<usize>,
    /// How many sets of even columns the band has, and of odd columns.
    pub(super) column_sets: [usize; 2],
    /// How many sets of odd rows each leg has.
    pub(super) row_sets: usize,
    pub(super) dealt: Dealt,
}

/// What a band's units share out. Each unit has all of the band's other sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dealt {
    /// The sets of odd rows.
    OddRows,
    /// The column sets of the costly colour's quarter on even rows, at most this many to a unit.
    OuterColumns(usize),
}

/// The weighted cells that stand for one split.
pub(super) trait SplitCells: Send + Sync + std::panic::RefUnwindSafe {
    /// The split's bands, in the order of their units.
    fn bands(&self, layout: Layout) -> Vec<Scope>;

    /// A band's sets of even columns and of odd columns, each with its ties.
    fn columns(&self, band: &Scope) -> [Vec<ColumnSet>; 2];

    /// The even rows of a leg, given its place among the split's legs.
    fn even_rows(&self, leg: usize) -> Set;

    /// The set of odd rows at a `place` in a leg's list, with the weights of its cells.
    fn odd_rows(&self, band: &Scope, leg: usize, place: usize) -> ProbeRows;
}
