//! A board with queens on any rows, and the search that adds to them.
//!
//! Three masks can only describe attacks from above. So a [`PartialBoard`] keeps the open squares of every row, and each
//! new queen closes the squares that she attacks.
//!
//! ```text
//! search(board):
//!     line = the free row or column with the fewest open squares
//!     if no line is free, or line has two squares or more and few queens are left:
//!         hand the board's open squares to a search from the top down
//!     else for each open square of line, or of the line that the `Order` prefers if none is forced:
//!         search(board with a queen on that square)
//! ```
//!
//! Every solution has exactly one queen on each line, so it is found exactly once whichever lines are chosen. A filled
//! row keeps its queen's square open, so the search from the top down needs no list of the queens.

use crate::engines::backtrack::descent::descend;
use crate::engines::backtrack::prefix::Attacks;
use crate::engines::backtrack::sweep::CHECK_EVERY;
use crate::puzzle::OpenSquares;
use crate::puzzle::Square;
use crate::puzzle::bits::{low_bits, ones};
use crate::workers::{Monitor, Stopped};

/// With at most this many queens left, sweeps finish a board quickly in any order of rows.
pub(super) const MOST_SWEPT_QUEENS: u32 = 12;

/// What it costs to place a queen and choose the next line, in placements of a sweep.
const COST_OF_A_CHOICE: f64 = 200.0;

/// What it costs to start the sweeps and lead them through the filled rows, in the same measure.
const COST_OF_HANDING_OVER: f64 = 1500.0;

/// By a queen's column, the squares that she attacks on the 31 rows above her, her own, and the 31 below. For a queen
/// on row `r`, the board's rows are the 32 entries from `31 - r` on.
static ATTACKED: [[u32; 63]; 32] = {
    let mut attacked = [[0; 63]; 32];
    let mut place = 0usize;
    while place < 32 * 63 {
        let queen = 1u32 << (place / 63);
        let distance = (place % 63).abs_diff(31) as u32;
        attacked[place / 63][place % 63] =
            if distance == 0 { !queen } else { queen | queen << distance | queen >> distance };
        place += 1;
    }
    attacked
};

/// Which line is filled next, where none is forced.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Order {
    /// The line with the fewest open squares.
    Tightest,
    /// The top free row.
    Down,
    /// The bottom free row.
    Up,
    /// The leftmost free column.
    Right,
    /// The rightmost free column.
    Left,
}

impl Order {
    /// The orders that go from one edge, for lines that are tight only together, such as seven rows with six
    /// columns between them.
    pub(crate) const FROM_EDGES: [Self; 4] = [Self::Down, Self::Up, Self::Right, Self::Left];
}

/// A board with some queens placed. A line is *free* until it has one.
#[derive(Clone, Copy, Debug)]
pub(super) struct PartialBoard {
    /// The squares that no queen attacks. A filled row has only its queen's square.
    pub(super) open: OpenSquares,
    pub(super) free_rows: u32,
    free_columns: u32,
}

/// The open squares of one free line. Every solution has a queen on just one of them.
#[derive(Clone, Copy)]
pub(super) enum Choices {
    Row { row: u32, columns: u32 },
    Column { column: u32, rows: u32 },
}

impl Choices {
    fn len(self) -> u32 {
        let (Self::Row { columns: places, .. } | Self::Column { rows: places, .. }) = self;
        places.count_ones()
    }

    pub(super) fn squares(self) -> impl Iterator<Item = Square> {
        let (Self::Row { columns: places, .. } | Self::Column { rows: places, .. }) = self;
        ones(places.into()).map(move |place| match self {
            Self::Row { row, .. } => Square::new(row, place),
            Self::Column { column, .. } => Square::new(place, column),
        })
    }
}

impl PartialBoard {
    /// Places the `queens`, which must be on open squares and safe from each other.
    pub(super) fn new(open: &OpenSquares, queens: impl IntoIterator<Item = Square>) -> Self {
        let all = low_bits(open.n());
        queens.into_iter().fold(Self { open: *open, free_rows: all, free_columns: all }, Self::with)
    }

    /// The board with one more queen.
    fn with(mut self, Square { row, column }: Square) -> Self {
        self.open.close(&ATTACKED[column as usize][31 - row as usize..][..32]);
        Self { free_rows: self.free_rows ^ 1 << row, free_columns: self.free_columns ^ 1 << column, ..self }
    }

    fn row(&self, row: u32) -> Choices {
        Choices::Row { row, columns: self.open.in_row(row as usize) }
    }

    fn column(&self, column: u32) -> Choices {
        let rows =
            ones(self.free_rows.into()).map(|row| (self.open.in_row(row as usize) >> column & 1) << row);
        Choices::Column { column, rows: rows.sum() }
    }

    /// The open squares of the free line that has the fewest, if any line is free. A row with one or none is taken
    /// without a look at the columns.
    fn tightest(&self) -> Option<Choices> {
        let row = ones(self.free_rows.into()).map(|row| self.row(row)).min_by_key(|row| row.len())?;
        if row.len() < 2 {
            return Some(row);
        }
        // All columns' open squares are counted at once: `digits[i]` has bit `i` of each column's count, up to 32.
        let mut digits = [0; 6];
        for mut carry in ones(self.free_rows.into()).map(|row| self.open.in_row(row as usize)) {
            for digit in &mut digits {
                let next_carry = *digit & carry;
                *digit ^= carry;
                carry = next_carry;
            }
        }
        // From the highest digit down, the columns with a 0 beat those with a 1, which leaves the least counts.
        let keep_least = |least: u32, digit: &u32| if least & !digit == 0 { least } else { least & !digit };
        let tightest_columns = digits.iter().rfold(self.free_columns, keep_least);
        let column = self.column(tightest_columns.trailing_zeros());
        Some(if column.len() < row.len() { column } else { row })
    }

    /// The open squares of the line to fill next, or `None` if the board is loose, and best finished from the top down. A loose
    /// board has at most `loose_queens` left.
    pub(super) fn choices(&self, order: Order, loose_queens: u32) -> Option<Choices> {
        let tightest = self.tightest()?;
        Some(match order {
            _ if tightest.len() < 2 => tightest,
            _ if self.free_rows.count_ones() <= loose_queens => return None,
            Order::Tightest => tightest,
            Order::Down => self.row(self.free_rows.trailing_zeros()),
            Order::Up => self.row(self.free_rows.ilog2()),
            Order::Right => self.column(self.free_columns.trailing_zeros()),
            Order::Left => self.column(self.free_columns.ilog2()),
        })
    }

    /// Pushes each board that has one more queen, on the next line. Returns false if there is no such line, as the board is loose.
    pub(super) fn push_children(&self, order: Order, loose_queens: u32, stack: &mut Vec<Self>) -> bool {
        let Some(choices) = self.choices(order, loose_queens) else { return false };
        stack.extend(choices.squares().map(|square| self.with(square)));
        true
    }

    /// Hands `finish` the open squares of each loose board that extends this one. Each solution is on just one of those boards.
    pub(super) fn search(
        &self,
        order: Order,
        monitor: &Monitor,
        finish: &mut dyn FnMut(&OpenSquares) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        let mut unreported = 0.0;
        let mut stack = vec![*self];
        while let Some(partial) = stack.pop() {
            unreported += COST_OF_A_CHOICE;
            if !partial.push_children(order, MOST_SWEPT_QUEENS, &mut stack) {
                finish(&partial.open)?;
                unreported += COST_OF_HANDING_OVER;
            }
            if unreported > CHECK_EVERY as f64 {
                monitor.advance(std::mem::take(&mut unreported));
                monitor.check()?;
            }
        }
        monitor.advance(unreported);
        Ok(())
    }

    /// The cost of [`Self::search`] and of the sweeps after it, as one random descent guesses it.
    pub(super) fn cost_of_a_descent(mut self, order: Order, random: &mut fastrand::Rng) -> f64 {
        let mut paths = 1.0;
        let mut cost = COST_OF_A_CHOICE;
        while let Some(choices) = self.choices(order, MOST_SWEPT_QUEENS) {
            let Some(square) = choices.squares().nth(random.usize(..choices.len().max(1) as usize)) else {
                return cost;
            };
            paths *= f64::from(choices.len());
            self = self.with(square);
            cost += paths * COST_OF_A_CHOICE;
        }
        let rows = 0..(self.open.n() as usize).saturating_sub(1);
        let swept: f64 = descend(&self.open, Attacks::default(), rows, true, random).sum();
        cost + paths * (COST_OF_HANDING_OVER + swept)
    }
}
