//! How is a split counted? By a [`Route`]. No one way is quick on every split: where the colours have about as many
//! queens, many pairs of placements fit and are best counted in bulk, and on a lopsided split most tests of a pair are in vain.
//!
//! | file | what it holds |
//! |---|---|
//! | `choose` | which route each split takes; start here |
//! | `route` | the trait, with what a route is given and what it answers |
//! | `empty`, `plain`, `eighths` | the routes that cut their own parts |
//! | `quarters`, `turns`, `credits` | the routes that `stepwise` cuts into parts |
//! | `tuning` | the measured thresholds and sizes |
//! | `cost`, `bytes` | the models of time and of memory |
//!
//! # Adding a route
//!
//! 1. In a new file, implement [`Route`] as `plain` does. If the route goes through a tile's probe rows one set at a
//!    time, implement `Stepwise` instead, as `quarters` does. New hot loops go in `join`, and thresholds in `tuning`.
//!    A new step of the join goes in `join/steps.rs`, `join/sliced.rs` and the `DryJoin` of `tests/dry_run.rs`. Add the
//!    file to the table above, and the route to that in `docs/maintainers/algorithms.md`.
//! 2. In `choose`, add a variant to `RouteKind`, a case to `RouteKind::choose`, an arm to `RouteKind::build`, and a row to
//!    the table.
//! 3. In `tests/forced.rs`, make small boards take the route.
//!
//! Teams, shards, estimates, and the memory allowance need no change. But a route must give every unit the
//! subtotal that `plain` gives it. A route that wants other units also needs a change in `plan/layout.rs`, and so a new
//! journal format.

mod bytes;
mod choose;
mod cost;
mod credits;
mod eighths;
mod empty;
mod plain;
mod quarters;
mod route;
mod stepwise;
mod tuning;
mod turns;

#[cfg(test)]
pub(crate) use choose::RouteKind;
pub(crate) use choose::{Purpose, Routes};
pub(crate) use route::{BandPiece, Extent, Footprint, Part, Parts, Piece, Route, UnitRows, Worker};
pub(crate) use tuning::Tuning;
