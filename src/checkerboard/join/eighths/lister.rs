//! Lists the placements of both eighths that avoid some diagonals, on any rows and columns.

use super::inner::{Inner, Lines};
use super::stock::Stock;
use crate::bits::{low_bits, ones};
use crate::checkerboard::board::Diagonals;
use crate::checkerboard::join::lists::MAX_ROWS;
use crate::simd::{PickOps, hot_loop};

/// The squares of an eighth on one rising diagonal.
#[derive(Clone, Copy, Default)]
struct Diagonal {
    rising: u32,
    /// The falling diagonals that cross it at those squares.
    falling: u32,
    /// By the position of the falling one.
    lines: [Lines; 32],
}

/// Placements of equally many queens. It is written ahead of its length.
#[derive(Default)]
struct List {
    lines: Vec<Lines>,
    falling: Vec<u32>,
    len: usize,
}

#[derive(Default)]
struct Eighth {
    diagonals: Vec<Diagonal>,
    /// The places of those that have an open square, each with its open squares.
    open: Vec<(usize, u32)>,
    by_queens: [List; MAX_ROWS + 1],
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

    fn lines(&self, queens: usize) -> &[Lines] {
        &self.by_queens[queens].lines[..self.by_queens[queens].len]
    }
}

impl List {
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
    ) -> usize {
        (0..).zip(&mut self.0).for_each(|(colour, eighth)| eighth.lay_out(inner, colour));
        stock.start(inner);
        let mut taken = 0;
        while let Some(&blocked) = outer.get(taken).filter(|_| stock.has_room(taken)) {
            hot_loop!(ListEighths, simd, || self.add(simd, inner.queens, by_direction(blocked), stock),);
            taken += 1;
        }
        taken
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
