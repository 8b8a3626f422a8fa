//! Lists a quarter's placements, column set by column set.
//!
//! A search for each column set would repeat itself and mispredict at every node. So the placements of
//! the first few rows are kept as a *short list* for each set of their size, and a longer list is made by
//! copying those that avoid the other rows' queens, without a branch.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::tuning::JoinTuning;
use crate::engines::checkerboard::board::{Diagonals, Quarter, Set};
use crate::simd::{Destination, JoinOps, LowBits, Masked, OVERHANG, hot_loop};

/// The most rows that a quarter can fill on any board up to 32, by the proof in `spread`.
pub(crate) const MAX_ROWS: usize = 12;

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
    pub(crate) fn pair(self, pair: usize) -> u8 {
        (self.0 >> (8 * pair)) as u8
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
    pub(crate) fn of(diagonals: &[D], queens: &[Queens]) -> Self {
        Self { diagonals: diagonals.to_vec(), queens: queens.to_vec(), len: queens.len() }
    }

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
        // Every worker has several lists, so doubling them would cost much memory.
        if len + 1024 > self.queens.capacity() {
            let more = len + 1024 + len / 4 - self.queens.len();
            self.diagonals.reserve_exact(more);
            self.queens.reserve_exact(more);
        }
        self.diagonals.resize(len + 1024, D::default());
        self.queens.resize(len + 1024, Queens::default());
    }
}

#[derive(Default)]
pub(crate) struct Lister {
    short_rows: usize,
    quarter: Option<Quarter>,
    /// One queen on each square, by the row's place among the quarter's rows, and by column.
    squares: [[Placement; 16]; MAX_ROWS],
    /// For each of those rows, the columns that a queen may take.
    open: [Set; MAX_ROWS],
    short: List<Diagonals>,
    /// Where `short` has the placements of the first rows on each column set, once they are made.
    short_at: Vec<Option<Range<u32>>>,
}

impl Lister {
    pub(crate) fn new(tuning: JoinTuning) -> Self {
        Self { short_rows: tuning.short_rows, ..Self::default() }
    }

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
        self.short.clear();
        self.short.append(1, |_, _| 1);
        self.short_at.clear();
        self.short_at.resize(1 << quarter.width(), None);
        self.short_at[0] = Some(0..1);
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
            0 => self.copy_short(simd, columns, tag, list),
            rows => self.search(simd, columns, rows, tag, list),
        }
    }

    /// Puts a queen on the last of `rows` rows, and goes on until the rest have a short list.
    fn search<S: JoinOps, D: LowBits>(
        &mut self,
        simd: S,
        columns: Set,
        rows: usize,
        placed: Placement,
        list: &mut List<D>,
    ) {
        hot_loop!(ExtendList, simd, || {
            for column in (columns & self.open[rows - 1]).members() {
                let queen = self.squares[rows - 1][column as usize];
                if queen.diagonals & placed.diagonals != 0 {
                    continue;
                }
                if rows - 1 > self.short_rows {
                    self.search(simd, columns.without(column), rows - 1, placed.with(queen), list);
                } else {
                    self.copy_short(simd, columns.without(column), placed.with(queen), list);
                }
            }
        },);
    }

    #[inline(always)]
    fn copy_short<S: JoinOps, D: LowBits>(
        &mut self,
        simd: S,
        columns: Set,
        placed: Placement,
        list: &mut List<D>,
    ) {
        let from = self.short_range(simd, columns);
        let from = Masked {
            masks: &self.short.diagonals[from.clone()],
            words: cast_slice(&self.short.queens[from]),
        };
        list.append(
            from.masks.len() + OVERHANG,
            #[inline(always)]
            |diagonals, queens| {
                simd.extend_disjoint(
                    from,
                    placed.diagonals,
                    placed.queens.0,
                    Destination { masks: diagonals, words: cast_slice_mut(queens) },
                )
            },
        );
    }

    #[inline(always)]
    fn short_range<S: JoinOps>(&mut self, simd: S, columns: Set) -> Range<usize> {
        let range =
            self.short_at[usize::from(columns.0)].clone().unwrap_or_else(|| self.make_short(simd, columns));
        range.start as usize..range.end as usize
    }

    fn make_short<S: JoinOps>(&mut self, simd: S, columns: Set) -> Range<u32> {
        hot_loop!(MakeShortList, simd, || {
            let row = columns.len() as usize - 1;
            let (open, mut room) = (columns & self.open[row], OVERHANG);
            for column in open.members() {
                room += self.short_range(simd, columns.without(column)).len();
            }
            self.short.reserve(room);
            let start = self.short.len;
            for column in open.members() {
                let (queen, from) =
                    (self.squares[row][column as usize], self.short_range(simd, columns.without(column)));
                let (diagonals, to_diagonals) = self.short.diagonals.split_at_mut(self.short.len);
                let (queens, to_queens) = cast_slice_mut(&mut self.short.queens).split_at_mut(self.short.len);
                let from = Masked { masks: &diagonals[from.clone()], words: &queens[from] };
                self.short.len += simd.extend_disjoint(
                    from,
                    queen.diagonals,
                    queen.queens.0,
                    Destination { masks: to_diagonals, words: to_queens },
                );
            }
            self.short_at[usize::from(columns.0)].insert(start as u32..self.short.len as u32).clone()
        },)
    }
}
