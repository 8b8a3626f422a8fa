//! Flips a bit in the join's buffers, so that tests can imitate a faulty core.
//!
//! The same bit is flipped each time that a buffer of one kind is written. A fault that struck only once would be caught
//! by any second count, and so would not test an audit.

use bytemuck::{Pod, cast_slice_mut};

/// The kinds of buffer in which a bit can be flipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Buffer {
    /// A quarter's placements, before they become lanes.
    List,
    /// The lists of eighths.
    ListStore,
    /// A block of lanes, in its vectors for the diagonals.
    Block,
    /// The 16-bit counts of a tally.
    Table,
}

/// One bit of one byte, in every buffer of a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FlippedBit {
    pub(crate) buffer: Buffer,
    pub(crate) byte: usize,
    pub(crate) bit: u32,
}

/// Flips the bit in `written`, if that is a `buffer` of the right kind and is long enough.
pub(super) fn plant<T: Pod>(flipped: Option<FlippedBit>, buffer: Buffer, written: &mut [T]) {
    if let Some(flipped) = flipped
        && flipped.buffer == buffer
        && let Some(byte) = cast_slice_mut::<_, u8>(written).get_mut(flipped.byte)
    {
        *byte ^= 1 << flipped.bit;
    }
}
