//! The backtracking engine. The placements of the first rows are independent subtrees: workers search
//! them with three bitmasks, and their counts are merged by branch.

mod prefix;
mod sample;
mod subtrees;
mod wave;

pub(crate) use prefix::{Prefix, Prefixes};
pub(crate) use sample::RandomSubtrees;
pub(crate) use subtrees::{Subtrees, rows_of_a_short_subtree};
pub(crate) use wave::SubtreeLister;
