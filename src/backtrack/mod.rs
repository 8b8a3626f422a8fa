//! The backtracking engine. The placements of the first rows are independent subtrees: workers search
//! them with three bitmasks, and their counts are merged by branch.

mod merge;
mod prefix;
mod subtrees;
mod wave;

pub(crate) use prefix::{Prefix, Prefixes};
pub(crate) use subtrees::Subtrees;
pub(crate) use wave::{MAX_LISTED_ROWS, new_lister};
