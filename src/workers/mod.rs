//! Runs tasks on rayon workers, alone or in teams, with progress and cancelling. Nothing here knows of queens.
//!
//! | file | its question |
//! |---|---|
//! | `pool.rs` | Which threads run a computation, and how do they start and stop? Start here. |
//! | `queue.rs` | Where workers share tasks, what does a free worker do next? |
//! | `teams.rs` | How do real threads follow that queue, and sleep when it has nothing for them? |
//! | `monitor.rs` | How far has the work come, and should it stop? |
//! | `notice.rs` | What is the user told while the work goes on? |
//! | `timeline.rs` | What did each worker do, and when? |
//! | `replay.rs` | How long would the same tasks take on another number of workers? |
//! | `sample.rs` | When is a timed sample long enough? |
//! | `lock.rs` | How is a lock taken after a thread has panicked? |
//!
//! Backtracking calls [`Pool::run`], which gives each task to one worker. The checkerboard engine calls
//! [`Pool::run_in_teams`], where several workers can share a task.

mod lock;
mod monitor;
mod notice;
mod pool;
mod queue;
mod replay;
mod sample;
mod teams;
mod timeline;

pub(crate) use lock::lock;
pub use monitor::{CancelToken, Progress};
pub(crate) use monitor::{Effort, Monitor, REPORT_EVERY, Stopped, Watch, every};
pub use notice::Notice;
pub(crate) use pool::{Finished, Pool};
pub(crate) use queue::{TaskSize, Teams};
pub(crate) use replay::{Replay, TaskTimes};
pub(crate) use sample::{SamplePiece, is_sample_length, is_sample_whole};
pub(crate) use teams::SharedTasks;
#[cfg(feature = "cli")]
pub(crate) use timeline::Activity;
pub(crate) use timeline::Interval;
