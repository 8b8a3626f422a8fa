//! Times counts on several thread counts, compares such studies, and burns a machine in.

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
