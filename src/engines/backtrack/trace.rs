//! The backtracking search, one step at a time, for people to watch.
//!
//! The engine's own search moves many boards at once and skips mirror images, which nobody could follow. So this is the
//! textbook search, with no masks. The queens on the board and the last event decide both the next step and the one
//! before, so a trace goes either way with no history.

use std::iter::FusedIterator;
use std::ops::Range;

use crate::error::Result;
use crate::puzzle::Board;
use crate::puzzle::Square;

/// What the search did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The search placed a queen on the next safe square.
    Place(Square),
    /// Every square of this row is attacked.
    DeadEnd {
        /// The row.
        row: u32,
    },
    /// The search took the last queen back.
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
        let safe = safe_squares(&self.stack, column..self.n).next()?;
        self.stack.push(safe);
        Some(Event::Place(safe))
    }

    /// Undoes the last step, and returns the one before it. There is none before the first. No history is kept.
    ///
    /// ```
    /// let mut trace = queencount::Trace::new(4)?;
    /// let first = trace.next();
    /// trace.next();
    /// assert_eq!(trace.step_back(), first);
    /// assert_eq!(trace.step_back(), None);
    /// # Ok::<(), queencount::Error>(())
    /// ```
    pub fn step_back(&mut self) -> Option<Step> {
        let mut stack = self.stack.clone();
        let before = match self.last? {
            Event::Place(queen) => {
                stack.pop();
                // The queen came from a safe square to her left, or else was the first on her row.
                last_safe(&stack, queen.column)
                    .map(Event::TakeBack)
                    .or(stack.last().copied().map(Event::Place))?
            }
            Event::DeadEnd { .. } | Event::Solution => Event::Place(*stack.last()?),
            Event::TakeBack(queen) => {
                stack.push(queen);
                // The search below the queen had just ended, at the last safe square of the next row if there is one.
                let row = stack.len() as u32;
                if row == self.n {
                    Event::Solution
                } else {
                    last_safe(&stack, self.n).map_or(Event::DeadEnd { row }, Event::TakeBack)
                }
            }
        };
        self.stack = stack.clone();
        self.last = Some(before);
        Some(Step { event: before, stack })
    }

    fn take_back(&mut self) -> Option<Event> {
        self.stack.pop().map(Event::TakeBack)
    }
}

/// The safe squares in these `columns` of the row below the queens of the `stack`.
fn safe_squares(stack: &[Square], columns: Range<u32>) -> impl DoubleEndedIterator<Item = Square> {
    let squares = columns.map(|column| Square::new(stack.len() as u32, column));
    squares.filter(|&square| !stack.iter().any(|queen| queen.attacks(square)))
}

fn last_safe(stack: &[Square], before_column: u32) -> Option<Square> {
    safe_squares(stack, 0..before_column).next_back()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stepping_back_meets_every_step_in_reverse() {
        for n in 0..=7 {
            let mut trace = Trace::new(n).unwrap();
            let mut steps = Vec::from_iter(trace.by_ref());
            steps.pop();
            assert!(std::iter::from_fn(|| trace.step_back()).eq(steps.iter().rev().cloned()), "N={n}");
            assert_eq!(trace.next(), Trace::new(n).unwrap().nth(1));
        }
    }
}
