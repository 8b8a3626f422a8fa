//! The probes of a tile.

use super::lister::{List, Lister, Queens};
use crate::checkerboard::board::{Key, Quarter, Set};
use crate::schedule::{Monitor, Stopped};
use crate::simd::JoinOps;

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
