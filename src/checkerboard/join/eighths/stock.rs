//! The lists of many outer placements, each sorted by its entries' heads.
//!
//! All the tables of an outer cell are far larger than a core's cache. A tile's is not, and a stock gives it enough
//! lookups to pay for fetching it.

use std::ops::Range;

use super::inner::{Inner, Lines};
use crate::bits::low_bits;
use crate::simd::PickOps;

/// What may be read past the end of any list.
pub(super) const SLACK: usize = 32;

/// So that a stock is soon made, even if its lists are empty.
const MOST_OUTER: usize = 1 << 13;

pub(crate) struct Stock {
    /// It is full with this many entries.
    most: usize,
    head_positions: Vec<u32>,
    lines: Vec<Lines>,
    len: usize,
    /// For each list, where each head starts and where the last one ends. Each list is followed by its partner.
    starts: Vec<u32>,
    /// A list and its starts, before they are sorted by one more bit.
    unsorted: (Vec<Lines>, Vec<u32>),
}

impl Stock {
    pub(crate) fn new(most: usize) -> Self {
        Self {
            most,
            head_positions: Vec::new(),
            lines: Vec::new(),
            len: 0,
            starts: Vec::new(),
            unsorted: Default::default(),
        }
    }

    pub(super) fn start(&mut self, inner: &Inner) {
        (self.head_positions, self.len) = (inner.head_positions().collect(), 0);
        self.starts.clear();
    }

    /// When it has the lists of this many outer placements.
    pub(super) fn has_room(&self, outer: usize) -> bool {
        outer == 0 || outer < MOST_OUTER && self.len + self.starts.len() < self.most
    }

    /// Adds two lists whose queens together fill the inner quarter.
    #[inline(always)]
    pub(super) fn add<S: PickOps>(&mut self, simd: S, lists: [&[Lines]; 2]) {
        if lists.iter().any(|list| list.is_empty()) {
            return;
        }
        for list in lists {
            let (start, end, first) = (self.len, self.len + list.len(), self.starts.len());
            if self.lines.len() < end + SLACK {
                self.lines.resize(end + SLACK, 0);
            }
            self.lines[start..end].copy_from_slice(list);
            self.starts.extend(
                [start, end].map(|at| u32::try_from(at).expect("a stock ends soon after it is full")),
            );
            for &position in &self.head_positions {
                let (from, starts) = &mut self.unsorted;
                from.clear();
                from.extend_from_slice(&self.lines[start..end + SLACK]);
                starts.clear();
                starts.extend(self.starts.drain(first..));
                let mut len = start;
                for [begin, end] in starts.array_windows() {
                    for wanted in [0, u32::MAX] {
                        self.starts.push(len as u32);
                        let (own, to) =
                            (*begin as usize - start..*end as usize - start, &mut self.lines[len..]);
                        len += copy_where(simd, from, own, 1 << position, wanted, to);
                    }
                }
                self.starts.push(len as u32);
            }
            self.len = end;
        }
    }

    /// The entries of each two lists whose heads share no line, and together are `head`.
    pub(super) fn meetings(&self, head: usize) -> impl Iterator<Item = [Range<usize>; 2]> {
        let per_list = (1 << self.head_positions.len()) + 1;
        let both = self.starts.chunks_exact(2 * per_list).flat_map(move |starts| {
            let subsets = std::iter::successors(Some(head), move |own| Some(own.checked_sub(1)? & head));
            subsets.map(move |own| {
                [own, per_list + (head ^ own)].map(|at| starts[at] as usize..starts[at + 1] as usize)
            })
        });
        both.filter(|[one, other]| !one.is_empty() && !other.is_empty())
    }

    /// With [`SLACK`] after the last list.
    pub(super) fn lines(&self) -> &[Lines] {
        &self.lines
    }
}

/// Copies the entries in `range` that have `bit` if `wanted` is full, or lack it if that is empty. Returns how many.
#[inline(always)]
fn copy_where<S: PickOps>(
    simd: S,
    from: &[Lines],
    range: Range<usize>,
    bit: Lines,
    wanted: u32,
    to: &mut [Lines],
) -> usize {
    let mut found = 0;
    for at in range.clone().step_by(S::BOARDS) {
        let (lines, present) = (simd.load(&from[at..]), low_bits((range.end - at).min(S::BOARDS) as u32));
        let chosen = present & !(simd.nonempty(simd.common(lines, simd.splat(bit))) ^ wanted);
        simd.store_chosen(simd.choose(chosen), lines, &mut to[found..]);
        found += chosen.count_ones() as usize;
    }
    found
}
