//! One quarter's placements, stored a bit each so that a probe meets a whole block of them at once.

use std::ops::Range;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::cover::{Cover, EMPTY, Loose, Node};
use super::geometry::{Diagonals, Key, Parity, Quarter};
use super::image::Part;
use super::list::{List, Lister};
use super::shape::Shape;
use super::table::LINE;
use super::tile::{ColumnSet, Tile};
use crate::schedule::{Monitor, Stopped};
use crate::simd::{JoinOps, transpose_bits};

pub(crate) struct Block<S: JoinOps> {
    /// For each diagonal, the lanes that have a queen on it.
    pub(crate) on_diagonal: [S::Bits; 64],
    /// The slots that hold a lane.
    pub(crate) live: S::Bits,
}

pub(crate) struct Tree {
    pub(crate) part: Part,
    pub(crate) nodes: Vec<Node>,
    pub(crate) blocks: Range<usize>,
}

pub(crate) struct Lanes<S: JoinOps> {
    /// What the lanes list, once they are whole.
    sources: Vec<(Quarter, Vec<ColumnSet>)>,
    /// One for each part.
    pub(crate) trees: Vec<Tree>,
    pub(crate) blocks: Vec<Block<S>>,
    /// For each pack of each block, its column set's place in its tile, and above that the tile's place.
    pub(crate) labels: Vec<u16>,
    /// The bits of a label that name the column set. They make room for whole lines of a table.
    pub(crate) label_bits: u32,
}

/// Buffers that building needs only for a moment.
#[derive(Default)]
pub(crate) struct Scratch {
    one_set: List<Diagonals>,
    loose: Loose,
}

impl<S: JoinOps> Lanes<S> {
    pub(crate) fn new() -> Self {
        Self { sources: Vec::new(), trees: Vec::new(), blocks: Vec::new(), labels: Vec::new(), label_bits: 0 }
    }

    pub(crate) fn holds(&self, tiles: &[Tile], colour: Parity) -> bool {
        // As integers, the sets are compared in bulk.
        let held = self.sources.iter().map(|(quarter, sets)| (*quarter, cast_slice::<_, u16>(sets)));
        held.eq(sources(tiles, colour).map(|(quarter, sets)| (quarter, cast_slice(sets))))
            && self.trees.iter().map(|tree| &tree.part).eq(Part::all(&tiles[0]))
    }

    /// Holds the placements of each tile's held quarter of `colour`, on its column sets.
    pub(crate) fn fill(
        &mut self,
        simd: S,
        (tiles, colour): (&[Tile], Parity),
        shape: Shape,
        (scratch, lister): (&mut Scratch, &mut Lister),
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        let most_sets = sources(tiles, colour).map(|(_, sets)| sets.len()).max().unwrap_or(0);
        self.sources.clear();
        self.label_bits = most_sets.max(LINE).next_power_of_two().ilog2();
        assert!(tiles.len() << self.label_bits <= 1 << u16::BITS);
        self.trees.clear();
        self.labels.clear();
        self.blocks.clear();
        for &part in Part::all(&tiles[0]) {
            let Scratch { one_set, loose } = scratch;
            loose.diagonals.clear();
            loose.labels.clear();
            for (place, tile) in tiles.iter().enumerate() {
                let held = tile.held(colour);
                lister.start(held);
                let sets = (place << self.label_bits..).zip(tile.sets_of(held));
                for (label, set) in sets.filter(|&(_, set)| part.has_lanes(held, set)) {
                    monitor.check()?;
                    one_set.clear();
                    lister.append(simd, set, 0, one_set);
                    loose.diagonals.extend(one_set.diagonals());
                    loose.labels.resize(loose.diagonals.len(), label as u16);
                }
            }
            // Growing by doubling would take twice the memory at the peak.
            self.blocks.reserve_exact((loose.labels.len() + most_sets * shape.pack).div_ceil(S::LANES));
            let first = self.blocks.len();
            let store = &mut |lanes: &Loose, slots: &[u32]| self.store(simd, lanes, slots, shape.pack);
            let nodes = Cover { simd, shape, monitor, store }.build(loose)?;
            self.trees.push(Tree { part, nodes, blocks: first..self.blocks.len() });
        }
        self.sources.extend(sources(tiles, colour).map(|(quarter, sets)| (quarter, sets.to_vec())));
        Ok(())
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

    /// Appends whole blocks, given the place in `lanes` of each slot's lane, and returns their numbers.
    fn store(&mut self, simd: S, lanes: &Loose, slots: &[u32], pack: usize) -> Range<usize> {
        let first = self.blocks.len();
        let label = |&lane: &u32| if lane == EMPTY { 0 } else { lanes.labels[lane as usize] };
        self.labels.extend(slots.iter().step_by(pack).map(label));
        for slots in slots.chunks_exact(S::LANES) {
            self.blocks.push(simd.enable(
                #[inline(always)]
                || Block::slice(simd, slots, &lanes.diagonals),
            ));
        }
        first..self.blocks.len()
    }
}

fn sources<'a>(tiles: &[Tile<'a>], colour: Parity) -> impl Iterator<Item = (Quarter, &'a [ColumnSet])> {
    tiles.iter().map(move |tile| (tile.held(colour), tile.held_columns(colour)))
}

impl<S: JoinOps> Block<S> {
    #[inline(always)]
    fn slice(simd: S, slots: &[u32], diagonals: &[Diagonals]) -> Self {
        let mut block = Self { on_diagonal: [Zeroable::zeroed(); 64], live: Zeroable::zeroed() };
        let squares: &mut [u64] = cast_slice_mut(&mut block.on_diagonal);
        let live: &mut [u64] = cast_slice_mut(std::slice::from_mut(&mut block.live));
        for (word, (slots, live)) in slots.chunks_exact(64).zip(live).enumerate() {
            *live = u64::MAX;
            for (bit, &lane) in slots.iter().enumerate() {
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
