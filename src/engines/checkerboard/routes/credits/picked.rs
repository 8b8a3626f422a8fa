//! Credits a colour's placements to their squares one by one, and may count them by cell.
//!
//! On a lopsided split, most of the costly colour's probes fit no lane of a block. Credits in bulk cost the same however few pairs
//! fit, and a visit costs next to nothing for a probe that fits none. So here all the work is for the pairs that do fit, the *hits*:
//!
//! ```text
//! for each block:
//!     for each batch of probes:
//!         for each hit:
//!             own[cell] += 1
//!             add weight × others[cell] to the lane's credit and the probe's
//!         move the probes' credits to their squares
//!     move the lanes' credits to their squares
//! ```
//!
//! The sieve leads at most 2¹⁵ probes to a block at once, each for a 32-bit count and a weight of at most 24. So a lane's credit is under 2⁵², and a block's
//! under 2⁶¹.

use super::counts::Counts;
use super::pairs::{TIE_BITS, TIES, weights};
use crate::engines::checkerboard::board::{ColumnSet, ProbeRows};
use crate::engines::checkerboard::join::{
    BATCH, BLOCK, CELLS_PER_CHUNK, LaneSource, OtherCounts, Queens, SquareCredits, TableCells, Visitor,
};
use crate::engines::checkerboard::routes::route::Worker;
use crate::workers::Stopped;

/// A visit to every placement of one colour, on one tile and one set of probe rows.
pub(super) struct Picking<'a> {
    pub(super) lanes: LaneSource<'a>,
    pub(super) rows: ProbeRows,
    pub(super) squares: &'a mut SquareCredits,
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
        let Self { lanes, rows, squares } = self;
        let tile = lanes.widest();
        let probes = tile.probe_quarter(lanes.role, rows);
        let lane_sets = tile.lane_columns(lanes.role);
        let probe_sets = tile.columns_of(probes);
        let counts = counts.map(|(counts, base)| {
            counts.reset(lane_sets.len() * stride(probe_sets), base);
            counts
        });
        squares.start([tile.lane_quarter(lanes.role), probes], scale);
        let mut visitor = PickedCredits {
            others,
            of_lane_sets: Place::of_sets(lane_sets, 1, stride(probe_sets)),
            of_probe_sets: Place::of_sets(probe_sets, stride(lane_sets), 1),
            weights: weights(rows),
            credits_probes: tile.sets_of(probes).any(|set| squares.wanted().include_any_of(probes, set)),
            counts,
            squares,
            lanes: Vec::new(),
            places: [Place::default(); _],
            of_lanes: [0; _],
            of_probes: [0; _],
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
    /// By set id, the place of each set of lanes, and of each set of probes.
    of_lane_sets: Vec<Place>,
    of_probe_sets: Vec<Place>,
    weights: [u64; TIES],
    /// Whether any probe has a queen on a wanted square.
    credits_probes: bool,
    /// This colour's counts, laid out as its tally would be.
    counts: Option<&'a mut Counts>,
    squares: &'a mut SquareCredits,
    /// The block's lanes, with the place of each and its credit so far.
    lanes: Vec<Queens>,
    places: [Place; BLOCK],
    of_lanes: [u64; BLOCK],
    /// The credit of each probe of a batch.
    of_probes: [u64; BATCH],
}

/// What a column set adds to a cell's index in this colour's table, to its index in the other's, and to its ties. The three are
/// fields of one word, from the highest, so one addition finds all that a hit needs. A table has fewer than 2³⁰ cells.
#[derive(Clone, Copy, Default)]
struct Place(u64);

impl Place {
    /// The places of `sets`, whose cells lie this far apart in the other colour's table and in this one's.
    fn of_sets(sets: &[ColumnSet], in_others: usize, in_own: usize) -> Vec<Self> {
        let step = (in_own as u64) << u32::BITS | (in_others as u64) << TIE_BITS;
        (0..).zip(sets).map(|(set_id, set)| Self(set_id * step + u64::from(set.ties))).collect()
    }

    /// The index in this colour's table, that in the other's, and the ties, of the cell of two sets.
    #[inline(always)]
    fn with(self, other: Self) -> [usize; 3] {
        let sum = self.0 + other.0;
        [(sum >> u32::BITS) as usize, (sum as u32 >> TIE_BITS) as usize, sum as usize % TIES]
    }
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
        for (place, lane) in self.places.iter_mut().zip(lanes) {
            *place = self.of_lane_sets[usize::from(lane.set_id())];
        }
    }

    fn visit(&mut self, lanes: &[Queens], probes: &[Queens], hits: &[u32]) {
        let others = self.others;
        let of_probe_sets = &self.of_probe_sets[..];
        // A hit is `probe << lane_bits | lane`. The remainders change no value, but let the compiler drop bounds checks.
        let lane_mask = (lanes.len() - 1) % BLOCK;
        let lane_bits = lanes.len().ilog2();
        let probe_of = |hit: u32| (hit >> lane_bits) as usize % BATCH;
        for &hit in hits {
            let lane = hit as usize & lane_mask;
            let probe = probe_of(hit);
            let [own, other, ties] =
                self.places[lane].with(of_probe_sets[usize::from(probes[probe].set_id())]);
            if let Some(counts) = &mut self.counts {
                counts.add_one(own);
            }
            let credit = others.get(other).map_or(0, |&count| count.into()) * self.weights[ties];
            self.of_lanes[lane] += credit;
            self.of_probes[probe] += credit;
        }
        if !self.credits_probes {
            self.of_probes[..probes.len()].fill(0);
            return;
        }
        // The probes that have credit are found among all probes or among the hits, whichever are fewer.
        let mut take = |probe: usize| (probes[probe], std::mem::take(&mut self.of_probes[probe % BATCH]));
        if hits.len() < probes.len() {
            self.squares.add_probes(hits.iter().map(|&hit| take(probe_of(hit))));
        } else {
            self.squares.add_probes((0..probes.len()).map(take));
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
            of_lane_sets: Place::of_sets(&sets, 1, 1),
            of_probe_sets: Place::of_sets(&sets, 1, 1),
            weights: [24; _],
            credits_probes: false,
            counts: None,
            squares: &mut squares,
            lanes: Vec::new(),
            places: [Place::default(); _],
            of_lanes: [0; _],
            of_probes: [0; _],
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
