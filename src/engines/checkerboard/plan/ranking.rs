//! The order of one split's sets of lines, which picks the cells that stand for their symmetric images.

use super::cells::{Dealt, Scope, SplitCells};
use super::layout::Layout;
use crate::engines::checkerboard::board::{ColumnSet, Parity, ProbeRows, Set, Split};

/// A place in that order, which several sets may share.
pub(super) type Rank = u32;

#[derive(Clone, Copy)]
pub(super) struct Ranked {
    pub(super) set: Set,
    pub(super) rank: Rank,
}

/// One of the N ways to turn the rows of an even board as a ring, either way up, keeping their parity. From
/// one to the next, all rows but an outer one are mirrored. So one colour's rows keep their shape.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turn(u32);

impl Turn {
    /// Row `r` goes to `r` − 2 i at turn 2 i, and to 2 i − `r` at the next, modulo N.
    pub(super) fn of(self, n: u32, parity: Parity, rows: Set) -> Set {
        let (lines, rotated) = (n / 2, rows.rotate(n / 2, self.0 / 2));
        match (self.0 % 2, parity) {
            (0, _) => rotated,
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
    /// The turn that made it, which its odd rows then make too.
    pub(super) turn: Option<Turn>,
}

/// Each list is by rising rank.
#[derive(Clone)]
pub(super) struct Ranking {
    pub(super) split: Split,
    pub(super) legs: Vec<Leg>,
    /// The even sets that stand for their images.
    pub(super) even: Vec<Ranked>,
    pub(super) odd: Vec<Set>,
}

impl Ranking {
    pub(super) fn new(split: Split, is_turned: bool) -> Self {
        let (half, size) = (Parity::Even.lines(split.n), split.even_rows);
        let sets = Set::all(half, size);
        // The mirror takes such a split to itself, and each set to its complement.
        let is_own_image = split.n > 0 && split.n == 4 * size;
        let even: Vec<_> = if is_turned {
            by_rings(half, size)
        } else if is_own_image {
            let lesser = sets.filter(|&set| set < set.complement(half));
            lesser
                .flat_map(|first| {
                    [first, first.complement(half)].map(|set| Ranked { set, rank: first.0.into() })
                })
                .collect()
        } else {
            let stands = |set: &Set| split.n.is_multiple_of(2) || *set <= set.flip(half);
            sets.filter(stands).map(|set| Ranked { set, rank: set.0.into() }).collect()
        };
        let odd = if split.n.is_multiple_of(2) {
            even.iter().map(|even| even.set.flip(half)).collect()
        } else {
            Set::all(half - 1, size - 1).collect()
        };
        let legs = if is_turned {
            even.chunk_by(|a, b| a.rank == b.rank).flat_map(|sets| turns_of(split.n, sets[0])).collect()
        } else {
            even.iter()
                .step_by(if is_own_image { 2 } else { 1 })
                .map(|&Ranked { set, rank }| Leg { set, rank, turn: None })
                .collect()
        };
        Self { split, legs, even, odd }
    }
}

/// A ring shares its rank with that of the complements, if those are as large.
fn by_rings(lines: u32, size: u32) -> Vec<Ranked> {
    let kin = |set: Set| if 2 * size == lines { set.complement(lines) } else { set };
    let key = |set: Set| (set.ring(lines).min(kin(set).ring(lines)), set.ring(lines), set);
    let mut sets = Vec::from_iter(Set::all(lines, size).map(key));
    sets.sort_unstable();
    let mut ranks = Vec::from_iter(sets.chunk_by(|a, b| a.0 == b.0));
    // Cells that tie are counted more than once, and the last ranks have the most cells.
    ranks.sort_by_key(|sets| std::cmp::Reverse(sets.len()));
    (0..)
        .zip(ranks)
        .flat_map(|(rank, sets)| sets.iter().map(move |&(.., set)| Ranked { set, rank }))
        .collect()
}

/// The turns of `first`, but for those that repeat an earlier one or its complement.
fn turns_of(n: u32, first: Ranked) -> Vec<Leg> {
    let mut taken: Vec<Leg> = Vec::new();
    for turn in (0..n).map(Turn) {
        let set = turn.of(n, Parity::Even, first.set);
        if taken.iter().all(|leg| leg.set != set && leg.set != set.complement(n / 2)) {
            taken.push(Leg { set, rank: first.rank, turn: Some(turn) });
        }
    }
    taken
}

impl SplitCells for Ranking {
    fn bands(&self, layout: Layout) -> Vec<Scope> {
        let (families, mut end) = (self.legs.chunk_by(|a, b| a.rank == b.rank), 0);
        let bands = families.flat_map(|family| family.chunks(layout.legs_per_band(self.split))).map(|own| {
            let even_sets = self.even.partition_point(|even| even.rank <= own[0].rank);
            let odd_sets = if self.split.n.is_multiple_of(2) { even_sets } else { self.odd.len() };
            end += own.len();
            Scope {
                legs: end - own.len()..end,
                column_sets: [even_sets, odd_sets],
                row_sets: odd_sets,
                dealt: Dealt::OddRows,
            }
        });
        bands.collect()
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
        let weight = |column_ties: u16| match self.split.n {
            // The mirror fixes the empty board's one cell as well.
            0 => 3,
            n if n % 2 == 0 => 24 / u32::from(1 + self.odd_ties(band, place) + column_ties),
            _ => 24 >> (self.flip_ties(self.legs[leg].set) + column_ties),
        };
        let rows = self.odd[place];
        let rows = self.legs[leg].turn.map_or(rows, |turn| turn.of(self.split.n, Parity::Odd, rows));
        ProbeRows { rows, weights: [0, 1, 2].map(weight) }
    }
}

impl Ranking {
    fn rank_of(&self, band: &Scope) -> Rank {
        self.legs[band.legs.start].rank
    }

    /// On an odd board, whether an even set is its own flip.
    fn flip_ties(&self, set: Set) -> u16 {
        u16::from(self.split.n % 2 == 1 && set == set.flip(Parity::Even.lines(self.split.n)))
    }

    /// On an even board, whether an odd set ranks as high as the band's rows.
    fn odd_ties(&self, band: &Scope, place: usize) -> u16 {
        u16::from(self.split.n.is_multiple_of(2) && self.even[place].rank == self.rank_of(band))
    }
}
