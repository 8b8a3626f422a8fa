//! Which worker does what, and when? Tasks, and running or sampling them by their routes.

mod method;
mod planned;
mod sampler;
mod shared_tasks;
mod tasks;
mod term;

#[cfg(test)]
pub(crate) use method::Method;
pub(crate) use planned::{PlannedTasks, cost_of_units, unit_costs};
pub(crate) use sampler::{Sampler, Slices};
pub(crate) use shared_tasks::Subtotal;
pub(crate) use term::LoneTerm;
