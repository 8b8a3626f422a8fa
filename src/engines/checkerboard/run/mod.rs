//! Which worker does what, and when? This part gathers a plan's units into tasks, and runs or samples them by their routes.
//!
//! | file | job |
//! |---|---|
//! | `planned` | holds the tasks of a count or an audit, and runs them. Start here. |
//! | `setup` | settles the tuning, and holds the route of each split |
//! | `tasks` | gathers units into tasks, and orders them |
//! | `probe_sharing` | chooses the probes that are listed once for all workers |
//! | `shared_tasks` | has teams of workers sum each task's parts by its route, and adds them up to units |
//! | `term` | runs the cells of one set of rows, with no plan |
//! | `sampler` | times some parts, for estimates and studies |

mod planned;
mod probe_sharing;
mod sampler;
mod setup;
mod shared_tasks;
mod tasks;
mod term;

pub(crate) use planned::{PlannedTasks, cost_of_units, unit_costs};
pub(crate) use sampler::{Sampler, Slices};
#[cfg(test)]
pub(crate) use setup::RouteSetup;
pub(crate) use shared_tasks::Subtotal;
pub(crate) use term::LoneTerm;
