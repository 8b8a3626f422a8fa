//! Sorts lanes into groups that share diagonals.
//!
//! A probe that uses one of a group's shared diagonals fits none of its lanes, and each central diagonal
//! stops about half of the probes. Sorting by a fixed order of diagonals would leave most groups defined
//! by what they lack, which stops nothing. So groups are cut greedily from a pool: take the diagonals
//! that many of the remaining lanes have, for as long as a group's worth of lanes has them all.
//!
//! Every choice here affects speed alone. The count needs only that each lane lands in one slot, under
//! nodes whose shared diagonals it has.

use std::ops::Range;

use super::geometry::{Diagonals, Key};
use super::pool::Pool;
use crate::schedule::{Monitor, Stopped};
use crate::simd::JoinOps;

/// A slot that holds no lane.
pub(crate) const EMPTY: u32 = u32::MAX;

// The shape of the tree. These were the best of a scan at N=24 to 28, and are flat within a factor of two.
/// A pool of more groups than this is cut into subtrees, so that no probe is sieved against every group.
const MOST_FLAT_GROUPS: usize = 32;
/// A subtree takes at least one part in this many of its pool...
const FAN: usize = 8;
/// ...and at least this many groups.
const FEWEST_NESTED_GROUPS: usize = 8;
/// A subtree returns its last lanes, one part in this many, which may find better company in another.
const RETURNED_PART: usize = 12;

pub(crate) struct Node {
    pub(crate) shared: Key,
    pub(crate) content: Content,
}

pub(crate) enum Content {
    Blocks(Range<usize>),
    Children(Vec<Node>),
}

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// The fewest lanes that are worth a group of their own.
    pub(crate) group: usize,
    /// The fewest blocks that are worth sieving and packing the probes for.
    pub(crate) blocks: usize,
    /// Lanes come in packs of this many, each of one column set.
    pub(crate) pack: usize,
    /// For each central diagonal, how much sharing it is worth.
    pub(crate) worth: [f32; 32],
}

pub(crate) struct Cover<'a, S> {
    pub(crate) simd: S,
    /// Each lane's diagonals.
    pub(crate) diagonals: &'a [Diagonals],
    /// Each lane's column set, in rising order.
    pub(crate) labels: &'a [u16],
    pub(crate) shape: Shape,
    pub(crate) monitor: &'a Monitor<'a>,
    /// Stores whole blocks, given the lane in each slot, and returns their numbers.
    pub(crate) store: &'a mut dyn FnMut(&[u32]) -> Range<usize>,
}

impl<'a, S: JoinOps> Cover<'a, S> {
    pub(crate) fn build(mut self) -> Result<Vec<Node>, Stopped> {
        let mut lanes: Vec<u32> = (0..self.diagonals.len() as u32).collect();
        let mut nodes = self.cut(&mut lanes, 0, self.shape.group)?;
        if !lanes.is_empty() {
            nodes.push(self.last_group(&lanes));
        }
        Ok(nodes)
    }

    /// Cuts nodes from `lanes`, which all have `shared`, until `leave` or fewer remain in it.
    fn cut(&mut self, lanes: &mut Vec<u32>, shared: Key, leave: usize) -> Result<Vec<Node>, Stopped> {
        let (simd, group) = (self.simd, self.shape.group);
        let mut pool = simd.enable(
            #[inline(always)]
            || Pool::new(lanes, self.diagonals),
        );
        let (mut nodes, mut chosen) = (Vec::new(), Vec::new());
        let mut wanted = group;
        while pool.len > leave.max(wanted) {
            self.monitor.check()?;
            let nest = pool.len > MOST_FLAT_GROUPS * group;
            let least = if nest { (pool.len / FAN).max(FEWEST_NESTED_GROUPS * group) } else { 0 }.max(wanted);
            let shared = simd.enable(
                #[inline(always)]
                || pool.choose(shared, least, &self.shape.worth, &mut chosen),
            );
            let mut members: Vec<u32> = chosen.iter().map(|&place| lanes[place as usize]).collect();
            let content = if nest && members.len() < pool.len {
                let leave = (members.len() / RETURNED_PART).max(group);
                Content::Children(self.cut(&mut members, shared, leave)?)
            } else {
                Content::Blocks(self.fill_blocks(&mut members))
            };
            if members.len() == chosen.len() {
                wanted = least + least / 4;
                continue;
            }
            pool.remove(&chosen, lanes, &members);
            nodes.push(Node { shared, content });
        }
        *lanes = pool.remaining().map(|place| lanes[place]).collect();
        Ok(nodes)
    }

    fn same_set(&self) -> impl Fn(&u32, &u32) -> bool + use<'a, S> {
        let labels = self.labels;
        move |&a, &b| labels[a as usize] == labels[b as usize]
    }

    /// Fills whole blocks with whole packs, and leaves the other lanes in `lanes`.
    fn fill_blocks(&mut self, lanes: &mut Vec<u32>) -> Range<usize> {
        let pack = self.shape.pack;
        let (mut packed, mut rest) = (Vec::new(), Vec::new());
        if pack == 1 {
            packed = std::mem::take(lanes);
        }
        for set in lanes.chunk_by(self.same_set()) {
            let (whole, part) = set.split_at(set.len() / pack * pack);
            packed.extend(whole);
            rest.extend(part);
        }
        let blocks = packed.len() / S::LANES;
        rest.extend(packed.drain(if blocks < self.shape.blocks { 0 } else { blocks * S::LANES }..));
        rest.sort_unstable();
        *lanes = rest;
        (self.store)(&packed)
    }

    /// Takes all of `lanes`, padding their packs and their last block.
    fn last_group(&mut self, lanes: &[u32]) -> Node {
        let mut padded = Vec::new();
        for set in lanes.chunk_by(self.same_set()) {
            padded.extend(set);
            padded.resize(padded.len().next_multiple_of(self.shape.pack), EMPTY);
        }
        padded.resize(padded.len().next_multiple_of(S::LANES), EMPTY);
        let shared = lanes.iter().fold(Key::MAX, |all, &lane| all & self.diagonals[lane as usize] as Key);
        Node { shared, content: Content::Blocks((self.store)(&padded)) }
    }
}
