//! The steps of the join, for one instruction set and one width of cell.

use std::sync::Arc;

use super::fold::Fold;
use super::geometry::{Parity, Set};
use super::lanes::{Lanes, Scratch};
use super::lookup::Lookup;
use super::pairs::PairTables;
use super::probes::{ProbeSource, SharedProbes};
use super::room;
use super::runs::Runs;
use super::shape::Shape;
use super::sieve::Sieve;
use super::table::{Cell, Table};
use super::tally::Tally;
use super::tile::{Probing, Tile};
use super::weights;
use crate::schedule::{Monitor, Stopped};
use crate::simd::JoinOps;

pub(super) struct BitSliced<S: JoinOps> {
    pub(super) simd: S,
    /// By tile and colour. Pooled lanes are with the first tile.
    lanes: Vec<[Lanes<S>; 2]>,
    scratch: Scratch,
    pub(super) fold: Fold,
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
        let together = if tiles[0].split().pools(colour) { tiles.len() } else { 1 };
        let mut places = tiles.chunks(together).enumerate();
        places.try_fold(false, |is_new, (place, tiles)| {
            Ok(self.hold_at(place, colour, tiles, monitor)? | is_new)
        })
    }

    pub(super) fn hold_at(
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
        let (shape, buffers) = (Shape::of::<S>(tiles, colour), (&mut self.scratch, &mut self.source.lister));
        lanes.fill(self.simd, (tiles, colour), shape, buffers, monitor).map(|()| true)
    }

    /// Where a pooled tile's column sets start in a table, by its place.
    pub(super) fn first_label(&self, colour: Parity, place: usize) -> usize {
        place << self.lanes[0][colour as usize].label_bits
    }

    /// Makes `weighted` the cheap colour's table for one tile, and returns what [`weights::weigh`] does.
    pub(super) fn weigh<C: Cell>(
        &mut self,
        [counts, weighted]: [&mut Table<C>; 2],
        (place, tile): (usize, &Tile),
        probing: Probing,
        monitor: &Monitor,
    ) -> Result<Option<u32>, Stopped> {
        let cheap = tile.split().cheap();
        self.tally(counts, cheap, (place, &[*tile]), probing, monitor)?;
        weighted.reshape(tile.held_columns(cheap).len(), counts.stride());
        Ok(weights::weigh(self.simd, counts, (tile, probing), (weighted, 0)))
    }

    /// Fills a colour's table: a row for each label of its lanes, a column for each column set of its probes.
    /// The colours take opposite column sets, so unless they are folded, each table is the other's transposed.
    pub(super) fn tally<C: Cell>(
        &mut self,
        table: &mut Table<C>,
        colour: Parity,
        (place, tiles): (usize, &[Tile]),
        probing: Probing,
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        let tile = &tiles[tiles.len() - 1];
        let (simd, lanes, quarter) =
            (self.simd, &self.lanes[place][colour as usize], tile.probing(colour, probing));
        self.pairs.start(quarter);
        let rows = self.first_label(colour, tiles.len() - 1) + tile.held_columns(colour).len();
        for (index, tree) in lanes.trees.iter().enumerate() {
            let sets = tree.part.probe_sets(tile, colour);
            // The first part has the most probes.
            if index == 0 {
                table.reset(rows, sets.len());
            }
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
        let (widest, Some(probing)) = (&tiles[tiles.len() - 1], common_probing(probings)) else {
            return Ok(());
        };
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

/// One of the probings of pooled tiles, which all have its rows.
pub(super) fn common_probing(probings: &[Option<Probing>]) -> Option<Probing> {
    let first = *probings.iter().flatten().next()?;
    assert!(probings.iter().flatten().all(|other| other.rows == first.rows));
    Some(first)
}
