//! Runs tasks on rayon workers, with progress and cancelling.

mod crew;
mod monitor;
mod replay;

pub(crate) use crew::{Crew, Worked};
pub use monitor::{CancelToken, Progress};
pub(crate) use monitor::{Monitor, Stopped, Watch, Work, every};
pub(crate) use replay::replay;
