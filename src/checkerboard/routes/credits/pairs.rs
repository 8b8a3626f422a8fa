//! Finds the cell of each pair that the join shows, and hands it on.

use crate::checkerboard::board::{ColumnSet, ProbeRows, Role};
use crate::checkerboard::join::{BATCH, BLOCK, LaneSource, Queens, STRETCH, Visitor};
use crate::checkerboard::routes::route::Worker;
use crate::checkerboard::tile::{Sides, Tile};
use crate::schedule::Stopped;

/// The bits for the ties of two column sets, of which either may be padding.
const TIE_BITS: u32 = 3;
pub(super) const TIES: usize = 1 << TIE_BITS;
const _: () = assert!(2 * (ColumnSet::PADDING as usize) < TIES);

/// A placement of one colour.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    /// Its places in the block and in the batch.
    pub(super) lane: usize,
    pub(super) probe: usize,
    /// Its place in a table that is laid out as the cheap colour's.
    pub(super) cell: usize,
    pub(super) ties: usize,
}

/// What is done with the placements of a colour.
pub(super) trait Consumer {
    fn begin_block(&mut self, _lanes: &[Queens]) {}
    fn begin_batch(&mut self, _probes: &[Queens]) {}
    fn take(&mut self, pair: Pair);
    /// At most [`MAX_HITS`](crate::checkerboard::join::MAX_HITS) pairs were taken since it began.
    fn end_batch(&mut self, _probes: &[Queens], _pairs: usize) {}
    fn end_block(&mut self, _lanes: &[Queens]) {}
}

/// The cells of a table for a tile with these sides.
pub(super) fn cells(sides: Sides) -> usize {
    sides.probes * sides.lanes.next_multiple_of(STRETCH)
}

/// A cell's weight, by its ties.
pub(super) fn weights(rows: ProbeRows) -> [u64; TIES] {
    std::array::from_fn(|ties| rows.weights.get(ties).map_or(0, |&weight| weight.into()))
}

/// Hands `consumer` every placement of one colour on a tile, and returns it.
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

/// A lane's or a probe's *place* is its part of a cell's, above [`TIE_BITS`] for its ties. So a pair's is their sum.
struct Locator<C> {
    /// By tag.
    of_lane_sets: Vec<u32>,
    of_probe_sets: Vec<u32>,
    of_lanes: [u32; BLOCK],
    of_probes: [u32; BATCH],
    consumer: C,
}

impl<C> Locator<C> {
    fn new(tile: &Tile, role: Role, consumer: C) -> Self {
        assert!(cells(tile.sides()) <= 1 << (u32::BITS - TIE_BITS));
        let stride = tile.sides().lanes.next_multiple_of(STRETCH);
        let mut places = [(Role::Cheap, stride), (Role::Costly, 1)].map(|(lanes_of, step)| {
            let starts = (0u32..).step_by(step << TIE_BITS);
            Vec::from_iter(
                tile.lane_columns(lanes_of)
                    .iter()
                    .zip(starts)
                    .map(|(set, start)| start + u32::from(set.ties)),
            )
        });
        if role == Role::Costly {
            places.reverse();
        }
        let [of_lane_sets, of_probe_sets] = places;
        Self { of_lane_sets, of_probe_sets, of_lanes: [0; _], of_probes: [0; _], consumer }
    }
}

fn look_up(places: &mut [u32], placements: &[Queens], by_tag: &[u32]) {
    places.iter_mut().zip(placements).for_each(|(place, queens)| *place = by_tag[usize::from(queens.tag())]);
}

impl<C: Consumer> Visitor for Locator<C> {
    fn begin_block(&mut self, lanes: &[Queens]) {
        look_up(&mut self.of_lanes, lanes, &self.of_lane_sets);
        self.consumer.begin_block(lanes);
    }

    fn visit(&mut self, lanes: &[Queens], probes: &[Queens], hits: &[u32]) {
        look_up(&mut self.of_probes, probes, &self.of_probe_sets);
        self.consumer.begin_batch(probes);
        let (lane_mask, lane_bits) = ((lanes.len() - 1) % BLOCK, lanes.len().ilog2());
        for &hit in hits {
            let (lane, probe) = (hit as usize & lane_mask, (hit >> lane_bits) as usize % BATCH);
            let place = (self.of_lanes[lane] + self.of_probes[probe]) as usize;
            self.consumer.take(Pair { lane, probe, cell: place >> TIE_BITS, ties: place % TIES });
        }
        self.consumer.end_batch(probes, hits.len());
    }

    fn end_block(&mut self, lanes: &[Queens]) {
        self.consumer.end_block(lanes);
    }
}
