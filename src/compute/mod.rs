//! The computations that a [`Counter`](crate::Counter) runs. `count_board.rs` has the whole of a count in one function.

mod count_board;
mod estimate;
mod list;
mod profile;
mod selftest;
mod term;
mod unique;

pub(crate) use count_board::{Counted, Timing, count};
pub use estimate::Estimate;
pub(crate) use estimate::estimate_board;
pub(crate) use list::{MOST_KEPT, list_solutions};
pub use profile::ProfiledCount;
pub(crate) use profile::profile_board;
pub(crate) use selftest::{SelfCheck, all_passed, self_checks};
pub(crate) use term::count_term;
pub(crate) use unique::count_unique_of;
