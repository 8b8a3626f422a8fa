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
//!
//! Nothing useful bounds a costly colour's count, and wide counts would not stay in the cache. So [`Counts`] holds only the
//! last digit of each count, and notes each carry. Credits are linear in the counts, so each further digit is credited in turn.

use crate::engines::checkerboard::board::{ProbeRows, Role};
use crate::engines::checkerboard::join::{BATCH, BLOCK, CELLS_PER_CHUNK, LaneSource, Queens, Visitor};
use crate::engines::checkerboard::routes::route::Worker;
use crate::engines::checkerboard::tile::{Sides, Tile};
use crate::workers::Stopped;

/// The bits for the ties of two column sets, which are at most 2 together.
const TIE_BITS: u32 = 2;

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
    fn end_batch(&mut self, _probes: &[Queens], _pairs: usize) {}
    fn end_block(&mut self, _lanes: &[Queens]) {}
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
        self.consumer.end_batch(probes, hits.len());
    }

    fn end_block(&mut self, lanes: &[Queens]) {
        self.consumer.end_block(lanes);
    }
}

/// A count of any size for each cell, in 16 bits and a list of carries.
#[derive(Default)]
pub(super) struct Counts {
    base: u16,
    /// The last digit of each cell's count.
    digits: Vec<u16>,
    /// The cells that have carried, each as many times as it did.
    carries: Vec<usize>,
}

impl Counts {
    /// Sets the counts of this many cells to 0. The base is at least 2.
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

    /// Hands `read` every cell's digit, with what a digit is worth, from the lowest digit up. That uses up the counts.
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
            // Counting the carries gives the next digit.
            self.digits.fill(0);
            for cell in std::mem::take(&mut self.carries) {
                self.add_one(cell);
            }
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
            let mut counts = Counts::default();
            let mut found = [0; 2];
            counts.reset(2, base);
            for _ in 0..count {
                counts.add_one(1);
            }
            let read = |digits: &[u16], worth| {
                found = [0, 1].map(|cell| found[cell] + worth * u128::from(digits[cell]));
                Ok(())
            };
            counts.for_each_digit(read).unwrap();
            assert_eq!(found, [0, count]);
        }
    }
}
