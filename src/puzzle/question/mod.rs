//! What is counted: a board, and what is wanted beside its total.
//!
//! | file | job |
//! |---|---|
//! | `asked` | the question itself, and its symmetries |
//! | `items` | the squares or branches that get a count each, in classes under the board's symmetries |
//! | `sums` | the weighted counts that the units of the checkerboard engine add up |
//! | `answer` | the finished counts, and the checks that they must pass |

mod answer;
mod asked;
mod items;
mod sums;

pub(crate) use answer::{Answer, Inconsistency};
pub(crate) use asked::{Breakdown, Question, Symmetry};
pub(crate) use items::Items;
pub(crate) use sums::{Sums, THIRDS};
