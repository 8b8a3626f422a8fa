//! What `merge` says of a count that has *gaps*, which are units that no journal holds yet.
//!
//! `status` works out how the count is going, `restart` how to start the shards that are not running, and `gaps` puts both into
//! words and JSON. `shard_list` is the set of shards that all three use. A shard is written I/K, for share I of K.

mod gaps;
mod restart;
mod shard_list;
mod status;

pub use gaps::{Gaps, StatusJson, UnfinishedJson};
