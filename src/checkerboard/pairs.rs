//! For one block, the lanes that are safe from each pair of queens on two rows. A probe is then the AND
//! of one entry for each two of its rows.

use bytemuck::Zeroable;

use super::geometry::Quarter;
use super::lanes::Block;
use super::list::MAX_ROWS;
use crate::simd::JoinOps;

/// An entry of the first table that no lane fits and no real probe names: two queens in column 15.
pub(crate) const NOTHING: u8 = u8::MAX;

pub(crate) struct PairTables<S: JoinOps> {
    entries: Box<[[S::Bits; 256]; MAX_ROWS / 2]>,
    diagonals: [[[u8; 2]; 16]; MAX_ROWS],
    rows: usize,
    width: usize,
}

impl<S: JoinOps> PairTables<S> {
    pub(crate) fn new() -> Self {
        let entries = bytemuck::zeroed_box();
        Self { entries, diagonals: Default::default(), rows: 0, width: 0 }
    }

    /// Turns to probes from `quarter`.
    pub(crate) fn start(&mut self, quarter: Quarter) {
        (self.rows, self.width) = (quarter.rows.len() as usize, quarter.width() as usize);
        for (squares, row) in self.diagonals.iter_mut().zip(quarter.rows.members()) {
            for (column, square) in (0..quarter.width()).zip(squares) {
                *square = quarter.diagonals_through(row, column);
            }
        }
    }

    /// How many tables a probe reads.
    pub(crate) fn pairs(&self) -> usize {
        self.rows.div_ceil(2).max(1)
    }

    pub(crate) fn fill(&mut self, simd: S, block: &Block<S>) {
        simd.enable(
            #[inline(always)]
            || match self.width {
                0..=8 => self.fill_up_to::<8>(simd, block),
                9..=10 => self.fill_up_to::<10>(simd, block),
                11..=12 => self.fill_up_to::<12>(simd, block),
                13..=14 => self.fill_up_to::<14>(simd, block),
                _ => self.fill_up_to::<16>(simd, block),
            },
        );
    }

    /// A fixed `WIDTH` keeps one row in registers. What it writes past the true width is overwritten by
    /// the next stretch, or never read.
    #[inline(always)]
    fn fill_up_to<const WIDTH: usize>(&mut self, simd: S, block: &Block<S>) {
        // The only entry of a quarter with no rows.
        self.entries[0][0] = block.live;
        for (table, rows) in self.entries.iter_mut().zip(self.diagonals[..self.rows].chunks(2)) {
            let mut first = [S::Bits::zeroed(); WIDTH];
            for (first, &square) in first.iter_mut().zip(&rows[0]) {
                *first = simd.and_not(block.live, attacked(simd, block, square));
            }
            let Some(second_row) = rows.get(1) else {
                table[..WIDTH].copy_from_slice(&first);
                break;
            };
            for (column, &square) in second_row[..self.width].iter().enumerate() {
                let second = attacked(simd, block, square);
                for (entry, &first) in table[column * self.width..][..WIDTH].iter_mut().zip(&first) {
                    *entry = simd.and_not(first, second);
                }
            }
        }
        self.entries[0][usize::from(NOTHING)] = Zeroable::zeroed();
    }

    #[inline(always)]
    pub(crate) fn entries(&self) -> &[[S::Bits; 256]; MAX_ROWS / 2] {
        &self.entries
    }
}

#[inline(always)]
fn attacked<S: JoinOps>(simd: S, block: &Block<S>, [up, down]: [u8; 2]) -> S::Bits {
    simd.or(block.on_diagonal[usize::from(up % 64)], block.on_diagonal[usize::from(down % 64)])
}
