//! The route of a count by branch or by square.
//!
//! A tally forgets where the queens stood, and listing whole solutions would be no quicker than backtracking. But a
//! placement of one colour is part of as many solutions as the other colour has placements in its cell. So the join shows
//! each placement, and it is *credited* with that count.
//!
//! | file | what it does |
//! |---|---|
//! | `step` | decides which colours are counted and credited, and in which order; start here |
//! | `pairs` | finds each placement's cell, and counts placements by cell |
//! | `squares` | credits a placement to the squares of its queens |
//! | `starts` | credits a placement to the columns of the queens on rows 0 and 1 |

mod pairs;
mod squares;
mod starts;
mod step;

pub(crate) use step::Credits;
