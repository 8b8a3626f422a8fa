//! The routes of a count by branch or by square.
//!
//! A tally forgets where the queens stood, and listing whole solutions would be no quicker than backtracking. But a
//! placement of one colour is part of as many solutions as the other colour has placements in its cell. So each placement is
//! *credited* with that count.
//!
//! | file | what it does |
//! |---|---|
//! | `squares` | the route for squares, and for the branches of one row, which are squares of row 0; start here |
//! | `picked` | credits placements to their squares one by one, where too few pairs fit for `join/credit` to pay |
//! | `two_rows` | the route for the branches of two rows |
//! | `pairs`, `starts` | for that route, find each placement's cell, and credit it to the columns of its first two queens |
//! | `counts` | counts placements that are picked out, by cell |

mod counts;
mod pairs;
mod picked;
mod squares;
mod starts;
mod two_rows;

pub(crate) use squares::SquareRoute;
pub(crate) use two_rows::TwoRowRoute;
