//! Lists the placements of both eighths that avoid some diagonals, on any rows and columns. A *stock* holds the lists of
//! many outer placements, each sorted by its entries' heads.
//!
//! All the tables of an outer cell are far larger than a core's cache. A tile's is not, and a stock gives it enough
//! lookups to pay for fetching it.

use std::ops::Range;

use super::inner::{Inner, LineMasks};
use crate::engines::checkerboard::board::Diagonals;
use crate::engines::checkerboard::join::lister::MAX_ROWS;
use crate::puzzle::bits::{low_bits, ones};
use crate::simd::{PickOps, hot_loop};
use crate::workers::{Monitor, Stopped};

/// The squares of an eighth on one rising diagonal.
#[derive(Clone, Copy, Default)]
struct Diagonal {
    rising: u32,
    /// The falling diagonals that cross it at those squares.
    falling: u32,
    /// By the position of the falling one.
    lines: [LineMasks; 32],
}

/// Placements of equally many queens. It is written ahead of its length.
#[derive(Default)]
struct EighthList {
    lines: Vec<LineMasks>,
    falling: Vec<u32>,
    len: usize,
}

#[derive(Default)]
struct Eighth {
    diagonals: Vec<Diagonal>,
    /// The places of those that have an open square, each with its open squares.
    open: Vec<(usize, u32)>,
    by_queens: [EighthList; MAX_ROWS + 1],
}

/// Each direction's diagonals, by their positions.
fn by_direction(diagonals: Diagonals) -> [u32; 2] {
    [diagonals, diagonals >> 16].map(|own| (own & 0xffff | own >> 16 & 0xffff_0000) as u32)
}

impl Eighth {
    fn lay_out(&mut self, inner: &Inner, colour: u32) {
        let mut all = [Diagonal::default(); 32];
        for row in inner.quarter.rows.members() {
            for column in inner.columns.usable.members().filter(|column| (row + column) % 2 == colour) {
                let [rising, falling] = by_direction(inner.quarter.attacks_from(row, column));
                let own = &mut all[rising.trailing_zeros() as usize];
                (own.rising, own.falling) = (rising, own.falling | falling);
                own.lines[falling.trailing_zeros() as usize] = inner.lines_of(row, column);
            }
        }
        self.diagonals = all.into_iter().filter(|diagonal| diagonal.falling != 0).collect();
        // With the short ones first, the lists stay short for longest.
        self.diagonals.sort_by_key(|diagonal| diagonal.falling.count_ones());
    }

    /// Returns a bound on the queens that fit: each needs an open diagonal of each direction.
    #[inline(always)]
    fn open_up(&mut self, [rising, falling]: [u32; 2]) -> usize {
        let (mut found, mut all) = (0, 0);
        self.open.resize(self.diagonals.len(), (0, 0));
        for (place, diagonal) in self.diagonals.iter().enumerate() {
            let squares = if diagonal.rising & rising == 0 { diagonal.falling & !falling } else { 0 };
            self.open[found] = (place, squares);
            (found, all) = (found + usize::from(squares != 0), all | squares);
        }
        self.open.truncate(found);
        found.min(all.count_ones() as usize)
    }

    /// Lists the placements of `least` to `most` queens, and returns the most that it found.
    #[inline(always)]
    fn list<S: PickOps>(&mut self, simd: S, least: usize, most: usize) -> usize {
        self.by_queens.iter_mut().for_each(|list| list.len = 0);
        self.by_queens[0].reserve(S::BOARDS);
        self.by_queens[0].len = 1;
        for (passed, &(place, squares)) in self.open.iter().enumerate() {
            // With fewer queens so far, the diagonals that are left would not make up `least`.
            for queens in (least.saturating_sub(self.open.len() - passed)..most.min(passed + 1)).rev() {
                let (parents, children) = self.by_queens.split_at_mut(queens + 1);
                children[0].extend(simd, &parents[queens], &self.diagonals[place], squares);
            }
        }
        self.by_queens.iter().rposition(|list| list.len > 0).unwrap_or(0)
    }

    fn lines(&self, queens: usize) -> &[LineMasks] {
        &self.by_queens[queens].lines[..self.by_queens[queens].len]
    }
}

impl EighthList {
    #[inline(always)]
    fn reserve(&mut self, room: usize) {
        if self.lines.len() < self.len + room {
            self.lines.resize(self.len + room, 0);
            self.falling.resize(self.len + room, 0);
        }
    }

    /// Appends each of the `parents` with a queen on each of the `squares` that it does not attack.
    #[inline(always)]
    fn extend<S: PickOps>(&mut self, simd: S, parents: &Self, diagonal: &Diagonal, squares: u32) {
        self.reserve(parents.len * squares.count_ones() as usize + S::BOARDS);
        let (to_lines, mut len) = (&mut self.lines[..], self.len);
        let to_falling = &mut self.falling[..to_lines.len()];
        for at in (0..parents.len).step_by(S::BOARDS) {
            let (lines, falling) = (simd.load(&parents.lines[at..]), simd.load(&parents.falling[at..]));
            let present = low_bits((parents.len - at).min(S::BOARDS) as u32);
            for square in ones(squares.into()) {
                let (own_lines, own_falling) =
                    (simd.splat(diagonal.lines[square as usize % 32]), simd.splat(1 << square));
                let attacks = simd.union(simd.common(lines, own_lines), simd.common(falling, own_falling));
                let safe = present & !simd.nonempty(attacks);
                let choice = simd.choose(safe);
                simd.store_chosen(choice, simd.union(lines, own_lines), &mut to_lines[len..]);
                simd.store_chosen(choice, simd.union(falling, own_falling), &mut to_falling[len..]);
                len += safe.count_ones() as usize;
            }
        }
        self.len = len;
    }
}

#[derive(Default)]
pub(crate) struct EighthLister([Eighth; 2]);

impl EighthLister {
    /// Fills `stock` anew with the lists of the first `outer` placements, and returns how many it took.
    pub(crate) fn fill<S: PickOps>(
        &mut self,
        simd: S,
        inner: &Inner,
        outer: &[Diagonals],
        stock: &mut Stock,
        monitor: &Monitor,
    ) -> Result<usize, Stopped> {
        (0..).zip(&mut self.0).for_each(|(colour, eighth)| eighth.lay_out(inner, colour));
        stock.start(inner);
        let mut taken = 0;
        while let Some(&blocked) = outer.get(taken).filter(|_| stock.has_room(taken)) {
            hot_loop!(ListEighths, simd, || self.add(simd, inner.queens, by_direction(blocked), stock),);
            taken += 1;
            monitor.check()?;
        }
        Ok(taken)
    }

    #[inline(always)]
    fn add<S: PickOps>(&mut self, simd: S, queens: usize, blocked: [u32; 2], stock: &mut Stock) {
        let [even, odd] = &mut self.0;
        let (even, odd) = ((even.open_up(blocked), even), (odd.open_up(blocked), odd));
        // The tighter one is listed first, as it may show that the other need not be.
        let ((first_room, first), (room, second)) = if even.0 <= odd.0 { (even, odd) } else { (odd, even) };
        if first_room + room < queens {
            return;
        }
        let least = queens.saturating_sub(room);
        let most = first.list(simd, least, queens.min(first_room));
        if most < least {
            return;
        }
        second.list(simd, queens - most, queens - least);
        for own in least..=most {
            stock.add(simd, [first.lines(own), second.lines(queens - own)]);
        }
    }
}

/// What may be read past the end of any list.
pub(super) const SLACK: usize = 32;

/// So that a stock is soon made, even if its lists are empty.
const MOST_OUTER: usize = 1 << 13;

pub(crate) struct Stock {
    /// It is full with this many entries.
    most: usize,
    head_positions: Vec<u32>,
    lines: Vec<LineMasks>,
    len: usize,
    /// For each list, where each head starts and where the last one ends. Each list is followed by its partner.
    starts: Vec<u32>,
    /// A list and its starts, before they are sorted by one more bit.
    unsorted: (Vec<LineMasks>, Vec<u32>),
}

impl Stock {
    pub(crate) fn new(most: usize) -> Self {
        Self {
            most,
            head_positions: Vec::new(),
            lines: Vec::new(),
            len: 0,
            starts: Vec::new(),
            unsorted: Default::default(),
        }
    }

    pub(super) fn start(&mut self, inner: &Inner) {
        (self.head_positions, self.len) = (inner.head_positions().collect(), 0);
        self.starts.clear();
    }

    /// When it has the lists of this many outer placements.
    pub(super) fn has_room(&self, outer: usize) -> bool {
        outer == 0 || outer < MOST_OUTER && self.len + self.starts.len() < self.most
    }

    /// Adds two lists whose queens together fill the inner quarter.
    #[inline(always)]
    pub(super) fn add<S: PickOps>(&mut self, simd: S, lists: [&[LineMasks]; 2]) {
        if lists.iter().any(|list| list.is_empty()) {
            return;
        }
        for list in lists {
            let (start, end, first) = (self.len, self.len + list.len(), self.starts.len());
            if self.lines.len() < end + SLACK {
                self.lines.resize(end + SLACK, 0);
            }
            self.lines[start..end].copy_from_slice(list);
            self.starts.extend(
                [start, end].map(|at| u32::try_from(at).expect("a stock ends soon after it is full")),
            );
            for &position in &self.head_positions {
                let (from, starts) = &mut self.unsorted;
                from.clear();
                from.extend_from_slice(&self.lines[start..end + SLACK]);
                starts.clear();
                starts.extend(self.starts.drain(first..));
                let mut len = start;
                for [begin, end] in starts.array_windows() {
                    for wanted in [0, u32::MAX] {
                        self.starts.push(len as u32);
                        let (own, to) =
                            (*begin as usize - start..*end as usize - start, &mut self.lines[len..]);
                        len += copy_where(simd, from, own, 1 << position, wanted, to);
                    }
                }
                self.starts.push(len as u32);
            }
            self.len = end;
        }
    }

    /// The entries of each two lists whose heads share no line, and together are `head`.
    pub(super) fn meetings(&self, head: usize) -> impl Iterator<Item = [Range<usize>; 2]> {
        let per_list = (1 << self.head_positions.len()) + 1;
        let both = self.starts.chunks_exact(2 * per_list).flat_map(move |starts| {
            let subsets = std::iter::successors(Some(head), move |own| Some(own.checked_sub(1)? & head));
            subsets.map(move |own| {
                [own, per_list + (head ^ own)].map(|at| starts[at] as usize..starts[at + 1] as usize)
            })
        });
        both.filter(|[one, other]| !one.is_empty() && !other.is_empty())
    }

    /// With [`SLACK`] after the last list.
    pub(super) fn lines(&self) -> &[LineMasks] {
        &self.lines
    }

    #[cfg(test)]
    pub(crate) fn lines_mut(&mut self) -> &mut [LineMasks] {
        &mut self.lines
    }
}

/// Copies the entries in `range` that have `bit` if `wanted` is full, or lack it if that is empty. Returns how many.
#[inline(always)]
fn copy_where<S: PickOps>(
    simd: S,
    from: &[LineMasks],
    range: Range<usize>,
    bit: LineMasks,
    wanted: u32,
    to: &mut [LineMasks],
) -> usize {
    let mut found = 0;
    for at in range.clone().step_by(S::BOARDS) {
        let (lines, present) = (simd.load(&from[at..]), low_bits((range.end - at).min(S::BOARDS) as u32));
        let chosen = present & !(simd.nonempty(simd.common(lines, simd.splat(bit))) ^ wanted);
        simd.store_chosen(simd.choose(chosen), lines, &mut to[found..]);
        found += chosen.count_ones() as usize;
    }
    found
}
