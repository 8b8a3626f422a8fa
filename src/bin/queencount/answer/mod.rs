//! A finished count, as `count` prints it and `merge` does too.

mod exports;
mod heat_map;
mod text;

pub use exports::{Export, SquareExports, deliver};
pub use text::Answer;
