//! Lanes, stored in blocks of bits, and the slots in which a join keeps them.
//!
//! A placement is listed as a mask of its diagonals, and in that form each test covers one placement. A block is
//! the transpose: a vector for each diagonal, with a bit for each lane. The lanes that a queen attacks are then
//! the OR of two vectors, however many lanes a vector holds.
//!
//! ```text
//! for each 64 lanes of the block:
//!     write their masks of diagonals as the rows of a square of 64 × 64 bits
//! transpose all the squares at once, so that row d has the lanes on diagonal d
//! ```
//!
//! Lane `i` must lie in byte `i / 8` of each vector, because a tally counts by bytes. A bit that is only padding
//! must be clear in [`Block::live`], so that it fits no probe.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::groups::{EMPTY, Group, Loose};
use super::lane_source::{LaneSource, Meeting};
use super::lister::Queens;
use crate::engines::checkerboard::board::{ColumnSet, Diagonals, Key, Quarter, Role};
use crate::engines::checkerboard::tile::{Region, Tile};
use crate::simd::{JoinOps, hot_loop, transpose_bits};

/// One prefetch brings in this much.
const CACHE_LINE_BYTES: usize = 64;

/// As many lanes as a vector has bits.
pub(crate) struct Block<S: JoinOps> {
    /// For each diagonal, the lanes that have a queen on it.
    pub(crate) on_diagonal: [S::Bits; 64],
    /// The bits that are a lane.
    pub(crate) live: S::Bits,
}

/// The groups over the lanes of one region, and all their blocks.
pub(crate) struct Tree {
    pub(crate) region: Region,
    pub(crate) groups: Vec<Group>,
    pub(crate) blocks: Range<usize>,
}

/// What the lanes of one tile are the placements of.
struct Listed {
    quarter: Quarter,
    columns: Vec<ColumnSet>,
}

/// All the lanes of one [`LaneSource`].
pub(crate) struct Lanes<S: JoinOps> {
    /// An entry for each tile, or none until the lanes are whole.
    listed: Vec<Listed>,
    meeting: Meeting,
    /// A tree for each region.
    pub(crate) trees: Vec<Tree>,
    pub(crate) blocks: Vec<Block<S>>,
    /// Block by block, a set id for each byte of lanes if they are met in bulk, and else for each lane.
    pub(crate) set_ids: Vec<u16>,
    /// Block by block, each lane's queens and set id, or nothing if the lanes are not to be credited.
    pub(crate) queens: Vec<Queens>,
    pub(crate) set_ids_per_tile: usize,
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
            set_ids: Vec::new(),
            queens: Vec::new(),
            set_ids_per_tile: 1,
        }
    }

    /// Whether these are the lanes that a source asks for.
    pub(crate) fn are_of(&self, LaneSource { role, meeting, tiles, .. }: LaneSource) -> bool {
        let lists = |(listed, tile): (&Listed, &Tile)| {
            let own = &listed.columns[..];
            let wanted = tile.lane_columns(role);
            // Comparing as integers is quick, but takes in the ties, which make no difference to lanes.
            let is_same = || {
                cast_slice::<_, u16>(own) == cast_slice::<_, u16>(wanted)
                    || own.iter().map(|column| column.set).eq(wanted.iter().map(|column| column.set))
            };
            listed.quarter == tile.lane_quarter(role) && is_same()
        };
        self.listed.len() == tiles.len()
            && self.listed.iter().zip(tiles).all(lists)
            && self.meeting == meeting
            && self.trees.iter().map(|tree| &tree.region).eq(Region::all(&tiles[0]))
    }

    pub(super) fn clear(&mut self) {
        self.listed.clear();
        self.trees.clear();
        self.set_ids.clear();
        self.queens.clear();
        self.blocks.clear();
    }

    /// Records that all the lanes of `source` are now stored.
    pub(super) fn finish(&mut self, source: LaneSource) {
        self.meeting = source.meeting;
        self.set_ids_per_tile = source.set_ids_per_tile();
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
            for diagonal in (0..Key::BITS as usize).step_by(CACHE_LINE_BYTES / S::BYTES) {
                simd.prefetch(&block.on_diagonal, diagonal);
            }
            simd.prefetch(std::slice::from_ref(&block.live), 0);
        }
    }

    /// Appends whole blocks, given the place in `lanes` of each bit's lane, and returns their numbers.
    pub(super) fn store(
        &mut self,
        simd: S,
        lanes: &Loose,
        places: &[u32],
        lanes_per_set_id: usize,
    ) -> Range<usize> {
        let first = self.blocks.len();
        let set_id = |&lane: &u32| if lane == EMPTY { 0 } else { lanes.set_ids[lane as usize] };
        self.set_ids.extend(places.iter().step_by(lanes_per_set_id).map(set_id));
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
    /// Makes a block, given the place in `diagonals` of each bit's lane.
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

/// A worker's own lanes, and any that it has borrowed from its team, which then hide its own.
struct Slot<S: JoinOps> {
    own: Lanes<S>,
    borrowed: Option<Arc<Lanes<S>>>,
}

impl<S: JoinOps> Slot<S> {
    fn lanes(&self) -> &Lanes<S> {
        self.borrowed.as_deref().unwrap_or(&self.own)
    }
}

/// A join's lanes, by the number of their slot and by role.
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

    /// The lanes of `source`, which must have been made or borrowed.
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

    /// Lets go of all borrowed lanes, and returns whether there were any.
    pub(crate) fn return_borrowed(&mut self) -> bool {
        let mut had_any = false;
        for slot in self.0.iter_mut().flatten() {
            had_any |= slot.borrowed.take().is_some();
        }
        had_any
    }
}
