//! What results and errors are made of: plain data, which knows nothing of how it is computed.

mod count;
mod engine;
mod faults;
mod published;
mod shard;
mod square;
mod total;

pub use count::{Branch, Classes, Count};
pub use engine::Engine;
pub use faults::{Disagreement, JournalChange, JournalFault};
pub(crate) use published::half_turn_solutions;
pub use published::{Published, Verdict};
pub use shard::Shard;
pub use square::Square;
pub use total::Total;
