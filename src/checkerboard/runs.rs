//! Probes laid out for counting in bulk: by column set, four at a time.

use super::geometry::Key;
use super::list::Queens;
use super::offsets::{Offsets, PAIRS_AT_ONCE};
use super::table::MAX_CHEAP_ROWS;
use crate::simd::JoinOps;

const _: () = assert!(MAX_CHEAP_ROWS as usize / 2 <= PAIRS_AT_ONCE);

pub(crate) type Quad = [Offsets; 4];

/// The probes that whole quads leave over, and then padding.
pub(crate) type Remainder = [Offsets; 3];

/// One column set's probes.
pub(crate) struct Run {
    pub(crate) remainder: Remainder,
    len: u32,
    pub(crate) tag: u16,
}

#[derive(Default)]
pub(crate) struct Runs {
    probes: Vec<Offsets>,
    /// By rising tag. None is empty.
    runs: Vec<Run>,
    /// Where each tag's probes end, or 0 if it has none.
    ends: Vec<u32>,
    /// Diagonals that no probe uses.
    pub(crate) avoided: Key,
}

impl Runs {
    /// Takes `probes` whose tags rise and are below `tags`, with no branch for each.
    #[inline(always)]
    pub(crate) fn fill<S: JoinOps>(&mut self, probes: &[Queens], tags: usize, avoided: Key) {
        self.avoided = avoided;
        self.ends.clear();
        self.ends.resize(tags, 0);
        self.probes.resize(self.probes.len().max(probes.len() + 3), Offsets::default());
        for (offsets, probe) in self.probes.iter_mut().zip(probes) {
            *offsets = Offsets::of::<S>(*probe, 0);
        }
        let ends = &mut self.ends[..];
        for (place, probe) in probes.iter().enumerate() {
            ends[usize::from(probe.tag())] = place as u32 + 1;
        }

        let mut start = 0;
        self.runs.clear();
        self.runs.reserve(tags);
        for (tag, &end) in (0..).zip(&self.ends).filter(|&(_, &end)| end > 0) {
            let (len, real) = (end - start, (end - start) as usize % 4);
            let last = &self.probes[end as usize - real..][..3];
            let remainder = std::array::from_fn(|place| {
                std::hint::select_unpredictable(place < real, last[place], Offsets::padding::<S>())
            });
            self.runs.push(Run { remainder, len, tag });
            start = end;
        }
    }

    /// The runs whose tags are below `tags`.
    pub(crate) fn below(&self, tags: usize) -> &[Run] {
        // Few tags lack a run, and a binary search would miss the cache.
        let mut runs = &self.runs[..tags.min(self.runs.len())];
        while let [before @ .., last] = runs
            && usize::from(last.tag) >= tags
        {
            runs = before;
        }
        runs
    }

    /// The first `runs`, each with its whole quads.
    #[inline(always)]
    pub(crate) fn first(&self, runs: usize) -> impl Iterator<Item = (&Run, &[Quad])> {
        let mut rest = &self.probes[..];
        self.runs[..runs].iter().map(move |run| {
            let own;
            (own, rest) = rest.split_at(run.len as usize);
            (run, own.as_chunks().0)
        })
    }
}
