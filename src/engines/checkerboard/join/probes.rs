//! The probes of a tile: as a list, laid out by column set for a tally, or shared among the workers.
//!
//! A tally adds up the probes of one column set, four at a time. Looking for the end of each set in its hot loop
//! would mispredict, and again for every block. So [`ProbesBySet`] lays the probes out once for a whole group:
//!
//! ```text
//! for each probe: ends[its set id] = its place + 1      the set's last probe writes last
//! for each set that has probes:
//!     quads     = its probes, in fours
//!     remainder = the 0 to 3 that are left, padded to 3 with a probe that fits no lane
//! ```
//!
//! The probes must come by rising set id, which the lister gives and the sieve keeps.
//!
//! On small boards every band asks for the same probes, and listing them would take a third of the time. So
//! the workers share them, in [`SharedLists`].

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use bytemuck::cast_slice;

use super::lister::{List, Lister, Queens};
use super::offsets::{Offsets, PAIRS_AT_ONCE};
use super::table::MAX_TALLIED_ROWS;
use crate::engines::checkerboard::board::{Key, Quarter, Set};
use crate::simd::JoinOps;
use crate::workers::{Monitor, Stopped};

/// Probes by rising set id. The two slices are equally long.
#[derive(Clone, Copy)]
pub(crate) struct Probes<'a> {
    pub(crate) keys: &'a [Key],
    pub(crate) queens: &'a [Queens],
}

impl<'a> Probes<'a> {
    pub(crate) fn of(list: &'a List<Key>) -> Self {
        Self { keys: list.diagonals(), queens: list.queens() }
    }

    /// The probes whose set ids are below `set_count`.
    pub(crate) fn below(self, set_count: usize) -> Self {
        let len = self.queens.partition_point(|probe| usize::from(probe.set_id()) < set_count);
        Self { keys: &self.keys[..len], queens: &self.queens[..len] }
    }
}

/// Lists probes into a buffer that it reuses.
#[derive(Default)]
pub(crate) struct ProbeMaker(List<Key>);

impl ProbeMaker {
    /// The placements of `quarter` on `sets`. A `None` takes up a set id, and has no placements.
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
        for (set_id, set) in (0..).zip(sets) {
            let Some(set) = set else { continue };
            monitor.check()?;
            lister.append(simd, set, set_id, &mut self.0);
        }
        Ok(Probes::of(&self.0))
    }
}

// One `Offsets` covers all the rows of a probe that is tallied.
const _: () = assert!(MAX_TALLIED_ROWS as usize / 2 <= PAIRS_AT_ONCE);

/// Four probes of one column set, which a tally's adders take together.
pub(crate) type Quad<S> = [Offsets<S>; 4];

/// The probes that whole quads leave over, and then padding.
pub(crate) type Remainder<S> = [Offsets<S>; 3];

/// One column set's probes.
pub(crate) struct SetProbes<S> {
    pub(crate) remainder: Remainder<S>,
    len: u32,
    pub(crate) set_id: u16,
}

impl<S> SetProbes<S> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len as usize
    }
}

/// Probes as a tally reads them.
pub(crate) struct ProbesBySet<S> {
    probes: Vec<Offsets<S>>,
    /// The sets that have any probes, by rising set id.
    sets: Vec<SetProbes<S>>,
    /// By set id, where the probes of the set end, or 0 if it has none.
    ends: Vec<u32>,
}

impl<S> Default for ProbesBySet<S> {
    fn default() -> Self {
        Self { probes: Vec::new(), sets: Vec::new(), ends: Vec::new() }
    }
}

impl<S: JoinOps> ProbesBySet<S> {
    /// Lays out `probes`, whose set ids rise and are below `set_count`, with no branch for each probe.
    #[inline(always)]
    pub(crate) fn fill(&mut self, probes: &[Queens], set_count: usize) {
        self.ends.clear();
        self.ends.resize(set_count, 0);
        // A remainder is read as three probes, which may reach past the last one.
        self.probes.resize(self.probes.len().max(probes.len() + 3), Offsets::PADDING);
        for (offsets, probe) in self.probes.iter_mut().zip(probes) {
            *offsets = Offsets::of(*probe, 0);
        }
        let ends = &mut self.ends[..];
        for (place, probe) in probes.iter().enumerate() {
            ends[usize::from(probe.set_id())] = place as u32 + 1;
        }

        let mut start = 0;
        self.sets.clear();
        self.sets.reserve(set_count);
        for (set_id, &end) in (0..).zip(&self.ends).filter(|&(_, &end)| end > 0) {
            let len = end - start;
            let left_over = len as usize % 4;
            let last = &self.probes[end as usize - left_over..][..3];
            let remainder = std::array::from_fn(|place| {
                std::hint::select_unpredictable(place < left_over, last[place], Offsets::PADDING)
            });
            self.sets.push(SetProbes { remainder, len, set_id });
            start = end;
        }
    }

    /// The sets whose ids are below `set_count`.
    pub(crate) fn below(&self, set_count: usize) -> &[SetProbes<S>] {
        // Few sets lack probes, and a binary search would miss the cache.
        let mut sets = &self.sets[..set_count.min(self.sets.len())];
        while let [before @ .., last] = sets
            && usize::from(last.set_id) >= set_count
        {
            sets = before;
        }
        sets
    }

    /// The probes of all sets in order, and then at least three entries that mean nothing.
    pub(crate) fn all(&self) -> &[Offsets<S>] {
        &self.probes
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
    /// A meeting by way of the sieve.
    Sieved,
}

/// The probes that are to be shared: for each quarter, its column sets and their use.
#[derive(Default)]
pub(crate) struct SharedProbes(HashMap<Quarter, (Arc<[Set]>, ProbeUse)>);

impl SharedProbes {
    /// A sieved probe takes 8 bytes and a key of 4. An unsieved one takes 8, and its share of a [`SetProbes`].
    pub(crate) const BYTES_PER_PROBE: f64 = 12.0;

    pub(crate) fn share(&mut self, quarter: Quarter, sets: Arc<[Set]>, probe_use: ProbeUse) {
        self.0.insert(quarter, (sets, probe_use));
    }
}

/// Shared probes, in the form that their [`ProbeUse`] needs.
pub(crate) enum ListedProbes<S> {
    Unsieved(ProbesBySet<S>),
    Sieved(List<Key>),
}

struct SharedList<S> {
    sets: Arc<[Set]>,
    probe_use: ProbeUse,
    /// Listed by the first worker that needs the probes.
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
        let entry = self.0.get(&quarter)?;
        // As integers, the sets are compared in bulk.
        if !cast_slice::<_, u16>(&entry.sets).starts_with(cast_slice(sets)) {
            return None;
        }
        let make = || {
            // Listing takes about a millisecond, so it need not be cancellable.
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
