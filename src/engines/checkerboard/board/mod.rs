//! What are colours, quarters and splits? The geometry of the board, which holds however it is counted.

mod quarter;
mod sets;
pub(crate) mod spread;

pub(crate) use quarter::{Diagonals, Forbidden, Key, Quarter};
pub(crate) use sets::{Centred, ColumnSet, Parity, ProbeRows, Role, Set, Split, factorial};
pub(crate) use spread::Spread;
