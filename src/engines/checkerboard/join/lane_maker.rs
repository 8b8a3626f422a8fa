//! Lists the lanes of some tiles, and sorts them into groups.

#[cfg(test)]
use super::fault::{Buffer, plant};
use super::groups::{Grouper, Grouping, Loose};
use super::lane_source::{LaneSource, MAX_BUNDLED, Meeting};
use super::lanes::{Lanes, Tree};
use super::lister::{List, Lister};
use super::tuning::JoinTuning;
use crate::engines::checkerboard::board::Diagonals;
use crate::engines::checkerboard::tile::Rectangle;
use crate::simd::JoinOps;
use crate::workers::{Monitor, Stopped};

pub(crate) struct LaneMaker {
    tuning: JoinTuning,
    one_set: List<Diagonals>,
    loose: Loose,
}

impl LaneMaker {
    pub(crate) fn new(tuning: JoinTuning) -> Self {
        Self { tuning, one_set: List::default(), loose: Loose::default() }
    }

    pub(crate) fn make<S: JoinOps>(
        &mut self,
        simd: S,
        source: LaneSource,
        lister: &mut Lister,
        lanes: &mut Lanes<S>,
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        assert!(source.tiles.len() <= MAX_BUNDLED && source.labels() <= 1 << u16::BITS);
        let grouping = Grouping::of::<S>(source, self.tuning);
        lanes.clear();
        for &part in Rectangle::all(source.widest()) {
            self.list(simd, source, part, lister, monitor)?;
            #[cfg(test)]
            plant(self.tuning.fault, Buffer::List, &mut self.loose.diagonals);
            // Growing by doubling would take twice the memory at the peak.
            let padding = source.widest().sides().lane_sets(source.role) * grouping.pack;
            lanes.blocks.reserve_exact((self.loose.labels.len() + padding).div_ceil(grouping.per_block));
            let first = lanes.blocks.len();
            let store = &mut |loose: &Loose, places: &[u32]| lanes.store(simd, loose, places, grouping.pack);
            let groups =
                Grouper { simd, grouping, tuning: self.tuning, monitor, store }.build(&self.loose)?;
            lanes.trees.push(Tree { part, groups, blocks: first..lanes.blocks.len() });
        }
        #[cfg(test)]
        lanes
            .blocks
            .iter_mut()
            .for_each(|block| plant(self.tuning.fault, Buffer::Block, &mut block.on_diagonal));
        lanes.finish(source);
        Ok(())
    }

    fn list(
        &mut self,
        simd: impl JoinOps,
        source: LaneSource,
        part: Rectangle,
        lister: &mut Lister,
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        let Self { one_set, loose, .. } = self;
        loose.diagonals.clear();
        loose.labels.clear();
        loose.queens.clear();
        for (place, tile) in source.tiles.iter().enumerate() {
            let quarter = tile.lane_quarter(source.role);
            lister.start(quarter);
            let sets = (source.first_label(place)..).zip(tile.sets_of(quarter));
            for (label, set) in sets.filter(|&(_, set)| part.has_lanes(quarter, set)) {
                monitor.check()?;
                one_set.clear();
                lister.append(simd, set, label as u16, one_set);
                if source.meeting == Meeting::Visit {
                    loose.queens.extend(one_set.queens());
                }
                loose.diagonals.extend(one_set.diagonals());
                loose.labels.resize(loose.diagonals.len(), label as u16);
            }
        }
        Ok(())
    }
}
