//! What is counted: the solutions of which board, and broken down how?

mod answer;
mod items;
mod statement;
mod sums;

pub(crate) use answer::Answer;
pub(crate) use items::Items;
pub use statement::Breakdown;
pub(crate) use statement::{Question, Symmetry};
pub(crate) use sums::{Sums, THIRDS};
