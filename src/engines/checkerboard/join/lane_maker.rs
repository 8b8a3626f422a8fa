//! Makes the lanes of some tiles: lists their placements, sorts those into groups, and stores them in blocks.
//!
//! Lanes that were stored in the order of listing would share few diagonals, and the sieve could drop few probes.
//! So all the lanes are listed before any is stored.
//!
//! ```text
//! for each region (one, or two if the tiles are folded):
//!     loose = nothing
//!     for each tile, and each of its column sets in the region:
//!         append the placements on that set to loose, with its set id
//!     add a tree of groups over loose, and store each group's blocks
//! record what the lanes are of
//! ```
//!
//! Set ids must fit in 16 bits, and rise along the list. The record comes last, so that lanes whose making was
//! stopped are never taken for whole ones.

#[cfg(test)]
use super::fault::{Buffer, plant};
use super::groups::{Grouper, Grouping, Loose};
use super::lane_source::{LaneSource, MAX_BUNDLED};
use super::lanes::{Lanes, Tree};
use super::lister::{List, Lister};
use super::tuning::JoinTuning;
use crate::engines::checkerboard::board::Diagonals;
use crate::engines::checkerboard::tile::Region;
use crate::simd::JoinOps;
use crate::workers::{Monitor, Stopped};

pub(crate) struct LaneMaker {
    tuning: JoinTuning,
    /// The placements on the column set that is being listed.
    one_set: List<Diagonals>,
    loose: Loose,
}

impl LaneMaker {
    pub(crate) fn new(tuning: JoinTuning) -> Self {
        Self { tuning, one_set: List::default(), loose: Loose::default() }
    }

    /// Replaces `lanes` with those of `source`.
    pub(crate) fn make<S: JoinOps>(
        &mut self,
        simd: S,
        source: LaneSource,
        lister: &mut Lister,
        lanes: &mut Lanes<S>,
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        assert!(source.tiles.len() <= MAX_BUNDLED && source.set_id_count() <= 1 << u16::BITS);
        let grouping = Grouping::of::<S>(source, self.tuning);
        lanes.clear();
        for &region in Region::all(source.widest()) {
            self.list(simd, source, region, lister, monitor)?;
            #[cfg(test)]
            plant(self.tuning.fault, Buffer::List, &mut self.loose.diagonals);
            // Growing by doubling would take twice the memory at the peak.
            let padding = source.widest().sides().lane_sets(source.role) * grouping.lanes_per_set_id;
            lanes.blocks.reserve_exact((self.loose.set_ids.len() + padding).div_ceil(grouping.per_block));
            let first = lanes.blocks.len();
            let store = &mut |loose: &Loose, places: &[u32]| {
                lanes.store(simd, loose, places, grouping.lanes_per_set_id)
            };
            let groups =
                Grouper { simd, grouping, tuning: self.tuning, monitor, store }.build(&self.loose)?;
            lanes.trees.push(Tree { region, groups, blocks: first..lanes.blocks.len() });
        }
        #[cfg(test)]
        for block in &mut lanes.blocks {
            plant(self.tuning.fault, Buffer::Block, &mut block.on_diagonal);
        }
        lanes.finish(source);
        Ok(())
    }

    /// Makes `self.loose` the lanes of `source` that lie in `region`.
    fn list(
        &mut self,
        simd: impl JoinOps,
        source: LaneSource,
        region: Region,
        lister: &mut Lister,
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        let Self { one_set, loose, .. } = self;
        loose.diagonals.clear();
        loose.set_ids.clear();
        loose.queens.clear();
        for (place, tile) in source.tiles.iter().enumerate() {
            let quarter = tile.lane_quarter(source.role);
            lister.start(quarter);
            let sets = (source.first_set_id(place)..).zip(tile.sets_of(quarter));
            for (set_id, set) in sets.filter(|&(_, set)| region.has_lanes(quarter, set)) {
                monitor.check()?;
                one_set.clear();
                lister.append(simd, set, set_id as u16, one_set);
                if source.meeting.needs_queens() {
                    loose.queens.extend(one_set.queens());
                }
                loose.diagonals.extend(one_set.diagonals());
                loose.set_ids.resize(loose.diagonals.len(), set_id as u16);
            }
        }
        Ok(())
    }
}
