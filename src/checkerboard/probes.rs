//! The probes of a tile. On small boards, listing them would take a third of the time, and every band asks
//! for the same lists. So the workers share them, within a budget.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use bytemuck::cast_slice;

use super::geometry::{Key, Quarter, Set};
use super::list::{List, Lister, Queens};
use super::plan::Plan;
use super::runs::Runs;
use crate::schedule::{Monitor, Stopped};
use crate::simd::JoinOps;

/// On larger boards, the budget would hold too small a share of the lists to matter.
const LAST_N_WITH_SHARED_PROBES: u32 = 20;
const SHARED_BYTES: f64 = 72e6;

const PROBE_BYTES: usize = size_of::<Key>() + size_of::<Queens>();

/// Probes in the order of their column sets, each tagged with its set's place.
#[derive(Clone, Copy)]
pub(crate) struct Probes<'a> {
    pub(crate) keys: &'a [Key],
    pub(crate) queens: &'a [Queens],
}

impl<'a> Probes<'a> {
    pub(crate) fn first(list: &'a List<Key>, len: usize) -> Self {
        Self { keys: &list.diagonals()[..len], queens: &list.queens()[..len] }
    }
}

#[derive(Default)]
struct Listed {
    /// Where each set's probes end.
    ends: Vec<usize>,
    list: List<Key>,
}

/// Something for each of some quarters, on all the column sets of its split. The first worker that needs
/// it makes it.
type Shelf<T> = HashMap<Quarter, (Arc<[Set]>, OnceLock<T>)>;

/// The entry whose column sets start with `sets`.
fn find<'a, T>(shelf: &'a Shelf<T>, quarter: Quarter, sets: &[Set]) -> Option<&'a (Arc<[Set]>, OnceLock<T>)> {
    // As integers, they are compared in bulk.
    shelf.get(&quarter).filter(|(all, _)| cast_slice::<_, u16>(all).starts_with(cast_slice(sets)))
}

#[derive(Default)]
pub(crate) struct SharedProbes {
    /// For colours whose lanes are too few for a sieve to pay.
    runs: Shelf<Runs>,
    lists: Shelf<Listed>,
    /// About what they take once all are made.
    pub(crate) bytes: f64,
}

impl SharedProbes {
    pub(crate) fn of(plan: &Plan) -> Self {
        let mut shared = Self::default();
        let splits = plan
            .bands()
            .chunk_by(|a, b| a.split == b.split)
            .filter(|_| plan.n() <= LAST_N_WITH_SHARED_PROBES);
        let mut widest =
            Vec::from_iter(splits.filter_map(|bands| bands.last()).filter(|band| band.split.is_possible()));
        // The more bands a split has, the more often its lists are used.
        widest.sort_by_key(|band| std::cmp::Reverse(band.column_sets()));
        for band in widest {
            let (area, cheap) = (plan.area(band), band.split.cheap());
            let probings = Vec::from_iter(band.units.clone().flat_map(|unit| plan.probings(band, unit)));
            for colour in [cheap, cheap.other()] {
                let quarters =
                    Vec::from_iter(probings.iter().map(|&probing| area.whole().probing(colour, probing)));
                let sets: Arc<[Set]> = area.whole().sets_of(quarters[0]).collect();
                let each =
                    band.split.typical_placements(quarters[0].rows.len()) * (sets.len() * PROBE_BYTES) as f64;
                for &quarter in quarters.iter().take(((SHARED_BYTES - shared.bytes) / each) as usize) {
                    if !band.split.pools(colour) {
                        shared.runs.insert(quarter, (sets.clone(), OnceLock::new()));
                    } else {
                        shared.lists.insert(quarter, (sets.clone(), OnceLock::new()));
                    }
                    shared.bytes += each;
                }
            }
        }
        shared
    }
}

pub(crate) struct ProbeSource {
    /// It lists the lanes too, so that their kept rows share its memory.
    pub(crate) lister: Lister,
    fresh: Listed,
    shared: Arc<SharedProbes>,
}

impl ProbeSource {
    pub(crate) fn new(shared: Arc<SharedProbes>) -> Self {
        Self { lister: Lister::default(), fresh: Listed::default(), shared }
    }

    /// The placements of `quarter` on `sets` and perhaps on more, if they are shared.
    pub(crate) fn shared_runs<S: JoinOps>(
        &mut self,
        simd: S,
        quarter: Quarter,
        sets: &[Set],
    ) -> Option<&Runs> {
        let Self { lister, fresh, shared } = self;
        let (all, runs) = find(&shared.runs, quarter, sets)?;
        Some(runs.get_or_init(|| {
            let mut runs = Runs::default();
            fresh.start(lister, quarter);
            all.iter().for_each(|&set| fresh.push(simd, lister, Some(set)));
            runs.fill::<S>(fresh.list.queens(), all.len(), 0);
            runs
        }))
    }

    /// The placements of `quarter` on `sets`. Unless they are shared, each set gives way to the part of it
    /// that is `needed`, or to none.
    pub(crate) fn list(
        &mut self,
        simd: impl JoinOps,
        quarter: Quarter,
        sets: &[Set],
        needed: impl Fn(Set) -> Option<Set>,
        monitor: &Monitor,
    ) -> Result<Probes<'_>, Stopped> {
        let Self { lister, fresh, shared } = self;
        let listed = match find(&shared.lists, quarter, sets) {
            Some((all, listed)) => listed.get_or_init(|| {
                fresh.start(lister, quarter);
                all.iter().for_each(|&set| fresh.push(simd, lister, Some(set)));
                Listed { ends: fresh.ends.clone(), list: fresh.list.trimmed() }
            }),
            None => {
                fresh.start(lister, quarter);
                for &set in sets {
                    monitor.check()?;
                    fresh.push(simd, lister, needed(set));
                }
                fresh
            }
        };
        Ok(Probes::first(&listed.list, listed.ends[sets.len() - 1]))
    }
}

impl Listed {
    fn start(&mut self, lister: &mut Lister, quarter: Quarter) {
        self.ends.clear();
        self.list.clear();
        lister.start(quarter);
    }

    /// Gives the next tag to `set`, or to none.
    fn push(&mut self, simd: impl JoinOps, lister: &mut Lister, set: Option<Set>) {
        if let Some(set) = set {
            lister.append(simd, set, self.ends.len() as u16, &mut self.list);
        }
        self.ends.push(self.list.len());
    }
}
