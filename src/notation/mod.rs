//! Solutions and boards as text: printing and reading, side by side.
//!
//! `read` reads solutions, and `board` reads a board to solve. Both take their lines from `text`, and the squares of a
//! drawn row from `cells`.

mod board;
mod cells;
mod collection;
mod fault;
mod print;
mod read;
mod svg;
mod text;

pub use collection::{Collection, Gaps};
pub use fault::ParseError;
pub use print::{Notation, SolutionWriter};
pub use read::{Reading, Shape, SolutionChecker};
