//! What the machine has, and how much of it this process may use.
//!
//! | file | job |
//! |---|---|
//! | `machine` | describes the machine for a report |
//! | `cores` | the hardware threads, where they sit, and binding a worker to one |
//! | `core_kinds` | tells fast cores from slow ones |
//! | `memory` | how many threads fit in the free memory |
//! | `control_group` | the limits that a container or a batch system sets |
//! | `contention` | notices when other programs take the cores |
//! | `files` | syncing and permissions, in which file systems differ |
//! | `lines` | reads lines of a bounded length |
//! | `date` | dates in UTC |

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
