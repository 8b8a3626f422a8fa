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
use super::shape::Shape;
use crate::schedule::{Monitor, Stopped};
use crate::simd::JoinOps;

/// A slot that holds no lane.
pub(crate) const EMPTY: u32 = u32::MAX;

// The shape of the tree. These were the best of a scan at N=24 to 28, and are flat within a factor of two.
/// A pool of more groups than this is cut into subtrees, so that no probe is sieved against every group.
const MOST_FLAT_GROUPS: usize = 16;
/// A subtree takes at least one part in this many of its pool...
const FAN: usize = 8;
/// ...and at least this many groups.
const FEWEST_NESTED_GROUPS: usize = 4;
/// A subtree returns its last lanes, one part in this many, which may find better company in another.
const RETURNED_PART: usize = 4;

pub(crate) struct Node {
    pub(crate) shared: Key,
    pub(crate) content: Content,
}

pub(crate) enum Content {
    Blocks(Range<usize>),
    Children(Vec<Node>),
}

/// Lanes that are in no block yet. Each subtree gets a copy of its own, which is likelier to stay in the cache.
#[derive(Default)]
pub(crate) struct Loose {
    pub(crate) diagonals: Vec<Diagonals>,
    /// Each lane's column set, in rising order.
    pub(crate) labels: Vec<u16>,
}

impl Loose {
    fn pick(&self, places: &[u32]) -> Self {
        Self {
            diagonals: places.iter().map(|&place| self.diagonals[place as usize]).collect(),
            labels: places.iter().map(|&place| self.labels[place as usize]).collect(),
        }
    }

    fn by_set<'a>(&'a self, places: &'a [u32]) -> impl Iterator<Item = &'a [u32]> {
        places.chunk_by(|&a, &b| self.labels[a as usize] == self.labels[b as usize])
    }
}

pub(crate) struct Cover<'a, S> {
    pub(crate) simd: S,
    pub(crate) shape: Shape,
    pub(crate) monitor: &'a Monitor<'a>,
    /// Stores whole blocks, given the place of each slot's lane, and returns their numbers.
    pub(crate) store: &'a mut dyn FnMut(&Loose, &[u32]) -> Range<usize>,
}

impl<S: JoinOps> Cover<'_, S> {
    pub(crate) fn build(mut self, lanes: &Loose) -> Result<Vec<Node>, Stopped> {
        let (mut nodes, rest) = self.cut(lanes, 0, self.shape.group)?;
        if !rest.is_empty() {
            nodes.push(self.last_group(lanes, &rest));
        }
        Ok(nodes)
    }

    /// Cuts nodes from `lanes`, which all have `shared`, until `leave` or fewer remain. Returns their places too.
    fn cut(&mut self, lanes: &Loose, shared: Key, leave: usize) -> Result<(Vec<Node>, Vec<u32>), Stopped> {
        let group = self.shape.group;
        let mut pool = Pool::new(self.simd, &lanes.diagonals);
        let (mut nodes, mut chosen) = (Vec::new(), Vec::new());
        let mut wanted = group;
        while pool.len > leave.max(wanted) {
            self.monitor.check()?;
            let nest = pool.len > MOST_FLAT_GROUPS * group;
            let least = if nest { (pool.len / FAN).max(FEWEST_NESTED_GROUPS * group) } else { 0 }.max(wanted);
            let shared = pool.choose(shared, least, &self.shape.worth, &mut chosen);
            let (content, returned) = if nest && chosen.len() < pool.len {
                let leave = (chosen.len() / RETURNED_PART).max(group);
                let (children, rest) = self.cut(&lanes.pick(&chosen), shared, leave)?;
                (Content::Children(children), rest.into_iter().map(|place| chosen[place as usize]).collect())
            } else {
                self.fill_blocks(lanes, &chosen)
            };
            if returned.len() == chosen.len() {
                wanted = least + least / 4;
                continue;
            }
            pool.remove(&chosen, &returned);
            nodes.push(Node { shared, content });
        }
        Ok((nodes, pool.remaining()))
    }

    /// Fills whole blocks with whole packs of the `chosen` lanes, and returns the places of the others.
    fn fill_blocks(&mut self, lanes: &Loose, chosen: &[u32]) -> (Content, Vec<u32>) {
        let pack = self.shape.pack;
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
        let blocks = packed.len() / S::LANES;
        rest.extend(packed.drain(if blocks < self.shape.blocks { 0 } else { blocks * S::LANES }..));
        (Content::Blocks((self.store)(lanes, &packed)), rest)
    }

    /// Takes the lanes at all of `places`, padding their packs and their last block.
    fn last_group(&mut self, lanes: &Loose, places: &[u32]) -> Node {
        let mut padded = Vec::new();
        for set in lanes.by_set(places) {
            padded.extend(set);
            padded.resize(padded.len().next_multiple_of(self.shape.pack), EMPTY);
        }
        padded.resize(padded.len().next_multiple_of(S::LANES), EMPTY);
        let shared = places.iter().fold(Key::MAX, |all, &place| all & lanes.diagonals[place as usize] as Key);
        Node { shared, content: Content::Blocks((self.store)(lanes, &padded)) }
    }
}
