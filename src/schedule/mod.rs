//! Runs tasks on rayon workers, alone or in teams, with progress and cancelling.

mod crew;
mod monitor;
mod pool;
mod replay;
mod roster;
mod stints;
mod teams;

pub(crate) use crew::{Crew, Worked};
pub use monitor::{CancelToken, Progress};
pub(crate) use monitor::{Monitor, Stopped, Watch, Work, every};
pub(crate) use replay::{Replay, TaskTimes};
pub(crate) use roster::{Cut, Teams};
pub use stints::{Activity, Stint};
pub(crate) use teams::Teamwork;
