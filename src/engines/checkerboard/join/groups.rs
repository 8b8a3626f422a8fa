//! Sorts lanes into a tree of groups that share diagonals.
//!
//! A probe that uses one of a group's shared diagonals fits none of its lanes, and each central diagonal
//! stops about half of the probes. Sorting by a fixed order of diagonals would leave most groups defined
//! by what they lack, which stops nothing. So groups are cut greedily: take the diagonals
//! that many of the remaining lanes have, for as long as a group's worth of lanes has them all.
//!
//! ```text
//! cut(lanes):
//!     while enough lanes have no group:
//!         chosen = enough of those, sharing as many diagonals as can be found
//!         if many lanes are left: make a subtree by cut(chosen)
//!         else:                   fill whole blocks with chosen
//!         put back the chosen lanes that were left over
//! store what the top level leaves over as one last group, with padding
//! ```
//!
//! Every choice here affects speed alone. The count needs only that each lane is stored once, under
//! groups whose shared diagonals it has, and that for a tally each byte of lanes is of one column set.

use std::ops::Range;

use super::lane_source::{LANES_PER_BYTE, LaneSource};
use super::lister::Queens;
use super::tuning::JoinTuning;
use super::ungrouped::Ungrouped;
use crate::engines::checkerboard::board::{Diagonals, Key, Quarter};
use crate::engines::checkerboard::tile::Region;
use crate::simd::JoinOps;
use crate::workers::{Monitor, Stopped};

/// Stands for a lane's place where a bit of a block is only padding.
pub(crate) const EMPTY: u32 = u32::MAX;

pub(crate) struct Group {
    /// The central diagonals that every lane of the group has.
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
    /// Each lane's set id, in rising order.
    pub(crate) set_ids: Vec<u16>,
    /// Each lane's queens, or nothing if the lanes are not to be credited.
    pub(crate) queens: Vec<Queens>,
}

impl Loose {
    /// A copy of the lanes at `places`.
    fn pick(&self, places: &[u32]) -> Self {
        Self {
            diagonals: places.iter().map(|&place| self.diagonals[place as usize]).collect(),
            set_ids: places.iter().map(|&place| self.set_ids[place as usize]).collect(),
            queens: places.iter().map_while(|&place| self.queens.get(place as usize)).copied().collect(),
        }
    }

    /// Splits rising `places` into runs of one column set.
    fn by_set<'a>(&'a self, places: &'a [u32]) -> impl Iterator<Item = &'a [u32]> {
        places.chunk_by(|&a, &b| self.set_ids[a as usize] == self.set_ids[b as usize])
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

    /// Cuts groups from `lanes`, which all have `shared`, until `leave` or fewer remain. Returns the groups, and
    /// the places of the lanes that remain.
    fn cut(&mut self, lanes: &Loose, shared: Key, leave: usize) -> Result<(Vec<Group>, Vec<u32>), Stopped> {
        let group_lanes = self.grouping.lanes;
        let JoinTuning { most_flat_groups, fan, fewest_nested_groups, .. } = self.tuning;
        let mut ungrouped = Ungrouped::new(self.simd, &lanes.diagonals, self.tuning);
        let mut groups = Vec::new();
        let mut chosen = Vec::new();
        let mut wanted = group_lanes;
        while ungrouped.len > leave.max(wanted) {
            self.monitor.check()?;
            let nest = ungrouped.len > most_flat_groups * group_lanes;
            let subtree_lanes =
                if nest { (ungrouped.len / fan).max(fewest_nested_groups * group_lanes) } else { 0 };
            let least = subtree_lanes.max(wanted);
            let shared = ungrouped.choose(shared, least, &self.grouping.worth, &mut chosen);
            let (content, returned) = if nest && chosen.len() < ungrouped.len {
                let leave = (chosen.len() / self.tuning.returned_part).max(group_lanes);
                let (children, rest) = self.cut(&lanes.pick(&chosen), shared, leave)?;
                let returned = rest.into_iter().map(|place| chosen[place as usize]).collect();
                (GroupContent::Children(children), returned)
            } else {
                self.fill_blocks(lanes, &chosen)
            };
            if returned.len() == chosen.len() {
                // The chosen lanes filled too few blocks for a group, so ask for a quarter more from now on.
                wanted = least + least / 4;
                continue;
            }
            ungrouped.remove(&chosen, &returned);
            groups.push(Group { shared, content });
        }
        Ok((groups, ungrouped.remaining()))
    }

    /// Fills whole blocks with `chosen` lanes, with no padding, and returns the places of those left over.
    fn fill_blocks(&mut self, lanes: &Loose, chosen: &[u32]) -> (GroupContent, Vec<u32>) {
        let Grouping { lanes_per_set_id, per_block, .. } = self.grouping;
        let mut stored = Vec::with_capacity(chosen.len());
        let mut rest = Vec::new();
        if lanes_per_set_id == 1 {
            stored.extend(chosen);
        } else {
            for set in lanes.by_set(chosen) {
                let (whole, left_over) = set.split_at(set.len() / lanes_per_set_id * lanes_per_set_id);
                stored.extend(whole);
                rest.extend(left_over);
            }
        }
        let blocks = stored.len() / per_block;
        let kept = if blocks < self.grouping.blocks { 0 } else { blocks * per_block };
        rest.extend(stored.drain(kept..));
        (self.store(lanes, &stored), rest)
    }

    /// Stores the lanes at all of `places`. For a tally, each column set is padded to whole bytes.
    fn last_group(&mut self, lanes: &Loose, places: &[u32]) -> Group {
        let mut padded = Vec::new();
        for set in lanes.by_set(places) {
            padded.extend(set);
            padded.resize(padded.len().next_multiple_of(self.grouping.lanes_per_set_id), EMPTY);
        }
        let shared = places.iter().fold(Key::MAX, |all, &place| all & lanes.diagonals[place as usize] as Key);
        Group { shared, content: self.store(lanes, &padded) }
    }

    /// Stores the lanes at `places` in blocks, each padded to the width of a vector.
    fn store(&mut self, lanes: &Loose, places: &[u32]) -> GroupContent {
        let mut padded = Vec::with_capacity(places.len().next_multiple_of(S::LANES));
        for block in places.chunks(self.grouping.per_block) {
            padded.extend(block);
            padded.resize(padded.len().next_multiple_of(S::LANES), EMPTY);
        }
        GroupContent::Blocks((self.store)(lanes, &padded))
    }
}

/// The sizes of the groups and the blocks for one source of lanes.
#[derive(Clone, Copy)]
pub(super) struct Grouping {
    /// The fewest lanes that are worth a group of their own.
    pub(super) lanes: usize,
    /// The fewest blocks that are worth sieving the probes for.
    pub(super) blocks: usize,
    /// The lanes in a full block.
    pub(super) per_block: usize,
    /// This many neighbouring lanes must be of one column set: a byte of them for a tally, and else one.
    pub(super) lanes_per_set_id: usize,
    /// For each central diagonal, how much sharing it is worth.
    pub(super) worth: [f32; 32],
}

impl Grouping {
    pub(super) fn of<S: JoinOps>(source: LaneSource, tuning: JoinTuning) -> Self {
        let tile = &source.tiles[0];
        let per_block = tuning.lanes_per_block.next_multiple_of(LANES_PER_BYTE).min(S::LANES);
        let worth = worth(tile.lane_quarter(source.role));
        if !source.meeting.is_in_bulk() {
            return Self { lanes: per_block, blocks: 1, per_block, lanes_per_set_id: 1, worth };
        }
        let sets = tile.lane_columns(source.role).len() / Region::all(tile).len();
        let blocks = if source.tiles.len() > 1 { tuning.bundled_blocks } else { tuning.tallied_blocks };
        Self {
            lanes: (sets * tuning.tallied_lanes_per_set).max(blocks * per_block),
            blocks,
            per_block,
            lanes_per_set_id: LANES_PER_BYTE,
            worth,
        }
    }
}

/// How many of the probes' squares lie on each central diagonal: the more, the more probes it stops. All rows
/// of the probes' parity are counted, since the same lanes meet many sets of rows.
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
