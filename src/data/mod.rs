//! What results and errors are made of: plain data, which knows nothing of how it is computed.

mod count;
mod doubt;
mod engine;
mod faults;
mod published;
mod shard;
mod square;
mod total;

pub use count::{Branch, Classes, Count};
pub use doubt::Doubt;
pub use engine::Engine;
pub use faults::{Disagreement, JournalChange, JournalFault};
pub use published::{Published, Verdict};
pub(crate) use published::{first_row_counts, half_turn_solutions};
pub use shard::Shard;
pub use square::Square;
pub use total::Total;
