//! What `merge` says of a count that has gaps: `status` works out how it is going, `restart` how to start what is not running,
//! and `gaps` puts both into words and JSON.

mod gaps;
mod restart;
mod shard_list;
mod status;

pub use gaps::{Gaps, StatusJson, UnfinishedJson};
