//! Runs tasks on rayon workers, alone or in teams, with progress and cancelling.

mod monitor;
mod queue;
mod replay;
mod sample;
mod teams;
mod timeline;
mod workers;

pub use monitor::{CancelToken, Progress};
pub(crate) use monitor::{Monitor, REPORT_EVERY, Stopped, Watch, Work, every};
pub(crate) use queue::{TaskSize, Teams};
pub(crate) use replay::{Replay, TaskTimes};
pub(crate) use sample::{SamplePiece, is_sample_length, is_sample_whole};
pub(crate) use teams::Teamwork;
pub(crate) use timeline::{Activity, Interval};
pub(crate) use workers::{Worked, Workers};
