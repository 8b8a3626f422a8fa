//! Times counts on several thread counts, and compares such studies.

mod options;
mod projection;
mod sample;
mod series;
mod statistics;
mod study;

pub use options::{Series, Study};
pub use projection::Projection;
pub use series::Scaling;
pub use statistics::{Ratio, ScalingRow, TimedRun};
pub(crate) use study::run_study;
