//! The computations that a [`Counter`](crate::Counter) runs, one to a file.
//!
//! | file | command | job |
//! |---|---|---|
//! | `count_board` | `count` | the whole of a count, in the one function [`count`]. Start here. |
//! | `unique` | `count --unique` | derives the count up to rotation and reflection from the total |
//! | `list` | `list` | hands out the solutions themselves, in order |
//! | `list_branches` | the same, marked by branch |
//! | `term` | `term` | counts one term of the split by square colour |
//! | `profile` | `count --profile` | backtracks, and measures what each branch costs |
//! | `estimate` | `estimate` | times a sample of a count, and projects the whole |
//! | `selftest` | `selftest` | checks every engine and kernel on this processor |

mod count_board;
mod estimate;
mod list;
mod list_branches;
mod profile;
mod selftest;
mod term;
mod unique;

pub(crate) use count_board::{Counted, Timing, count};
pub use estimate::Estimate;
pub(crate) use estimate::estimate_board;
pub(crate) use list::{list_first_solutions, list_solutions};
pub(crate) use list_branches::list_branches;
pub use profile::ProfiledCount;
pub(crate) use profile::profile_board;
pub(crate) use selftest::{SelfCheck, all_passed, self_checks};
pub(crate) use term::count_term;
pub(crate) use unique::count_unique_of;
