//! Lists of a quarter's placements, and the forms that probes take.

mod by_set;
mod lister;
mod offsets;
mod probes;
mod shared;

pub(super) use by_set::{ProbesBySet, Quad, Remainder};
pub(super) use lister::{List, Lister};
pub(crate) use lister::{MAX_ROWS, Queens};
pub(super) use offsets::{NOTHING, Offsets, PAIRS_AT_ONCE};
pub(super) use probes::{ProbeMaker, Probes};
pub(crate) use shared::{ProbeUse, SharedProbes};
pub(super) use shared::{Shared, SharedLists};
