//! Credits a colour's placements to their squares one by one, and may count them by cell.
//!
//! On a lopsided split, most of the costly colour's probes fit no lane of a block. Credits in bulk cost the same however few pairs
//! fit, and a visit costs next to nothing for a probe that fits none. So here all the work is for the pairs that do fit, the *hits*:
//!
//! ```text
//! for each block:
//!     for each hit:
//!         own[cell] += 1
//!         credit = weight × others[cell]
//!         add the credit to the lane, and to the squares of the probe
//!     add each lane's credit to its squares
//! ```
//!
//! The sieve leads at most 2¹⁵ probes to a block at once, each for a 32-bit count and a weight of at most 24. So a lane's credit is under 2⁵², and a block's
//! under 2⁶¹.

use super::counts::Counts;
use crate::engines::checkerboard::board::{ColumnSet, ProbeRows};
use crate::engines::checkerboard::join::{
    BLOCK, CELLS_PER_CHUNK, LaneSource, MAX_HITS, OtherCounts, Queens, SquareCredits, TableCells, Visitor,
};
use crate::engines::checkerboard::routes::route::Worker;
use crate::workers::Stopped;

/// A visit to every placement of one colour, on one tile and one set of probe rows.
pub(super) struct Picking<'a> {
    pub(super) lanes: LaneSource<'a>,
    pub(super) rows: ProbeRows,
    pub(super) squares: &'a mut SquareCredits,
    /// A buffer that the worker keeps from step to step.
    pub(super) of_hits: &'a mut Vec<u64>,
}

impl Picking<'_> {
    /// Credits the placements with the counts of any `others`, and counts them in any `counts`, in digits of its base.
    pub(super) fn run(
        self,
        others: Option<OtherCounts>,
        counts: Option<(&mut Counts, u16)>,
        worker: &mut Worker,
    ) -> Result<(), Stopped> {
        let OtherCounts { cells, scale } =
            others.unwrap_or(OtherCounts { cells: TableCells::Narrow(&[]), scale: 1 });
        match cells {
            TableCells::Narrow(others) => self.visit(others, scale, counts, worker),
            TableCells::Wide(others) => self.visit(others, scale, counts, worker),
        }
    }

    fn visit<V: Copy + Into<u64>>(
        self,
        others: &[V],
        scale: u128,
        counts: Option<(&mut Counts, u16)>,
        worker: &mut Worker,
    ) -> Result<(), Stopped> {
        let Self { lanes, rows, squares, of_hits } = self;
        let tile = lanes.widest();
        let probes = tile.probe_quarter(lanes.role, rows);
        let lane_sets = tile.lane_columns(lanes.role);
        let probe_sets = tile.columns_of(probes);
        let counts = counts.map(|(counts, base)| {
            counts.reset(lane_sets.len() * stride(probe_sets), base);
            counts
        });
        of_hits.resize(MAX_HITS, 0);
        squares.start([tile.lane_quarter(lanes.role), probes], scale);
        let mut visitor = PickedCredits {
            others,
            lane_sets,
            probe_sets,
            weights: rows.weights,
            credits_probes: tile.sets_of(probes).any(|set| squares.wanted().include_any_of(probes, set)),
            counts,
            squares,
            lanes: Vec::new(),
            of_lanes: [0; _],
            of_hits,
        };
        worker.join.visit(lanes, rows, &mut visitor, worker.monitor)?;
        visitor.end_block();
        Ok(())
    }
}

/// The visitor of a [`Picking`]. `V` is what the other colour's table counts in.
struct PickedCredits<'a, V> {
    /// The other colour's table, which is empty if this colour is only counted.
    others: &'a [V],
    lane_sets: &'a [ColumnSet],
    probe_sets: &'a [ColumnSet],
    weights: [u32; 3],
    /// Whether any probe has a queen on a wanted square.
    credits_probes: bool,
    /// This colour's counts, laid out as its tally would be.
    counts: Option<&'a mut Counts>,
    squares: &'a mut SquareCredits,
    /// The block's lanes, and the credit of each so far.
    lanes: Vec<Queens>,
    of_lanes: [u64; BLOCK],
    /// The credit of each hit of a batch.
    of_hits: &'a mut Vec<u64>,
}

/// The cells from one row to the next, in a table that has a column for each of these sets.
fn stride(sets: &[ColumnSet]) -> usize {
    sets.len().next_multiple_of(CELLS_PER_CHUNK)
}

impl<V> PickedCredits<'_, V> {
    /// Moves the credits of the last block's lanes to their squares.
    fn end_block(&mut self) {
        // On the most lopsided splits few lanes have any, so those that do are first moved to the front, with no branch.
        let mut credited = 0;
        for lane in 0..self.lanes.len() {
            let credit = std::mem::take(&mut self.of_lanes[lane]);
            self.lanes[credited] = self.lanes[lane];
            self.of_lanes[credited] = credit;
            credited += usize::from(credit > 0);
        }
        let credits = self.of_lanes[..credited].iter_mut().map(std::mem::take);
        self.squares.add_lanes(self.lanes.iter().copied().zip(credits));
        self.lanes.clear();
    }
}

impl<V: Copy + Into<u64>> Visitor for PickedCredits<'_, V> {
    fn begin_block(&mut self, lanes: &[Queens]) {
        self.end_block();
        self.lanes.extend_from_slice(lanes);
    }

    fn visit(&mut self, lanes: &[Queens], probes: &[Queens], hits: &[u32]) {
        let Self { others, lane_sets, probe_sets, weights, .. } = *self;
        let others_stride = stride(lane_sets);
        let own_stride = stride(probe_sets);
        // A hit is `probe << lane_bits | lane`. The remainder changes no value, but lets the compiler drop a bounds check.
        let lane_mask = (lanes.len() - 1) % BLOCK;
        let lane_bits = lanes.len().ilog2();
        let probe_of = |hit: u32| probes[(hit >> lane_bits) as usize];
        for (&hit, credit) in hits.iter().zip(self.of_hits.iter_mut()) {
            let lane = hit as usize & lane_mask;
            let lane_set = usize::from(lanes[lane].set_id());
            let probe_set = usize::from(probe_of(hit).set_id());
            if let Some(counts) = &mut self.counts {
                counts.add_one(lane_set * own_stride + probe_set);
            }
            let count = others.get(probe_set * others_stride + lane_set).map_or(0, |&count| count.into());
            let ties = lane_sets[lane_set].ties + probe_sets[probe_set].ties;
            *credit = count * u64::from(weights[usize::from(ties)]);
            self.of_lanes[lane] += *credit;
        }
        if self.credits_probes {
            self.squares.add_probes(
                hits.iter().zip(self.of_hits.iter()).map(|(&hit, &credit)| (probe_of(hit), credit)),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::checkerboard::board::{Parity, Quarter, Set};
    use crate::engines::checkerboard::join::{MAX_ROWS, WantedSquares};

    #[test]
    fn the_lanes_hold_full_blocks_of_the_fullest_cells() {
        let quarter = Quarter {
            n: 32,
            row_parity: Parity::Even,
            column_parity: Parity::Even,
            rows: Set::full(MAX_ROWS as u32),
            forbidden: Default::default(),
            is_transposed: false,
        };
        let mut squares = SquareCredits::new(quarter, WantedSquares::All, u64::MAX);
        squares.start([quarter; 2], 1);
        let sets = [ColumnSet { set: quarter.rows, ties: 0 }];
        let mut credits = PickedCredits {
            others: &[u32::MAX],
            lane_sets: &sets,
            probe_sets: &sets,
            weights: [24; 3],
            credits_probes: false,
            counts: None,
            squares: &mut squares,
            lanes: Vec::new(),
            of_lanes: [0; _],
            of_hits: &mut vec![0; MAX_HITS],
        };
        let placements = [Queens::default(); BLOCK];
        let every_lane = Vec::from_iter(0..BLOCK as u32);
        // Twelve such blocks pass 64 bits.
        for _ in 0..12 {
            credits.begin_block(&placements);
            for _ in 0..1 << 15 {
                credits.visit(&placements, &placements[..1], &every_lane);
            }
        }
        credits.end_block();
        assert_eq!(squares.take_total(), (12 * 24 * u128::from(u32::MAX)) << 24);
    }
}
