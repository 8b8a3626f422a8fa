//! Sorts lanes into a tree of groups that share diagonals.
//!
//! A probe that uses one of a group's shared diagonals fits none of its lanes, and each central diagonal
//! stops about half of the probes. Sorting by a fixed order of diagonals would leave most groups defined
//! by what they lack, which stops nothing. So groups are cut greedily: take the diagonals
//! that many of the remaining lanes have, for as long as a group's worth of lanes has them all.
//!
//! Every choice here affects speed alone. The count needs only that each lane is stored once, under
//! groups whose shared diagonals it has.

use std::ops::Range;

use super::lane_source::{LaneSource, Meeting, PACK};
use super::lister::Queens;
use super::tuning::JoinTuning;
use super::ungrouped::Ungrouped;
use crate::engines::checkerboard::board::{Diagonals, Key, Quarter};
use crate::engines::checkerboard::tile::Rectangle;
use crate::simd::JoinOps;
use crate::workers::{Monitor, Stopped};

/// A bit of a block that is no lane.
pub(crate) const EMPTY: u32 = u32::MAX;

pub(crate) struct Group {
    pub(crate) shared: Key,
    pub(crate) content: GroupContent,
}

pub(crate) enum GroupContent {
    Blocks(Range<usize>),
    Children(Vec<Group>),
}

/// Lanes that are in no block yet. Each subtree gets a copy of its own, which is likelier to stay in the cache.
#[derive(Default)]
pub(crate) struct Loose {
    pub(crate) diagonals: Vec<Diagonals>,
    /// Each lane's column set, in rising order.
    pub(crate) labels: Vec<u16>,
    /// Empty unless they are to be visited.
    pub(crate) queens: Vec<Queens>,
}

impl Loose {
    fn pick(&self, places: &[u32]) -> Self {
        Self {
            diagonals: places.iter().map(|&place| self.diagonals[place as usize]).collect(),
            labels: places.iter().map(|&place| self.labels[place as usize]).collect(),
            queens: places.iter().map_while(|&place| self.queens.get(place as usize)).copied().collect(),
        }
    }

    fn by_set<'a>(&'a self, places: &'a [u32]) -> impl Iterator<Item = &'a [u32]> {
        places.chunk_by(|&a, &b| self.labels[a as usize] == self.labels[b as usize])
    }
}

pub(super) struct Grouper<'a, S> {
    pub(super) simd: S,
    pub(crate) grouping: Grouping,
    pub(crate) tuning: JoinTuning,
    pub(crate) monitor: &'a Monitor<'a>,
    /// Stores whole blocks, given the place of each bit's lane, and returns their numbers.
    pub(crate) store: &'a mut dyn FnMut(&Loose, &[u32]) -> Range<usize>,
}

impl<S: JoinOps> Grouper<'_, S> {
    pub(crate) fn build(mut self, lanes: &Loose) -> Result<Vec<Group>, Stopped> {
        let (mut groups, rest) = self.cut(lanes, 0, self.grouping.lanes)?;
        if !rest.is_empty() {
            groups.push(self.last_group(lanes, &rest));
        }
        Ok(groups)
    }

    /// Cuts groups from `lanes`, which all have `shared`, until `leave` or fewer remain. Returns their places too.
    fn cut(&mut self, lanes: &Loose, shared: Key, leave: usize) -> Result<(Vec<Group>, Vec<u32>), Stopped> {
        let (group, JoinTuning { most_flat_groups, fan, fewest_nested_groups, .. }) =
            (self.grouping.lanes, self.tuning);
        let mut ungrouped = Ungrouped::new(self.simd, &lanes.diagonals, self.tuning);
        let (mut groups, mut chosen) = (Vec::new(), Vec::new());
        let mut wanted = group;
        while ungrouped.len > leave.max(wanted) {
            self.monitor.check()?;
            let nest = ungrouped.len > most_flat_groups * group;
            let least =
                if nest { (ungrouped.len / fan).max(fewest_nested_groups * group) } else { 0 }.max(wanted);
            let shared = ungrouped.choose(shared, least, &self.grouping.worth, &mut chosen);
            let (content, returned) = if nest && chosen.len() < ungrouped.len {
                let leave = (chosen.len() / self.tuning.returned_part).max(group);
                let (children, rest) = self.cut(&lanes.pick(&chosen), shared, leave)?;
                (
                    GroupContent::Children(children),
                    rest.into_iter().map(|place| chosen[place as usize]).collect(),
                )
            } else {
                self.fill_blocks(lanes, &chosen)
            };
            if returned.len() == chosen.len() {
                wanted = least + least / 4;
                continue;
            }
            ungrouped.remove(&chosen, &returned);
            groups.push(Group { shared, content });
        }
        Ok((groups, ungrouped.remaining()))
    }

    /// Fills whole blocks with whole packs of the `chosen` lanes, and returns the places of the others.
    fn fill_blocks(&mut self, lanes: &Loose, chosen: &[u32]) -> (GroupContent, Vec<u32>) {
        let Grouping { pack, per_block, .. } = self.grouping;
        let (mut packed, mut rest) = (Vec::with_capacity(chosen.len()), Vec::new());
        if pack == 1 {
            packed.extend(chosen);
        } else {
            for set in lanes.by_set(chosen) {
                let (whole, part) = set.split_at(set.len() / pack * pack);
                packed.extend(whole);
                rest.extend(part);
            }
        }
        let blocks = packed.len() / per_block;
        rest.extend(packed.drain(if blocks < self.grouping.blocks { 0 } else { blocks * per_block }..));
        (self.store(lanes, &packed), rest)
    }

    /// Takes the lanes at all of `places`, padding their packs.
    fn last_group(&mut self, lanes: &Loose, places: &[u32]) -> Group {
        let mut padded = Vec::new();
        for set in lanes.by_set(places) {
            padded.extend(set);
            padded.resize(padded.len().next_multiple_of(self.grouping.pack), EMPTY);
        }
        let shared = places.iter().fold(Key::MAX, |all, &place| all & lanes.diagonals[place as usize] as Key);
        Group { shared, content: self.store(lanes, &padded) }
    }

    fn store(&mut self, lanes: &Loose, places: &[u32]) -> GroupContent {
        let mut padded = Vec::with_capacity(places.len().next_multiple_of(S::LANES));
        for block in places.chunks(self.grouping.per_block) {
            padded.extend(block);
            padded.resize(padded.len().next_multiple_of(S::LANES), EMPTY);
        }
        GroupContent::Blocks((self.store)(lanes, &padded))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Grouping {
    /// The fewest lanes that are worth a group of their own.
    pub(super) lanes: usize,
    /// The fewest blocks that are worth sieving the probes for.
    pub(super) blocks: usize,
    pub(super) per_block: usize,
    /// Lanes come in packs of this many, each of one column set.
    pub(super) pack: usize,
    /// For each central diagonal, how much sharing it is worth.
    pub(super) worth: [f32; 32],
}

impl Grouping {
    pub(super) fn of<S: JoinOps>(source: LaneSource, tuning: JoinTuning) -> Self {
        let (tile, per_block) =
            (&source.tiles[0], tuning.lanes_per_block.next_multiple_of(PACK).min(S::LANES));
        let worth = worth(tile.lane_quarter(source.role));
        if source.meeting != Meeting::Tally {
            return Self { lanes: per_block, blocks: 1, per_block, pack: 1, worth };
        }
        let sets = tile.lane_columns(source.role).len() / Rectangle::all(tile).len();
        let blocks = if source.tiles.len() > 1 { tuning.bundled_blocks } else { tuning.tallied_blocks };
        Self {
            lanes: (sets * tuning.tallied_lanes_per_set).max(blocks * per_block),
            blocks,
            per_block,
            pack: PACK,
            worth,
        }
    }
}

/// How many of the probes' squares lie on each central diagonal. It looks at all rows of their parity, since
/// lanes outlive one set of them.
fn worth(lanes: Quarter) -> [f32; 32] {
    let probes = lanes.opposite();
    let mut squares = [0f32; 64];
    for square in 0..probes.row_parity.lines(probes.n) * probes.width() {
        for diagonal in probes.diagonals_through(square / probes.width(), square % probes.width()) {
            squares[usize::from(diagonal)] += 1.0;
        }
    }
    std::array::from_fn(|diagonal| squares[diagonal])
}
