//! The backtracking engine. The placements of the first rows are independent subtrees: workers search
//! them with three bitmasks, and their counts are merged by branch. `tight` is for boards with few open squares.

mod descent;
mod prefix;
mod profile;
mod sample;
mod search;
mod subtrees;
mod tight;
mod trace;
mod wave;

pub(crate) use prefix::{Prefix, Prefixes};
pub(crate) use profile::{BranchCost, Profile};
pub(crate) use sample::RandomSubtrees;
pub(crate) use search::{Search, tight_listing};
pub(crate) use subtrees::{Subtrees, rows_of_a_short_subtree};
pub(crate) use tight::TightListing;
pub use trace::{Event, Step, Trace};
pub(crate) use wave::SubtreeLister;
