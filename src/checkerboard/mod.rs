//! The checkerboard engine. `plain` explains the split by square colour, `plan` folds in the symmetries,
//! and `join` makes it fast. `docs/algorithms.md` tells the whole story.

pub(crate) mod allowance;
#[cfg(test)]
mod bounds;
mod bundle;
pub(crate) mod cost;
mod cover;
mod fold;
mod geometry;
mod image;
pub(crate) mod join;
mod lanes;
mod list;
mod lookup;
mod offsets;
mod pairs;
mod path;
mod pin;
pub(crate) mod plain;
mod plan;
mod pool;
mod probes;
mod ranking;
mod recount;
mod room;
mod routes;
mod runs;
mod sampler;
mod shape;
mod shelf;
mod sieve;
mod sliced;
mod spread;
mod table;
mod tally;
#[cfg(test)]
mod tests;
mod tile;
mod weights;
mod workload;

pub(crate) use plan::{Area, Plan, THIRDS, UnitId};
pub(crate) use recount::Recount;
pub(crate) use sampler::Sampler;
pub(crate) use tile::Tile;
pub(crate) use workload::{Subtotal, Workload, sum_strip};
