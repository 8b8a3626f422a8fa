//! The cells that stand for a split under the mirror alone, or under no symmetry. Every band has the same columns.

use super::cells::{Dealt, Scope, SplitCells};
use super::layout::Layout;
use crate::engines::checkerboard::board::{ColumnSet, Parity, ProbeRows, Set, Split};
use crate::puzzle::Square;

pub(super) struct Rectangle {
    /// By parity.
    rows: [Vec<Set>; 2],
    columns: [Vec<ColumnSet>; 2],
    weights: [u32; 3],
}

impl Rectangle {
    /// All the cells that give each of the given `queens` its colour.
    pub(super) fn whole(split: Split, queens: &[Square]) -> Self {
        let sets = |line_of: fn(&Square) -> u32| {
            [Parity::Even, Parity::Odd].map(|parity| {
                let agrees = |set: &Set| {
                    let mut own = queens.iter().filter(|queen| line_of(queen) % 2 == parity as u32);
                    own.all(|queen| {
                        set.contains(line_of(queen) / 2) == (queen.row + queen.column).is_multiple_of(2)
                    })
                };
                let size = split.set_size(parity);
                Vec::from_iter(Set::all(parity.lines(split.n), size).filter(agrees))
            })
        };
        let untied = |sets: Vec<Set>| sets.into_iter().map(|set| ColumnSet { set, ties: 0 }).collect();
        Self {
            rows: sets(|queen| queen.row),
            columns: sets(|queen| queen.column).map(untied),
            weights: [3; 3],
        }
    }

    /// One of each two cells that are mirror images. On an even board, the split is one of the first half.
    pub(super) fn mirrored(split: Split) -> Self {
        let (lines, mut half) =
            (Parity::Even.lines(split.n), Self { weights: [6, 3, 3], ..Self::whole(split, &[]) });
        if split.n % 2 == 1 {
            half.columns[0].retain_mut(|column| {
                column.ties = (column.set == column.set.flip(lines)).into();
                column.set <= column.set.flip(lines)
            });
        } else if 2 * split.even_rows == lines {
            // The mirror swaps the colours, and so takes the rows to their complement.
            half.rows[0].retain(|&set| set < set.complement(lines));
        }
        half
    }
}

impl SplitCells for Rectangle {
    fn bands(&self, _: Layout) -> Vec<Scope> {
        let (column_sets, row_sets) = (self.columns.each_ref().map(Vec::len), self.rows[1].len());
        let legs = if row_sets == 0 || column_sets.contains(&0) { 0 } else { self.rows[0].len() };
        (0..legs)
            .map(|leg| Scope { legs: leg..leg + 1, column_sets, row_sets, dealt: Dealt::OddRows })
            .collect()
    }

    fn columns(&self, _: &Scope) -> [Vec<ColumnSet>; 2] {
        self.columns.clone()
    }

    fn even_rows(&self, leg: usize) -> Set {
        self.rows[0][leg]
    }

    fn odd_rows(&self, _: &Scope, _: usize, place: usize) -> ProbeRows {
        ProbeRows { rows: self.rows[1][place], weights: self.weights }
    }
}
