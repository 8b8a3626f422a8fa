//! The plan of journal format 1.

use std::ops::Range;

use super::layout::Layout;
use super::ranking::{Leg, Rank, Ranked, Ranking};
use crate::checkerboard::board::{ColumnSet, Parity, ProbeRows, Set, Split};

/// Subtotals are kept in thirds, since a cell that ties three ways weighs 8 / 3.
pub(crate) const THIRDS: u128 = 3;

/// A unit's number in its board's plan.
pub(crate) type UnitId = u32;

/// The units that share a split and their sets of even rows, and so their lanes.
#[derive(Clone, Debug)]
pub(crate) struct Band {
    ranking: usize,
    /// Its places among the ranking's legs.
    legs: Range<usize>,
    rank: Rank,
    /// How many even sets rank no higher than its rows.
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

impl Plan {
    pub(crate) fn new(n: u32) -> Self {
        Self::in_layout(n, Layout::of(n))
    }

    pub(crate) fn in_layout(n: u32, layout: Layout) -> Self {
        // The mirror of an even board swaps the colours, so half of its splits stand for the others.
        let splits = Split::all(n).filter(|split| n % 2 == 1 || split.even_rows <= n / 4);
        let rankings = Vec::from_iter(splits.map(|split| Ranking::new(split, layout.is_turned(split))));
        let mut bands: Vec<Band> = Vec::new();
        for (index, ranking) in rankings.iter().enumerate() {
            let (split, mut end) = (ranking.split, 0);
            let families = ranking.legs.chunk_by(|a, b| a.rank == b.rank);
            for own in families.flat_map(|family| family.chunks(layout.legs_per_band(split))) {
                let (legs, rank) = (end..end + own.len(), own[0].rank);
                let even_sets = ranking.even.partition_point(|even| even.rank <= rank);
                let odd_sets = if n.is_multiple_of(2) { even_sets } else { ranking.odd.len() };
                let first = bands.last().map_or(0, |band| band.units.end);
                let units = first..first + odd_sets.div_ceil(layout.rows_per_unit(split)) as UnitId;
                end = legs.end;
                bands.push(Band { ranking: index, legs, rank, even_sets, odd_sets, split, units });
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
    #[cfg(test)]
    pub(crate) fn bands_of(&self, units: Range<UnitId>) -> &[Band] {
        let first = self.bands.partition_point(|band| band.units.end <= units.start);
        &self.bands[first..self.bands.partition_point(|band| band.units.start < units.end)]
    }

    /// A checksum of the bands, so that a journal of another plan is known at once.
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

    /// The sets of even columns and of odd columns that all the cells of a band are on.
    pub(crate) fn columns(&self, band: &Band) -> [Vec<ColumnSet>; 2] {
        let ranking = &self.rankings[band.ranking];
        let even = ranking.even[..band.even_sets].iter().map(|&Ranked { set, rank }| ColumnSet {
            set,
            ties: u16::from(rank == band.rank) + self.flip_ties(set),
        });
        let odd = (0..band.odd_sets)
            .map(|place| ColumnSet { set: ranking.odd[place], ties: self.odd_ties(band, place) });
        [even.collect(), odd.collect()]
    }

    fn legs(&self, band: &Band) -> &[Leg] {
        &self.rankings[band.ranking].legs[band.legs.clone()]
    }

    fn first_rows(&self, band: &Band) -> Set {
        self.legs(band)[0].set
    }

    /// The even rows of each leg.
    pub(crate) fn even_rows(&self, band: &Band) -> Vec<Set> {
        self.legs(band).iter().map(|leg| leg.set).collect()
    }

    /// For each leg, the odd rows that a unit of `band` gives it.
    pub(crate) fn odd_rows(&self, band: &Band, unit: UnitId) -> Vec<Vec<ProbeRows>> {
        let of_leg = |leg: &Leg| band.places(unit).map(|place| self.odd_rows_at(band, leg, place)).collect();
        self.legs(band).iter().map(of_leg).collect()
    }

    fn odd_rows_at(&self, band: &Band, leg: &Leg, place: usize) -> ProbeRows {
        let weight = |column_ties: u16| match self.n {
            // The mirror fixes the empty board's one cell as well.
            0 => 3,
            n if n % 2 == 0 => 24 / u32::from(1 + self.odd_ties(band, place) + column_ties),
            _ => 24 >> (self.flip_ties(self.first_rows(band)) + column_ties),
        };
        let rows = self.rankings[band.ranking].odd[place];
        let rows = leg.turn.map_or(rows, |turn| turn.of(self.n, Parity::Odd, rows));
        ProbeRows { rows, weights: [0, 1, 2].map(weight) }
    }

    /// On an odd board, whether an even set is its own flip.
    fn flip_ties(&self, set: Set) -> u16 {
        u16::from(self.n % 2 == 1 && set == set.flip(Parity::Even.lines(self.n)))
    }

    /// On an even board, whether an odd set ranks as high as the band's rows.
    fn odd_ties(&self, band: &Band, place: usize) -> u16 {
        u16::from(self.n.is_multiple_of(2) && self.rankings[band.ranking].even[place].rank == band.rank)
    }
}

impl Band {
    /// Odd row sets are dealt to the units one after another, so that these cost alike.
    fn places(&self, unit: UnitId) -> impl ExactSizeIterator<Item = usize> {
        ((unit - self.units.start) as usize..self.odd_sets).step_by(self.units.len())
    }

    /// The sets of odd rows that a unit gives all the legs together.
    pub(crate) fn rows_in(&self, unit: UnitId) -> usize {
        self.legs() * self.places(unit).len()
    }

    pub(crate) fn legs(&self) -> usize {
        self.legs.len()
    }

    /// How many sets of even columns it has, and of odd columns.
    pub(crate) fn column_sets(&self) -> [usize; 2] {
        [self.even_sets, self.odd_sets]
    }
}
