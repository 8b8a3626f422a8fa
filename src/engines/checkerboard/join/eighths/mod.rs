//! The colour split a second time. `plain` is the slow version, and explains it.
//!
//! `inner` lays out the cells that an outer cell meets. For each outer placement, `lister` lists both eighths, and
//! a stock keeps those lists until they are many. Then `pairs` finds the ones that fit, tile by tile, and looks them up.

mod inner;
mod lister;
mod pairs;
#[cfg(test)]
mod plain;
#[cfg(test)]
mod tests;

pub(crate) use inner::{Inner, InnerTile};
pub(crate) use lister::{EighthLister, Stock};
pub(crate) use pairs::Pairs;
