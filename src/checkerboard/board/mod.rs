//! What are colours, quarters and splits? The geometry of the board, which holds however it is counted.

mod cells;
mod centre;
mod forbidden;
mod quarter;
mod sets;
mod split;
pub(crate) mod spread;

pub(crate) use cells::{ColumnSet, ProbeRows};
pub(crate) use centre::Centred;
pub(crate) use forbidden::Forbidden;
pub(crate) use quarter::{Diagonals, Key, Quarter};
pub(crate) use sets::{Parity, Set, factorial};
pub(crate) use split::{Role, Split};
