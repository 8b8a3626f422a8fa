//! A board, perhaps with given queens and blocked squares.

use super::bits::low_bits;
use super::input_error::InputError;
use super::limits::MAX_N;
use super::square::Square;

impl Square {
    /// Reads `ROW,COL`, or a file and rank with `a1` at the bottom left of an `n` × `n` board.
    ///
    /// ```
    /// use queencount::Square;
    ///
    /// assert_eq!(Square::parse("b4", 8)?, Square::new(4, 1));
    /// assert_eq!(Square::parse("4,1", 8)?, Square::new(4, 1));
    /// # Ok::<(), queencount::InputError>(())
    /// ```
    pub fn parse(text: &str, n: u32) -> Result<Self, InputError> {
        // Too large a number is still a number, and so a square off the board.
        let number = |digits: &str| {
            let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
            is_number.then(|| digits.parse().unwrap_or(u32::MAX))
        };
        let text = text.trim();
        let square = match (text.split_once(','), text.as_bytes()) {
            (Some((row, column)), _) => number(row.trim()).zip(number(column.trim())),
            (None, [file, ..]) if file.is_ascii_alphabetic() => number(&text[1..]).map(|rank| {
                let row = n.checked_sub(rank).unwrap_or(u32::MAX);
                let column = u32::from(file.to_ascii_lowercase() - b'a');
                (row, column)
            }),
            _ => None,
        };
        match square {
            Some((row, column)) if row < n && column < n => Ok(Self { row, column }),
            Some(_) => Err(InputError::SquareOffBoard { n, square: text.to_owned() }),
            None => Err(InputError::NoSquare(text.to_owned())),
        }
    }
}

/// An N × N board. Its solutions have all its given queens, and none on a blocked square.
///
/// ```
/// use queencount::{Board, Counter, Square};
///
/// // Nauck's puzzle of 1850.
/// let board = Board::new(8)?.queen(Square::parse("b4", 8)?)?.queen(Square::parse("d5", 8)?)?;
/// assert_eq!(Counter::new().count_board(&board)?.total, 2);
/// # Ok::<(), queencount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    /// The squares that are neither blocked nor attacked by a given queen.
    open: OpenSquares,
    queens: Vec<Square>,
    blocked: Vec<Square>,
}

impl Board {
    /// An empty board, for `n` up to [`MAX_N`].
    pub fn new(n: u32) -> Result<Self, InputError> {
        if n > MAX_N { Err(InputError::BoardTooLarge(n)) } else { Ok(Self::empty(n)) }
    }

    pub(crate) fn empty(n: u32) -> Self {
        let rows = std::array::from_fn(|row| if row < n as usize { low_bits(n) } else { 0 });
        Self { open: OpenSquares { n, rows }, queens: Vec::new(), blocked: Vec::new() }
    }

    /// Adds a given queen, which must be on the board, unblocked, and safe from the other given queens.
    pub fn queen(mut self, square: Square) -> Result<Self, InputError> {
        self.check(square, &self.blocked)?;
        if let Some(&other) = self.queens.iter().find(|other| other.attacks(square)) {
            return Err(InputError::QueensAttack { n: self.n(), queens: [other, square] });
        }
        let n = self.n();
        for (row, allowed) in (0..n).zip(&mut self.open.rows) {
            let attacked = (0..n).filter(|&column| square.attacks(Square { row, column }));
            *allowed &= !attacked.map(|column| 1 << column).sum::<u32>();
        }
        self.queens.push(square);
        Ok(self)
    }

    /// Forbids a square, which must be on the board and have no given queen.
    pub fn block(mut self, square: Square) -> Result<Self, InputError> {
        self.check(square, &self.queens)?;
        self.open.rows[square.row as usize] &= !(1 << square.column);
        self.blocked.push(square);
        Ok(self)
    }

    /// Refuses a square that is off the board, or is `taken`: blocked for a queen, or a queen's for a block.
    fn check(&self, square: Square, taken: &[Square]) -> Result<(), InputError> {
        if square.row >= self.n() || square.column >= self.n() {
            return Err(InputError::SquareOffBoard { n: self.n(), square: square.to_string() });
        }
        if taken.contains(&square) { Err(InputError::QueenOnBlock { n: self.n(), square }) } else { Ok(()) }
    }

    /// The number of rows, of columns and of queens in a solution.
    pub fn n(&self) -> u32 {
        self.open.n
    }

    /// The given queens.
    pub fn queens(&self) -> &[Square] {
        &self.queens
    }

    /// The blocked squares.
    pub fn blocked(&self) -> &[Square] {
        &self.blocked
    }

    /// What messages call this board's constraints, if it has any.
    pub(crate) fn constraints(&self) -> Option<&'static str> {
        (!self.queens.is_empty() || !self.blocked.is_empty()).then_some("given queens or blocked squares")
    }

    /// An empty board of the same size.
    pub(crate) fn cleared(&self) -> Self {
        Self::empty(self.n())
    }

    pub(crate) fn open(&self) -> &OpenSquares {
        &self.open
    }
}

/// The squares on which a queen may still stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OpenSquares {
    n: u32,
    /// A mask for each row, with bit `c` for column `c`. Two empty rows follow the last, so that a search can look ahead.
    rows: [u32; MAX_N as usize + 2],
}

impl OpenSquares {
    #[inline(always)]
    pub(crate) fn n(&self) -> u32 {
        self.n
    }

    #[inline(always)]
    pub(crate) fn in_row(&self, row: usize) -> u32 {
        self.rows[row]
    }

    /// Takes away some squares of each row.
    pub(crate) fn close(&mut self, by_row: &[u32]) {
        for (open, closed) in self.rows.iter_mut().zip(by_row) {
            *open &= !closed;
        }
    }

    /// Whether some row or column has no square left. A search from the top down could take years to find that out.
    pub(crate) fn is_hopeless(&self) -> bool {
        let rows = &self.rows[..self.n as usize];
        rows.contains(&0) || rows.iter().fold(0, |columns, row| columns | row) != low_bits(self.n)
    }

    /// Whether the mirror image of each solution is one too.
    pub(crate) fn is_symmetric(&self) -> bool {
        let mirrored = |row: u32| row.reverse_bits() >> (u32::BITS - self.n);
        self.rows[..self.n as usize].iter().all(|&row| mirrored(row) == row)
    }
}
