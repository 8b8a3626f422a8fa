//! Leads probes down the tree of groups, dropping those that use a node's shared diagonals.
#![allow(unsafe_code)]

use std::ops::Range;

use super::cover::{Content, Node};
use super::geometry::Key;
use super::list::{List, Queens};
use super::probes::Probes;
use crate::schedule::{Monitor, Stopped};
use crate::simd::{FLAGS, JoinOps, keep_first_flags};

/// Probes that are sieved at once, so that 16 bits can name each.
const CHUNK: usize = 1 << 15;

/// The probes that reach a group, in their first order.
#[derive(Clone, Copy)]
pub(crate) struct Survivors<'a> {
    queens: &'a [Queens],
    /// Places in `queens`.
    picks: &'a [u16],
    /// Diagonals that none of them uses.
    pub(crate) avoided: Key,
}

impl<'a> Survivors<'a> {
    pub(crate) fn len(self) -> usize {
        self.picks.len()
    }

    #[inline(always)]
    pub(crate) fn iter(self) -> impl ExactSizeIterator<Item = Queens> {
        // SAFETY: only `Sieve::run` makes survivors, from places among as many keys as there are `queens`.
        self.picks.iter().map(move |&pick| unsafe { *self.queens.get_unchecked(usize::from(pick)) })
    }

    #[inline(always)]
    pub(crate) fn get(self, place: usize) -> Queens {
        // SAFETY: as for `iter`.
        unsafe { *self.queens.get_unchecked(usize::from(self.picks[place])) }
    }

    /// The probes that fill whole stretches, and then the others, if any, filled up to a stretch with repeats.
    #[inline(always)]
    pub(crate) fn split_padded(self, stretch: usize, spare: &'a mut [u16; 8]) -> (Self, Self) {
        let (whole, rest) = self.picks.split_at(self.len() / stretch * stretch);
        let Some(last) = rest.len().checked_sub(1) else { return (self, Self { picks: rest, ..self }) };
        *spare = std::array::from_fn(|place| rest[place.min(last)]);
        (Self { picks: whole, ..self }, Self { picks: &spare[..stretch], ..self })
    }

    #[inline(always)]
    pub(crate) fn chunks_exact(self, size: usize) -> impl Iterator<Item = Self> {
        self.picks.chunks_exact(size).map(move |picks| Self { picks, ..self })
    }

    pub(crate) fn chunks(self, size: usize) -> impl Iterator<Item = Self> {
        self.picks.chunks(size).map(move |picks| Self { picks, ..self })
    }
}

#[derive(Default)]
pub(crate) struct Sieve {
    flags: Vec<u32>,
    picks: Vec<u16>,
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
            passed.clear();
            for (keys, queens) in probes.keys.chunks(CHUNK).zip(probes.queens.chunks(CHUNK)) {
                let picks = self.pick(simd, &keys[..queens.len()], node.shared);
                let survivors = Survivors { queens, picks, avoided: node.shared };
                match &node.content {
                    _ if picks.is_empty() => {}
                    Content::Blocks(blocks) => meet(blocks.clone(), survivors),
                    Content::Children(_) => passed.append(picks.len(), |to_keys, to_queens| {
                        let from = picks.iter().map(|&pick| keys[usize::from(pick)]).zip(survivors.iter());
                        for ((to_key, to_queens), probe) in to_keys.iter_mut().zip(to_queens).zip(from) {
                            (*to_key, *to_queens) = probe;
                        }
                        picks.len()
                    }),
                }
            }
            if let Content::Children(children) = &node.content
                && passed.len() > 0
            {
                self.run(simd, children, Probes::first(&passed, passed.len()), monitor, meet)?;
            }
        }
        self.spare_lists.push(passed);
        Ok(())
    }

    /// The places of the keys that avoid `shared`.
    fn pick<S: JoinOps>(&mut self, simd: S, keys: &[Key], shared: Key) -> &[u16] {
        self.flags.resize(CHUNK / FLAGS, 0);
        self.picks.resize(CHUNK, 0);
        let (flags, picks) = (&mut self.flags[..], &mut self.picks[..]);
        let found = simd.enable(
            #[inline(always)]
            move || {
                let (stretches, rest) = keys.as_chunks();
                for (flags, stretch) in flags.iter_mut().zip(stretches) {
                    *flags = simd.flag_disjoint(stretch, shared);
                }
                if !rest.is_empty() {
                    let mut last = [0; FLAGS];
                    last[..rest.len()].copy_from_slice(rest);
                    flags[stretches.len()] = simd.flag_disjoint(&last, shared);
                }
                simd.list_places(keep_first_flags(flags, keys.len()), picks)
            },
        );
        &self.picks[..found]
    }
}
