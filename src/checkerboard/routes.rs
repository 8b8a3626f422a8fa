//! The three routes from the steps of the join to a tile's sum. Each returns `None` if the cells are too narrow.

use super::shelf::Shelf;
use super::sliced::{BitSliced, common_probing};
use super::table::{Cell, Table};
use super::tile::{Probing, Tile};
use super::weights::{self, AnyTable, Weighted};
use crate::schedule::{Monitor, Stopped};
use crate::simd::JoinOps;

pub(super) struct Tables<C> {
    /// The cheap colour's counts for one tile.
    counts: Table<C>,
    /// The cheap colour's counts times their weights. For lookups, those of pooled tiles lie side by side.
    weighted: Table<C>,
    /// The costly colour's counts, with those of pooled tiles one below another.
    pooled: Table<C>,
    /// For turned splits.
    shelves: Vec<Shelf<C>>,
}

impl<C: Cell> Tables<C> {
    pub(super) fn new() -> Self {
        Self { counts: Table::new(), weighted: Table::new(), pooled: Table::new(), shelves: Vec::new() }
    }

    /// Gives up the shelves' memory to other tables.
    pub(super) fn clear_shelves(&mut self) {
        self.shelves.clear();
    }
}

impl<S: JoinOps> BitSliced<S> {
    /// As [`Join::sums`](super::join::Join::sums), for lanes that are held.
    pub(super) fn sums<C: Cell>(
        &mut self,
        tables: &mut Tables<C>,
        tiles: &[Tile],
        probings: &[Option<Probing>],
        monitor: &Monitor,
    ) -> Result<Option<Vec<u128>>, Stopped> {
        let split = tiles[0].split();
        if !split.is_dense(split.cheap().other()) {
            return self.sums_by_lookup(tables, tiles, probings, monitor);
        } else if split.pools(split.cheap().other()) {
            return self.sums_by_pooled_tally(tables, tiles, probings, monitor);
        }
        let sum = |(place, (tile, probing)): (usize, (&Tile, &Option<Probing>))| match *probing {
            Some(probing) => self.sum_by_tallies(tables, 0, (place, tile), probing, monitor),
            None => Ok(Some(0)),
        };
        tiles.iter().zip(probings).enumerate().map(sum).collect()
    }

    /// The cheap colour's table, to be kept for lookups.
    pub(super) fn weighted<C: Cell>(
        &mut self,
        Tables { counts, .. }: &mut Tables<C>,
        tile: &Tile,
        probing: Probing,
        monitor: &Monitor,
    ) -> Result<Option<Weighted>, Stopped>
    where
        Table<C>: Into<AnyTable>,
    {
        let mut weighted = Table::new();
        let common = self.weigh([counts, &mut weighted], (0, tile), probing, monitor)?;
        Ok(common.map(|common| Weighted { cells: weighted.into(), common }))
    }

    /// Tallies each colour whose table is not on the `shelf`, and takes the dot product.
    pub(super) fn sum_by_tallies<C: Cell>(
        &mut self,
        Tables { counts, shelves, .. }: &mut Tables<C>,
        shelf: usize,
        (place, tile): (usize, &Tile),
        probing: Probing,
        monitor: &Monitor,
    ) -> Result<Option<u128>, Stopped> {
        shelves.resize_with(shelves.len().max(shelf + 1), Shelf::new);
        let (simd, cheap, shelf) = (self.simd, tile.split().cheap(), &mut shelves[shelf]);
        for colour in [cheap, cheap.other()] {
            let is_exact = shelf.stock(colour, (tile, probing), |table| {
                self.hold_at(place, colour, &[*tile], monitor)?;
                if colour != cheap || tile.is_folded {
                    self.tally(table, colour, (place, &[*tile]), probing, monitor)?;
                    return Ok(!table.is_saturated(simd));
                }
                Ok(self.weigh([counts, table], (place, tile), probing, monitor)?.is_some())
            })?;
            if !is_exact {
                return Ok(None);
            }
        }
        let [cheap, costly] = [cheap, cheap.other()].map(|colour| shelf.table(colour));
        Ok(Some(if tile.is_folded {
            self.fold.dot(simd, tile, probing.weights, [cheap, costly])
        } else {
            u128::from(weights::factors(tile, probing).0) * cheap.dot_transposed(simd, costly, 0)
        }))
    }

    /// Tallies the costly colour for all tiles at once, and takes its dot product with each one's cheap colour.
    fn sums_by_pooled_tally<C: Cell>(
        &mut self,
        Tables { counts, weighted, pooled, .. }: &mut Tables<C>,
        tiles: &[Tile],
        probings: &[Option<Probing>],
        monitor: &Monitor,
    ) -> Result<Option<Vec<u128>>, Stopped> {
        let (costly, mut sums) = (tiles[0].split().cheap().other(), vec![0; tiles.len()]);
        let Some(probing) = common_probing(probings) else { return Ok(Some(sums)) };
        self.tally(pooled, costly, (0, tiles), probing, monitor)?;
        if pooled.is_saturated(self.simd) {
            return Ok(None);
        }
        for (place, (tile, &probing)) in tiles.iter().zip(probings).enumerate() {
            let Some(probing) = probing else { continue };
            let Some(common) = self.weigh([counts, weighted], (place, tile), probing, monitor)? else {
                return Ok(None);
            };
            let first_row = self.first_label(costly, place);
            sums[place] = u128::from(common) * weighted.dot_transposed(self.simd, pooled, first_row);
        }
        Ok(Some(sums))
    }

    /// Tallies the cheap colour, and sums its cell for each placement of the costly one.
    fn sums_by_lookup<C: Cell>(
        &mut self,
        Tables { counts, weighted, .. }: &mut Tables<C>,
        tiles: &[Tile],
        probings: &[Option<Probing>],
        monitor: &Monitor,
    ) -> Result<Option<Vec<u128>>, Stopped> {
        let (simd, cheap, widest) = (self.simd, tiles[0].split().cheap(), &tiles[tiles.len() - 1]);
        let columns =
            self.first_label(cheap.other(), tiles.len() - 1) + widest.held_columns(cheap.other()).len();
        weighted.reshape(widest.held_columns(cheap).len(), columns);
        let mut commons = vec![0; tiles.len()];
        for (place, (tile, &probing)) in tiles.iter().zip(probings).enumerate() {
            // With a common weight of 0, it does not matter what a tile's columns hold.
            let Some(probing) = probing else { continue };
            self.tally(counts, cheap, (place, &[*tile]), probing, monitor)?;
            let Some(common) = weights::weigh(
                simd,
                counts,
                (tile, probing),
                (weighted, self.first_label(cheap.other(), place)),
            ) else {
                return Ok(None);
            };
            commons[place] = common;
        }
        let mut sums = vec![0; tiles.len()];
        self.look_up(weighted, tiles, probings, &mut sums, monitor)?;
        Ok(Some(sums.into_iter().zip(commons).map(|(sum, common)| sum * u128::from(common)).collect()))
    }
}
