//! Finds the costly colour's placements on a lopsided split, by using the colour split a second time.
//!
//! The usual join tests the placements of one quarter against those of the other. On a lopsided split the lists are
//! long and hardly any pair fits, so nearly all tests are in vain. Here the queens of one quarter, the *outer* one, are
//! fixed first. Their diagonals leave few squares of the other quarter, the *inner* one. That quarter is a board itself,
//! and its two colours, the *eighths*, share no diagonal. So an inner placement is a pair of placements, one from each
//! eighth, that share no row or column.
//!
//! | file | job |
//! |---|---|
//! | `plain` | does it the slow, obvious way, for the tests. Start here. |
//! | `inner` | numbers the inner quarter's cells, and cuts them into tiles |
//! | `lister` | lists both eighths for each outer placement, in the hot loop `ListEighths` |
//! | `store` | keeps the lists of many outer placements, sorted for the tiles |
//! | `pairs` | finds the pairs that fit, in the hot loop `PairEighths`, and looks up their cells |
//!
//! `routes/eighths.rs` calls these steps in order.

mod inner;
mod lister;
mod pairs;
#[cfg(test)]
mod plain;
mod store;
#[cfg(test)]
mod tests;

pub(crate) use inner::{InnerCells, InnerTile};
pub(crate) use lister::EighthLister;
pub(crate) use pairs::PairFinder;
pub(crate) use store::ListStore;
