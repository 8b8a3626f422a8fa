//! Leads probes down the tree of groups, dropping those that use a group's shared diagonals.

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
const MAX_AT_ONCE: usize = 1 << 15;

/// The most that are sieved at once. A list needs room for them all, though few pass.
const CHUNK: usize = 1 << 12;

/// The probes that reach a group, in their first order.
pub(crate) struct Survivors<'a> {
    pub(crate) blocks: Range<usize>,
    pub(crate) queens: &'a [Queens],
    /// Diagonals that none of them uses.
    pub(crate) avoided: Key,
}

pub(crate) struct Sieve {
    at_once: usize,
    picks: Picks,
    spare_lists: Vec<List<Key>>,
}

impl Sieve {
    pub(crate) fn new(tuning: JoinTuning) -> Self {
        Self {
            at_once: tuning.met_at_once.min(MAX_AT_ONCE),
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
            let chunk = CHUNK.min(self.at_once);
            let chunks = probes
                .keys
                .chunks(chunk)
                .zip(probes.queens.chunks(chunk))
                .map(|(keys, queens)| Probes { keys, queens });
            passed.clear();
            match &group.content {
                GroupContent::Blocks(blocks) => {
                    let mut chunks = chunks.peekable();
                    while chunks.peek().is_some() {
                        while let Some(chunk) = chunks.next_if(|_| passed.len() + chunk <= self.at_once) {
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
                    chunks.for_each(|chunk| self.pass::<S, true>(simd, chunk, group.shared, &mut passed));
                    if passed.len() > 0 {
                        self.run(simd, children, Probes::of(&passed), monitor, meet)?;
                    }
                }
            }
        }
        self.spare_lists.push(passed);
        Ok(())
    }

    /// Appends the probes that avoid `shared`. Their keys are of use only `WITH_KEYS`.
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
