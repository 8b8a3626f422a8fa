//! Solutions and boards as text: printing and reading, side by side.
//!
//! `read` reads solutions, and `board` reads a board to solve. Both take their lines from `text`, and both refuse a line
//! unless one of the parsers in `grammar` takes all of it.

mod board;
mod collection;
mod grammar;
mod names;
mod print;
mod read;
mod sheet;
mod text;

pub use collection::Collection;
pub use print::{Notation, SolutionWriter};
pub use read::{Reading, Shape, SolutionChecker};
#[cfg(feature = "cli")]
pub(crate) use sheet::{DEFINITIONS, SQUARE};
pub use text::ParseError;
