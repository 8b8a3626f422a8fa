//! Probes laid out for a tally: by column set, four at a time.

use super::lister::Queens;
use super::offsets::{Offsets, PAIRS_AT_ONCE};
use crate::checkerboard::join::tables::MAX_TALLIED_ROWS;
use crate::simd::JoinOps;

const _: () = assert!(MAX_TALLIED_ROWS as usize / 2 <= PAIRS_AT_ONCE);

pub(crate) type Quad<S> = [Offsets<S>; 4];

/// The probes that whole quads leave over, and then padding.
pub(crate) type Remainder<S> = [Offsets<S>; 3];

/// One column set's probes.
pub(crate) struct SetProbes<S> {
    pub(crate) remainder: Remainder<S>,
    len: u32,
    pub(crate) tag: u16,
}

pub(crate) struct ProbesBySet<S> {
    probes: Vec<Offsets<S>>,
    /// By rising tag. None is empty.
    sets: Vec<SetProbes<S>>,
    /// Where each tag's probes end, or 0 if it has none.
    ends: Vec<u32>,
}

impl<S> Default for ProbesBySet<S> {
    fn default() -> Self {
        Self { probes: Vec::new(), sets: Vec::new(), ends: Vec::new() }
    }
}

impl<S: JoinOps> ProbesBySet<S> {
    /// Takes `probes` whose tags rise and are below `tags`, with no branch for each.
    #[inline(always)]
    pub(crate) fn fill(&mut self, probes: &[Queens], tags: usize) {
        self.ends.clear();
        self.ends.resize(tags, 0);
        self.probes.resize(self.probes.len().max(probes.len() + 3), Offsets::PADDING);
        for (offsets, probe) in self.probes.iter_mut().zip(probes) {
            *offsets = Offsets::of(*probe, 0);
        }
        let ends = &mut self.ends[..];
        for (place, probe) in probes.iter().enumerate() {
            ends[usize::from(probe.tag())] = place as u32 + 1;
        }

        let mut start = 0;
        self.sets.clear();
        self.sets.reserve(tags);
        for (tag, &end) in (0..).zip(&self.ends).filter(|&(_, &end)| end > 0) {
            let (len, real) = (end - start, (end - start) as usize % 4);
            let last = &self.probes[end as usize - real..][..3];
            let remainder = std::array::from_fn(|place| {
                std::hint::select_unpredictable(place < real, last[place], Offsets::PADDING)
            });
            self.sets.push(SetProbes { remainder, len, tag });
            start = end;
        }
    }

    /// The sets whose tags are below `tags`.
    pub(crate) fn below(&self, tags: usize) -> &[SetProbes<S>] {
        // Few tags lack probes, and a binary search would miss the cache.
        let mut sets = &self.sets[..tags.min(self.sets.len())];
        while let [before @ .., last] = sets
            && usize::from(last.tag) >= tags
        {
            sets = before;
        }
        sets
    }

    /// The first `sets`, each with its whole quads.
    #[inline(always)]
    pub(crate) fn first(&self, sets: usize) -> impl Iterator<Item = (&SetProbes<S>, &[Quad<S>])> {
        let mut rest = &self.probes[..];
        self.sets[..sets].iter().map(move |set| {
            let own;
            (own, rest) = rest.split_at(set.len as usize);
            (set, own.as_chunks().0)
        })
    }
}
