//! Solutions and boards as text: printing and reading, side by side.

mod board_file;
mod collection;
mod fault;
mod print;
mod read;
mod svg;

pub use collection::Collection;
pub use fault::ParseError;
pub use print::{Notation, SolutionWriter};
pub use read::{Entry, Reading, Shape, SolutionChecker, SolutionReader};
