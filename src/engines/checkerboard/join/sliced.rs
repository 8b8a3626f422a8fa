//! Implements the steps of [`Join`] on bit-sliced lanes, once for every instruction set.
//!
//! The hot loops are in the other files. This one holds a worker's buffers, which would cost too much to allocate
//! for each step, and runs the loops in order. Both `meet_in_bulk` and `pick_out` go like this:
//!
//! ```text
//! make the lanes, unless their slot has them
//! take the shared probes, or else list them
//! for each group that the sieve leads probes to:
//!     tell the pair tables which diagonals those probes avoid
//!     meet the group's blocks, by a tally, credits, a lookup or a visit
//! ```
//!
//! A table of 16-bit counts may saturate. Each step that fills one checks it afterwards, and if need be widens it
//! and counts again.

use std::sync::Arc;

use super::credit::{BulkCredits, OtherCounts, SquareCredits, Worths};
use super::eighths::{EighthLister, InnerCells, InnerTile, ListStore, PairFinder};
#[cfg(test)]
use super::fault::{Buffer, plant};
use super::fold::Links;
use super::lane_maker::LaneMaker;
use super::lane_source::{LaneSource, common_rows};
use super::lanes::{Lanes, Slots, Span};
use super::lister::{List, Lister, Queens};
use super::lookup::{Lookup, Visitor};
use super::probes::{ListedProbes, ProbeMaker, Probes, ProbesBySet, SharedLists, SharedProbes};
use super::sieve::Sieve;
use super::steps::{Join, SharedLanes};
use super::table::Table;
use super::tally::Tally;
use super::tuning::JoinTuning;
use super::weights::Weighted;
use crate::engines::checkerboard::board::{Diagonals, ProbeRows, Quarter, Role, Set};
use crate::engines::checkerboard::tile::{Bound, Region, Tile};
use crate::simd::{DetectedKernel, JoinOps, PickOps, hot_loop, with_simd};
use crate::workers::{Monitor, Stopped};

/// Makes each worker's join for one run.
pub(crate) type NewJoin = Box<dyn Fn() -> Box<dyn Join> + Sync>;

/// Returns the maker of a run's joins, which all use `kernel` and share the `shared` probes.
pub(crate) fn joins(kernel: DetectedKernel, tuning: JoinTuning, shared: SharedProbes) -> NewJoin {
    with_simd!(kernel, simd => {
        let shared = Arc::new(SharedLists::new(shared));
        Box::new(move || Box::new(BitSliced::new(simd, tuning, shared.clone())))
    })
}

/// What a lookup or a visit does with a group's blocks and the probes that reach them.
type Meet<'a, S> = dyn FnMut(&mut Lookup<S>, Span<S>, &[Queens]) + 'a;

/// What a tally or bulk credits do with the same.
type MeetInBulk<'a, S> = dyn FnMut(&mut Tally<S>, Span<S>, &ProbesBySet<S>) + 'a;

struct BitSliced<S: JoinOps> {
    simd: S,
    tuning: JoinTuning,
    shared: Arc<SharedLists<S>>,
    slots: Slots<S>,
    /// Lists both lanes and probes, so that their short lists take the same memory in turn.
    lister: Lister,
    lane_maker: LaneMaker,
    probe_maker: ProbeMaker,
    sieve: Sieve,
    by_set: ProbesBySet<S>,
    tally: Tally<S>,
    lookup: Box<Lookup<S>>,
    /// The cheap colour's table before it is weighed.
    counts: Table,
    /// The buffers for bulk credits, which are made on first use, since a total needs none.
    crediting: Option<(Worths<S>, Box<BulkCredits<S>>)>,
    outer_lister: Lister,
    eighth_lister: EighthLister,
    /// The buffers for pairs of eighths, which are made on first use, since only large boards need them.
    pairs: Option<Box<PairFinder>>,
}

impl<S: JoinOps + PickOps> BitSliced<S> {
    fn new(simd: S, tuning: JoinTuning, shared: Arc<SharedLists<S>>) -> Self {
        Self {
            simd,
            tuning,
            shared,
            slots: Slots::default(),
            lister: Lister::new(tuning),
            lane_maker: LaneMaker::new(tuning),
            probe_maker: ProbeMaker::default(),
            sieve: Sieve::new(tuning),
            by_set: ProbesBySet::default(),
            tally: Tally::new(tuning),
            lookup: Lookup::new(tuning),
            counts: Table::default(),
            crediting: None,
            outer_lister: Lister::new(tuning),
            eighth_lister: EighthLister::default(),
            pairs: None,
        }
    }

    /// Makes the lanes, unless they are in their slot already.
    fn make_lanes(&mut self, source: LaneSource, monitor: &Monitor) -> Result<(), Stopped> {
        let Some(lanes) = self.slots.place_for(source) else { return Ok(()) };
        self.lane_maker.make(self.simd, source, &mut self.lister, lanes, monitor)
    }

    /// As [`Join::tally`], but the counts may saturate.
    fn tally_once(
        &mut self,
        source: LaneSource,
        rows: ProbeRows,
        table: &mut Table,
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        let tile = source.widest();
        let quarter = tile.probe_quarter(source.role, rows);
        let sets_of = |region: Region| region.probe_sets(tile, source.role);
        self.tally_sets(source, quarter, &sets_of, 0, table, monitor)
    }

    /// Tallies the probes of any `quarter`, on the column sets that `sets_of` gives for each region. The table
    /// gets this many `spare` rows and columns, which stay zero.
    fn tally_sets(
        &mut self,
        source: LaneSource,
        quarter: Quarter,
        sets_of: &dyn Fn(Region) -> Vec<Set>,
        spare: usize,
        table: &mut Table,
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        let simd = self.simd;
        for (tree, &region) in Region::all(source.widest()).iter().enumerate() {
            let sets = sets_of(region);
            // The first region has the most probes.
            if tree == 0 {
                table.reset(source.set_id_count() + spare, sets.len() + spare);
            }
            self.meet_in_bulk(source, tree, quarter, &sets, monitor, &mut |tally, lanes, probes| {
                tally.meet(simd, lanes, probes, sets.len(), table)
            })?;
        }
        #[cfg(test)]
        plant(self.tuning.fault, Buffer::Table, table.cells_mut::<u16>());
        Ok(())
    }

    /// Calls `meet` for each group of one `tree` of lanes, with the probes of `quarter` on `sets` that reach it, laid out by set.
    fn meet_in_bulk(
        &mut self,
        source: LaneSource,
        tree: usize,
        quarter: Quarter,
        sets: &[Set],
        monitor: &Monitor,
        meet: &mut MeetInBulk<S>,
    ) -> Result<(), Stopped> {
        self.make_lanes(source, monitor)?;
        let simd = self.simd;
        let lanes = self.slots.get(source);
        let tree = &lanes.trees[tree];
        self.tally.pair_tables.start(quarter);
        let probes = match self.shared.get(simd, quarter, sets, &mut self.lister, &mut self.probe_maker) {
            Some(ListedProbes::Unsieved(probes)) => {
                self.tally.pair_tables.avoid(0);
                meet(&mut self.tally, lanes.span(tree.blocks.clone()), probes);
                return monitor.check();
            }
            Some(ListedProbes::Sieved(list)) => Probes::of(list).below(sets.len()),
            None => self.probe_maker.list(
                simd,
                &mut self.lister,
                quarter,
                sets.iter().copied().map(Some),
                monitor,
            )?,
        };
        self.sieve.run(simd, &tree.groups, probes, monitor, &mut |survivors| {
            hot_loop!(LayOutProbes, simd, || self.by_set.fill(survivors.queens, sets.len()),);
            self.tally.pair_tables.avoid(survivors.avoided);
            meet(&mut self.tally, lanes.span(survivors.blocks), &self.by_set);
        })?;
        monitor.check()
    }

    /// Calls `meet` for each group of lanes, with the probes that reach it.
    fn pick_out(
        &mut self,
        source: LaneSource,
        rows: ProbeRows,
        monitor: &Monitor,
        meet: &mut Meet<S>,
    ) -> Result<(), Stopped> {
        self.make_lanes(source, monitor)?;
        let simd = self.simd;
        let widest = source.widest();
        let lanes = self.slots.get(source);
        let quarter = widest.probe_quarter(source.role, rows);
        // The spread bound rules out some column sets of the probes. It is worked out for the costly rows of one tile.
        let bound = (source.tiles.len() == 1 && source.role == Role::Costly).then(|| Bound::of(widest, rows));
        let to_list = |set: Set| bound.as_ref().is_none_or(|bound| bound.allows(set)).then_some(set);
        self.lookup.pair_tables.start(quarter);
        let sets = Vec::from_iter(widest.sets_of(quarter));
        let probes = match self.shared.get(simd, quarter, &sets, &mut self.lister, &mut self.probe_maker) {
            Some(ListedProbes::Sieved(list)) => Probes::of(list).below(sets.len()),
            _ => self.probe_maker.list(
                simd,
                &mut self.lister,
                quarter,
                sets.into_iter().map(to_list),
                monitor,
            )?,
        };
        self.sieve.run(simd, &lanes.trees[0].groups, probes, monitor, &mut |survivors| {
            self.lookup.pair_tables.avoid(survivors.avoided);
            meet(&mut self.lookup, lanes.span(survivors.blocks), survivors.queens);
        })
    }

    /// As [`Join::weigh`], but without widening the table. Returns whether it was wide enough.
    fn weigh_once(
        &mut self,
        first_slot: usize,
        tiles: &[Tile],
        rows: &[Option<ProbeRows>],
        cheap: &mut Weighted,
        monitor: &Monitor,
    ) -> Result<bool, Stopped> {
        let costly = LaneSource::looked_up(tiles);
        let mut counts = std::mem::take(&mut self.counts);
        cheap.start(costly.widest().sides().probes, costly.set_id_count(), tiles.len());
        counts.set_width(cheap.table.width());
        let mut fits = true;
        for (place, tile) in tiles.iter().enumerate() {
            let Some(rows) = rows[place] else { continue };
            self.tally_once(
                LaneSource::alone(first_slot + place, Role::Cheap, tile),
                rows,
                &mut counts,
                monitor,
            )?;
            let common = cheap.weigh(
                self.simd,
                &counts,
                tile,
                rows,
                costly.first_set_id(place),
                self.tuning.full_narrow_count,
            );
            let Some(common) = common else {
                fits = false;
                break;
            };
            cheap.common_factors[place] = common;
        }
        self.counts = counts;
        Ok(fits)
    }
}

impl<S: JoinOps + PickOps> Join for BitSliced<S> {
    fn make_shared_lanes(&mut self, source: LaneSource, monitor: &Monitor) -> Result<SharedLanes, Stopped> {
        let mut lanes = Lanes::<S>::new();
        LaneMaker::new(self.tuning).make(self.simd, source, &mut self.lister, &mut lanes, monitor)?;
        Ok(SharedLanes { slot: source.slot, role: source.role, lanes: Arc::new(lanes) })
    }

    fn borrow_lanes(&mut self, SharedLanes { slot, role, lanes }: &SharedLanes) {
        self.slots.borrow(*slot, *role, lanes.clone().downcast().expect("a run has one instruction set"));
    }

    fn leave_team(&mut self) {
        if self.slots.return_borrowed() {
            self.lister = Lister::new(self.tuning);
            self.sieve = Sieve::new(self.tuning);
            self.probe_maker = ProbeMaker::default();
            self.by_set = ProbesBySet::default();
            self.counts = Table::default();
        }
    }

    fn list_shared_probes(&mut self, quarter: Quarter) {
        self.shared.get(self.simd, quarter, &[], &mut self.lister, &mut self.probe_maker);
    }

    fn tally(
        &mut self,
        lanes: LaneSource,
        rows: ProbeRows,
        table: &mut Table,
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        self.tally_once(lanes, rows, table, monitor)?;
        if table.is_saturated(self.simd, self.tuning.full_narrow_count) {
            table.widen();
            self.tally_once(lanes, rows, table, monitor)?;
        }
        Ok(())
    }

    fn weigh(
        &mut self,
        first_slot: usize,
        tiles: &[Tile],
        rows: &[Option<ProbeRows>],
        cheap: &mut Weighted,
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        while !self.weigh_once(first_slot, tiles, rows, cheap, monitor)? {
            cheap.table.widen();
        }
        Ok(())
    }

    fn look_up(
        &mut self,
        tiles: &[Tile],
        rows: &[Option<ProbeRows>],
        cheap: &Weighted,
        monitor: &Monitor,
    ) -> Result<Vec<u128>, Stopped> {
        let source = LaneSource::looked_up(tiles);
        let rows = common_rows(rows);
        let mut sums = vec![0; tiles.len()];
        let simd = self.simd;
        self.pick_out(source, rows, monitor, &mut |lookup, lanes, probes| {
            lookup.meet(simd, lanes, probes, &cheap.table, &mut sums)
        })?;
        Ok(sums
            .into_iter()
            .zip(&cheap.common_factors)
            .map(|(sum, &common)| sum * u128::from(common))
            .collect())
    }

    fn visit(
        &mut self,
        source: LaneSource,
        rows: ProbeRows,
        visitor: &mut dyn Visitor,
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        let simd = self.simd;
        self.pick_out(source, rows, monitor, &mut |lookup, lanes, probes| {
            lookup.visit(simd, lanes, probes, visitor)
        })
    }

    fn credit(
        &mut self,
        source: LaneSource,
        rows: ProbeRows,
        others: OtherCounts,
        mut table: Option<&mut Table>,
        squares: &mut SquareCredits,
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        let simd = self.simd;
        let tile = source.widest();
        let quarter = tile.probe_quarter(source.role, rows);
        let sets = Vec::from_iter(tile.sets_of(quarter));
        let (mut worths, mut bulk) =
            self.crediting.take().unwrap_or_else(|| (Worths::new(), BulkCredits::new(self.tuning)));
        worths.start(tile.lane_columns(source.role), rows, self.tuning.credited_bits);
        bulk.is_wanted.clear();
        bulk.is_wanted.extend(sets.iter().map(|&set| squares.wanted().include_any_of(quarter, set)));
        if let Some(table) = &mut table {
            table.reset(source.set_id_count(), sets.len());
        }
        for digit in 0.. {
            let has_higher_digit = worths.fill(simd, others, tile.columns_of(quarter), digit);
            squares.start([tile.lane_quarter(source.role), quarter], worths.scale(others, digit));
            let mut table = table.as_deref_mut().filter(|_| digit == 0);
            self.meet_in_bulk(source, 0, quarter, &sets, monitor, &mut |tally, lanes, probes| {
                bulk.meet(simd, lanes, probes, &worths, (tally, table.as_deref_mut()), squares)
            })?;
            if !has_higher_digit {
                break;
            }
        }
        self.crediting = Some((worths, bulk));
        if let Some(table) = table.filter(|table| table.is_saturated(simd, self.tuning.full_narrow_count)) {
            table.widen();
            self.tally_once(source, rows, table, monitor)?;
        }
        Ok(())
    }

    fn weigh_outer_cell(
        &mut self,
        slot: usize,
        cells: &Tile,
        rows: &[ProbeRows],
        cheap: &mut Weighted,
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        let lanes = LaneSource::alone(slot, Role::Cheap, cells);
        // Here the probes have one column set and many sets of rows. So their quarter is transposed, and its sets of
        // rows are tallied as column sets.
        let probes = cells.probe_quarter(Role::Cheap, rows[0]);
        let probes = probes.by_columns(cells.sets_of(probes).next().expect("a tile has columns"));
        let sets = |_| rows.iter().map(|&rows| cells.probe_quarter(Role::Cheap, rows).rows).collect();
        loop {
            self.tally_sets(lanes, probes, &sets, 1, &mut cheap.table, monitor)?;
            if cheap.weigh_in_place(self.simd, cells, rows, self.tuning.full_narrow_count) {
                return Ok(());
            }
            cheap.table.widen();
        }
    }

    fn list_outer(&mut self, cells: &Tile) -> Vec<Diagonals> {
        let quarter = cells.lane_quarter(Role::Costly);
        let mut list = List::default();
        self.outer_lister.start(quarter);
        for set in cells.sets_of(quarter) {
            self.outer_lister.append(self.simd, set, 0, &mut list);
        }
        list.diagonals().to_vec()
    }

    fn list_eighths(
        &mut self,
        inner: &InnerCells,
        outer: &[Diagonals],
        store: &mut ListStore,
        monitor: &Monitor,
    ) -> Result<usize, Stopped> {
        let taken = self.eighth_lister.fill(self.simd, inner, outer, store, monitor);
        #[cfg(test)]
        plant(self.tuning.fault, Buffer::ListStore, store.lines_mut());
        taken
    }

    fn look_up_eighths(
        &mut self,
        inner: &InnerCells,
        store: &ListStore,
        tile: InnerTile,
        cheap: &Weighted,
        monitor: &Monitor,
    ) -> Result<u128, Stopped> {
        let pairs = self.pairs.get_or_insert_with(bytemuck::zeroed_box);
        Ok(u128::from(cheap.common_factors[0])
            * pairs.sum(self.simd, inner, store, tile, &cheap.table, monitor)?)
    }

    fn dot(&self, cheap: &Weighted, costly: &Table, first_set_id: usize) -> u128 {
        u128::from(cheap.common_factors[0]) * cheap.table.dot_transposed(self.simd, costly, first_set_id)
    }

    fn dot_folded(
        &self,
        tile: &Tile,
        weights: [u32; 3],
        links: &mut Links,
        cheap: &Table,
        costly: &Table,
    ) -> u128 {
        links.dot(self.simd, tile, weights, cheap, costly)
    }
}
