//! The weight of a cell: how many cells it stands for, in thirds.
//!
//! A symmetry of the board takes a cell to another with as many solutions. The obvious plan takes the least of each cell's
//! eight images, but the cells that it leaves are ragged, and the join needs whole rectangles of them. So this plan looks
//! at each set of lines alone. Each set has a *rank*, and a cell is taken if none of the sets that a symmetry could
//! put in the place of its even rows outranks those rows.
//!
//! A cell that wins every comparison is the only one of its eight images to be taken, and stands for all 8. A *tie* is a
//! comparison that comes out equal. Several images are then taken, and they share the 8 equally. Images that are the same
//! cell need no special care: the cell is taken once, and stands for that many fewer cells.
//!
//! Three images can share the 8, so weights are kept in thirds, and the 8 is written 24.
//!
//! Below, a cell is its four sets: the even rows `a`, even columns `b`, odd rows `c` and odd columns `d` that hold the
//! queens on even squares. To *flip* a set is to count its lines from the far edge.
//!
//! # An even board
//!
//! Four symmetries keep the colours: the identity, the two transposes and the half turn. Each puts a different one of `a`,
//! `b`, flip `c` and flip `d` on the even rows. If `t` of the last three tie with `a`, then 1 + `t` of the four images are
//! taken. The other four symmetries swap the colours, so their images are in the mirrored split, which is left out. (In a
//! split that is its own mirror image, a set shares its rank with its complement, and only one of the two is taken as `a`.)
//!
//! ```text
//! weight = 24 / (1 + t)        24, 12, 8 or 6 thirds
//! ```
//!
//! Take N=6, and rank sets by their masks, so that line 4 outranks line 2. Two cells with two even queens have a solution:
//!
//! | rows | columns | `a` | `b` | flip `c` | flip `d` | weight |
//! |---|---|---|---|---|---|---|
//! | 1, 4 | 2, 3 | 4 | 2 | 4 | 2 | one tie: 24 / 2 = 12 |
//! | 2, 3 | 1, 4 | 2 | 4 | 2 | 4 | not taken, since `b` outranks `a` |
//!
//! So Q(6) = 12 / 3 = 4. Any ranks give that sum. Where the split is turned, all these sets share one rank, so both cells
//! are taken, with three ties each, and Q(6) = (6 + 6) / 3.
//!
//! # An odd board
//!
//! Every symmetry keeps the colours and each line's parity, and is made of three choices. One comparison settles each:
//!
//! | choice | a cell is taken if | it ties if |
//! |---|---|---|
//! | flip the rows | `a` ≤ flip `a` | `a` is its own flip |
//! | flip the columns | `b` ≤ flip `b` | `b` is its own flip |
//! | transpose | `b` ranks no higher than `a` | they share a rank |
//!
//! (`outer.rs` settles the second by `d` where the costly colour is the odd one.) A tie leaves its choice open, which
//! doubles the images that are taken:
//!
//! ```text
//! weight = 24 / 2^t            24, 12, 6 or 3 thirds
//! ```
//!
//! Take N=5. The cell with `a` = `b` = {2} has three ties and two solutions, which gives 3 × 2. Two cells with `a` = {0, 4}
//! and `b` = {0, 2} have one tie and one solution each, which gives 12 + 12. So Q(5) = 30 / 3 = 10.
//!
//! # Where a weight is kept
//!
//! Ties add up set by set. So each `ColumnSet` holds its own ties, and each `ProbeRows` holds three weights, in which the
//! ties of the rows are already counted. A cell's weight is `rows.weights[even_columns.ties + odd_columns.ties]`.

use crate::puzzle::THIRDS;

/// The weight of a cell that stands for itself alone.
pub(super) const ONE_CELL: u32 = THIRDS as u32;

/// The weight of a cell that stands for itself and its mirror image.
pub(super) const TWO_CELLS: u32 = 2 * ONE_CELL;

/// The weight of a cell with no tie, which stands for its images under all eight symmetries.
const EIGHT_CELLS: u32 = 8 * ONE_CELL;

/// The ties that a cell's two column sets can have together.
const COLUMN_TIES: [u16; 3] = [0, 1, 2];

/// The weights of the cells whose rows have `row_ties`, by the ties of their columns, under all eight symmetries.
pub(super) fn by_column_ties(n: u32, row_ties: u16) -> [u32; 3] {
    COLUMN_TIES.map(|column_ties| EIGHT_CELLS / images_taken(n, row_ties + column_ties))
}

/// How many of a cell's eight images the plan takes, if the cell has this many `ties`.
fn images_taken(n: u32, ties: u16) -> u32 {
    match n {
        // Every symmetry keeps the one cell of the board with no squares.
        0 => 8,
        _ if n.is_multiple_of(2) => 1 + u32::from(ties),
        _ => 1 << ties,
    }
}
