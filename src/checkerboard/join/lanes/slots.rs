//! Where a join keeps its lanes: its own, or those of its team.

use std::sync::Arc;

use super::blocks::Lanes;
use crate::checkerboard::board::Role;
use crate::checkerboard::join::source::LaneSource;
use crate::simd::JoinOps;

struct Slot<S: JoinOps> {
    own: Lanes<S>,
    borrowed: Option<Arc<Lanes<S>>>,
}

impl<S: JoinOps> Slot<S> {
    fn lanes(&self) -> &Lanes<S> {
        self.borrowed.as_deref().unwrap_or(&self.own)
    }
}

/// Each has lanes by role.
pub(crate) struct Slots<S: JoinOps>(Vec<[Slot<S>; 2]>);

impl<S: JoinOps> Default for Slots<S> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<S: JoinOps> Slots<S> {
    fn slot(&mut self, slot: usize, role: Role) -> &mut Slot<S> {
        let empty = || [(); 2].map(|()| Slot { own: Lanes::new(), borrowed: None });
        self.0.resize_with(self.0.len().max(slot + 1), empty);
        &mut self.0[slot][role as usize]
    }

    /// They have been made or borrowed.
    pub(crate) fn get(&self, source: LaneSource) -> &Lanes<S> {
        self.0[source.slot][source.role as usize].lanes()
    }

    /// Where to make the lanes of `source`, unless they are there.
    pub(crate) fn place_for(&mut self, source: LaneSource) -> Option<&mut Lanes<S>> {
        let slot = self.slot(source.slot, source.role);
        if slot.lanes().are_of(source) {
            return None;
        }
        assert!(slot.borrowed.is_none(), "a route shares only the lanes that serve its whole piece");
        Some(&mut slot.own)
    }

    pub(crate) fn borrow(&mut self, slot: usize, role: Role, lanes: Arc<Lanes<S>>) {
        self.slot(slot, role).borrowed = Some(lanes);
    }

    /// Returns whether it had any.
    pub(crate) fn return_borrowed(&mut self) -> bool {
        self.0.iter_mut().flatten().filter_map(|slot| slot.borrowed.take()).count() > 0
    }
}
