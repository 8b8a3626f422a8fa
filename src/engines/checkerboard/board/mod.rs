//! What are colours, quarters and splits? The geometry of the board, which holds however it is counted.
//!
//! | file | what it has |
//! |---|---|
//! | `sets.rs` | sets of rows or columns, and the splits of the queens between the colours |
//! | `quarter.rs` | a colour's squares on the rows of one parity, their diagonals, and which are forbidden |
//! | `spread.rs` | the proof that some splits and cells are empty |

mod quarter;
mod sets;
pub(crate) mod spread;

pub(crate) use quarter::{Diagonals, Forbidden, Key, Quarter};
pub(crate) use sets::{Centred, ColumnSet, Parity, ProbeRows, Role, Set, Split, factorial};
pub(crate) use spread::Spread;
