//! Lists a quarter's placements, column set by column set.
//!
//! A search for each column set would repeat itself and mispredict at every node. So the placements of
//! the first few rows are kept for each set of their size, and a longer list is made by copying those
//! that avoid the other rows' queens, without a branch.

use std::ops::Range;

use super::geometry::{Diagonals, Quarter, Set};

/// The most rows that a quarter can fill on any board up to 32, by the proof in `spread`.
pub(crate) const MAX_ROWS: usize = 12;

/// Rows whose placements are kept: at most 6! for each of 8008 sets, and some 25 MB in fact at N=32.
const KEPT_ROWS: usize = 6;

/// A placement's queens, and a tag that names its column set.
///
/// Byte `i` is `first + width * second` for the columns of rows `2 i` and `2 i + 1`: its entry in that
/// pair's table. The top 16 bits are the tag.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Queens(u64);

impl Queens {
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
pub(crate) struct Placement {
    pub(crate) diagonals: Diagonals,
    pub(crate) queens: Queens,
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
        let end = self.len + room;
        if self.queens.len() < end {
            self.grow(end);
        }
        self.len += fill(&mut self.diagonals[self.len..end], &mut self.queens[self.len..end]);
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        self.diagonals.resize(len + 1024, D::default());
        self.queens.resize(len + 1024, Queens::default());
    }
}

/// How much of a placement's diagonals a list keeps.
pub(crate) trait Kept: Copy + Default {
    fn keep(diagonals: Diagonals) -> Self;
}

impl Kept for Diagonals {
    #[inline(always)]
    fn keep(diagonals: Diagonals) -> Self {
        diagonals
    }
}

impl Kept for super::geometry::Key {
    #[inline(always)]
    fn keep(diagonals: Diagonals) -> Self {
        diagonals as Self
    }
}

#[derive(Default)]
pub(crate) struct Lister {
    quarter: Option<Quarter>,
    /// One queen on each square, by the row's place among the quarter's rows, and by column.
    squares: [[Placement; 16]; MAX_ROWS],
    kept: Vec<Placement>,
    kept_len: usize,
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
            let unit = if place % 2 == 0 { 1 } else { u64::from(quarter.width()) } << (place / 2 * 8);
            for column in 0..quarter.width() {
                let [up, down] = quarter.diagonals_through(row, column);
                let queens = Queens(u64::from(column) * unit);
                self.squares[place][column as usize] = Placement { diagonals: 1 << up | 1 << down, queens };
            }
        }
        self.kept.resize(self.kept.len().max(1), Placement::default());
        self.kept_len = 1;
        self.kept_at.clear();
        self.kept_at.resize(1 << quarter.width(), None);
        self.kept_at[0] = Some(0..1);
    }

    /// Appends the placements on exactly `columns`, a set as large as the quarter's rows.
    pub(crate) fn append<D: Kept>(&mut self, columns: Set, tag: u16, list: &mut List<D>) {
        let rows = columns.len() as usize;
        let tag = Placement { diagonals: 0, queens: Queens(u64::from(tag) << 48) };
        if rows == 0 {
            return self.copy_kept(columns, tag, list);
        }
        self.search(columns, rows, tag, list);
    }

    /// Puts a queen on the last of `rows` rows, and goes on until the rest are kept ones.
    fn search<D: Kept>(&mut self, columns: Set, rows: usize, placed: Placement, list: &mut List<D>) {
        for column in columns.members() {
            let queen = self.squares[rows - 1][column as usize];
            if queen.diagonals & placed.diagonals != 0 {
                continue;
            }
            if rows - 1 > KEPT_ROWS {
                self.search(columns.without(column), rows - 1, placed.with(queen), list);
            } else {
                self.copy_kept(columns.without(column), placed.with(queen), list);
            }
        }
    }

    #[inline(always)]
    fn copy_kept<D: Kept>(&mut self, columns: Set, placed: Placement, list: &mut List<D>) {
        let from = self.kept_range(columns);
        let from = &self.kept[from];
        list.append(from.len(), |diagonals, queens| {
            let mut found = 0;
            for &rest in from {
                let whole = rest.with(placed);
                (diagonals[found], queens[found]) = (D::keep(whole.diagonals), whole.queens);
                found += usize::from(rest.diagonals & placed.diagonals == 0);
            }
            found
        });
    }

    #[inline(always)]
    fn kept_range(&mut self, columns: Set) -> Range<usize> {
        let range = self.kept_at[usize::from(columns.0)].clone().unwrap_or_else(|| self.keep(columns));
        range.start as usize..range.end as usize
    }

    fn keep(&mut self, columns: Set) -> Range<u32> {
        let room: usize =
            columns.members().map(|column| self.kept_range(columns.without(column)).len()).sum();
        let (start, row) = (self.kept_len, columns.len() as usize - 1);
        if self.kept.len() < start + room {
            self.kept.resize(start + room, Placement::default());
        }
        let mut found = 0;
        for column in columns.members() {
            let (queen, from) =
                (self.squares[row][column as usize], self.kept_range(columns.without(column)));
            let (made, new) = self.kept.split_at_mut(start);
            for &rest in &made[from] {
                new[found] = rest.with(queen);
                found += usize::from(rest.diagonals & queen.diagonals == 0);
            }
        }
        self.kept_len += found;
        self.kept_at[usize::from(columns.0)].insert(start as u32..self.kept_len as u32).clone()
    }
}
