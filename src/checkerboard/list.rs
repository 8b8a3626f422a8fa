//! Lists a quarter's placements, column set by column set.
//!
//! A search for each column set would repeat itself and mispredict at every node. So the placements of
//! the first few rows are kept for each set of their size, and a longer list is made by copying those
//! that avoid the other rows' queens, without a branch.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::geometry::{Diagonals, Quarter, Set};
use crate::simd::{JoinOps, LowBits, OVERHANG};

/// The most rows that a quarter can fill on any board up to 32, by the proof in `spread`.
pub(crate) const MAX_ROWS: usize = 12;

/// Rows whose placements are kept: at most 6! for each of 8008 sets, and some 25 MB in fact at N=32.
pub(crate) const KEPT_ROWS: usize = 6;

/// A placement's queens, and a tag that names its column set.
///
/// Byte `i` is `first + width * second` for the columns of rows `2 i` and `2 i + 1`: its entry in that
/// pair's table. The top 16 bits are the tag.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Queens(u64);

impl Queens {
    /// Four pairs from the `first` on, in 16 bits each.
    #[inline(always)]
    pub(crate) fn wide_pairs(self, first: usize) -> u64 {
        let bytes = self.0 >> (8 * first);
        let halves = (bytes & 0xffff) | (bytes & 0xffff_0000) << 16;
        (halves | halves << 8) & 0x00ff_00ff_00ff_00ff
    }

    #[inline(always)]
    pub(crate) fn tag(self) -> u16 {
        (self.0 >> 48) as u16
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Placement {
    diagonals: Diagonals,
    queens: Queens,
}

impl Placement {
    /// The two together. They must be on different rows.
    #[inline(always)]
    fn with(self, other: Self) -> Self {
        Self { diagonals: self.diagonals | other.diagonals, queens: Queens(self.queens.0 + other.queens.0) }
    }
}

/// A list that is written ahead of its length, so that appending needs no branch.
#[derive(Default)]
pub(crate) struct List<D> {
    diagonals: Vec<D>,
    queens: Vec<Queens>,
    len: usize,
}

impl<D: Copy + Default> List<D> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    pub(crate) fn diagonals(&self) -> &[D] {
        &self.diagonals[..self.len]
    }

    pub(crate) fn queens(&self) -> &[Queens] {
        &self.queens[..self.len]
    }

    /// A copy with no room to spare.
    pub(crate) fn trimmed(&self) -> Self {
        Self { diagonals: self.diagonals().to_vec(), queens: self.queens().to_vec(), len: self.len }
    }

    /// Lets `fill` write up to `room` entries, and keeps as many as it returns.
    #[inline(always)]
    pub(crate) fn append(&mut self, room: usize, fill: impl FnOnce(&mut [D], &mut [Queens]) -> usize) {
        let end = self.reserve(room);
        self.len += fill(&mut self.diagonals[self.len..end], &mut self.queens[self.len..end]);
    }

    /// Returns where the room ends.
    #[inline(always)]
    fn reserve(&mut self, room: usize) -> usize {
        let end = self.len + room;
        if self.queens.len() < end {
            self.grow(end);
        }
        end
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        self.diagonals.resize(len + 1024, D::default());
        self.queens.resize(len + 1024, Queens::default());
    }
}

#[derive(Default)]
pub(crate) struct Lister {
    quarter: Option<Quarter>,
    /// One queen on each square, by the row's place among the quarter's rows, and by column.
    squares: [[Placement; 16]; MAX_ROWS],
    /// For each of those rows, the columns that a queen may take.
    open: [Set; MAX_ROWS],
    kept: List<Diagonals>,
    /// Where `kept` has the placements of the first rows on each column set, once they are made.
    kept_at: Vec<Option<Range<u32>>>,
}

impl Lister {
    /// Turns to `quarter`, which has at most [`MAX_ROWS`] rows.
    pub(crate) fn start(&mut self, quarter: Quarter) {
        if self.quarter.replace(quarter) == Some(quarter) {
            return;
        }
        for (place, row) in quarter.rows.members().enumerate() {
            self.open[place] = quarter.open_squares(row);
            let unit = if place % 2 == 0 { 1 } else { u64::from(quarter.width()) } << (place / 2 * 8);
            for column in 0..quarter.width() {
                let (diagonals, queens) =
                    (quarter.attacks_from(row, column), Queens(u64::from(column) * unit));
                self.squares[place][column as usize] = Placement { diagonals, queens };
            }
        }
        // The one placement of no rows.
        self.kept.clear();
        self.kept.append(1, |_, _| 1);
        self.kept_at.clear();
        self.kept_at.resize(1 << quarter.width(), None);
        self.kept_at[0] = Some(0..1);
    }

    /// Appends the placements on exactly `columns`, a set as large as the quarter's rows.
    pub(crate) fn append<S: JoinOps, D: LowBits>(
        &mut self,
        simd: S,
        columns: Set,
        tag: u16,
        list: &mut List<D>,
    ) {
        let tag = Placement { diagonals: 0, queens: Queens(u64::from(tag) << 48) };
        match columns.len() as usize {
            0 => self.copy_kept(simd, columns, tag, list),
            rows => self.search(simd, columns, rows, tag, list),
        }
    }

    /// Puts a queen on the last of `rows` rows, and goes on until the rest are kept ones.
    fn search<S: JoinOps, D: LowBits>(
        &mut self,
        simd: S,
        columns: Set,
        rows: usize,
        placed: Placement,
        list: &mut List<D>,
    ) {
        simd.enable(
            #[inline(always)]
            || {
                for column in (columns & self.open[rows - 1]).members() {
                    let queen = self.squares[rows - 1][column as usize];
                    if queen.diagonals & placed.diagonals != 0 {
                        continue;
                    }
                    if rows - 1 > KEPT_ROWS {
                        self.search(simd, columns.without(column), rows - 1, placed.with(queen), list);
                    } else {
                        self.copy_kept(simd, columns.without(column), placed.with(queen), list);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn copy_kept<S: JoinOps, D: LowBits>(
        &mut self,
        simd: S,
        columns: Set,
        placed: Placement,
        list: &mut List<D>,
    ) {
        let from = self.kept_range(simd, columns);
        let from = (&self.kept.diagonals[from.clone()], cast_slice(&self.kept.queens[from]));
        list.append(
            from.0.len() + OVERHANG,
            #[inline(always)]
            |diagonals, queens| {
                simd.extend_disjoint(
                    from,
                    (placed.diagonals, placed.queens.0),
                    (diagonals, cast_slice_mut(queens)),
                )
            },
        );
    }

    #[inline(always)]
    fn kept_range<S: JoinOps>(&mut self, simd: S, columns: Set) -> Range<usize> {
        let range = self.kept_at[usize::from(columns.0)].clone().unwrap_or_else(|| self.keep(simd, columns));
        range.start as usize..range.end as usize
    }

    fn keep<S: JoinOps>(&mut self, simd: S, columns: Set) -> Range<u32> {
        simd.enable(
            #[inline(always)]
            || {
                let row = columns.len() as usize - 1;
                let (open, mut room) = (columns & self.open[row], OVERHANG);
                for column in open.members() {
                    room += self.kept_range(simd, columns.without(column)).len();
                }
                self.kept.reserve(room);
                let start = self.kept.len;
                for column in open.members() {
                    let (queen, from) =
                        (self.squares[row][column as usize], self.kept_range(simd, columns.without(column)));
                    let (diagonals, to_diagonals) = self.kept.diagonals.split_at_mut(self.kept.len);
                    let (queens, to_queens) =
                        cast_slice_mut(&mut self.kept.queens).split_at_mut(self.kept.len);
                    let from = (&diagonals[from.clone()], &queens[from]);
                    self.kept.len += simd.extend_disjoint(
                        from,
                        (queen.diagonals, queen.queens.0),
                        (to_diagonals, to_queens),
                    );
                }
                self.kept_at[usize::from(columns.0)].insert(start as u32..self.kept.len as u32).clone()
            },
        )
    }
}
