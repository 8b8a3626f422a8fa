//! The computations that a [`Counter`](crate::Counter) runs in one go.

mod count;
mod estimate;
mod job;
mod list;
mod selftest;
mod unique;

pub(crate) use count::{count_board, count_job, count_term, count_unique_of, profile_board};
pub use estimate::Estimate;
pub(crate) use estimate::estimate_board;
pub(crate) use job::{Job, choose_job, fitting_workload, refuse_if_search_is_far_faster, rough_seconds};
pub(crate) use list::{MOST_KEPT, list_solutions};
pub(crate) use selftest::{SelfCheck, all_passed, self_checks};
