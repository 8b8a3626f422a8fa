//! Times counts on several thread counts, and compares such studies.

mod comparison;
mod doubts;
mod forecast;
mod options;
mod projection;
mod sample;
mod series;
mod statistics;
mod study;

pub use comparison::Ratio;
pub use options::{Series, Study};
pub use projection::Projection;
pub use sample::Sample;
pub use series::Scaling;
pub use statistics::{Amdahl, ScalingRow, TimedRun};
