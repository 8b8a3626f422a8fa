//! Finds the cell of each pair that the join shows, and hands it on, or counts it in a table.
//!
//! Nothing useful bounds a costly colour's count. So a cell holds the last digit of its count, and notes each
//! carry. What reads the table is linear in it, and reads it once more for each further digit.

use crate::engines::checkerboard::board::{ProbeRows, Role};
use crate::engines::checkerboard::join::{BATCH, BLOCK, LaneSource, Queens, STRETCH, Visitor};
use crate::engines::checkerboard::routes::route::Worker;
use crate::engines::checkerboard::tile::{Sides, Tile};
use crate::workers::Stopped;

/// The bits for the ties of two column sets, which are at most 2 together.
const TIE_BITS: u32 = 2;
pub(super) const TIES: usize = 1 << TIE_BITS;

/// A placement of one colour.
#[derive(Clone, Copy)]
pub(super) struct FittingPair {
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
    fn take(&mut self, pair: FittingPair);
    /// At most [`MAX_HITS`](crate::engines::checkerboard::join::MAX_HITS) pairs were taken since it began.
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
            self.consumer.take(FittingPair { lane, probe, cell: place >> TIE_BITS, ties: place % TIES });
        }
        self.consumer.end_batch(probes, hits.len());
    }

    fn end_block(&mut self, lanes: &[Queens]) {
        self.consumer.end_block(lanes);
    }
}

#[derive(Default)]
pub(super) struct Counts {
    base: u16,
    digits: Vec<u16>,
    carries: Vec<usize>,
}

impl Counts {
    /// The base is at least 2.
    pub(super) fn reset(&mut self, cells: usize, base: u16) {
        self.base = base;
        self.digits.clear();
        self.digits.reserve_exact(cells);
        self.digits.resize(cells, 0);
        self.carries.clear();
    }

    #[inline(always)]
    pub(super) fn add_one(&mut self, cell: usize) {
        let digit = &mut self.digits[cell];
        *digit += 1;
        if *digit == self.base {
            self.carry(cell);
        }
    }

    #[cold]
    fn carry(&mut self, cell: usize) {
        self.digits[cell] = 0;
        self.carries.push(cell);
    }

    /// Hands `read` every cell's digit, with what a digit is worth, from the last to the first.
    pub(super) fn for_each_digit(
        &mut self,
        mut read: impl FnMut(&[u16], u128) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        let mut worth = 1;
        loop {
            read(&self.digits, worth)?;
            if self.carries.is_empty() {
                return Ok(());
            }
            self.digits.fill(0);
            std::mem::take(&mut self.carries).into_iter().for_each(|cell| self.add_one(cell));
            worth *= u128::from(self.base);
        }
    }
}

impl Consumer for &mut Counts {
    #[inline(always)]
    fn take(&mut self, pair: FittingPair) {
        self.add_one(pair.cell);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_exact_below_at_and_past_each_carry() {
        let small = (0..100).map(|count| (3, count));
        for (base, count) in small.chain([65_534, 65_535, 65_536, 200_000].map(|count| (u16::MAX, count))) {
            let (mut counts, mut found) = (Counts::default(), [0; 2]);
            counts.reset(2, base);
            (0..count).for_each(|_| counts.add_one(1));
            let read = |digits: &[u16], worth| {
                found = [0, 1].map(|cell| found[cell] + worth * u128::from(digits[cell]));
                Ok(())
            };
            counts.for_each_digit(read).unwrap();
            assert_eq!(found, [0, count]);
        }
    }
}
