//! Lists a quarter's placements, column set by column set.
//!
//! A search for each column set would repeat itself and mispredict at every node. So the placements of
//! the first few rows are kept as a *short list* for each set of their size, and a longer list is made by
//! copying those that avoid the other rows' queens, without a branch.
//!
//! ```text
//! search(columns, placed):
//!     for each queen on the last free row, in columns, that placed does not attack:
//!         if many rows are still free: search(columns − its column, placed + queen)
//!         else: copy the entries of short(columns − its column) that avoid placed + queen, and add those
//!
//! short(columns), made once:
//!     for each queen on the last of the first |columns| rows, in columns:
//!         copy the entries of short(columns − its column) that avoid the queen, and add it
//! ```
//!
//! A short list holds for one quarter only. A copy writes every entry and advances only past those that it keeps,
//! so its destination must have room for all of them and [`OVERHANG`] more.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::tuning::JoinTuning;
use crate::engines::checkerboard::board::{Diagonals, Quarter, Set};
use crate::simd::{Destination, JoinOps, LowBits, Masked, OVERHANG, hot_loop};

/// The most rows that a quarter can fill on any board up to 32, by the proof in `spread`.
pub(crate) const MAX_ROWS: usize = 12;

/// A placement's queens, and the id of its column set.
///
/// Byte `i` is `first + width * second` for the columns of rows `2 i` and `2 i + 1`: its entry in that
/// pair's table. The top 16 bits are the set id. Each queen is one addend of the word, so placements on
/// different rows are put together by adding.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Queens(u64);

/// The set id lies above the byte of each pair of rows.
const SET_ID_SHIFT: usize = 8 * (MAX_ROWS / 2);

/// The entries by which a list grows beyond what is asked, so that it seldom has to.
const SPARE_ENTRIES: usize = 1024;

impl Queens {
    /// The bytes of four pairs of rows from the `first` on, each widened to 16 bits.
    #[inline(always)]
    pub(crate) fn wide_pairs(self, first: usize) -> u64 {
        let bytes = self.0 >> (8 * first);
        // The upper two bytes move up by 16 bits, and then the upper byte of each two moves up by 8.
        let halves = (bytes & 0xffff) | (bytes & 0xffff_0000) << 16;
        (halves | halves << 8) & 0x00ff_00ff_00ff_00ff
    }

    /// Undoes [`Self::wide_pairs`] for the first four pairs.
    #[inline(always)]
    pub(crate) fn of_wide_pairs(wide: u64) -> Self {
        let halves = (wide | wide >> 8) & 0x0000_ffff_0000_ffff;
        Self((halves | halves >> 16) & 0xffff_ffff)
    }

    /// The placement's entry in the table of one pair of rows.
    #[inline(always)]
    pub(crate) fn pair(self, pair: usize) -> u8 {
        (self.0 >> (8 * pair)) as u8
    }

    #[inline(always)]
    pub(crate) fn set_id(self) -> u16 {
        (self.0 >> SET_ID_SHIFT) as u16
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Placement {
    diagonals: Diagonals,
    queens: Queens,
}

impl Placement {
    /// The queens of both placements, which must be on different rows.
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

    /// Makes room for this many more entries, and returns where the room ends.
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
        if len + SPARE_ENTRIES > self.queens.capacity() {
            let more = len + SPARE_ENTRIES + len / 4 - self.queens.len();
            self.diagonals.reserve_exact(more);
            self.queens.reserve_exact(more);
        }
        self.diagonals.resize(len + SPARE_ENTRIES, D::default());
        self.queens.resize(len + SPARE_ENTRIES, Queens::default());
    }
}

#[derive(Default)]
pub(crate) struct Lister {
    /// The most rows that a short list covers.
    short_rows: usize,
    quarter: Option<Quarter>,
    /// One queen on each square, by the row's place among the quarter's rows, and by column.
    squares: [[Placement; 16]; MAX_ROWS],
    /// For each row, by its place, the columns that a queen may take.
    open: [Set; MAX_ROWS],
    /// All the short lists, end to end.
    short: List<Diagonals>,
    /// Where `short` has the placements of the first rows on each column set, once they are made.
    short_at: Vec<Option<Range<u32>>>,
}

impl Lister {
    pub(crate) fn new(tuning: JoinTuning) -> Self {
        Self { short_rows: tuning.short_rows, ..Self::default() }
    }

    /// Prepares to list `quarter`, which has at most [`MAX_ROWS`] rows. The same quarter keeps its short lists.
    pub(crate) fn start(&mut self, quarter: Quarter) {
        if self.quarter.replace(quarter) == Some(quarter) {
            return;
        }
        for (place, row) in quarter.rows.members().enumerate() {
            self.open[place] = quarter.open_squares(row);
            // What one column further adds to a `Queens`, in the byte of this row's pair.
            let in_byte = if place % 2 == 0 { 1 } else { u64::from(quarter.width()) };
            let per_column = in_byte << (place / 2 * 8);
            for column in 0..quarter.width() {
                let diagonals = quarter.attacks_from(row, column);
                let queens = Queens(u64::from(column) * per_column);
                self.squares[place][column as usize] = Placement { diagonals, queens };
            }
        }
        // Every short list grows from the one placement of no rows. Entry 0 is all zeros, and is never written.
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
        set_id: u16,
        list: &mut List<D>,
    ) {
        let no_queens = Placement { diagonals: 0, queens: Queens(u64::from(set_id) << SET_ID_SHIFT) };
        match columns.len() as usize {
            0 => self.copy_short(simd, columns, no_queens, list),
            rows => self.search(simd, columns, rows, no_queens, list),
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

    /// Appends each entry of the short list on `columns` that avoids `placed`, together with `placed`.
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

    /// Where the short list on `columns` lies. A missing list is made first.
    #[inline(always)]
    fn short_range<S: JoinOps>(&mut self, simd: S, columns: Set) -> Range<usize> {
        let range =
            self.short_at[usize::from(columns.0)].clone().unwrap_or_else(|| self.make_short(simd, columns));
        range.start as usize..range.end as usize
    }

    fn make_short<S: JoinOps>(&mut self, simd: S, columns: Set) -> Range<u32> {
        hot_loop!(MakeShortList, simd, || {
            let row = columns.len() as usize - 1;
            let open = columns & self.open[row];
            // Summing the room also makes every shorter list, so that none lands in the middle of this one.
            let mut room = OVERHANG;
            for column in open.members() {
                room += self.short_range(simd, columns.without(column)).len();
            }
            self.short.reserve(room);
            let start = self.short.len;
            for column in open.members() {
                let queen = self.squares[row][column as usize];
                let from = self.short_range(simd, columns.without(column));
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
