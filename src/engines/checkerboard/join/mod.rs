//! Which placements of two quarters fit? The bit-sliced kernels, which know tiles and nothing of plans.
//!
//! Routes see only the trait in `steps`, and name their lanes by a `lane_source`. `sliced` carries the steps out, in this order:
//!
//! | files | job |
//! |---|---|
//! | `lister` | lists a quarter's placements |
//! | `lane_maker`, `ungrouped`, `groups`, `lanes` | turn one quarter's into lanes: a tree of groups, in blocks of bits |
//! | `probes`, `offsets`, `sieve` | turn the other's into probes, and lead them down the tree |
//! | `pair_tables` | say which lanes of a block are safe from a probe |
//! | `tally`, `lookup` | count the pairs that fit in bulk, or pick each out |
//! | `table`, `weights`, `fold` | hold the counts, weigh them and multiply them |
//!
//! `eighths` is another way to find the costly colour's placements.

#[cfg(test)]
mod bounds;
mod eighths;
#[cfg(test)]
mod fault;
mod fold;
mod groups;
mod lane_maker;
mod lane_source;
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
mod ungrouped;
mod weights;

pub(crate) use eighths::{Inner, InnerTile, Stock};
#[cfg(test)]
pub(crate) use fault::{Buffer, Fault};
pub(crate) use fold::Links;
pub(crate) use lane_source::{LaneSource, MAX_BUNDLED, Meeting, common_rows, most_table_bytes};
pub(crate) use lister::{MAX_ROWS, Queens};
pub(crate) use lookup::{BATCH, BLOCK, MAX_HITS, Visitor};
pub(crate) use probes::{ProbeUse, SharedProbes};
pub(crate) use sliced::{NewJoin, joins};
pub(crate) use steps::{Join, SharedLanes};
pub(crate) use table::{MAX_TALLIED_ROWS, STRETCH, Table, TableCells};
pub(crate) use tuning::JoinTuning;
pub(crate) use weights::{Weighted, can_mix_ties};
