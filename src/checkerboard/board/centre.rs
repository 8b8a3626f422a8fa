//! An order of the lines from the centre outward, by which sets are ranked and cut into tiles.

use super::sets::{Parity, Set};

/// For each line of one parity, its bit in a *centred* mask. The nearer to the centre, the higher, and of two that are
/// equally near the first. An odd board's middle line is lowest, so that each two bits from the top are each other's flip.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Centred([u16; 16]);

impl Centred {
    pub(crate) fn of(n: u32, parity: Parity) -> Self {
        let mut lines = Vec::from_iter(0..parity.lines(n));
        lines.sort_by_key(|&line| (2 * parity.line(line) + 1).abs_diff(n).wrapping_sub(1));
        let mut bits = [0; 16];
        for (bit, &line) in lines.iter().rev().enumerate() {
            bits[line as usize] = 1 << bit;
        }
        Self(bits)
    }

    pub(crate) fn mask(&self, set: Set) -> u16 {
        set.members().map(|line| self.0[line as usize]).sum()
    }
}
