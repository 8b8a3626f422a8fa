//! What the machine has, and how much of it this process may use.

mod contention;
mod control_group;
mod cores;
mod directory;
mod machine;
mod memory;

pub(crate) use contention::CoresTaken;
pub(crate) use cores::{Cache, Topology, pin_to, usable_cores};
pub(crate) use directory::sync_directory_of;
pub use machine::Machine;
pub(crate) use memory::{Need, Shortfall};
