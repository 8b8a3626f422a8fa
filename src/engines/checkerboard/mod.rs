//! The checkerboard engine, which counts solutions without visiting each one.
//!
//! Backtracking takes at least a step for every solution, and N=24 has over 10¹⁴. But a diagonal keeps to one colour
//! of square, so queens on different colours can attack each other only along a row or a column. Fix the rows and
//! columns of the queens on even squares, which is a *cell*, and the two colours can be counted apart:
//!
//! ```text
//! Q(N) = sum over the cells of (placements on the even squares) × (placements on the odd squares)
//! ```
//!
//! `docs/maintainers/algorithms.md` works an example by hand, and has the glossary. Each module imports only from those below it:
//!
//! | module | its question |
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
