//! The cells that stand for a split under the mirror alone, or under no symmetry.
//!
//! Given queens, blocked squares and the branches of two rows can rule out the transposes, so the ranks of `ranking.rs`
//! would give a wrong count. Here no set is compared with the even rows, and every band has the same columns and odd rows.

use super::cell_weight::{ONE_CELL, TWO_CELLS};
use super::cells::{Dealt, Scope, SplitCells};
use super::layout::Layout;
use crate::engines::checkerboard::board::{ColumnSet, Parity, ProbeRows, Set, Split};
use crate::puzzle::Square;

/// Every combination of one set from each of four lists. The rows and the columns are by parity.
pub(super) struct UnrankedCells {
    rows: [Vec<Set>; 2],
    columns: [Vec<ColumnSet>; 2],
    /// A cell's weight, by the ties of its columns.
    weights: [u32; 3],
}

impl UnrankedCells {
    /// All the cells that give each of the given `queens` its colour.
    pub(super) fn whole(split: Split, queens: &[Square]) -> Self {
        let sets = |line_of: fn(&Square) -> u32| {
            [Parity::Even, Parity::Odd].map(|parity| {
                // A set has a given queen's line exactly if that queen is on an even square.
                let agrees = |set: &Set| {
                    let mut on_these_lines =
                        queens.iter().filter(|queen| line_of(queen) % 2 == parity as u32);
                    on_these_lines.all(|queen| {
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
            weights: [ONE_CELL; 3],
        }
    }

    /// One of each two cells that are mirror images. On an even board the mirror swaps the colours, so the caller takes
    /// only the first half of the splits, and those keep all their cells unless they are their own image.
    pub(super) fn halved_by_mirror(split: Split) -> Self {
        let lines = Parity::Even.lines(split.n);
        let mut half = Self { weights: [TWO_CELLS, ONE_CELL, ONE_CELL], ..Self::whole(split, &[]) };
        if split.n % 2 == 1 {
            // Where the even columns tie with their flip, both images are taken, and each stands for itself.
            let even_columns = &mut half.columns[0];
            even_columns.retain(|column| column.set <= column.set.flip(lines));
            for column in even_columns {
                column.ties = u16::from(column.set == column.set.flip(lines));
            }
        } else if 2 * split.even_rows == lines {
            // The mirror takes this split to itself, and the rows to their complement.
            half.rows[0].retain(|&set| set < set.complement(lines));
        }
        half
    }
}

impl SplitCells for UnrankedCells {
    fn bands(&self, _: Layout) -> Vec<Scope> {
        let column_sets = self.columns.each_ref().map(Vec::len);
        let row_sets = self.rows[1].len();
        let has_no_cells = row_sets == 0 || column_sets.contains(&0);
        let legs = if has_no_cells { 0 } else { self.rows[0].len() };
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
