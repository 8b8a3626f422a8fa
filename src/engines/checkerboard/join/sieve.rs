//! Leads probes down the tree of groups, dropping those that use a group's shared diagonals.
//!
//! Testing every probe against every block would be nearly all in vain on a large board. A probe on a diagonal that
//! all the lanes of a group have fits none of them, so one AND of its key spares it all the blocks below.
//!
//! ```text
//! run(groups, probes):
//!     for each group:
//!         passed = the probes with key & group.shared == 0      on vectors, with no branch
//!         if the group has children: run(children, passed)
//!         else:                      meet(its blocks, passed), in parts of at most 2¹⁵
//! ```
//!
//! The probes keep their order, which a tally relies on. A probe that passes may still fit no lane.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::groups::{Group, GroupContent};
use super::lister::{List, Queens};
use super::probes::Probes;
use super::tuning::JoinTuning;
use crate::engines::checkerboard::board::Key;
use crate::simd::{Destination, FLAGS, JoinOps, Masked, Picks, hot_loop};
use crate::workers::{Monitor, Stopped};

/// The most probes that meet a group at once, which bounds the meeting's sums.
const MAX_MET_AT_ONCE: usize = 1 << 15;

/// The most probes that are sieved at once. A list needs room for them all, though few pass, and their places
/// must fit in 16 bits.
const SIEVED_AT_ONCE: usize = 1 << 12;

/// The probes that reach a group's blocks, in the order in which they were listed.
pub(crate) struct Survivors<'a> {
    pub(crate) blocks: Range<usize>,
    pub(crate) queens: &'a [Queens],
    /// Diagonals that no survivor uses.
    pub(crate) avoided: Key,
}

pub(crate) struct Sieve {
    /// The most survivors in one meeting.
    at_once: usize,
    picks: Picks,
    /// Lists to reuse. Each level of the tree takes one.
    spare_lists: Vec<List<Key>>,
}

impl Sieve {
    pub(crate) fn new(tuning: JoinTuning) -> Self {
        Self {
            at_once: tuning.met_at_once.min(MAX_MET_AT_ONCE),
            picks: Picks::default(),
            spare_lists: Vec::new(),
        }
    }

    /// Calls `meet` for each group that probes reach, perhaps in several parts.
    pub(crate) fn run<S: JoinOps>(
        &mut self,
        simd: S,
        groups: &[Group],
        probes: Probes,
        monitor: &Monitor,
        meet: &mut dyn FnMut(Survivors),
    ) -> Result<(), Stopped> {
        let mut passed = self.spare_lists.pop().unwrap_or_default();
        for group in groups {
            monitor.check()?;
            let chunk_len = SIEVED_AT_ONCE.min(self.at_once);
            let chunks = probes
                .keys
                .chunks(chunk_len)
                .zip(probes.queens.chunks(chunk_len))
                .map(|(keys, queens)| Probes { keys, queens });
            passed.clear();
            match &group.content {
                GroupContent::Blocks(blocks) => {
                    let mut chunks = chunks.peekable();
                    while chunks.peek().is_some() {
                        while let Some(chunk) = chunks.next_if(|_| passed.len() + chunk_len <= self.at_once) {
                            self.pass::<S, false>(simd, chunk, group.shared, &mut passed);
                        }
                        if passed.len() > 0 {
                            meet(Survivors {
                                blocks: blocks.clone(),
                                queens: passed.queens(),
                                avoided: group.shared,
                            });
                        }
                        passed.clear();
                    }
                }
                GroupContent::Children(children) => {
                    for chunk in chunks {
                        self.pass::<S, true>(simd, chunk, group.shared, &mut passed);
                    }
                    if passed.len() > 0 {
                        self.run(simd, children, Probes::of(&passed), monitor, meet)?;
                    }
                }
            }
        }
        self.spare_lists.push(passed);
        Ok(())
    }

    /// Appends the probes that avoid `shared`. Their keys are copied only `WITH_KEYS`, since a meeting needs none.
    fn pass<S: JoinOps, const WITH_KEYS: bool>(
        &mut self,
        simd: S,
        Probes { keys, queens }: Probes,
        shared: Key,
        passed: &mut List<Key>,
    ) {
        passed.append(keys.len() + FLAGS, |to_keys, to_queens| {
            hot_loop!(SieveProbes, simd, move || {
                let to =
                    Destination { masks: WITH_KEYS.then_some(to_keys), words: cast_slice_mut(to_queens) };
                simd.keep_disjoint(
                    Masked { masks: keys, words: cast_slice(queens) },
                    shared,
                    to,
                    &mut self.picks,
                )
            },)
        });
    }
}
