//! Moves the credits of lanes and probes to the squares of their queens.
//!
//! Doing so at once would take an addition for each queen. So a credit goes to the placement's pairs of queens on two rows, which
//! its [`Queens`] already number, and only at the end to squares:
//!
//! ```text
//! for each lane or probe, and each two of its rows:   by_pair[rows][its two queens] += credit
//! at the end, or when near full, for each square:     square += the entries of by_pair that have a queen there
//! ```
//!
//! `by_pair` adds in 64 bits, and [`MOST_PENDING`] keeps it from overflowing.

use crate::engines::checkerboard::board::{Parity, Quarter, Set};
use crate::engines::checkerboard::join::lister::{MAX_ROWS, Queens};

/// The most credit that stays in 64 bits after a batch. A batch must add less than as much again.
const MOST_PENDING: u64 = 1 << 63;

/// The squares whose credits must be right. The others may get any part of theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WantedSquares {
    All,
    /// The first and the last row and column, which the board's symmetries take to row 0.
    Edges,
    FirstRow,
}

impl WantedSquares {
    /// Whether a placement of `quarter` on these `columns` has a queen on a wanted square.
    pub(crate) fn include_any_of(self, quarter: Quarter, columns: Set) -> bool {
        let has_line =
            |set: Set, parity: Parity, line: u32| parity.line(line / 2) == line && set.contains(line / 2);
        let has_edge = |set, parity| has_line(set, parity, 0) || has_line(set, parity, quarter.n - 1);
        match self {
            Self::All => true,
            Self::Edges => {
                has_edge(quarter.rows, quarter.row_parity) || has_edge(columns, quarter.column_parity)
            }
            Self::FirstRow => has_line(quarter.rows, quarter.row_parity, 0),
        }
    }
}

/// The credits of one quarter's placements.
struct QuarterCredits {
    quarter: Quarter,
    /// For each two rows, the credit by the byte that holds their queens: the first's column + width × the second's.
    by_pair: [[u64; 256]; MAX_ROWS / 2],
    /// The credit that has not yet moved to squares. No entry of `by_pair` holds more.
    pending: u64,
}

impl QuarterCredits {
    /// Adds a batch of credits, by a loop that is unrolled for the quarter's rows.
    #[inline(always)]
    fn add(&mut self, batch: impl Iterator<Item = (Queens, u64)>) {
        match self.quarter.rows.len().div_ceil(2) {
            ..=2 => self.add_to_pairs::<2>(batch),
            3 => self.add_to_pairs::<3>(batch),
            4 => self.add_to_pairs::<4>(batch),
            _ => self.add_to_pairs::<{ MAX_ROWS / 2 }>(batch),
        }
    }

    #[inline(always)]
    fn add_to_pairs<const PAIRS: usize>(&mut self, batch: impl Iterator<Item = (Queens, u64)>) {
        let mut sum = 0;
        for (queens, credit) in batch {
            sum += credit;
            for pair in 0..PAIRS {
                self.by_pair[pair][usize::from(queens.pair(pair))] += credit;
            }
        }
        self.pending += sum;
    }

    /// Adds the credit of each square, times `scale`, to its item, and returns the credit of all placements, times `scale`.
    fn move_to(&mut self, items: &mut [u128], scale: u128) -> u128 {
        let Quarter { n, row_parity, column_parity, rows, .. } = self.quarter;
        let width = self.quarter.width() as usize;
        let mut by_row = [[0; 16]; MAX_ROWS];
        let pairs = self.by_pair.iter_mut().zip(by_row.as_chunks_mut::<2>().0);
        for (entries, [of_first, of_second]) in pairs.take(rows.len().div_ceil(2) as usize) {
            for (second, entries) in entries[..width * width].chunks_exact_mut(width).enumerate() {
                for (first, entry) in entries.iter_mut().enumerate() {
                    of_first[first] += *entry;
                    of_second[second] += std::mem::take(entry);
                }
            }
        }
        // The unrolled loops also add to entry 0 of the pairs that have no rows.
        for entries in &mut self.by_pair {
            entries[0] = 0;
        }
        for (row, credits) in rows.members().zip(by_row) {
            for (column, &credit) in (0..).zip(&credits[..width]) {
                items[(row_parity.line(row) * n + column_parity.line(column)) as usize] +=
                    scale * u128::from(credit);
            }
        }
        scale * u128::from(std::mem::take(&mut self.pending))
    }
}

/// The credits of all squares, which add up from one colour and step to the next.
pub(crate) struct SquareCredits {
    /// The credits of the colour that is being credited: its lanes, and then its probes.
    quarters: Box<[QuarterCredits; 2]>,
    wanted: WantedSquares,
    /// The thirds of a solution that a credit of 1 stands for.
    scale: u128,
    most_pending: u64,
    /// In thirds of a solution, for each square in the order of the rows.
    items: Vec<u128>,
    /// The credits of the lanes since the last [`Self::take_total`].
    total: u128,
}

impl SquareCredits {
    /// The credits move to 128 bits once they pass `most_pending`, or sooner if they must.
    pub(crate) fn new(any: Quarter, wanted: WantedSquares, most_pending: u64) -> Self {
        let empty = || QuarterCredits { quarter: any, by_pair: [[0; _]; _], pending: 0 };
        Self {
            quarters: Box::new([empty(), empty()]),
            wanted,
            scale: 0,
            most_pending: most_pending.min(MOST_PENDING),
            items: Vec::new(),
            total: 0,
        }
    }

    pub(crate) fn wanted(&self) -> WantedSquares {
        self.wanted
    }

    /// Prepares for the placements of a colour with these quarters, and for credits in this `scale`.
    pub(crate) fn start(&mut self, [lanes, probes]: [Quarter; 2], scale: u128) {
        self.move_to_squares();
        self.items.resize(lanes.n.pow(2) as usize, 0);
        self.quarters[0].quarter = lanes;
        self.quarters[1].quarter = probes;
        self.scale = scale;
    }

    /// Credits some lanes, with less than 2⁶³ in all.
    pub(crate) fn add_lanes(&mut self, batch: impl Iterator<Item = (Queens, u64)>) {
        self.quarters[0].add(batch);
        self.move_if_near_full();
    }

    /// Credits some probes, with less than 2⁶³ in all.
    pub(crate) fn add_probes(&mut self, batch: impl Iterator<Item = (Queens, u64)>) {
        self.quarters[1].add(batch);
        self.move_if_near_full();
    }

    fn move_if_near_full(&mut self) {
        if self.quarters.iter().any(|quarter| quarter.pending > self.most_pending) {
            self.move_to_squares();
        }
    }

    fn move_to_squares(&mut self) {
        let [lanes, probes] = &mut *self.quarters;
        if lanes.pending > 0 {
            self.total += lanes.move_to(&mut self.items, self.scale);
        }
        if probes.pending > 0 {
            probes.move_to(&mut self.items, self.scale);
        }
    }

    /// The worth of all the placements that were credited since the last call.
    pub(crate) fn take_total(&mut self) -> u128 {
        self.move_to_squares();
        std::mem::take(&mut self.total)
    }

    /// The credit of each square since the last call, or nothing if no colour was started.
    pub(crate) fn take_items(&mut self) -> Vec<u128> {
        self.move_to_squares();
        std::mem::take(&mut self.items)
    }
}
