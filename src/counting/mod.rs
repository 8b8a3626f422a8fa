//! The computations that a [`Counter`](crate::Counter) runs. `count.rs` has the whole of a count in one function.

mod count;
mod estimate;
mod list;
mod profile;
mod selftest;
mod term;
mod unique;

pub(crate) use count::{Counted, WorkDone, count, count_unsaved};
pub use estimate::Estimate;
pub(crate) use estimate::estimate_board;
pub(crate) use list::{MOST_KEPT, list_solutions};
pub(crate) use profile::profile_board;
pub(crate) use selftest::{SelfCheck, all_passed, self_checks};
pub(crate) use term::count_term;
pub(crate) use unique::count_unique_of;
