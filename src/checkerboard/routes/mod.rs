//! How is a split counted? By a [`Route`], which `choose` picks once. To add one, give it a file here and a
//! line in `choose`.

mod choose;
mod credits;
mod eighths;
mod empty;
mod legs;
mod lookups;
mod piece;
mod pins;
mod plain;
mod route;
mod shared;
mod swapped;
mod sweeps;
mod tallies;
mod tuning;
mod turns;

pub(crate) use choose::{Purpose, Routes};
pub(crate) use piece::{BandPiece, Extent, Piece};
#[cfg(test)]
pub(crate) use route::Bytes;
pub(crate) use route::{Footprint, Route, Share, Subtotal, Worker};
pub(crate) use tuning::Tuning;
