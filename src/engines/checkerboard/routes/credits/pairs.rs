//! Finds the cell of each pair that the join shows, and hands the pair on, or counts it in a table.
//!
//! A pair that fits is one placement of a colour. There are so many that its cell must cost only an addition:
//!
//! ```text
//! for each block of lanes:        of_lanes[lane]   = the place of the lane's column set
//!     for each batch of probes:   of_probes[probe] = the place of the probe's column set
//!         for each pair that fits:
//!             place = of_lanes[lane] + of_probes[probe]
//!             take(cell = place / TIES, ties = place % TIES)
//! ```
//!
//! The ties of two column sets must add up to less than [`TIES`], so that they never carry into the cell.

use super::counts::Counts;
use crate::engines::checkerboard::board::{ProbeRows, Role};
use crate::engines::checkerboard::join::{BATCH, BLOCK, CELLS_PER_CHUNK, LaneSource, Queens, Visitor};
use crate::engines::checkerboard::routes::route::Worker;
use crate::engines::checkerboard::tile::{Sides, Tile};
use crate::workers::Stopped;

/// The bits for the ties of two column sets, which are at most 2 together.
pub(super) const TIE_BITS: u32 = 2;

/// The length of an array that is indexed by ties.
pub(super) const TIES: usize = 1 << TIE_BITS;

/// A placement of one colour: a lane and a probe that share no diagonal.
#[derive(Clone, Copy)]
pub(super) struct FittingPair {
    /// The lane's place in its block.
    pub(super) lane: usize,
    /// The probe's place in its batch.
    pub(super) probe: usize,
    /// The cell's place in a table that is laid out as the cheap colour's.
    pub(super) cell: usize,
    /// The ties of the cell's two column sets together, which select its weight.
    pub(super) ties: usize,
}

/// What is done with the placements of a colour.
pub(super) trait Consumer {
    fn begin_block(&mut self, _lanes: &[Queens]) {}
    fn begin_batch(&mut self, _probes: &[Queens]) {}
    fn take(&mut self, pair: FittingPair);
    /// Ends a batch, in which at most [`MAX_HITS`](crate::engines::checkerboard::join::MAX_HITS) pairs were taken.
    fn end_batch(&mut self, _pairs: usize) {}
}

/// The cells of a table for a tile with these sides, with its rows padded as a tally's are.
pub(super) fn cells(sides: Sides) -> usize {
    sides.probes * sides.lanes.next_multiple_of(CELLS_PER_CHUNK)
}

/// A cell's weight, by its ties.
pub(super) fn weights(rows: ProbeRows) -> [u64; TIES] {
    std::array::from_fn(|ties| rows.weights.get(ties).map_or(0, |&weight| weight.into()))
}

/// Hands `consumer` every placement of one colour on a tile, and returns the consumer.
pub(super) fn visit<C: Consumer>(
    tile: &Tile,
    role: Role,
    rows: ProbeRows,
    consumer: C,
    worker: &mut Worker,
) -> Result<C, Stopped> {
    let mut locator = Locator::new(tile, role, consumer);
    worker.join.visit(LaneSource::visited(role, tile), rows, &mut locator, worker.monitor)?;
    Ok(locator.consumer)
}

/// Finds the cell of each pair, for a [`Consumer`].
///
/// A column set's *place* is what it adds to a cell's index, shifted up by [`TIE_BITS`], plus its ties. So the sum of
/// a lane's place and a probe's holds both the pair's cell and its ties.
struct Locator<C> {
    /// The places of the lanes' column sets, and below of the probes', by set id.
    of_lane_sets: Vec<u32>,
    of_probe_sets: Vec<u32>,
    /// The places of this block's lanes, and below of this batch's probes.
    of_lanes: [u32; BLOCK],
    of_probes: [u32; BATCH],
    consumer: C,
}

impl<C> Locator<C> {
    fn new(tile: &Tile, role: Role, consumer: C) -> Self {
        assert!(cells(tile.sides()) <= 1 << (u32::BITS - TIE_BITS));
        let stride = tile.sides().lanes.next_multiple_of(CELLS_PER_CHUNK);
        let places = |lanes_of: Role, cells_apart: usize| {
            let starts = (0u32..).step_by(cells_apart << TIE_BITS);
            let sets = tile.lane_columns(lanes_of).iter();
            Vec::from_iter(sets.zip(starts).map(|(set, start)| start + u32::from(set.ties)))
        };
        // The table has a row for each column set of the cheap lanes, and a column for each of the costly lanes'.
        let mut of_lane_sets = places(Role::Cheap, stride);
        let mut of_probe_sets = places(Role::Costly, 1);
        // Each colour probes on the column sets of the other's lanes.
        if role == Role::Costly {
            std::mem::swap(&mut of_lane_sets, &mut of_probe_sets);
        }
        Self { of_lane_sets, of_probe_sets, of_lanes: [0; _], of_probes: [0; _], consumer }
    }
}

/// Notes the place of each placement's column set.
fn note_places(places: &mut [u32], placements: &[Queens], by_set_id: &[u32]) {
    for (place, queens) in places.iter_mut().zip(placements) {
        *place = by_set_id[usize::from(queens.set_id())];
    }
}

impl<C: Consumer> Visitor for Locator<C> {
    fn begin_block(&mut self, lanes: &[Queens]) {
        note_places(&mut self.of_lanes, lanes, &self.of_lane_sets);
        self.consumer.begin_block(lanes);
    }

    fn visit(&mut self, lanes: &[Queens], probes: &[Queens], hits: &[u32]) {
        note_places(&mut self.of_probes, probes, &self.of_probe_sets);
        self.consumer.begin_batch(probes);
        // A hit is its probe's place above its lane's, since the lanes are a power of two. The two remainders change
        // no value, but let the compiler drop the bounds checks.
        let lane_mask = (lanes.len() - 1) % BLOCK;
        let lane_bits = lanes.len().ilog2();
        for &hit in hits {
            let lane = hit as usize & lane_mask;
            let probe = (hit >> lane_bits) as usize % BATCH;
            let place = (self.of_lanes[lane] + self.of_probes[probe]) as usize;
            self.consumer.take(FittingPair { lane, probe, cell: place >> TIE_BITS, ties: place % TIES });
        }
        self.consumer.end_batch(hits.len());
    }
}

impl Consumer for &mut Counts {
    #[inline(always)]
    fn take(&mut self, pair: FittingPair) {
        self.add_one(pair.cell);
    }
}
