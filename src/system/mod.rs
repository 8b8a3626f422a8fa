//! What the machine has, and how much of it this process may use.

mod control_group;
mod machine;
mod memory;
mod topology;

pub use machine::Machine;
pub(crate) use memory::{Need, Shortfall};
pub use topology::Cache;
pub(crate) use topology::Topology;
