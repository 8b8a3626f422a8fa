//! Times counts on several thread counts, and compares such studies.

mod likeness;
mod options;
mod projection;
mod sample;
mod series;
mod standard;
mod statistics;
mod study;
mod timer;

pub(crate) use likeness::Unlike;
pub use options::{Series, Study};
pub use projection::Projection;
pub use series::Scaling;
pub(crate) use standard::STANDARD_N;
pub use standard::Score;
pub use statistics::{Ratio, ScalingRow, TimedRun};
pub(crate) use study::run_study;
