//! Runs tasks on rayon workers, alone or in teams, with progress and cancelling.

mod monitor;
mod notice;
mod pool;
mod queue;
mod replay;
mod sample;
mod teams;
mod timeline;

pub use monitor::{CancelToken, Progress};
pub(crate) use monitor::{Effort, Monitor, REPORT_EVERY, Stopped, Watch, every};
pub use notice::Notice;
pub(crate) use pool::{Finished, Pool};
pub(crate) use queue::{TaskSize, Teams};
pub(crate) use replay::{Replay, TaskTimes};
pub(crate) use sample::{SamplePiece, is_sample_length, is_sample_whole};
pub(crate) use teams::SharedTasks;
pub(crate) use timeline::{Activity, Interval};
