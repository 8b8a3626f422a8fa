//! Which route each split takes. Two places decide that, because only one of them is free to change.
//!
//! 1. [`Layout`], in `plan/layout.rs`, decides which splits are *turned* and which have *outer units*. Both change which
//!    cells a numbered unit holds. Journals store subtotals by those numbers, so the journal format fixes this decision.
//! 2. [`RouteKind::choose`], here, picks a route for the units that the layout gives. Every route finds the same subtotal
//!    for a unit, so this decision affects only speed, and may follow the [`Tuning`] and the [`Purpose`].
//!
//! A split takes the first row that applies. Its *lead* is how many more queens the costly colour has.
//!
//! | question | split | route | decided by |
//! |---|---|---|---|
//! | any, in a plain audit | any | `plain` | the purpose |
//! | any | ruled out by the spread bound, or on a board that plainly has no solution | `empty` | this file |
//! | the branches of two rows | any | `credits/two_rows` | this file |
//! | squares, or the branches of one row | any | `credits/squares` | this file |
//! | an empty board's total, from N=21 in format 2, but no lone term | a lead of 3 or more | `eighths` | [`Layout::has_outer_units`] |
//! | an empty board's total, N even | a lead of at most 2; in format 1, of 4 at N=24 and 28 | `turns` | [`Layout::is_turned`] |
//! | any total | a lead of at most 3, or 2 from N=25, and quarters short enough to tally | `quarters`, by tallies | the tuning |
//! | any total | any other | `quarters`, by lookups | the tuning |
//!
//! So the total of N=22 takes `turns` for a lead of 2, `eighths` or `empty` for all greater leads, and never `quarters`.
//! The header of `routes/mod.rs` says how to add a route.

use super::credits::{SquareRoute, TwoRowRoute};
use super::eighths::Eighths;
use super::empty::Empty;
use super::plain::Plain;
use super::quarters::Quarters;
use super::route::Route;
use super::tuning::Tuning;
use super::turns::Turns;
use crate::engines::checkerboard::board::{Role, Split};
use crate::engines::checkerboard::join::{MAX_TALLIED_ROWS, Meeting};
use crate::engines::checkerboard::plan::Layout;
use crate::puzzle::{Breakdown, Question};

/// What the sums are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// Whole units, whose sets of rows can share work.
    Count,
    /// One set of rows alone.
    Term,
    /// A second opinion, by the routes of a count, on the board's mirror image.
    Audit,
    /// A second opinion that needs no part of the join, nor the proof that a split is empty.
    Plain,
}

/// The name of a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RouteKind {
    Plain,
    Empty,
    /// `credits/squares.rs`.
    Squares,
    /// `credits/two_rows.rs`.
    TwoRows,
    Eighths,
    Turns,
    /// `quarters`, with the costly colour tallied.
    TalliedQuarters,
    /// `quarters`, with the costly colour looked up.
    LookedUpQuarters,
}

impl RouteKind {
    /// The table in this file's header, row by row.
    fn choose(split: Split, question: &Question, layout: Layout, purpose: Purpose, tuning: &Tuning) -> Self {
        // Only the total of an empty board has turned splits: rows and columns cannot slide over forbidden squares.
        let is_turned = layout.is_turned(split) && tuning.tallies_turned_splits;
        let is_balanced = split.lead() < tuning.least_looked_up_lead;
        let can_be_tallied = split.rows(Role::Costly)[0] <= MAX_TALLIED_ROWS;
        match purpose {
            Purpose::Plain => Self::Plain,
            _ if !split.is_possible() || question.board().open().is_hopeless() => Self::Empty,
            _ if question.breakdown() == Breakdown::Branches(2) => Self::TwoRows,
            _ if question.breakdown() != Breakdown::None => Self::Squares,
            Purpose::Count | Purpose::Audit if layout.has_outer_units(split) => Self::Eighths,
            _ if is_turned => Self::Turns,
            _ if is_balanced && can_be_tallied => Self::TalliedQuarters,
            _ => Self::LookedUpQuarters,
        }
    }

    fn build(
        self,
        split: Split,
        question: &Question,
        layout: Layout,
        purpose: Purpose,
        tuning: &Tuning,
    ) -> Box<dyn Route> {
        match self {
            Self::Plain => Box::new(Plain { split, breakdown: question.breakdown() }),
            Self::Empty => Box::new(Empty),
            Self::Squares => Box::new(SquareRoute::new(split, question, tuning)),
            Self::TwoRows => Box::new(TwoRowRoute::new(split, tuning)),
            Self::Eighths => Box::new(Eighths::new(split, tuning)),
            Self::Turns => {
                let has_legs = layout.joins_legs && purpose != Purpose::Term;
                let tracks = has_legs.then(|| layout.rows_per_unit(split));
                Box::new(Turns::new(split, tracks, tuning))
            }
            Self::TalliedQuarters => Box::new(Quarters::new(Meeting::Tally, split, layout, tuning)),
            Self::LookedUpQuarters => Box::new(Quarters::new(Meeting::Lookup, split, layout, tuning)),
        }
    }
}

/// The route of each split of a board, in the order of [`Split::all`].
pub(crate) struct Routes(Vec<(RouteKind, Box<dyn Route>)>);

impl Routes {
    pub(crate) fn choose(question: &Question, layout: Layout, purpose: Purpose, tuning: &Tuning) -> Self {
        let route_of = |split| {
            let kind = RouteKind::choose(split, question, layout, purpose, tuning);
            (kind, kind.build(split, question, layout, purpose, tuning))
        };
        Self(Split::all(question.n()).map(route_of).collect())
    }

    pub(crate) fn of(&self, split: Split) -> &dyn Route {
        let (_, route) = &self.0[place_of(split)];
        route.as_ref()
    }

    #[cfg(test)]
    pub(crate) fn kind_of(&self, split: Split) -> RouteKind {
        let (kind, _) = self.0[place_of(split)];
        kind
    }
}

/// A split's place in [`Split::all`], whose `even_rows` start at 1 on an odd board.
fn place_of(split: Split) -> usize {
    (split.even_rows - split.n % 2) as usize
}
