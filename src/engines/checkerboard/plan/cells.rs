//! What a plan asks of one split.

use std::ops::Range;

use super::layout::Layout;
use crate::engines::checkerboard::board::{ColumnSet, ProbeRows, Set};

/// Which of a split's cells a band has.
#[derive(Clone, Debug)]
pub(super) struct Scope {
    /// Its places among the split's legs.
    pub(super) legs: Range<usize>,
    /// How many sets of even columns it has, and of odd columns.
    pub(super) column_sets: [usize; 2],
    /// How many sets of odd rows each leg has.
    pub(super) row_sets: usize,
    pub(super) dealt: Dealt,
}

/// What a band's units share out. Each has all of the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dealt {
    OddRows,
    /// The column sets of the costly colour's quarter on even rows, at most this many to a unit.
    OuterColumns(usize),
}

/// The weighted cells that stand for one split.
pub(super) trait SplitCells: Send + Sync + std::panic::RefUnwindSafe {
    fn bands(&self, layout: Layout) -> Vec<Scope>;
    fn columns(&self, band: &Scope) -> [Vec<ColumnSet>; 2];
    fn even_rows(&self, leg: usize) -> Set;
    fn odd_rows(&self, band: &Scope, leg: usize, place: usize) -> ProbeRows;
}
