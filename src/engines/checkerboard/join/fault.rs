//! A bit that tests have the join flip, each time that it writes one place of one kind of buffer. So would a faulty core.

use bytemuck::{Pod, cast_slice_mut};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Buffer {
    /// A quarter's placements, before they become lanes.
    List,
    /// The lists of eighths.
    Stock,
    Block,
    Table,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Fault {
    pub(crate) buffer: Buffer,
    pub(crate) byte: usize,
    pub(crate) bit: u32,
}

pub(super) fn plant<T: Pod>(fault: Option<Fault>, buffer: Buffer, written: &mut [T]) {
    if let Some(fault) = fault.filter(|fault| fault.buffer == buffer)
        && let Some(byte) = cast_slice_mut::<_, u8>(written).get_mut(fault.byte)
    {
        *byte ^= 1 << fault.bit;
    }
}
