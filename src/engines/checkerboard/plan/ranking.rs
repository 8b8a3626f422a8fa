//! The cells that stand for a split under all eight symmetries, where a unit is some sets of odd rows.
//!
//! Testing each cell against its images would cost more than many cells do, and leave no rectangles for the join. So the
//! sets of lines are put in order of *rank* once. A set of even rows then takes the sets that rank no higher, which are
//! the start of that list. `cell_weight.rs` shows why those cells are enough, and what each weighs.
//!
//! Any ranks would be exact. A set's rank is its mask, unless the split is turned or is its own mirror image.

use super::cell_weight;
use super::cells::{Dealt, Scope, SplitCells};
use super::layout::Layout;
use crate::engines::checkerboard::board::{ColumnSet, Parity, ProbeRows, Set, Split};

/// A set's place in the order of its split. Several sets may share one.
pub(super) type Rank = u32;

#[derive(Clone, Copy)]
pub(super) struct Ranked {
    pub(super) set: Set,
    pub(super) rank: Rank,
}

/// One of the N ways to rotate the rows of an even board round a circle, either way up, keeping their parity. From one
/// turn to the next, all rows but the first or the last are mirrored. So the colour that lacks that row keeps its shape.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turn(u32);

impl Turn {
    /// Row `r` goes to `r` − 2 i at turn 2 i, and to 2 i − `r` at the next, modulo N.
    pub(super) fn apply(self, n: u32, parity: Parity, rows: Set) -> Set {
        let lines = n / 2;
        let rotated = rows.rotate(lines, self.0 / 2);
        match (self.0 % 2, parity) {
            (0, _) => rotated,
            // Row 0 is its own negative, so the flipped even rows move on by one place.
            (_, Parity::Even) => rotated.flip(lines).rotate(lines, lines - 1),
            (_, Parity::Odd) => rotated.flip(lines),
        }
    }
}

/// A set of even rows that the plan takes.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub(super) set: Set,
    pub(super) rank: Rank,
    /// The turn that made this set. The leg's odd rows make the same turn.
    pub(super) turn: Option<Turn>,
}

/// The sets of one split. The legs and the even sets are listed by rising rank.
#[derive(Clone)]
pub(super) struct Ranking {
    split: Split,
    legs: Vec<Leg>,
    /// The sets of even lines. An odd board has only the lesser of each set and its flip.
    even: Vec<Ranked>,
    /// The sets of odd lines. On an even board each is the flip of the even set at the same place, and has its rank.
    /// On an odd board they have no ranks, and every leg takes them all.
    odd: Vec<Set>,
}

impl Ranking {
    pub(super) fn new(split: Split, is_turned: bool) -> Self {
        let lines = Parity::Even.lines(split.n);
        let size = split.even_rows;
        // The mirror takes such a split to itself, and each set of rows to its complement.
        let is_own_mirror_image = split.n > 0 && split.n == 4 * size;
        let even = if is_turned {
            rank_by_rings(lines, size)
        } else if is_own_mirror_image {
            rank_with_complements(lines, size)
        } else {
            let is_taken = |set: &Set| split.n.is_multiple_of(2) || *set <= set.flip(lines);
            Set::all(lines, size).filter(is_taken).map(|set| Ranked { set, rank: set.0.into() }).collect()
        };
        let odd = if split.n.is_multiple_of(2) {
            even.iter().map(|even| even.set.flip(lines)).collect()
        } else {
            Set::all(lines - 1, size - 1).collect()
        };
        let legs = if is_turned {
            even.chunk_by(|a, b| a.rank == b.rank).flat_map(|family| turns_of(split.n, family[0])).collect()
        } else {
            // A set's leg stands for that of its complement, which comes next in the list.
            let step = if is_own_mirror_image { 2 } else { 1 };
            even.iter().step_by(step).map(|&Ranked { set, rank }| Leg { set, rank, turn: None }).collect()
        };
        Self { split, legs, even, odd }
    }
}

/// Each set that is less than its complement, followed by that complement with the same rank.
fn rank_with_complements(lines: u32, size: u32) -> Vec<Ranked> {
    let with_complement =
        |lesser: Set| [lesser, lesser.complement(lines)].map(|set| Ranked { set, rank: lesser.0.into() });
    Set::all(lines, size).filter(|&set| set < set.complement(lines)).flat_map(with_complement).collect()
}

/// Gives one rank to each *family*: a [ring](Set::ring), with the ring of its complements if those are of the same size.
/// A band then has whole rings, so that turning or sliding a set never leaves the band.
fn rank_by_rings(lines: u32, size: u32) -> Vec<Ranked> {
    let family_of = |set: Set| {
        let ring = set.ring(lines);
        if 2 * size == lines { ring.min(set.complement(lines).ring(lines)) } else { ring }
    };
    let mut sets = Vec::from_iter(Set::all(lines, size).map(|set| (family_of(set), set.ring(lines), set)));
    sets.sort_unstable();
    let mut families = Vec::from_iter(sets.chunk_by(|a, b| a.0 == b.0));
    // Ties add cells, and the last ranks have the most cells. So the smallest families, which tie least, come last.
    families.sort_by_key(|family| std::cmp::Reverse(family.len()));
    let mut ranked = Vec::new();
    for (rank, family) in (0..).zip(families) {
        ranked.extend(family.iter().map(|&(.., set)| Ranked { set, rank }));
    }
    ranked
}

/// The legs of a family: the turns of its `first` set, except any that repeats an earlier one or its complement.
fn turns_of(n: u32, first: Ranked) -> Vec<Leg> {
    let mut taken: Vec<Leg> = Vec::new();
    for turn in (0..n).map(Turn) {
        let set = turn.apply(n, Parity::Even, first.set);
        if taken.iter().all(|leg| leg.set != set && leg.set != set.complement(n / 2)) {
            taken.push(Leg { set, rank: first.rank, turn: Some(turn) });
        }
    }
    taken
}

impl SplitCells for Ranking {
    fn bands(&self, layout: Layout) -> Vec<Scope> {
        let mut bands = Vec::new();
        let mut first_leg = 0;
        for family in self.legs.chunk_by(|a, b| a.rank == b.rank) {
            let even_sets = self.even.partition_point(|even| even.rank <= family[0].rank);
            let odd_sets = if self.split.n.is_multiple_of(2) { even_sets } else { self.odd.len() };
            for legs in family.chunks(layout.legs_per_band(self.split)) {
                bands.push(Scope {
                    legs: first_leg..first_leg + legs.len(),
                    column_sets: [even_sets, odd_sets],
                    row_sets: odd_sets,
                    dealt: Dealt::OddRows,
                });
                first_leg += legs.len();
            }
        }
        bands
    }

    fn columns(&self, band: &Scope) -> [Vec<ColumnSet>; 2] {
        let [even_sets, odd_sets] = band.column_sets;
        let even = self.even[..even_sets].iter().map(|&Ranked { set, rank }| ColumnSet {
            set,
            ties: u16::from(rank == self.rank_of(band)) + self.flip_ties(set),
        });
        let odd =
            (0..odd_sets).map(|place| ColumnSet { set: self.odd[place], ties: self.odd_ties(band, place) });
        [even.collect(), odd.collect()]
    }

    fn even_rows(&self, leg: usize) -> Set {
        self.legs[leg].set
    }

    fn odd_rows(&self, band: &Scope, leg: usize, place: usize) -> ProbeRows {
        let Leg { set: even_rows, turn, .. } = self.legs[leg];
        // Only an odd board has the first kind of tie, and only an even board the second.
        let row_ties = self.flip_ties(even_rows) + self.odd_ties(band, place);
        // A turn keeps a set in its ring, and so keeps its rank and its ties.
        let unturned = self.odd[place];
        let rows = turn.map_or(unturned, |turn| turn.apply(self.split.n, Parity::Odd, unturned));
        ProbeRows { rows, weights: cell_weight::by_column_ties(self.split.n, row_ties) }
    }
}

impl Ranking {
    /// The rank that all the legs of `band` share.
    fn rank_of(&self, band: &Scope) -> Rank {
        self.legs[band.legs.start].rank
    }

    /// 1 if the board is odd and this set of even lines is its own flip, and else 0.
    fn flip_ties(&self, set: Set) -> u16 {
        u16::from(self.split.n % 2 == 1 && set == set.flip(Parity::Even.lines(self.split.n)))
    }

    /// 1 if the board is even and the odd set at `place` has the rank of the band's legs, and else 0.
    fn odd_ties(&self, band: &Scope, place: usize) -> u16 {
        u16::from(self.split.n.is_multiple_of(2) && self.even[place].rank == self.rank_of(band))
    }
}
