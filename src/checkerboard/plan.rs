//! The work plan: which cells stand for the whole board under its eight symmetries, with what weights, and
//! how they fall into numbered units.
//!
//! Journals depend on everything here, so it is mathematics alone and must never change.
//! `docs/journal-format.md` gives the definition in full.

use std::ops::Range;

use super::geometry::{Parity, Set};
use super::tile::{ColumnSet, Probing, Split, Tile};

/// Subtotals are kept in thirds, since a cell that ties three ways weighs 8 / 3.
pub(crate) const THIRDS: u128 = 3;

/// A unit's number in its board's plan.
pub(crate) type UnitId = u32;

/// The sets of one split, by rising rank.
#[derive(Clone)]
struct Ranking {
    split: Split,
    /// The even sets that stand for their images, each with its rank.
    even: Vec<(Set, Set)>,
    odd: Vec<Set>,
}

/// The units that share a split and their even rows, and so their lanes.
#[derive(Clone, Debug)]
pub(crate) struct Band {
    ranking: usize,
    rows: Set,
    /// How many even sets rank no higher than `rows`.
    even_sets: usize,
    /// How many odd sets are in play.
    odd_sets: usize,
    pub(crate) split: Split,
    pub(crate) units: Range<UnitId>,
}

#[derive(Clone)]
pub(crate) struct Plan {
    n: u32,
    rankings: Vec<Ranking>,
    bands: Vec<Band>,
}

/// The most odd row sets in a unit: enough to pay for its lanes and keep journals small, and few enough
/// that small boards have many units and the largest have short ones.
fn unit_size(n: u32) -> usize {
    match n {
        24..=29 => 32,
        30 => 8,
        _ => 16,
    }
}

impl Plan {
    pub(crate) fn new(n: u32) -> Self {
        let half = Parity::Even.lines(n);
        let sizes = if n.is_multiple_of(2) { 0..=half / 2 } else { 1..=half };
        let rankings: Vec<_> = sizes.map(|even_rows| Ranking::new(Split { n, even_rows })).collect();
        let mut bands: Vec<Band> = Vec::new();
        for (index, ranking) in rankings.iter().enumerate() {
            for &(rows, _) in ranking.even.iter().filter(|(set, rank)| set == rank) {
                let even_sets = ranking.even.partition_point(|&(_, rank)| rank <= rows);
                let odd_sets = if n.is_multiple_of(2) { even_sets } else { ranking.odd.len() };
                let first = bands.last().map_or(0, |band| band.units.end);
                let units = first..first + odd_sets.div_ceil(unit_size(n)) as UnitId;
                bands.push(Band { ranking: index, rows, even_sets, odd_sets, split: ranking.split, units });
            }
        }
        Self { n, rankings, bands }
    }

    pub(crate) fn n(&self) -> u32 {
        self.n
    }

    pub(crate) fn units(&self) -> UnitId {
        self.bands.last().map_or(0, |band| band.units.end)
    }

    pub(crate) fn bands(&self) -> &[Band] {
        &self.bands
    }

    pub(crate) fn band_of(&self, unit: UnitId) -> &Band {
        &self.bands[self.bands.partition_point(|band| band.units.end <= unit)]
    }

    /// The bands that hold `units`.
    pub(crate) fn bands_of(&self, units: Range<UnitId>) -> &[Band] {
        let first = self.bands.partition_point(|band| band.units.end <= units.start);
        &self.bands[first..self.bands.partition_point(|band| band.units.start < units.end)]
    }

    /// A checksum of the plan's shape, so that a journal of another plan is known at once.
    pub(crate) fn identity(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for band in &self.bands {
            hasher.update(
                format!("{} {} {}\n", band.split.even_rows, band.rows.0, band.units.len()).as_bytes(),
            );
        }
        hasher.finalize()
    }

    /// The cells of a band, for any of its odd row sets.
    pub(crate) fn area(&self, band: &Band) -> Area {
        let ranking = &self.rankings[band.ranking];
        let even = ranking.even[..band.even_sets]
            .iter()
            .map(|&(set, rank)| ColumnSet { set, ties: u16::from(rank == band.rows) + self.flip_ties(set) });
        let odd = (0..band.odd_sets)
            .map(|place| ColumnSet { set: ranking.odd[place], ties: self.odd_ties(band, place) });
        Area { n: self.n, even_rows: band.rows, columns: [even.collect(), odd.collect()] }
    }

    /// The odd row sets of a unit of `band`. They are dealt to its units in turn, so that these cost alike.
    pub(crate) fn probings(&self, band: &Band, unit: UnitId) -> Vec<Probing> {
        let probing = |place: usize| {
            let weight = |column_ties: u16| match self.n {
                // The mirror fixes the empty board's one cell as well.
                0 => 3,
                n if n % 2 == 0 => 24 / u32::from(1 + self.odd_ties(band, place) + column_ties),
                _ => 24 >> (self.flip_ties(band.rows) + column_ties),
            };
            Probing { rows: self.rankings[band.ranking].odd[place], weights: [0, 1, 2].map(weight) }
        };
        band.places(unit).map(probing).collect()
    }

    /// On an odd board, whether an even set is its own flip.
    fn flip_ties(&self, set: Set) -> u16 {
        u16::from(self.n % 2 == 1 && set == set.flip(Parity::Even.lines(self.n)))
    }

    /// On an even board, whether an odd set ranks as high as the band's rows.
    fn odd_ties(&self, band: &Band, place: usize) -> u16 {
        u16::from(self.n.is_multiple_of(2) && self.rankings[band.ranking].even[place].1 == band.rows)
    }
}

impl Band {
    fn places(&self, unit: UnitId) -> impl ExactSizeIterator<Item = usize> {
        ((unit - self.units.start) as usize..self.odd_sets).step_by(self.units.len())
    }

    pub(crate) fn probings_in(&self, unit: UnitId) -> usize {
        self.places(unit).len()
    }

    pub(crate) fn column_sets(&self) -> [usize; 2] {
        [self.even_sets, self.odd_sets]
    }
}

impl Ranking {
    fn new(split: Split) -> Self {
        let Split { n, even_rows } = split;
        let half = Parity::Even.lines(n);
        let sets = Set::all(half, even_rows);
        if n % 2 == 1 {
            let even = sets.filter(|&set| set <= set.flip(half)).map(|set| (set, set)).collect();
            return Self { split, even, odd: Set::all(half - 1, even_rows - 1).collect() };
        }
        let rank = |set: Set| if 2 * even_rows == half { set.min(set.complement(half)) } else { set };
        let mut even: Vec<_> = sets.map(|set| (set, rank(set))).collect();
        even.sort_unstable_by_key(|&(set, rank)| (rank, set));
        Self { split, odd: even.iter().map(|(set, _)| set.flip(half)).collect(), even }
    }
}

/// All the cells of one set of even rows, for any odd rows.
pub(crate) struct Area {
    n: u32,
    even_rows: Set,
    columns: [Vec<ColumnSet>; 2],
}

impl Area {
    /// The cells of one term, with no symmetry, or `None` when its rows leave no columns to match them.
    pub(crate) fn of_term(n: u32, rows: u32) -> Option<(Self, Probing)> {
        let rows = [Parity::Even, Parity::Odd].map(|parity| Set::from_mask(rows, parity));
        let columns = [Parity::Even, Parity::Odd].map(|parity| {
            Set::all(parity.lines(n), rows[parity as usize].len())
                .map(|set| ColumnSet { set, ties: 0 })
                .collect()
        });
        let probing = Probing { rows: rows[1], weights: [1; 3] };
        (rows[0].len() == rows[1].len() + n % 2).then_some((Self { n, even_rows: rows[0], columns }, probing))
    }

    /// The whole area, with its even rows held.
    pub(crate) fn whole(&self) -> Tile<'_> {
        let columns = [&self.columns[0][..], &self.columns[1][..]];
        Tile { n: self.n, held_parity: Parity::Even, held_rows: self.even_rows, columns, pin: None }
    }
}
