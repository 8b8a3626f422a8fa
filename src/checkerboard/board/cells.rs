//! How cells are named: by the rows and columns that hold the queens on even squares.

use super::sets::Set;

/// Columns of one parity, and how many symmetries fail to move their cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::NoUninit)]
#[repr(C)]
pub(crate) struct ColumnSet {
    pub(crate) set: Set,
    pub(crate) ties: u16,
}

impl ColumnSet {
    /// The ties of a set that only pads a tile, so that it has the lanes of a wider one. Its cells weigh nothing.
    pub(crate) const PADDING: u16 = 3;
}

/// The rows of the parity that probes, with the weight of their cells by the ties of their two column sets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ProbeRows {
    pub(crate) rows: Set,
    pub(crate) weights: [u32; 3],
}
