//! The computations that a [`Counter`](crate::Counter) runs in one go.

mod choice;
mod count;
mod estimate;
mod job;
mod list;
mod selftest;
mod term;
mod unique;

pub use count::count;
pub use estimate::Estimate;
pub(crate) use job::Job;
pub use list::Solutions;
pub use selftest::Check;
pub use term::Term;
