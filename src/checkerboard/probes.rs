//! The probes of a tile. On small boards, listing them takes a third of the time and every band asks for
//! the same lists, so they are kept within a budget.

use std::collections::HashMap;

use super::geometry::{Key, Quarter, Set};
use super::list::{List, Lister, Queens};
use crate::schedule::{Monitor, Stopped};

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
    sets: Vec<Set>,
    /// Where each set's probes end.
    ends: Vec<usize>,
    list: List<Key>,
}

pub(crate) struct ProbeSource {
    lister: Lister,
    fresh: Listed,
    kept: HashMap<Quarter, Listed>,
    budget: usize,
}

impl ProbeSource {
    pub(crate) fn new(budget: usize) -> Self {
        Self { lister: Lister::default(), fresh: Listed::default(), kept: HashMap::new(), budget }
    }

    /// The placements of `quarter` on `sets`. It may leave out the sets that are not `needed`.
    pub(crate) fn list(
        &mut self,
        quarter: Quarter,
        sets: &[Set],
        needed: impl Fn(Set) -> bool,
        monitor: &Monitor,
    ) -> Result<Probes<'_>, Stopped> {
        if !self.kept.get(&quarter).is_some_and(|kept| kept.sets.starts_with(sets)) {
            self.budget += self.kept.remove(&quarter).map_or(0, |outgrown| outgrown.bytes());
            let keep = self.budget > 0;
            let Listed { ends, list, .. } = &mut self.fresh;
            ends.clear();
            list.clear();
            self.lister.start(quarter);
            for (place, &set) in (0..).zip(sets) {
                monitor.check()?;
                if keep || needed(set) {
                    self.lister.append(set, place, list);
                }
                ends.push(list.len());
            }
            if self.fresh.bytes() > self.budget {
                self.budget = 0;
                return Ok(Probes::first(&self.fresh.list, self.fresh.list.len()));
            }
            self.budget -= self.fresh.bytes();
            let copy = Listed {
                sets: sets.to_vec(),
                ends: self.fresh.ends.clone(),
                list: self.fresh.list.trimmed(),
            };
            self.kept.insert(quarter, copy);
        }
        let kept = &self.kept[&quarter];
        Ok(Probes::first(&kept.list, kept.ends[sets.len() - 1]))
    }
}

impl Listed {
    fn bytes(&self) -> usize {
        self.list.len() * PROBE_BYTES + self.ends.len() * (size_of::<Set>() + size_of::<usize>())
    }
}
