//! The checkerboard engine. `docs/algorithms.md` explains it, and has the glossary.
//!
//! Each part imports only from those below it:
//!
//! | part | its question |
//! |---|---|
//! | `run` | Which worker does what, and when? |
//! | `routes` | How is a split counted? |
//! | `join` | Which placements of two quarters fit? |
//! | `plain` | What would the slow, obvious way count? Start here. |
//! | `tile` | How are cells cut to fit in memory? |
//! | `plan` | Which cells stand for the board, and in which units? |
//! | `board` | What are colours, quarters and splits? |

mod board;
mod join;
mod plain;
mod plan;
mod routes;
mod run;
#[cfg(test)]
mod tests;
mod tile;

pub(crate) use plan::{Format, Plan, UnitId};
pub(crate) use routes::{Purpose, Worker};
pub(crate) use run::{LoneTerm, PlannedTasks, Sampler, Slices, Subtotal, cost_of_units, unit_costs};
