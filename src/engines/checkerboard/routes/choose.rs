//! The one place where routes are chosen.

use super::cost::PER_TILE;
use super::credits::Credits;
use super::eighths::Eighths;
use super::plain::Plain;
use super::quarters::Quarters;
use super::route::{Cost, Extent, Footprint, Part, Parts, Piece, Route, Worker};
use super::tuning::Tuning;
use super::turns::Turns;
use crate::engines::checkerboard::board::{Role, Split};
use crate::engines::checkerboard::join::{MAX_TALLIED_ROWS, Meeting};
use crate::engines::checkerboard::plan::Layout;
use crate::puzzle::{Breakdown, Question, Sums};
use crate::workers::Stopped;

/// What the sums are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Whole units, whose sets of rows can share work.
    Count,
    /// One set of rows alone.
    Term,
    /// A second opinion, by the routes of a count, on the board's mirror image.
    Audit,
    /// One that needs no part of the join, nor the proof that a split is empty.
    Plain,
}

fn choose(
    split: Split,
    question: &Question,
    layout: Layout,
    purpose: Purpose,
    tuning: &Tuning,
) -> Box<dyn Route> {
    // Only the total of an empty board has turned splits: rows and columns cannot slide over forbidden squares.
    let is_turned = layout.is_turned(split) && tuning.tallies_turned_splits;
    let is_broken_down = question.breakdown() != Breakdown::None;
    let is_balanced =
        split.lead() < tuning.least_looked_up_lead && split.rows(Role::Costly)[0] <= MAX_TALLIED_ROWS;
    let meeting = if is_turned || is_balanced { Meeting::Tally } else { Meeting::Lookup };
    match purpose {
        Purpose::Plain => Box::new(Plain { split, breakdown: question.breakdown() }),
        _ if !split.is_possible() || question.board().open().is_hopeless() => Box::new(Empty),
        _ if is_broken_down => Box::new(Credits::new(split, question, tuning)),
        Purpose::Count | Purpose::Audit if layout.has_outer_units(split) => {
            Box::new(Eighths::new(split, tuning))
        }
        _ if is_turned => {
            let has_legs = layout.joins_legs && purpose != Purpose::Term;
            Box::new(Turns::new(split, has_legs.then(|| layout.rows_per_unit(split)), tuning))
        }
        _ => Box::new(Quarters::new(meeting, split, layout, tuning)),
    }
}

/// The route of each split of a board.
pub(crate) struct Routes(Vec<Box<dyn Route>>);

impl Routes {
    pub(crate) fn choose(question: &Question, layout: Layout, purpose: Purpose, tuning: &Tuning) -> Self {
        Self(Split::all(question.n()).map(|split| choose(split, question, layout, purpose, tuning)).collect())
    }

    pub(crate) fn of(&self, split: Split) -> &dyn Route {
        &*self.0[(split.even_rows - split.n % 2) as usize]
    }
}

#[derive(Debug)]
pub(super) struct Empty;

/// The one part, of all the units.
struct Zeros([Part; 1]);

impl Route for Empty {
    fn parts<'a>(&'a self, piece: &'a Piece) -> Box<dyn Parts + 'a> {
        let units = piece.only_band().units.iter().map(|unit| unit.id).collect();
        Box::new(Zeros([Part { units, cost: piece.cost(self), cells: 0.0 }]))
    }

    fn cost(&self, _: Extent) -> Cost {
        Cost { per_unit: PER_TILE, ..Cost::default() }
    }

    fn bytes(&self, _: &[Extent]) -> Footprint {
        Footprint::default()
    }
}

impl Parts for Zeros {
    fn list(&self) -> &[Part] {
        &self.0
    }

    fn sum(&mut self, part: usize, worker: &mut Worker) -> Result<Vec<Sums>, Stopped> {
        worker.monitor.advance(self.0[part].cost);
        Ok(vec![Sums::default(); self.0[part].units.len()])
    }
}
