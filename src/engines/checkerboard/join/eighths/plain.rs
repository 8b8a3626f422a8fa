//! Finds the inner quarter's placements by eighths, the slow and obvious way: it lists each eighth row by row, and tries
//! every pair. The tests check `lister` and `pairs` against this file.

use crate::engines::checkerboard::board::{Diagonals, Quarter, Set};

/// Some queens of the inner quarter.
#[derive(Clone, Copy)]
struct EighthPlacement {
    rows: u16,
    columns: u16,
    diagonals: Diagonals,
}

/// The placements of any size on one eighth that stay off the `outer` queens' diagonals. A quarter is a board itself, so
/// its squares have two colours, and those are its eighths.
fn eighth(inner: Quarter, colour: u32, outer: Diagonals) -> Vec<EighthPlacement> {
    let mut all = vec![EighthPlacement { rows: 0, columns: 0, diagonals: outer }];
    for row in inner.rows.members() {
        // Each placement so far also stays as it is, with no queen on this row.
        for before in all.clone() {
            for column in (0..inner.width()).filter(|column| (row + column) % 2 == colour) {
                let diagonals = inner.attacks_from(row, column);
                if before.diagonals & diagonals == 0 && before.columns >> column & 1 == 0 {
                    let rows = before.rows | 1 << row;
                    let columns = before.columns | 1 << column;
                    all.push(EighthPlacement { rows, columns, diagonals: before.diagonals | diagonals });
                }
            }
        }
    }
    all
}

/// The rows and the columns of each placement of `queens` on the `inner` quarter that fits the `outer` one. The eighths
/// share no diagonal, so any two of their placements fit unless they share a row or a column.
pub(super) fn inner_placements(inner: Quarter, queens: u32, outer: Diagonals) -> Vec<[Set; 2]> {
    let even = eighth(inner, 0, outer);
    let odd = eighth(inner, 1, outer);
    let mut found = Vec::new();
    for one in &even {
        for other in &odd {
            let rows = Set(one.rows | other.rows);
            let columns = Set(one.columns | other.columns);
            let share_a_line = one.rows & other.rows != 0 || one.columns & other.columns != 0;
            if !share_a_line && rows.len() == queens {
                found.push([rows, columns]);
            }
        }
    }
    found
}
