//! Times one count on several thread counts.

mod forecast;
mod statistics;
mod study;

pub use statistics::{Amdahl, Projection, ScalingRow, TimedRun};
pub use study::{Scaling, Study};
