//! Times counts on several thread counts, compares such studies, and burns a machine in.
//!
//! A *study* times one or more *series*, each a board and a way to count it. A *round* runs every series once on every thread
//! count. A *run* is a whole count, or a *sample* of one, which is made of *pieces*: slices of the checkerboard engine's
//! tasks, or subtrees.
//!
//! | file | job |
//! |---|---|
//! | `study` | lists a study's runs in order, and makes them. Start here. |
//! | `options` | what a study is asked to do |
//! | `timer` | times the runs of one series |
//! | `pacing` | keeps a study near the time that it announced |
//! | `sample` | the part of a count that is timed in place of the whole |
//! | `standard` | the standard work, and a machine's score for it |
//! | `series` | what a study found of one series |
//! | `statistics` | medians, speedups, Amdahl's law, and reasons for doubt |
//! | `projection` | replays timed tasks on more workers than there are |
//! | `likeness` | whether two series can be compared, and in what measure |
//! | `burn_in` | keeps every core on the same work, and compares their results |

mod burn_in;
mod likeness;
mod options;
mod pacing;
mod projection;
mod sample;
mod series;
mod standard;
mod statistics;
mod study;
mod timer;

pub(crate) use burn_in::{BurnIn, burn_in};
pub use options::{Series, Study};
pub use projection::Projection;
pub use series::Scaling;
pub(crate) use standard::STANDARD_N;
pub use standard::Score;
pub use statistics::{Ratio, ScalingRow, TimedRun};
pub(crate) use study::run_study;
#[cfg(feature = "cli")]
pub(crate) use {burn_in::CoreReport, likeness::Unlike};
