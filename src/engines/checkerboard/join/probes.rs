//! The probes of a tile: as a list, laid out by column set for a tally, or shared among the workers.
//!
//! On small boards every band asks for the same probes, and listing them would take a third of the time. So
//! the workers share them.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use bytemuck::cast_slice;

use super::lister::{List, Lister, Queens};
use super::offsets::{Offsets, PAIRS_AT_ONCE};
use super::table::MAX_TALLIED_ROWS;
use crate::engines::checkerboard::board::{Key, Quarter, Set};
use crate::simd::JoinOps;
use crate::workers::{Monitor, Stopped};

/// Probes in the order of their column sets, each tagged with its set's place.
#[derive(Clone, Copy)]
pub(crate) struct Probes<'a> {
    pub(crate) keys: &'a [Key],
    pub(crate) queens: &'a [Queens],
}

impl<'a> Probes<'a> {
    pub(crate) fn of(list: &'a List<Key>) -> Self {
        Self { keys: list.diagonals(), queens: list.queens() }
    }

    /// Those whose tags are below `tags`.
    pub(crate) fn below(self, tags: usize) -> Self {
        let len = self.queens.partition_point(|probe| usize::from(probe.tag()) < tags);
        Self { keys: &self.keys[..len], queens: &self.queens[..len] }
    }
}

#[derive(Default)]
pub(crate) struct ProbeMaker(List<Key>);

impl ProbeMaker {
    /// The placements of `quarter` on `sets`. A `None` takes a tag, and has no placements.
    pub(crate) fn list(
        &mut self,
        simd: impl JoinOps,
        lister: &mut Lister,
        quarter: Quarter,
        sets: impl Iterator<Item = Option<Set>>,
        monitor: &Monitor,
    ) -> Result<Probes<'_>, Stopped> {
        self.0.clear();
        lister.start(quarter);
        for (tag, set) in (0..).zip(sets).filter_map(|(tag, set)| Some((tag, set?))) {
            monitor.check()?;
            lister.append(simd, set, tag, &mut self.0);
        }
        Ok(Probes::of(&self.0))
    }
}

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

/// What probes are shared for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ProbeUse {
    /// A tally on so few lanes that a sieve would not pay.
    Unsieved,
    Sieved,
}

/// The probes that are to be shared: for each quarter, its column sets and their use.
#[derive(Default)]
pub(crate) struct SharedProbes(HashMap<Quarter, (Arc<[Set]>, ProbeUse)>);

impl SharedProbes {
    /// A probe and its key, or its offsets and its share of what its column set takes.
    pub(crate) const BYTES_PER_PROBE: f64 = 12.0;

    pub(crate) fn share(&mut self, quarter: Quarter, sets: Arc<[Set]>, probe_use: ProbeUse) {
        self.0.insert(quarter, (sets, probe_use));
    }
}

pub(crate) enum ListedProbes<S> {
    Unsieved(ProbesBySet<S>),
    Sieved(List<Key>),
}

struct SharedList<S> {
    sets: Arc<[Set]>,
    probe_use: ProbeUse,
    /// The first worker that needs them makes them.
    probes: OnceLock<Option<ListedProbes<S>>>,
}

/// The lists of [`SharedProbes`], as one instruction set reads them.
pub(crate) struct SharedLists<S>(HashMap<Quarter, SharedList<S>>);

impl<S: JoinOps> SharedLists<S> {
    pub(crate) fn new(SharedProbes(wanted): SharedProbes) -> Self {
        let unlisted = |(sets, probe_use)| SharedList { sets, probe_use, probes: OnceLock::new() };
        Self(wanted.into_iter().map(|(quarter, wanted)| (quarter, unlisted(wanted))).collect())
    }

    /// The placements of `quarter` on `sets` and perhaps on more, if they are shared.
    pub(crate) fn get(
        &self,
        simd: S,
        quarter: Quarter,
        sets: &[Set],
        lister: &mut Lister,
        maker: &mut ProbeMaker,
    ) -> Option<&ListedProbes<S>> {
        // As integers, the sets are compared in bulk.
        let entry = self
            .0
            .get(&quarter)
            .filter(|entry| cast_slice::<_, u16>(&entry.sets).starts_with(cast_slice(sets)))?;
        let make = || {
            // They take about a millisecond, so nothing need stop them.
            let listed = maker
                .list(simd, lister, quarter, entry.sets.iter().copied().map(Some), &Monitor::silent())
                .ok()?;
            if entry.probe_use == ProbeUse::Sieved {
                return Some(ListedProbes::Sieved(List::of(listed.keys, listed.queens)));
            }
            let mut probes = ProbesBySet::default();
            probes.fill(listed.queens, entry.sets.len());
            Some(ListedProbes::Unsieved(probes))
        };
        entry.probes.get_or_init(make).as_ref()
    }
}
