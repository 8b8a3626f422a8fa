//! Leads probes down the tree of groups, dropping those that use a node's shared diagonals.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::cover::{Content, Node};
use super::geometry::Key;
use super::list::{List, Queens};
use super::probes::Probes;
use crate::schedule::{Monitor, Stopped};
use crate::simd::{FLAGS, JoinOps, Picks};

/// Probes that are sieved at once.
const CHUNK: usize = 1 << 15;

/// The probes that reach a group, in their first order.
#[derive(Clone, Copy)]
pub(crate) struct Survivors<'a> {
    pub(crate) queens: &'a [Queens],
    /// Diagonals that none of them uses.
    pub(crate) avoided: Key,
}

#[derive(Default)]
pub(crate) struct Sieve {
    picks: Picks,
    spare_lists: Vec<List<Key>>,
}

impl Sieve {
    /// Calls `meet` with each group's blocks and the probes that reach it, perhaps in several parts.
    pub(crate) fn run<S: JoinOps>(
        &mut self,
        simd: S,
        nodes: &[Node],
        probes: Probes,
        monitor: &Monitor,
        meet: &mut dyn FnMut(Range<usize>, Survivors),
    ) -> Result<(), Stopped> {
        let mut passed = self.spare_lists.pop().unwrap_or_default();
        for node in nodes {
            monitor.check()?;
            let chunks = probes.keys.chunks(CHUNK).zip(probes.queens.chunks(CHUNK));
            passed.clear();
            match &node.content {
                Content::Blocks(blocks) => {
                    for chunk in chunks {
                        self.pass::<S, false>(simd, chunk, node.shared, &mut passed);
                        if passed.len() > 0 {
                            meet(blocks.clone(), Survivors { queens: passed.queens(), avoided: node.shared });
                        }
                        passed.clear();
                    }
                }
                Content::Children(children) => {
                    chunks.for_each(|chunk| self.pass::<S, true>(simd, chunk, node.shared, &mut passed));
                    if passed.len() > 0 {
                        self.run(simd, children, Probes::first(&passed, passed.len()), monitor, meet)?;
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
        (keys, queens): (&[Key], &[Queens]),
        shared: Key,
        passed: &mut List<Key>,
    ) {
        passed.append(keys.len() + FLAGS, |to_keys, to_queens| {
            simd.enable(
                #[inline(always)]
                move || {
                    let to = (WITH_KEYS.then_some(to_keys), cast_slice_mut(to_queens));
                    simd.keep_disjoint((keys, cast_slice(queens)), shared, to, &mut self.picks)
                },
            )
        });
    }
}
