//! The cells that stand for a split under all eight symmetries: those whose even rows rank highest.

use super::cells::{Dealt, Scope, SplitCells};
use super::layout::Layout;
use super::ranking::{Rank, Ranked, Ranking};
use crate::checkerboard::board::{ColumnSet, Parity, ProbeRows, Set};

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
