//! The meeting that credits pairs in bulk, for counts by branch or by square.
//!
//! A placement of one colour is part of as many solutions as the other colour has placements in its cell. That count, times the
//! cell's weight, is the placement's *worth*. To *credit* the placement is to add its worth to the square of each of its queens.
//!
//! | file | what it does |
//! |---|---|
//! | `worths` | lays the other colour's table out as worths, a digit at a time |
//! | `bulk` | the hot loop, which finds the whole credit of each lane and of each probe |
//! | `round` | its innermost loop, on the probes of one column set |
//! | `squares` | moves those credits to the squares of the queens |

mod bulk;
mod round;
mod squares;
mod worths;

pub(super) use bulk::BulkCredits;
pub(crate) use squares::{SquareCredits, WantedSquares};
pub(crate) use worths::OtherCounts;
pub(super) use worths::Worths;
