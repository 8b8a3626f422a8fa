//! The work plan: which cells stand for the whole board under its eight symmetries, with what weights, and
//! how they fall into numbered units.
//!
//! Journals depend on everything here, so it is mathematics alone and must never change.
//! `docs/journal-format.md` gives the definition in full.

use std::ops::Range;

use super::geometry::{Parity, Set};
use super::ranking::{Rank, Ranking, Turn};
use super::tile::{ColumnSet, Probing, Split, Tile};

/// Subtotals are kept in thirds, since a cell that ties three ways weighs 8 / 3.
pub(crate) const THIRDS: u128 = 3;

/// A unit's number in its board's plan.
pub(crate) type UnitId = u32;

/// The units that share a split and their sets of even rows, and so their lanes.
#[derive(Clone, Debug)]
pub(crate) struct Band {
    ranking: usize,
    /// Its places among the ranking's even rows. Several make a path.
    legs: Range<usize>,
    rank: Rank,
    /// How many even sets rank no higher than its rows.
    even_sets: usize,
    /// How many odd sets are in play.
    odd_sets: usize,
    pub(crate) split: Split,
    pub(crate) units: Range<UnitId>,
}

/// One set of a band's even rows, with the odd rows that a unit gives it.
pub(crate) struct Leg {
    pub(crate) rows: Set,
    pub(crate) probings: Vec<Probing>,
}

#[derive(Clone)]
pub(crate) struct Plan {
    n: u32,
    rankings: Vec<Ranking>,
    bands: Vec<Band>,
}

/// The most even row sets in a band, and the most odd ones in a unit: enough to pay for its lanes and keep
/// journals small, and few enough that small boards have many units and the largest have short ones.
fn unit_shape(split: Split) -> (usize, usize) {
    match split.n {
        26 | 28 if split.turns() => (split.n as usize / 2, 6),
        30.. if split.turns() => (split.n as usize / 2, 2),
        24..=29 => (1, 32),
        30 => (1, 8),
        _ => (1, 16),
    }
}

/// The most probings whose tables a unit keeps at once.
pub(crate) fn most_shelves(split: Split) -> usize {
    match unit_shape(split) {
        (1, _) => 1,
        (_, probings) => probings,
    }
}

impl Plan {
    pub(crate) fn new(n: u32) -> Self {
        let half = Parity::Even.lines(n);
        let sizes = if n.is_multiple_of(2) { 0..=half / 2 } else { 1..=half };
        let rankings: Vec<_> = sizes.map(|even_rows| Ranking::new(Split { n, even_rows })).collect();
        let mut bands: Vec<Band> = Vec::new();
        for (index, ranking) in rankings.iter().enumerate() {
            let ((most_legs, unit_size), mut end) = (unit_shape(ranking.split), 0);
            for path in ranking.rows.chunk_by(|a, b| a.rank == b.rank).flat_map(|rows| rows.chunks(most_legs))
            {
                let (legs, rank) = (end..end + path.len(), path[0].rank);
                let even_sets = ranking.even.partition_point(|&(_, other)| other <= rank);
                let odd_sets = if n.is_multiple_of(2) { even_sets } else { ranking.odd.len() };
                let first = bands.last().map_or(0, |band| band.units.end);
                let units = first..first + odd_sets.div_ceil(unit_size) as UnitId;
                end = legs.end;
                bands.push(Band {
                    ranking: index,
                    legs,
                    rank,
                    even_sets,
                    odd_sets,
                    split: ranking.split,
                    units,
                });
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
                format!("{} {} {}\n", band.split.even_rows, self.first_rows(band).0, band.units.len())
                    .as_bytes(),
            );
        }
        hasher.finalize()
    }

    /// The cells of the first leg of a band, for any of its odd row sets.
    pub(crate) fn area(&self, band: &Band) -> Area {
        let ranking = &self.rankings[band.ranking];
        let even = ranking.even[..band.even_sets]
            .iter()
            .map(|&(set, rank)| ColumnSet { set, ties: u16::from(rank == band.rank) + self.flip_ties(set) });
        let odd = (0..band.odd_sets)
            .map(|place| ColumnSet { set: ranking.odd[place], ties: self.odd_ties(band, place) });
        Area { n: self.n, even_rows: self.first_rows(band), columns: [even.collect(), odd.collect()] }
    }

    fn first_rows(&self, band: &Band) -> Set {
        self.rankings[band.ranking].rows[band.legs.start].set
    }

    /// The rows of a unit of `band`.
    pub(crate) fn legs(&self, band: &Band, unit: UnitId) -> impl Iterator<Item = Leg> {
        let rows = self.rankings[band.ranking].rows[band.legs.clone()].iter();
        rows.map(move |rows| Leg { rows: rows.set, probings: self.turned_probings(band, unit, rows.turn) })
    }

    /// The odd row sets of the first leg of a unit of `band`.
    pub(crate) fn probings(&self, band: &Band, unit: UnitId) -> Vec<Probing> {
        self.turned_probings(band, unit, self.rankings[band.ranking].rows[band.legs.start].turn)
    }

    /// Odd row sets are dealt to a band's units one after another, so that these cost alike.
    fn turned_probings(&self, band: &Band, unit: UnitId, turn: Option<Turn>) -> Vec<Probing> {
        let probing = |place: usize| {
            let weight = |column_ties: u16| match self.n {
                // The mirror fixes the empty board's one cell as well.
                0 => 3,
                n if n % 2 == 0 => 24 / u32::from(1 + self.odd_ties(band, place) + column_ties),
                _ => 24 >> (self.flip_ties(self.first_rows(band)) + column_ties),
            };
            let rows = self.rankings[band.ranking].odd[place];
            let rows = turn.map_or(rows, |turn| turn.of(self.n, Parity::Odd, rows));
            Probing { rows, weights: [0, 1, 2].map(weight) }
        };
        band.places(unit).map(probing).collect()
    }

    /// On an odd board, whether an even set is its own flip.
    fn flip_ties(&self, set: Set) -> u16 {
        u16::from(self.n % 2 == 1 && set == set.flip(Parity::Even.lines(self.n)))
    }

    /// On an even board, whether an odd set ranks as high as the band's rows.
    fn odd_ties(&self, band: &Band, place: usize) -> u16 {
        u16::from(self.n.is_multiple_of(2) && self.rankings[band.ranking].even[place].1 == band.rank)
    }
}

impl Band {
    fn places(&self, unit: UnitId) -> impl ExactSizeIterator<Item = usize> {
        ((unit - self.units.start) as usize..self.odd_sets).step_by(self.units.len())
    }

    /// Those of all its legs.
    pub(crate) fn probings_in(&self, unit: UnitId) -> usize {
        self.legs() * self.places(unit).len()
    }

    pub(crate) fn legs(&self) -> usize {
        self.legs.len()
    }

    /// Whether its units are summed as paths, even if it has but one leg.
    pub(crate) fn is_path(&self) -> bool {
        unit_shape(self.split).0 > 1
    }

    pub(crate) fn column_sets(&self) -> [usize; 2] {
        [self.even_sets, self.odd_sets]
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
            let mut sets = Vec::from_iter(Set::all(parity.lines(n), rows[parity as usize].len()));
            sets.sort_by_cached_key(|set| set.ring(parity.lines(n)));
            sets.into_iter().map(|set| ColumnSet { set, ties: 0 }).collect()
        });
        let probing = Probing { rows: rows[1], weights: [1; 3] };
        (rows[0].len() == rows[1].len() + n % 2).then_some((Self { n, even_rows: rows[0], columns }, probing))
    }

    /// The whole area, with its even rows held.
    pub(crate) fn whole(&self) -> Tile<'_> {
        let columns = [&self.columns[0][..], &self.columns[1][..]];
        let is_folded = Split { n: self.n, even_rows: self.even_rows.len() }.folds();
        Tile {
            n: self.n,
            held_parity: Parity::Even,
            held_rows: self.even_rows,
            columns,
            pin: None,
            is_folded,
        }
    }
}
