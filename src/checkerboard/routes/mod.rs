//! How is a split counted? By a [`Route`], which `choose` picks once. To add one, give it a file here and a
//! line in `choose`.

mod choose;
mod credits;
mod eighths;
mod empty;
mod piece;
mod plain;
mod quarters;
mod route;
mod shared;
mod swapped;
mod tuning;
mod turns;

pub(crate) use choose::{Purpose, Routes};
pub(crate) use piece::{BandPiece, Extent, Piece, UnitRows};
pub(crate) use route::{Footprint, Part, Route, Worker};
pub(crate) use tuning::Tuning;
