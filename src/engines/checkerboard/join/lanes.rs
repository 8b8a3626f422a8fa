//! Lanes, sliced into blocks of bits, and where a join keeps them.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::groups::{EMPTY, Group, Loose};
use super::lane_source::{LaneSource, Meeting};
use super::lister::Queens;
use crate::engines::checkerboard::board::{ColumnSet, Diagonals, Key, Quarter, Role};
use crate::engines::checkerboard::tile::{Rectangle, Tile};
use crate::simd::{JoinOps, hot_loop, transpose_bits};

pub(crate) struct Block<S: JoinOps> {
    /// For each diagonal, the lanes that have a queen on it.
    pub(crate) on_diagonal: [S::Bits; 64],
    /// The bits that are a lane.
    pub(crate) live: S::Bits,
}

pub(crate) struct Tree {
    pub(crate) part: Rectangle,
    pub(crate) groups: Vec<Group>,
    pub(crate) blocks: Range<usize>,
}

/// What the lanes of one tile list.
struct Listed {
    quarter: Quarter,
    columns: Vec<ColumnSet>,
}

pub(crate) struct Lanes<S: JoinOps> {
    /// Empty until the lanes are whole.
    listed: Vec<Listed>,
    meeting: Meeting,
    /// One for each part.
    pub(crate) trees: Vec<Tree>,
    pub(crate) blocks: Vec<Block<S>>,
    /// One for each pack of each block.
    pub(crate) labels: Vec<u16>,
    /// One for each lane of each block, with its label as its tag, if they are to be visited.
    pub(crate) queens: Vec<Queens>,
    pub(crate) labels_per_tile: usize,
}

/// Some consecutive blocks.
pub(crate) struct Span<'a, S: JoinOps> {
    pub(crate) lanes: &'a Lanes<S>,
    pub(crate) blocks: Range<usize>,
}

impl<S: JoinOps> Lanes<S> {
    pub(crate) fn new() -> Self {
        Self {
            listed: Vec::new(),
            meeting: Meeting::Tally,
            trees: Vec::new(),
            blocks: Vec::new(),
            labels: Vec::new(),
            queens: Vec::new(),
            labels_per_tile: 1,
        }
    }

    pub(crate) fn are_of(&self, LaneSource { role, meeting, tiles, .. }: LaneSource) -> bool {
        let lists = |(listed, tile): (&Listed, &Tile)| {
            let (own, wanted) = (&listed.columns[..], tile.lane_columns(role));
            // As integers they are compared in bulk, but ties make no difference to lanes.
            let is_same = || {
                cast_slice::<_, u16>(own) == cast_slice::<_, u16>(wanted)
                    || own.iter().map(|column| column.set).eq(wanted.iter().map(|column| column.set))
            };
            listed.quarter == tile.lane_quarter(role) && is_same()
        };
        self.listed.len() == tiles.len()
            && self.listed.iter().zip(tiles).all(lists)
            && self.meeting == meeting
            && self.trees.iter().map(|tree| &tree.part).eq(Rectangle::all(&tiles[0]))
    }

    pub(super) fn clear(&mut self) {
        self.listed.clear();
        self.trees.clear();
        self.labels.clear();
        self.queens.clear();
        self.blocks.clear();
    }

    /// Notes that they now are all the lanes of `source`.
    pub(super) fn finish(&mut self, source: LaneSource) {
        (self.meeting, self.labels_per_tile) = (source.meeting, source.labels_per_tile());
        self.listed.extend(source.tiles.iter().map(|tile| Listed {
            quarter: tile.lane_quarter(source.role),
            columns: tile.lane_columns(source.role).to_vec(),
        }));
    }

    pub(crate) fn span(&self, blocks: Range<usize>) -> Span<'_, S> {
        Span { lanes: self, blocks }
    }

    /// Hints that a block will soon be read, if there is one. Most of its outer diagonals are never needed.
    #[inline(always)]
    pub(crate) fn prefetch(&self, simd: S, block: usize) {
        if let Some(block) = self.blocks.get(block) {
            (0..Key::BITS as usize)
                .step_by(64 / S::BYTES)
                .for_each(|diagonal| simd.prefetch(&block.on_diagonal, diagonal));
            simd.prefetch(std::slice::from_ref(&block.live), 0);
        }
    }

    /// Appends whole blocks, given the place in `lanes` of each bit's lane, and returns their numbers.
    pub(super) fn store(&mut self, simd: S, lanes: &Loose, places: &[u32], pack: usize) -> Range<usize> {
        let first = self.blocks.len();
        let label = |&lane: &u32| if lane == EMPTY { 0 } else { lanes.labels[lane as usize] };
        self.labels.extend(places.iter().step_by(pack).map(label));
        if !lanes.queens.is_empty() {
            self.queens.extend(
                places.iter().map(|&lane| lanes.queens.get(lane as usize).copied().unwrap_or_default()),
            );
        }
        for places in places.chunks_exact(S::LANES) {
            self.blocks.push(hot_loop!(SliceBlock, simd, || Block::slice(simd, places, &lanes.diagonals),));
        }
        first..self.blocks.len()
    }
}

impl<S: JoinOps> Block<S> {
    #[inline(always)]
    fn slice(simd: S, places: &[u32], diagonals: &[Diagonals]) -> Self {
        let mut block = Self { on_diagonal: [Zeroable::zeroed(); 64], live: Zeroable::zeroed() };
        let squares: &mut [u64] = cast_slice_mut(&mut block.on_diagonal);
        let live: &mut [u64] = cast_slice_mut(std::slice::from_mut(&mut block.live));
        for (word, (places, live)) in places.chunks_exact(64).zip(live).enumerate() {
            *live = u64::MAX;
            for (bit, &lane) in places.iter().enumerate() {
                match lane {
                    EMPTY => *live &= u64::to_le(!(1 << bit)),
                    _ => squares[bit * S::WORDS + word] = diagonals[lane as usize],
                }
            }
        }
        transpose_bits(simd, &mut block.on_diagonal);
        // Little-endian, so that lane `i` lies in byte `i / 8` on every processor.
        for lanes in cast_slice_mut(&mut block.on_diagonal) {
            *lanes = u64::to_le(*lanes);
        }
        block
    }
}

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
