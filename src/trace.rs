//! The backtracking search, one step at a time, for people to watch.

use std::iter::FusedIterator;

use crate::board::Board;
use crate::data::Square;
use crate::error::Result;

/// What the search did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// It placed a queen on the next safe square.
    Place(Square),
    /// Every square of this row is attacked.
    DeadEnd {
        /// The row.
        row: u32,
    },
    /// It took the last queen back.
    TakeBack(Square),
    /// Every row has a queen.
    Solution,
}

/// An event, and the board after it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// What happened.
    pub event: Event,
    /// The queens on the board, from the top row down.
    pub stack: Vec<Square>,
}

impl Step {
    /// How many queens attack `square`.
    pub fn attackers(&self, square: Square) -> usize {
        self.stack.iter().filter(|queen| queen.attacks(square)).count()
    }
}

/// The steps of a whole search, with no symmetry and no look-ahead.
///
/// ```
/// use queencount::{Event, Trace};
///
/// assert_eq!(Trace::new(4)?.filter(|step| step.event == Event::Solution).count(), 2);
/// # Ok::<(), queencount::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Trace {
    n: u32,
    stack: Vec<Square>,
    last: Option<Event>,
}

impl Trace {
    /// The search of an empty `n` × `n` board.
    pub fn new(n: u32) -> Result<Self> {
        Ok(Self { n: Board::new(n)?.n(), stack: Vec::new(), last: None })
    }

    /// Places a queen on the next row's first safe square from `column` on.
    fn place_from(&mut self, column: u32) -> Option<Event> {
        let mut squares = (column..self.n).map(|column| Square::new(self.stack.len() as u32, column));
        let safe = squares.find(|&square| !self.stack.iter().any(|queen| queen.attacks(square)))?;
        self.stack.push(safe);
        Some(Event::Place(safe))
    }

    fn take_back(&mut self) -> Option<Event> {
        self.stack.pop().map(Event::TakeBack)
    }
}

impl Iterator for Trace {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        let row = self.stack.len() as u32;
        let event = match self.last {
            None | Some(Event::Place(_)) if row == self.n => Event::Solution,
            None | Some(Event::Place(_)) => self.place_from(0).unwrap_or(Event::DeadEnd { row }),
            Some(Event::DeadEnd { .. } | Event::Solution) => self.take_back()?,
            Some(Event::TakeBack(queen)) => self.place_from(queen.column + 1).or_else(|| self.take_back())?,
        };
        self.last = Some(event);
        Some(Step { event, stack: self.stack.clone() })
    }
}

impl FusedIterator for Trace {}
