//! Reads solutions as people type them, and as their programs print them.
//!
//! `tokens` cuts text into words. `clauses` makes of a line's words the few things that it can say: some numbers,
//! some squares or a row of marks. `assembler` gathers those into boards, whose queens `lists` and `grids` find.

mod assembler;
mod clauses;
mod grids;
mod lists;
mod readers;
mod shape;
mod tokens;

pub use assembler::Reading;
pub use readers::{Entry, SolutionChecker, SolutionReader};
pub use shape::Shape;
