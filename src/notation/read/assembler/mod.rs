//! Gathers the clauses of one line after another into boards.

mod numbers;
mod rows;
mod state;

pub(super) use state::Assembler;
pub use state::Reading;
