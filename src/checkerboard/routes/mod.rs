//! How is a split counted? By a [`Route`], which `choose` picks once. To add one, give it a file here and a
//! line in `choose`.

mod bytes;
mod choose;
mod cost;
mod credits;
mod eighths;
mod plain;
mod quarters;
mod route;
mod stepwise;
mod swapped;
mod tuning;
mod turns;

pub(crate) use choose::{Purpose, Routes};
pub(crate) use route::{BandPiece, Extent, Footprint, Part, Piece, Route, UnitRows, Worker};
pub(crate) use tuning::Tuning;
