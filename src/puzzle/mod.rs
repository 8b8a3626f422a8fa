//! What the whole crate speaks of: boards, solutions, what is asked about them, and the answers. Nothing here searches.

pub(crate) mod bits;
mod board;
mod engine;
mod input_error;
pub(crate) mod limits;
mod names;
mod published;
mod question;
mod result;
#[cfg(feature = "serde")]
pub(crate) mod serial;
mod solution;
mod square;

pub use board::Board;
pub(crate) use board::OpenSquares;
pub use engine::Engine;
pub use input_error::InputError;
pub(crate) use names::named;
pub(crate) use published::half_turn_solutions;
pub use published::{Published, Verdict};
pub(crate) use question::{Answer, Breakdown, Inconsistency, Items, Question, Sums, Symmetry, THIRDS};
pub use result::{Branch, BranchStep, Classes, Count};
pub(crate) use solution::columns_of;
pub use solution::{Flaw, Solution};
pub use square::Square;
