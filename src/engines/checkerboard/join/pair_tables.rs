//! For one block, the lanes that are safe from each pair of queens on two rows. A probe is then the AND
//! of one entry for each two of its rows.

use bytemuck::Zeroable;

use super::lanes::Block;
use super::lister::MAX_ROWS;
use super::offsets::NOTHING;
use super::tuning::JoinTuning;
use crate::engines::checkerboard::board::{Key, Quarter, Set};
use crate::simd::{JoinOps, hot_loop};

pub(crate) struct PairTables<S: JoinOps> {
    tuning: JoinTuning,
    entries: Box<[[S::Bits; 256]]>,
    diagonals: [[[u8; 2]; 16]; MAX_ROWS],
    keys: [[Key; 16]; MAX_ROWS],
    /// For each row, the squares that are not forbidden, and those that probes can still use.
    allowed: [Set; MAX_ROWS],
    open: [Set; MAX_ROWS],
    rows: usize,
    width: usize,
    quarter: Option<Quarter>,
}

impl<S: JoinOps> PairTables<S> {
    pub(crate) fn new(tuning: JoinTuning) -> Self {
        Self {
            tuning,
            entries: Box::default(),
            diagonals: Default::default(),
            keys: Default::default(),
            allowed: Default::default(),
            open: Default::default(),
            quarter: None,
            rows: 0,
            width: 0,
        }
    }

    /// Turns to probes from `quarter`.
    pub(crate) fn start(&mut self, quarter: Quarter) {
        if self.quarter.replace(quarter) == Some(quarter) {
            return;
        }
        (self.rows, self.width) = (quarter.rows.len() as usize, quarter.width() as usize);
        if self.entries.len() < self.pairs() {
            self.entries = bytemuck::zeroed_slice_box(self.pairs());
        }
        for (place, row) in quarter.rows.members().enumerate() {
            self.allowed[place] = quarter.open_squares(row);
            for column in 0..self.width {
                self.diagonals[place][column] = quarter.diagonals_through(row, column as u32);
                self.keys[place][column] = quarter.attacks_from(row, column as u32) as Key;
            }
        }
    }

    /// How many tables a probe reads.
    pub(crate) fn pairs(&self) -> usize {
        self.rows.div_ceil(2).max(self.tuning.fewest_pairs).clamp(1, MAX_ROWS / 2)
    }

    /// Turns to probes that use none of these diagonals, so that fewer entries need filling.
    pub(crate) fn avoid(&mut self, avoided: Key) {
        for ((open, keys), &allowed) in self.open.iter_mut().zip(&self.keys[..self.rows]).zip(&self.allowed) {
            let flags = keys.iter().enumerate().map(|(column, key)| u16::from(key & avoided == 0) << column);
            *open = Set(flags.sum()) & allowed;
        }
    }

    /// Fills the entries that such a probe can name.
    pub(crate) fn fill(&mut self, simd: S, block: &Block<S>) {
        hot_loop!(FillPairTables, simd, || {
            // A table with no rows has one entry.
            for pair in self.rows.div_ceil(2)..self.pairs() {
                self.entries[pair][0] = block.live;
            }
            for pair in 0..self.rows.div_ceil(2) {
                match self.open[2 * pair].len().max(self.tuning.fewest_squares) {
                    _ if self.open[2 * pair].len() == 0 => {}
                    ..=3 => self.fill_pair::<3>(simd, block, pair),
                    4..=5 => self.fill_pair::<5>(simd, block, pair),
                    6..=7 => self.fill_pair::<7>(simd, block, pair),
                    8..=9 => self.fill_pair::<9>(simd, block, pair),
                    10 => self.fill_pair::<10>(simd, block, pair),
                    11..=13 => self.fill_pair::<13>(simd, block, pair),
                    _ => self.fill_pair::<16>(simd, block, pair),
                }
            }
            self.entries[0][usize::from(NOTHING)] = Zeroable::zeroed();
        },);
    }

    /// A fixed `WIDTH` keeps the first row in registers. That has from 1 to `WIDTH` open squares.
    #[inline(always)]
    fn fill_pair<const WIDTH: usize>(&mut self, simd: S, block: &Block<S>, pair: usize) {
        let (mut columns, mut first) = ([0; WIDTH], [S::Bits::zeroed(); WIDTH]);
        let (open, table) = (self.open[2 * pair], &mut self.entries[pair]);
        // The last open square stands in for those that are lacking.
        let (mut rest, last) = (open.0, 1 << open.0.ilog2());
        for (column, first) in columns.iter_mut().zip(&mut first) {
            (*column, rest) = ((rest | last).trailing_zeros() as usize % 16, rest & rest.wrapping_sub(1));
            *first = simd.and_not(block.live, attacked(simd, block, self.diagonals[2 * pair][*column]));
        }
        if 2 * pair + 1 == self.rows {
            for (&column, &first) in columns.iter().zip(&first) {
                table[column] = first;
            }
            return;
        }
        for second in self.open[2 * pair + 1].members().map(|column| column as usize % 16) {
            let attacked = attacked(simd, block, self.diagonals[2 * pair + 1][second]);
            let stretch = &mut table[second * self.width..][..16];
            for (&column, &first) in columns.iter().zip(&first) {
                stretch[column] = simd.and_not(first, attacked);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn entries(&self) -> &[[S::Bits; 256]] {
        &self.entries
    }
}

#[inline(always)]
fn attacked<S: JoinOps>(simd: S, block: &Block<S>, [up, down]: [u8; 2]) -> S::Bits {
    simd.or(block.on_diagonal[usize::from(up % 64)], block.on_diagonal[usize::from(down % 64)])
}
