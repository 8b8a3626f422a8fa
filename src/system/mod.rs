//! What the machine has, and how much of it this process may use.

mod contention;
mod control_group;
mod core_kinds;
mod cores;
mod date;
mod files;
pub(crate) mod lines;
mod machine;
mod memory;

pub(crate) use contention::CoresTaken;
pub(crate) use cores::{Seat, Topology, pin_to, usable_cores};
pub(crate) use date::{date_at, date_of, seconds_since_1970};
pub(crate) use files::{make_private_directory, sync, sync_directory_of};
pub use machine::Machine;
pub(crate) use memory::{Need, Shortfall};
#[cfg(feature = "cli")]
pub(crate) use {cores::Cache, files::where_supported};
