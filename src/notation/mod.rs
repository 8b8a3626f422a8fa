//! Solutions as text: printing and parsing, side by side.

mod parse;
mod print;
mod svg;
mod words;

pub use parse::{Entry, ParseError, SolutionReader};
pub use print::{Notation, SolutionWriter};
