//! The inner loops, in which probes meet lanes.

#[cfg(test)]
mod bounds;
mod lookup;
mod pairs;
mod sieve;
mod tally;
mod visitor;

pub(super) use lookup::Lookup;
pub(super) use sieve::Sieve;
pub(super) use tally::Tally;
pub(crate) use visitor::{BATCH, BLOCK, MAX_HITS, Visitor};
