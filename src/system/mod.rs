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
pub(crate) use cores::{Cache, Seat, Topology, pin_to, usable_cores};
pub(crate) use date::{date_at, date_of, seconds_since_1970};
pub(crate) use files::{make_private_directory, sync, sync_directory_of, where_supported};
pub use machine::Machine;
pub(crate) use memory::{Need, Shortfall};
