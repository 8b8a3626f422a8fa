//! Queens on any rows, and the search that adds to them.

use std::ops::ControlFlow;

use crate::engines::backtrack::descent::descend;
use crate::engines::backtrack::prefix::Attacks;
use crate::engines::backtrack::wave::CHECK_EVERY;
use crate::puzzle::OpenSquares;
use crate::puzzle::Square;
use crate::puzzle::bits::{low_bits, ones};
use crate::workers::{Monitor, Stopped};

/// With no more queens left, any order of rows is quick.
const MOST_LOOSE_QUEENS: u32 = 12;

/// What a partial placement costs, in placements of the vector search.
const COST: f64 = 200.0;

/// The same for starting that search, and leading it through the rows that are filled.
const COST_OF_HANDING_OVER: f64 = 1500.0;

/// By a queen's column, the squares that it attacks on the 31 rows above it, its own, and the 31 below.
static ATTACKED: [[u32; 63]; 32] = {
    let (mut attacked, mut place) = ([[0; 63]; 32], 0usize);
    while place < 32 * 63 {
        let (queen, distance) = (1u32 << (place / 63), (place % 63).abs_diff(31) as u32);
        attacked[place / 63][place % 63] =
            if distance == 0 { !queen } else { queen | queen << distance | queen >> distance };
        place += 1;
    }
    attacked
};

/// Which line is filled next, where none is forced.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Order {
    Tightest,
    /// These go from one edge, for lines that are tight only together, such as seven rows with six columns between them.
    Down,
    Up,
    Right,
    Left,
}

impl Order {
    pub(crate) const FROM_EDGES: [Self; 4] = [Self::Down, Self::Up, Self::Right, Self::Left];
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Partial {
    /// A filled row has only its queen's square.
    pub(super) open: OpenSquares,
    free_rows: u32,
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

impl Partial {
    /// The `queens` are on open squares, and safe from each other.
    pub(super) fn new(open: &OpenSquares, queens: impl IntoIterator<Item = Square>) -> Self {
        let all = low_bits(open.n());
        queens.into_iter().fold(Self { open: *open, free_rows: all, free_columns: all }, Self::with)
    }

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

    /// Those of the free line that has the fewest, if any line is free.
    fn tightest(&self) -> Option<Choices> {
        let row = ones(self.free_rows.into()).map(|row| self.row(row)).min_by_key(|row| row.len())?;
        if row.len() < 2 {
            return Some(row);
        }
        // Each column's open squares, counted side by side in binary.
        let mut digits = [0; 6];
        for mut carry in ones(self.free_rows.into()).map(|row| self.open.in_row(row as usize)) {
            for digit in &mut digits {
                (*digit, carry) = (*digit ^ carry, *digit & carry);
            }
        }
        let fewest = |least: u32, digit: &u32| if least & !digit == 0 { least } else { least & !digit };
        let column = self.column(digits.iter().rfold(self.free_columns, fewest).trailing_zeros());
        Some(if column.len() < row.len() { column } else { row })
    }

    /// Those of the next line, or none if the rest is *loose*, and best searched from the top down.
    pub(super) fn choices(&self, order: Order) -> Option<Choices> {
        let tightest = self.tightest()?;
        Some(match order {
            _ if tightest.len() < 2 => tightest,
            _ if self.free_rows.count_ones() <= MOST_LOOSE_QUEENS => return None,
            Order::Tightest => tightest,
            Order::Down => self.row(self.free_rows.trailing_zeros()),
            Order::Up => self.row(self.free_rows.ilog2()),
            Order::Right => self.column(self.free_columns.trailing_zeros()),
            Order::Left => self.column(self.free_columns.ilog2()),
        })
    }

    /// Hands `finish` the open squares of each loose placement that extends this one. Each solution is on just one of those.
    pub(super) fn search(
        &self,
        order: Order,
        monitor: &Monitor,
        finish: &mut dyn FnMut(&OpenSquares) -> Result<ControlFlow<()>, Stopped>,
    ) -> Result<ControlFlow<()>, Stopped> {
        let mut unreported = 0.0;
        let (mut stack, mut flow) = (vec![*self], ControlFlow::Continue(()));
        while let Some(partial) = stack.pop().filter(|_| flow.is_continue()) {
            unreported += COST;
            match partial.choices(order) {
                Some(choices) => stack.extend(choices.squares().map(|square| partial.with(square))),
                None => (flow, unreported) = (finish(&partial.open)?, unreported + COST_OF_HANDING_OVER),
            }
            if unreported > CHECK_EVERY as f64 {
                monitor.advance(std::mem::take(&mut unreported));
                monitor.check()?;
            }
        }
        monitor.advance(unreported);
        Ok(flow)
    }

    /// The cost of [`Self::search`] and of the vector search after it, as one random descent has it.
    pub(super) fn cost_of_a_descent(mut self, order: Order, random: &mut fastrand::Rng) -> f64 {
        let (mut paths, mut cost) = (1.0, COST);
        while let Some(choices) = self.choices(order) {
            let Some(square) = choices.squares().nth(random.usize(..choices.len().max(1) as usize)) else {
                return cost;
            };
            paths *= f64::from(choices.len());
            (self, cost) = (self.with(square), cost + paths * COST);
        }
        let rows = 0..(self.open.n() as usize).saturating_sub(1);
        cost + paths
            * (COST_OF_HANDING_OVER
                + descend(&self.open, Attacks::default(), rows, true, random).sum::<f64>())
    }
}
