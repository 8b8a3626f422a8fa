//! On small boards every band asks for the same probes, and listing them would take a third of the time. So
//! the workers share them.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use bytemuck::cast_slice;

use super::by_set::ProbesBySet;
use super::lister::{List, Lister};
use super::probes::ProbeMaker;
use crate::checkerboard::board::{Key, Quarter, Set};
use crate::schedule::Monitor;
use crate::simd::JoinOps;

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

pub(crate) enum Shared<S> {
    Unsieved(ProbesBySet<S>),
    Sieved(List<Key>),
}

struct SharedList<S> {
    sets: Arc<[Set]>,
    probe_use: ProbeUse,
    /// The first worker that needs them makes them.
    probes: OnceLock<Option<Shared<S>>>,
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
    ) -> Option<&Shared<S>> {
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
                return Some(Shared::Sieved(List::of(listed.keys, listed.queens)));
            }
            let mut probes = ProbesBySet::default();
            probes.fill(listed.queens, entry.sets.len());
            Some(Shared::Unsieved(probes))
        };
        entry.probes.get_or_init(make).as_ref()
    }
}
