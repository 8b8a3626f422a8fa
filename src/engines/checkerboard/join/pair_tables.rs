//! For one block, the lanes that are safe from each pair of queens on two rows.
//!
//! Testing a probe queen by queen would read two vectors of the block for each row. But many probes meet the same
//! block, and two rows hold at most 16 × 16 pairs of queens. So those pairs are tabulated once, and a probe is
//! then the AND of one entry for each two of its rows: a quarter of the reads.
//!
//! ```text
//! for each pair of the probes' rows:
//!     for each open column a of the first row:
//!         safe[a] = live lanes & !(the lanes on either diagonal of that square)
//!     for each open column b of the second row, and each a:
//!         table[a + width × b] = safe[a] & !(the lanes on either diagonal of b's square)
//! ```
//!
//! Only the entries of open squares are filled, and the others keep what an earlier block left. So no probe may use
//! a forbidden square, or a diagonal that was given to [`PairTables::avoid`].

use bytemuck::Zeroable;

use super::lanes::Block;
use super::lister::MAX_ROWS;
use super::offsets::NOTHING;
use super::tuning::JoinTuning;
use crate::engines::checkerboard::board::{Key, Quarter, Set};
use crate::simd::{JoinOps, hot_loop};

pub(crate) struct PairTables<S: JoinOps> {
    tuning: JoinTuning,
    /// A table for each pair of rows, indexed by a probe's byte for that pair.
    entries: Box<[[S::Bits; 256]]>,
    /// By the row's place and by column, the positions of a square's two diagonals.
    diagonals: [[[u8; 2]; 16]; MAX_ROWS],
    /// The central ones among each square's diagonals, as a mask.
    keys: [[Key; 16]; MAX_ROWS],
    /// For each row, the squares that are not forbidden.
    allowed: [Set; MAX_ROWS],
    /// For each row, the allowed squares that are on no avoided diagonal.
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

    /// Prepares for probes from `quarter`.
    pub(crate) fn start(&mut self, quarter: Quarter) {
        if self.quarter.replace(quarter) == Some(quarter) {
            return;
        }
        self.rows = quarter.rows.len() as usize;
        self.width = quarter.width() as usize;
        if self.entries.len() < self.row_pairs() {
            self.entries = bytemuck::zeroed_slice_box(self.row_pairs());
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
    pub(crate) fn row_pairs(&self) -> usize {
        self.rows.div_ceil(2).max(self.tuning.fewest_pairs).clamp(1, MAX_ROWS / 2)
    }

    /// Prepares for probes that use none of these diagonals, so that fewer entries need filling.
    pub(crate) fn avoid(&mut self, avoided: Key) {
        for ((open, keys), &allowed) in self.open.iter_mut().zip(&self.keys[..self.rows]).zip(&self.allowed) {
            let flags = keys.iter().enumerate().map(|(column, key)| u16::from(key & avoided == 0) << column);
            *open = Set(flags.sum()) & allowed;
        }
    }

    /// Fills, for `block`, every entry that a probe on open squares can name.
    pub(crate) fn fill(&mut self, simd: S, block: &Block<S>) {
        hot_loop!(FillPairTables, simd, || {
            // A probe's byte for a pair with no rows is 0, and that entry must stop no lane.
            for pair in self.rows.div_ceil(2)..self.row_pairs() {
                self.entries[pair][0] = block.live;
            }
            for pair in 0..self.rows.div_ceil(2) {
                // Each arm is a copy of the loop, so only some widths get one, and the others round up.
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

    /// Fills the table of one pair of rows, whose first has from 1 to `WIDTH` open squares. A fixed `WIDTH` keeps
    /// that row's vectors in registers.
    #[inline(always)]
    fn fill_pair<const WIDTH: usize>(&mut self, simd: S, block: &Block<S>, pair: usize) {
        let mut columns = [0; WIDTH];
        let mut first = [S::Bits::zeroed(); WIDTH];
        let open = self.open[2 * pair];
        let table = &mut self.entries[pair];
        let mut rest = open.0;
        // With fewer than `WIDTH` open squares, the last one is repeated, which needs no branch.
        let last = 1 << open.0.ilog2();
        for (column, first) in columns.iter_mut().zip(&mut first) {
            // Here and below, `% 16` changes no column, and only spares a bounds check.
            *column = (rest | last).trailing_zeros() as usize % 16;
            rest = without_lowest_bit(rest);
            *first = simd.and_not(block.live, attacked(simd, block, self.diagonals[2 * pair][*column]));
        }
        // The last of an odd number of rows has no second row.
        if 2 * pair + 1 == self.rows {
            for (&column, &first) in columns.iter().zip(&first) {
                table[column] = first;
            }
            return;
        }
        for second in self.open[2 * pair + 1].members().map(|column| column as usize % 16) {
            let attacked = attacked(simd, block, self.diagonals[2 * pair + 1][second]);
            let with_second = &mut table[second * self.width..][..16];
            for (&column, &first) in columns.iter().zip(&first) {
                with_second[column] = simd.and_not(first, attacked);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn entries(&self) -> &[[S::Bits; 256]] {
        &self.entries
    }
}

/// The lanes that have a queen on either of a square's two diagonals. The `% 64` only spares a bounds check.
#[inline(always)]
fn attacked<S: JoinOps>(simd: S, block: &Block<S>, [up, down]: [u8; 2]) -> S::Bits {
    simd.or(block.on_diagonal[usize::from(up % 64)], block.on_diagonal[usize::from(down % 64)])
}

/// Subtracting one clears the lowest set bit, and changes no bit above it.
#[inline(always)]
fn without_lowest_bit(bits: u16) -> u16 {
    bits & bits.wrapping_sub(1)
}
