//! Which placements of two quarters fit? The bit-sliced kernels, which know tiles and nothing of plans.
//!
//! Routes see only the trait in `steps`. `sliced` carries it out: it makes `lists` of placements, turns some
//! into `lanes`, lets the others `meet` those, and fills or reads `tables`.

mod lanes;
mod lists;
mod meet;
mod sliced;
mod source;
mod steps;
mod tables;
mod tuning;

pub(crate) use lists::{ProbeUse, SharedProbes};
pub(crate) use sliced::new;
pub(crate) use source::{LaneSource, MAX_BUNDLED, common_rows, most_table_bytes};
pub(crate) use steps::{Join, SharedLanes};
pub(crate) use tables::{Links, MAX_TALLIED_ROWS, Table, Weighted, can_mix_ties};
pub(crate) use tuning::JoinTuning;
#[cfg(test)]
pub(crate) use {lists::MAX_ROWS, source::Meeting};
