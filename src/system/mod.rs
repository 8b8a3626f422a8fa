//! What the machine has, and how much of it this process may use.

mod control_group;
mod machine;
mod memory;

pub use machine::Machine;
pub(crate) use machine::{Cache, Topology};
pub(crate) use memory::{Need, Shortfall};
