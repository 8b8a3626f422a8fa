//! Lists the placements of both eighths that avoid an outer placement's diagonals, on any rows and columns.
//!
//! A search row by row would start again for each set of rows, and would mispredict a branch at nearly every node. But
//! the outer queens leave only a few diagonals open, and each of those holds one queen or none. So the lists grow by one
//! rising diagonal at a time, on vectors, with no branch for each placement. The hot loop `ListEighths` does this for
//! each eighth:
//!
//! ```text
//! list[0] = the empty placement
//! for each open rising diagonal:
//!     for q from the most queens down to 0:
//!         for each vector of placements in list[q], and each open square of the diagonal:
//!             append to list[q + 1] those that do not attack the square, with a queen on it
//! ```
//!
//! What must hold:
//!
//! - `q` goes down, so that no placement gets two queens on one diagonal. Rising diagonals then need no mask.
//! - Each list has room for a whole vector past its end, since loads and stores are of whole vectors.

use super::inner::{InnerCells, LineMasks};
use super::store::ListStore;
use crate::engines::checkerboard::board::Diagonals;
use crate::engines::checkerboard::join::lister::MAX_ROWS;
use crate::puzzle::bits::{low_bits, ones};
use crate::simd::{PickOps, hot_loop};
use crate::workers::{Monitor, Stopped};

/// The most diagonals that one colour has in one direction.
const DIAGONALS: usize = 32;

/// The squares of an eighth on one rising diagonal. Each square is named by the falling diagonal that crosses there.
#[derive(Clone, Copy, Default)]
struct Diagonal {
    /// The diagonal's own bit.
    rising: u32,
    /// A bit for each square.
    falling: u32,
    /// The row and the column of each square, by the position of its bit.
    lines: [LineMasks; DIAGONALS],
}

/// Placements of equally many queens, as the lines and the falling diagonals that each uses.
#[derive(Default)]
struct EighthList {
    lines: Vec<LineMasks>,
    falling: Vec<u32>,
    /// How many placements there are. The vectors are longer, and what lies further on means nothing.
    len: usize,
}

/// The squares of one eighth, and its placements beside the latest outer placement.
#[derive(Default)]
struct Eighth {
    diagonals: Vec<Diagonal>,
    /// For each diagonal with an open square, its place in `diagonals` and its open squares.
    open: Vec<(usize, u32)>,
    by_queens: [EighthList; MAX_ROWS + 1],
}

/// Parts a mask into its rising diagonals and its falling ones. In [`Diagonals`] the two take turns, 16 bits at a time.
fn by_direction(diagonals: Diagonals) -> [u32; 2] {
    [diagonals, diagonals >> 16].map(|own| (own & 0xffff | own >> 16 & 0xffff_0000) as u32)
}

impl Eighth {
    /// Gathers the inner quarter's squares of one `colour`, 0 or 1, by their rising diagonals.
    fn lay_out(&mut self, inner: &InnerCells, colour: u32) {
        let mut all = [Diagonal::default(); DIAGONALS];
        for row in inner.quarter.rows.members() {
            for column in inner.columns.usable.members().filter(|column| (row + column) % 2 == colour) {
                let [rising, falling] = by_direction(inner.quarter.attacks_from(row, column));
                let diagonal = &mut all[rising.trailing_zeros() as usize];
                diagonal.rising = rising;
                diagonal.falling |= falling;
                diagonal.lines[falling.trailing_zeros() as usize] = inner.lines_of(row, column);
            }
        }
        self.diagonals = all.into_iter().filter(|diagonal| diagonal.falling != 0).collect();
        // With the short diagonals first, the lists stay short for longest.
        self.diagonals.sort_by_key(|diagonal| diagonal.falling.count_ones());
    }

    /// Finds the squares that these blocked diagonals leave open. Returns a bound on the queens that fit there: each
    /// needs an open diagonal of each direction.
    #[inline(always)]
    fn find_open_squares(&mut self, [rising, falling]: [u32; 2]) -> usize {
        let mut open_rising = 0;
        let mut open_falling = 0;
        self.open.resize(self.diagonals.len(), (0, 0));
        for (place, diagonal) in self.diagonals.iter().enumerate() {
            let squares = if diagonal.rising & rising == 0 { diagonal.falling & !falling } else { 0 };
            // A diagonal with no open square is overwritten by the next, which saves a branch.
            self.open[open_rising] = (place, squares);
            open_rising += usize::from(squares != 0);
            open_falling |= squares;
        }
        self.open.truncate(open_rising);
        open_rising.min(open_falling.count_ones() as usize)
    }

    /// Lists the placements of `least` to `most` queens on the open squares. The lists of fewer queens may lack some.
    /// Returns the most queens of any placement that it listed.
    #[inline(always)]
    fn list<S: PickOps>(&mut self, simd: S, least: usize, most: usize) -> usize {
        for list in &mut self.by_queens {
            list.len = 0;
        }
        // Nothing writes to the first list, so its zeros are the empty placement.
        self.by_queens[0].reserve(S::BOARDS);
        self.by_queens[0].len = 1;
        for (passed, &(place, squares)) in self.open.iter().enumerate() {
            // With fewer queens so far, the diagonals that are left would not make up `least`.
            let fewest = least.saturating_sub(self.open.len() - passed);
            for queens in (fewest..most.min(passed + 1)).rev() {
                let (parents, children) = self.by_queens.split_at_mut(queens + 1);
                children[0].extend(simd, &parents[queens], &self.diagonals[place], squares);
            }
        }
        self.by_queens.iter().rposition(|list| list.len > 0).unwrap_or(0)
    }

    /// The lines of each listed placement of this many queens.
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
        let to_lines = &mut self.lines[..];
        let mut len = self.len;
        // With equal lengths, one bounds check serves both.
        let to_falling = &mut self.falling[..to_lines.len()];
        for at in (0..parents.len).step_by(S::BOARDS) {
            let lines = simd.load(&parents.lines[at..]);
            let falling = simd.load(&parents.falling[at..]);
            let present = low_bits((parents.len - at).min(S::BOARDS) as u32);
            for square in ones(squares.into()) {
                // The remainder changes nothing, but spares a bounds check.
                let own_lines = simd.splat(diagonal.lines[square as usize % DIAGONALS]);
                let own_falling = simd.splat(1 << square);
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

/// One worker's buffers for listing the two eighths.
#[derive(Default)]
pub(crate) struct EighthLister([Eighth; 2]);

impl EighthLister {
    /// Empties the `store`, and adds the lists for one `outer` placement after another until it is full. Returns how
    /// many outer placements it took.
    pub(crate) fn fill<S: PickOps>(
        &mut self,
        simd: S,
        inner: &InnerCells,
        outer: &[Diagonals],
        store: &mut ListStore,
        monitor: &Monitor,
    ) -> Result<usize, Stopped> {
        for (colour, eighth) in (0..).zip(&mut self.0) {
            eighth.lay_out(inner, colour);
        }
        store.reset(inner);
        let mut taken = 0;
        while taken < outer.len() && store.has_room(taken) {
            let blocked = outer[taken];
            hot_loop!(ListEighths, simd, || self.list_both(simd, inner.queens, by_direction(blocked), store),);
            taken += 1;
            monitor.check()?;
        }
        Ok(taken)
    }

    /// Lists both eighths off the `blocked` diagonals, and stores two lists for each way to share the `queens`.
    #[inline(always)]
    fn list_both<S: PickOps>(&mut self, simd: S, queens: usize, blocked: [u32; 2], store: &mut ListStore) {
        let [even, odd] = &mut self.0;
        let even_room = even.find_open_squares(blocked);
        let odd_room = odd.find_open_squares(blocked);
        // The eighth with less room is listed first, as it may show that the other need not be.
        let (first, second) = if even_room <= odd_room { (even, odd) } else { (odd, even) };
        let first_room = even_room.min(odd_room);
        let second_room = even_room.max(odd_room);
        if first_room + second_room < queens {
            return;
        }
        let least = queens.saturating_sub(second_room);
        let most = first.list(simd, least, queens.min(first_room));
        if most < least {
            return;
        }
        second.list(simd, queens - most, queens - least);
        for on_first in least..=most {
            store.add(simd, [first.lines(on_first), second.lines(queens - on_first)]);
        }
    }
}
