//! Which worker does what, and when? Tasks, and running or sampling them by their routes.

mod forecast;
mod method;
mod partial;
mod sampler;
mod sharing;
mod slices;
mod tasks;
mod teamwork;
mod term;
mod workload;

#[cfg(test)]
pub(super) use method::Method;
pub(crate) use sampler::Sampler;
pub(crate) use slices::Slices;
pub(crate) use term::LoneTerm;
pub(crate) use workload::{Workload, cost_of_units};
