//! The steps of the join in their order, for one instruction set and one width of cell.

use std::sync::Arc;

use super::fold::Fold;
use super::geometry::{Parity, Set};
use super::image::Part;
use super::lanes::{Lanes, Scratch};
use super::lookup::Lookup;
use super::pairs::PairTables;
use super::probes::{ProbeSource, SharedProbes};
use super::room;
use super::runs::Runs;
use super::shape::Shape;
use super::shelf::Shelf;
use super::sieve::Sieve;
use super::table::{Cell, Table};
use super::tally::Tally;
use super::tile::{Probing, Tile};
use super::weights;
use crate::schedule::{Monitor, Stopped};
use crate::simd::JoinOps;

pub(super) struct Tables<C> {
    /// The colour that was last tallied.
    counts: Table<C>,
    /// The cheap colour's counts times their weights. Those of pooled tiles lie side by side.
    weighted: Table<C>,
    shelves: Vec<Shelf<C>>,
}

impl<C: Cell> Tables<C> {
    pub(super) fn new() -> Self {
        Self { counts: Table::new(), weighted: Table::new(), shelves: Vec::new() }
    }

    /// Gives up the shelves' memory to other tables.
    pub(super) fn clear_shelves(&mut self) {
        self.shelves.clear();
    }
}

pub(super) struct BitSliced<S: JoinOps> {
    simd: S,
    /// By tile and colour. Pooled lanes are with the first tile.
    lanes: Vec<[Lanes<S>; 2]>,
    scratch: Scratch,
    fold: Fold,
    source: ProbeSource,
    sieve: Sieve,
    pairs: PairTables<S>,
    runs: Runs,
    tally: Tally<S>,
    lookup: Box<Lookup<S>>,
}

impl<S: JoinOps> BitSliced<S> {
    pub(super) fn new(simd: S, shared: Arc<SharedProbes>) -> Self {
        Self {
            simd,
            lanes: Vec::new(),
            scratch: Scratch::default(),
            fold: Fold::default(),
            source: ProbeSource::new(shared),
            sieve: Sieve::default(),
            pairs: PairTables::new(),
            runs: Runs::default(),
            tally: Tally::new(),
            lookup: Lookup::new(),
        }
    }

    pub(super) fn hold(
        &mut self,
        colour: Parity,
        tiles: &[Tile],
        monitor: &Monitor,
    ) -> Result<bool, Stopped> {
        let together = if tiles[0].split().is_dense(colour) { 1 } else { tiles.len() };
        let mut places = tiles.chunks(together).enumerate();
        places.try_fold(false, |is_new, (place, tiles)| {
            Ok(self.hold_at(place, colour, tiles, monitor)? | is_new)
        })
    }

    fn hold_at(
        &mut self,
        place: usize,
        colour: Parity,
        tiles: &[Tile],
        monitor: &Monitor,
    ) -> Result<bool, Stopped> {
        self.lanes.resize_with(self.lanes.len().max(place + 1), || [Lanes::new(), Lanes::new()]);
        let lanes = &mut self.lanes[place][colour as usize];
        if lanes.holds(tiles, colour) || !tiles[0].split().is_possible() {
            return Ok(false);
        }
        let (shape, buffers) =
            (Shape::of::<S>(&tiles[0], colour), (&mut self.scratch, &mut self.source.lister));
        lanes.fill(self.simd, (tiles, colour), shape, buffers, monitor).map(|()| true)
    }

    /// As [`Join::sums`](super::join::Join::sums), for lanes that are held. With `None`, the cells are too narrow.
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
        }
        let sum = |(place, (tile, probing)): (usize, (&Tile, &Option<Probing>))| match *probing {
            Some(probing) => self.sum_by_tallies(tables, 0, (place, tile), probing, monitor),
            None => Ok(Some(0)),
        };
        tiles.iter().zip(probings).enumerate().map(sum).collect()
    }

    /// The cheap colour's table and its common weight. With `None`, the cells are too narrow.
    pub(super) fn weighted<C: Cell>(
        &mut self,
        Tables { counts, .. }: &mut Tables<C>,
        tile: &Tile,
        probing: Probing,
        monitor: &Monitor,
    ) -> Result<Option<(Table<C>, u32)>, Stopped> {
        let (cheap, mut weighted) = (tile.split().cheap(), Table::new());
        self.tally(counts, cheap, (0, tile), probing, monitor)?;
        weighted.reshape(tile.held_columns(cheap).len(), counts.stride());
        Ok(weights::weigh(self.simd, counts, (tile, probing), (&mut weighted, 0))
            .map(|common| (weighted, common)))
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
                    self.tally(table, colour, (place, tile), probing, monitor)?;
                    return Ok(!table.is_saturated(simd));
                }
                self.tally(counts, cheap, (place, tile), probing, monitor)?;
                table.reshape(tile.held_columns(cheap).len(), counts.stride());
                Ok(weights::weigh(simd, counts, (tile, probing), (table, 0)).is_some())
            })?;
            if !is_exact {
                return Ok(None);
            }
        }
        let [cheap, costly] = [cheap, cheap.other()].map(|colour| shelf.table(colour));
        Ok(Some(if tile.is_folded {
            self.fold.dot(simd, tile, probing.weights, [cheap, costly])
        } else {
            u128::from(weights::factors(tile, probing).0) * cheap.dot_transposed(simd, costly)
        }))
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
        let label_bits = self.lanes[0][cheap.other() as usize].label_bits;
        let columns = ((tiles.len() - 1) << label_bits) + widest.held_columns(cheap.other()).len();
        weighted.reshape(widest.held_columns(cheap).len(), columns);
        let mut commons = vec![0; tiles.len()];
        for (place, (tile, &probing)) in tiles.iter().zip(probings).enumerate() {
            // With a common weight of 0, it does not matter what a tile's columns hold.
            let Some(probing) = probing else { continue };
            self.tally(counts, cheap, (place, tile), probing, monitor)?;
            let Some(common) = weights::weigh(simd, counts, (tile, probing), (weighted, place << label_bits))
            else {
                return Ok(None);
            };
            commons[place] = common;
        }
        let mut sums = vec![0; tiles.len()];
        self.look_up(weighted, tiles, probings, &mut sums, monitor)?;
        Ok(Some(sums.into_iter().zip(commons).map(|(sum, common)| sum * u128::from(common)).collect()))
    }

    /// Fills a colour's table: a row for each column set of its lanes, a column for each of its probes'.
    /// The colours take opposite column sets, so unless they are folded, each table is the other's transposed.
    fn tally<C: Cell>(
        &mut self,
        table: &mut Table<C>,
        colour: Parity,
        (place, tile): (usize, &Tile),
        probing: Probing,
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        let (simd, lanes, quarter) =
            (self.simd, &self.lanes[place][colour as usize], tile.probing(colour, probing));
        self.pairs.start(quarter);
        for tree in &lanes.trees {
            let sets = tree.part.probe_sets(tile, colour);
            if tree.part == Part::all(tile)[0] {
                table.reset(tile.held_columns(colour).len(), sets.len());
            }
            // Boards whose probes are shared have too few lanes for a sieve to pay.
            if let Some(runs) = self.source.shared_runs(simd, quarter, &sets) {
                self.tally.meet(
                    simd,
                    (lanes, tree.blocks.clone()),
                    (runs, sets.len()),
                    &mut self.pairs,
                    table,
                );
                continue;
            }
            let probes = self.source.list(simd, quarter, &sets, Some, monitor)?;
            self.sieve.run(simd, &tree.nodes, probes, monitor, &mut |blocks, survivors| {
                simd.enable(
                    #[inline(always)]
                    || self.runs.fill::<S>(survivors.queens, sets.len(), survivors.avoided),
                );
                self.tally.meet(simd, (lanes, blocks), (&self.runs, sets.len()), &mut self.pairs, table);
            })?;
        }
        monitor.check()
    }

    /// Adds to each tile's sum the cheap colour's cell for each placement of the costly colour.
    pub(super) fn look_up<C: Cell>(
        &mut self,
        table: &Table<C>,
        tiles: &[Tile],
        probings: &[Option<Probing>],
        sums: &mut [u128],
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        let (widest, Some(&probing)) = (&tiles[tiles.len() - 1], probings.iter().flatten().next()) else {
            return Ok(());
        };
        assert!(probings.iter().flatten().all(|other| other.rows == probing.rows));
        let costly = widest.split().cheap().other();
        let (lanes, quarter) = (&self.lanes[0][costly as usize], widest.probing(costly, probing));
        let need = if tiles.len() == 1 { room::needed(&Tile { pin: None, ..*widest }, probing) } else { 0 };
        let sets = Vec::from_iter(widest.sets_of(quarter));
        self.pairs.start(quarter);
        let needed = |set: Set| match widest.pin {
            _ if !room::is_given(quarter, set, need) => None,
            Some(pin) => set.contains(pin.column).then(|| set.without(pin.column)),
            None => Some(set),
        };
        let probes = self.source.list(self.simd, quarter, &sets, needed, monitor)?;
        self.sieve.run(self.simd, &lanes.trees[0].nodes, probes, monitor, &mut |blocks, survivors| {
            self.lookup.meet(self.simd, (lanes, blocks), survivors, &mut self.pairs, table, sums);
        })
    }
}
