//! Which worker does what, and when? Tasks, and running or sampling them by their routes.

mod method;
mod sampler;
mod tasks;
mod teamwork;
mod term;
mod workload;

#[cfg(test)]
pub(crate) use method::Method;
pub(crate) use sampler::{Sampler, Slices};
pub(crate) use teamwork::Subtotal;
pub(crate) use term::LoneTerm;
pub(crate) use workload::{Workload, cost_of_units, unit_costs};
