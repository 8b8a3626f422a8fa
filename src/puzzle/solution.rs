//! One solution, and the check that some queens are one.

use std::fmt;

use super::limits::MAX_N;
use super::square::Square;

/// N queens on an N × N board, no two of which attack each other. Solutions of one N order lexicographically.
///
/// ```
/// use queencount::{Flaw, Solution};
///
/// let solution = Solution::new(&[1, 3, 0, 2])?;
/// assert_eq!(solution.to_string(), "1 3 0 2");
/// assert!(matches!(Solution::new(&[0, 1]), Err(Flaw::Attack { .. })));
/// # Ok::<(), Flaw>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution {
    n: u8,
    columns: [u8; MAX_N as usize],
}

/// Why some queens are no solution.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields are")]
pub enum Flaw {
    #[error("{0} queens are too many: N goes from 0 to {MAX_N}")]
    TooManyQueens(usize),
    #[error("the queen on {queen} is off the {n}x{n} board")]
    OffBoard { n: u32, queen: Square },
    #[error("the queens on {} and {} attack each other along a {}", .queens[0].describe(*.n), .queens[1].describe(*.n), line(.queens))]
    Attack { n: u32, queens: [Square; 2] },
    #[error("row {row} has no queen")]
    EmptyRow { row: u32 },
    #[error("this is a board of N={n}, not of N={wanted}")]
    OtherSize { n: u32, wanted: u32 },
    #[error("the board has {rows} row{} of {squares} square{}", plural(*.rows), plural(*.squares))]
    NotSquare { rows: u32, squares: u32 },
    #[error("{0}")]
    Unreadable(&'static str),
}

fn plural(count: u32) -> &'static str {
    if count == 1 { "" } else { "s" }
}

/// The kind of line along which two queens attack each other.
fn line([a, b]: &[Square; 2]) -> &'static str {
    match (a.row == b.row, a.column == b.column) {
        (true, _) => "row",
        (_, true) => "column",
        _ => "diagonal",
    }
}

/// Checks queens in any order on a board of any size, and returns each row's column.
pub(crate) fn columns_of(n: u32, queens: &[Square]) -> Result<Vec<u32>, Flaw> {
    const FREE: u32 = u32::MAX;
    if let Some(&queen) = queens.iter().find(|queen| queen.row >= n || queen.column >= n) {
        return Err(Flaw::OffBoard { n, queen });
    }
    // For each line, the place in `queens` of the last queen on it. The N rows come first, then the N columns, and then
    // 2 N entries for the diagonals of each direction.
    let mut holders = vec![FREE; 6 * n as usize];
    for (place, &queen @ Square { row, column }) in (0..).zip(queens) {
        // The last kind starts at 4 N, and N more keeps row − column above zero.
        let lines = [row, n + column, 2 * n + row + column, 5 * n + row - column];
        let mut first_attacker = FREE;
        for line in lines {
            first_attacker = first_attacker.min(holders[line as usize]);
            holders[line as usize] = place;
        }
        if first_attacker != FREE {
            return Err(Flaw::Attack { n, queens: [queens[first_attacker as usize], queen] });
        }
    }
    let column = |row: u32| {
        let holder = queens.get(holders[row as usize] as usize);
        holder.map(|queen| queen.column).ok_or(Flaw::EmptyRow { row })
    };
    (0..n).map(column).collect()
}

impl Solution {
    /// Checks the queens in these columns, from the top row down.
    pub fn new(columns: &[u8]) -> Result<Self, Flaw> {
        if columns.len() > MAX_N as usize {
            return Err(Flaw::TooManyQueens(columns.len()));
        }
        let solution = Self::unchecked(columns);
        columns_of(solution.n(), &Vec::from_iter(solution.queens()))?;
        Ok(solution)
    }

    /// As [`unchecked`](Self::unchecked), from the wider numbers that [`columns_of`] returns.
    pub(crate) fn narrowed(columns: &[u32]) -> Self {
        Self::unchecked(&Vec::from_iter(columns.iter().map(|&column| column as u8)))
    }

    /// The caller knows that these columns are a solution, on a board of at most [`MAX_N`].
    pub(crate) fn unchecked(columns: &[u8]) -> Self {
        let mut solution = Self { n: columns.len() as u8, columns: [0; _] };
        solution.columns[..columns.len()].copy_from_slice(columns);
        solution
    }

    /// The size of the board.
    pub fn n(&self) -> u32 {
        self.n.into()
    }

    /// Each row's column, from the top row down.
    pub fn columns(&self) -> &[u8] {
        &self.columns[..self.n.into()]
    }

    /// The queens, from the top row down.
    pub fn queens(&self) -> impl Iterator<Item = Square> {
        (0..).zip(self.columns()).map(|(row, &column)| Square::new(row, column.into()))
    }

    /// The least of this solution's rotations and reflections, which stands for them all.
    pub fn canonical(&self) -> Self {
        let mut transposed = *self;
        for queen in self.queens() {
            transposed.columns[queen.column as usize] = queen.row as u8;
        }
        let mut least = *self;
        for mut image in [*self, transposed] {
            // Mirroring and flipping in turn goes round all four images.
            for _ in 0..2 {
                for column in &mut image.columns[..self.n.into()] {
                    *column = self.n - 1 - *column;
                }
                least = least.min(image);
                image.columns[..self.n.into()].reverse();
                least = least.min(image);
            }
        }
        least
    }
}

/// The columns from 0, with spaces between them.
impl fmt::Display for Solution {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.columns().iter().map(u8::to_string).collect::<Vec<_>>().join(" "))
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Solution").field(&self.columns()).finish()
    }
}
