//! The route of a count by branch or by square.
//!
//! A placement of one colour is part of as many solutions as the other colour has placements in its cell. So the
//! join shows each one, and it is *credited* with that count. Start at `step`.

mod pairs;
mod squares;
mod starts;
mod step;

pub(crate) use step::Credits;
