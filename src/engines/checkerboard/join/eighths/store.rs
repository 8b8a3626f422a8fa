//! Keeps the eighths' lists for many outer placements, each list sorted by the heads of its placements.
//!
//! The obvious way is to look up each outer placement's pairs as soon as its lists are made. But from N=25, the tables
//! of an outer cell are far larger than a core's cache. One tile's table is not, and the lists of many outer placements
//! give it enough lookups to pay for fetching it. The sorting lets each tile find its own pairs and try no others.
//!
//! A list is sorted on vectors, as part of the hot loop `ListEighths`:
//!
//! ```text
//! the whole list is one run
//! for each bit of the head, from the highest down:
//!     for each run:
//!         copy the placements that lack the bit, and then those that have it; that makes two runs
//! ```
//!
//! What must hold:
//!
//! - Empty runs are kept, so that in the end a run's number is its head.
//! - [`SLACK`] placements follow the last list, since loads and stores are of whole vectors.

use std::ops::Range;

use super::inner::{InnerCells, LineMasks};
use crate::puzzle::bits::low_bits;
use crate::simd::PickOps;

/// How far past the end of a list anything may be read or written: one vector, or one batch of lanes.
pub(super) const SLACK: usize = 32;

/// The most outer placements in one filling, so that filling soon ends even if their lists are empty.
const MOST_OUTER: usize = 1 << 13;

/// What [`copy_where`] is to copy: the placements that lack a bit, or those that have it.
const LACKING: u32 = 0;
const HAVING: u32 = u32::MAX;

/// Lists of placements on the eighths, two by two. The two are *partners*: they avoid the same outer placement, and
/// their queens together fill the inner quarter.
pub(crate) struct ListStore {
    /// The store is full with this many placements and starts together.
    capacity: usize,
    /// The bits of [`LineMasks`] by which the lists are sorted, from the highest down.
    head_positions: Vec<u32>,
    /// All the lists, end to end.
    lines: Vec<LineMasks>,
    /// Where the last list ends in `lines`.
    len: usize,
    /// For each list in turn, where the run of each head starts in `lines`, and where the last run ends.
    starts: Vec<u32>,
    /// A copy of a list and of its starts, from which it is sorted by one more bit.
    unsorted_lines: Vec<LineMasks>,
    unsorted_starts: Vec<u32>,
}

impl ListStore {
    pub(crate) fn new(capacity: usize) -> Self {
        Self {
            capacity,
            head_positions: Vec::new(),
            lines: Vec::new(),
            len: 0,
            starts: Vec::new(),
            unsorted_lines: Vec::new(),
            unsorted_starts: Vec::new(),
        }
    }

    /// Empties the store, and has it sort for the tiles of `inner`.
    pub(super) fn reset(&mut self, inner: &InnerCells) {
        self.head_positions = inner.head_positions().collect();
        self.len = 0;
        self.starts.clear();
    }

    /// Whether another outer placement may follow those `taken` so far. The first always may.
    pub(super) fn has_room(&self, taken: usize) -> bool {
        taken == 0 || taken < MOST_OUTER && self.len + self.starts.len() < self.capacity
    }

    /// Adds two partners, unless one is empty and they make no pair.
    #[inline(always)]
    pub(super) fn add<S: PickOps>(&mut self, simd: S, partners: [&[LineMasks]; 2]) {
        if partners.iter().any(|list| list.is_empty()) {
            return;
        }
        for list in partners {
            let start = self.len;
            let end = self.len + list.len();
            let first_run = self.starts.len();
            if self.lines.len() < end + SLACK {
                self.lines.resize(end + SLACK, 0);
            }
            self.lines[start..end].copy_from_slice(list);
            self.starts.extend(
                [start, end].map(|at| u32::try_from(at).expect("a store ends soon after it is full")),
            );
            for &position in &self.head_positions {
                self.unsorted_lines.clear();
                self.unsorted_lines.extend_from_slice(&self.lines[start..end + SLACK]);
                self.unsorted_starts.clear();
                self.unsorted_starts.extend(self.starts.drain(first_run..));
                let mut sorted_end = start;
                for [run_start, run_end] in self.unsorted_starts.array_windows() {
                    for wanted in [LACKING, HAVING] {
                        self.starts.push(sorted_end as u32);
                        let run = *run_start as usize - start..*run_end as usize - start;
                        let to = &mut self.lines[sorted_end..];
                        sorted_end += copy_where(simd, &self.unsorted_lines, run, 1 << position, wanted, to);
                    }
                }
                self.starts.push(sorted_end as u32);
            }
            self.len = end;
        }
    }

    /// Each two runs whose pairs may fall in the tile with this `head`, as ranges of [`Self::lines`]. The two are from
    /// partners, and each line of the `head` is in the head of just one of them.
    pub(super) fn matching_runs(&self, head: usize) -> impl Iterator<Item = [Range<usize>; 2]> {
        let starts_per_list = (1 << self.head_positions.len()) + 1;
        let all = self.starts.chunks_exact(2 * starts_per_list).flat_map(move |starts| {
            subsets(head).map(move |first_head| {
                let second_head = head ^ first_head;
                [first_head, starts_per_list + second_head]
                    .map(|run| starts[run] as usize..starts[run + 1] as usize)
            })
        });
        all.filter(|[one, other]| !one.is_empty() && !other.is_empty())
    }

    /// All the lists end to end, and then [`SLACK`].
    pub(super) fn lines(&self) -> &[LineMasks] {
        &self.lines
    }

    #[cfg(test)]
    pub(crate) fn lines_mut(&mut self) -> &mut [LineMasks] {
        &mut self.lines
    }
}

/// Each subset of `mask`, from the whole down to 0. Subtracting 1 clears a subset's lowest bit and sets all below it.
#[inline(always)]
fn subsets(mask: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(mask), move |subset| Some(subset.checked_sub(1)? & mask))
}

/// Copies the placements in `range` that are [`LACKING`] the `bit` or [`HAVING`] it, as `wanted`. Returns how many.
#[inline(always)]
fn copy_where<S: PickOps>(
    simd: S,
    from: &[LineMasks],
    range: Range<usize>,
    bit: LineMasks,
    wanted: u32,
    to: &mut [LineMasks],
) -> usize {
    let mut copied = 0;
    for at in range.clone().step_by(S::BOARDS) {
        let lines = simd.load(&from[at..]);
        let present = low_bits((range.end - at).min(S::BOARDS) as u32);
        let having = simd.nonempty(simd.common(lines, simd.splat(bit)));
        let chosen = present & !(having ^ wanted);
        simd.store_chosen(simd.choose(chosen), lines, &mut to[copied..]);
        copied += chosen.count_ones() as usize;
    }
    copied
}
