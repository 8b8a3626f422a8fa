//! Which placements of two quarters fit? The bit-sliced kernels, which know tiles and nothing of plans.
//!
//! Routes see only the trait in `steps`. `sliced` carries it out: it makes `lists` of placements, turns some
//! into `lanes`, lets the others `meet` those, and fills or reads `tables`. `eighths` is another way to find
//! the costly colour's placements.

mod eighths;
mod lanes;
mod lists;
mod meet;
mod sliced;
mod source;
mod steps;
mod tables;
mod tuning;

pub(crate) use eighths::{Inner, InnerTile, Stock};
pub(crate) use lists::{MAX_ROWS, ProbeUse, Queens, SharedProbes};
pub(crate) use meet::{BATCH, BLOCK, MAX_HITS, Visitor};
pub(crate) use sliced::{NewJoin, joins};
pub(crate) use source::{LaneSource, MAX_BUNDLED, Meeting, common_rows, most_table_bytes};
pub(crate) use steps::{Join, SharedLanes};
pub(crate) use tables::{Cells, Links, MAX_TALLIED_ROWS, STRETCH, Table, Weighted, can_mix_ties};
pub(crate) use tuning::JoinTuning;
