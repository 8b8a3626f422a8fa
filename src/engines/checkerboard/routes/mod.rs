//! How is a split counted? By a [`Route`], which `choose` picks once. Most splits take `quarters` or `turns`, which
//! `stepwise` cuts into parts. `docs/layout.md` says how to add a route.

mod bytes;
mod choose;
mod cost;
mod credits;
mod eighths;
mod plain;
mod quarters;
mod route;
mod stepwise;
mod tuning;
mod turns;

pub(crate) use choose::{Purpose, Routes};
pub(crate) use route::{BandPiece, Extent, Footprint, Part, Parts, Piece, Route, UnitRows, Worker};
pub(crate) use tuning::Tuning;
