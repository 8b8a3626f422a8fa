//! Which placements of two quarters fit? The bit-sliced kernels, which know tiles and nothing of plans.
//!
//! Routes see only the trait in `steps`. `sliced` carries it out: it makes `lists` of placements, turns some
//! into `lanes`, lets the others `meet` those, and fills or reads `tables`. `eighths` is another way to find
//! the costly colour's placements.

#[cfg(test)]
mod bounds;
mod eighths;
mod fold;
mod groups;
mod lane_maker;
mod lanes;
mod lister;
mod lookup;
mod offsets;
mod pair_tables;
mod probes;
mod sieve;
mod sliced;
mod steps;
mod table;
mod tally;
mod tuning;
mod weights;

pub(crate) use eighths::{Inner, InnerTile, Stock};
pub(crate) use fold::Links;
pub(crate) use lister::{MAX_ROWS, Queens};
pub(crate) use lookup::{BATCH, BLOCK, MAX_HITS, Visitor};
pub(crate) use probes::{ProbeUse, SharedProbes};
pub(crate) use sliced::{NewJoin, joins};
pub(crate) use steps::{Join, LaneSource, MAX_BUNDLED, Meeting, SharedLanes, common_rows, most_table_bytes};
pub(crate) use table::{MAX_TALLIED_ROWS, STRETCH, Table, TableCells};
pub(crate) use tuning::JoinTuning;
pub(crate) use weights::{Weighted, can_mix_ties};
