//! One quarter's placements, stored a bit each so that a probe meets a whole block of them at once.

use bytemuck::{Zeroable, cast_slice_mut};

use super::cover::{Cover, EMPTY, Loose, Node, Shape};
use super::geometry::{Diagonals, Quarter};
use super::list::{List, Lister};
use super::tile::{ColumnSet, Tile};
use crate::schedule::{Monitor, Stopped};
use crate::simd::{JoinOps, transpose_bits};

pub(crate) struct Block<S: JoinOps> {
    /// For each diagonal, the lanes that have a queen on it.
    pub(crate) on_diagonal: [S::Bits; 64],
    /// The slots that hold a lane.
    pub(crate) live: S::Bits,
}

pub(crate) struct Lanes<S: JoinOps> {
    /// What the lanes list, once they are whole.
    source: Option<(Quarter, Vec<ColumnSet>)>,
    pub(crate) nodes: Vec<Node>,
    pub(crate) blocks: Vec<Block<S>>,
    /// For each pack of each block, its column set's place in the tile.
    pub(crate) labels: Vec<u16>,
}

/// Buffers that building needs only for a moment.
#[derive(Default)]
pub(crate) struct Scratch {
    one_set: List<Diagonals>,
    loose: Loose,
}

impl<S: JoinOps> Lanes<S> {
    pub(crate) fn new() -> Self {
        Self { source: None, nodes: Vec::new(), blocks: Vec::new(), labels: Vec::new() }
    }

    pub(crate) fn holds(&self, tile: &Tile, quarter: Quarter) -> bool {
        self.source.as_ref().is_some_and(|source| source.0 == quarter && source.1 == tile.columns_of(quarter))
    }

    /// Holds the placements of `quarter` on the tile's column sets.
    pub(crate) fn fill(
        &mut self,
        simd: S,
        (tile, quarter): (&Tile, Quarter),
        shape: Shape,
        (scratch, lister): (&mut Scratch, &mut Lister),
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        let sets = tile.columns_of(quarter);
        self.source = None;
        let Scratch { one_set, loose } = scratch;
        lister.start(quarter);
        loose.diagonals.clear();
        loose.labels.clear();
        for (label, set) in (0..).zip(tile.sets_of(quarter)) {
            monitor.check()?;
            one_set.clear();
            lister.append(simd, set, 0, one_set);
            loose.diagonals.extend(one_set.diagonals());
            loose.labels.resize(loose.diagonals.len(), label);
        }

        self.labels.clear();
        self.blocks.clear();
        // Growing by doubling would take twice the memory at the peak.
        self.blocks.reserve_exact((loose.labels.len() + sets.len() * shape.pack).div_ceil(S::LANES));
        let store = &mut |lanes: &Loose, slots: &[u32]| {
            let first = self.blocks.len();
            let label = |&lane: &u32| if lane == EMPTY { 0 } else { lanes.labels[lane as usize] };
            self.labels.extend(slots.iter().step_by(shape.pack).map(label));
            for slots in slots.chunks_exact(S::LANES) {
                self.blocks.push(simd.enable(
                    #[inline(always)]
                    || Block::slice(simd, slots, &lanes.diagonals),
                ));
            }
            first..self.blocks.len()
        };
        self.nodes = Cover { simd, shape, monitor, store }.build(loose)?;
        self.source = Some((quarter, sets.to_vec()));
        Ok(())
    }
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
