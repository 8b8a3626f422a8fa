//! One quarter's placements, stored a bit each so that a probe meets a whole block of them at once.

use bytemuck::Zeroable;

use super::cover::{Cover, EMPTY, Node, Shape};
use super::geometry::{Diagonals, Quarter};
use super::list::{List, Lister};
use super::tile::{ColumnSet, Tile};
use crate::bits::transpose;
use crate::schedule::{Monitor, Stopped};
use crate::simd::JoinOps;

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
    diagonals: Vec<Diagonals>,
    labels: Vec<u16>,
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
        let Scratch { one_set, diagonals, labels } = scratch;
        lister.start(quarter);
        diagonals.clear();
        labels.clear();
        for (label, set) in (0..).zip(tile.sets_of(quarter)) {
            monitor.check()?;
            one_set.clear();
            lister.append(simd, set, 0, one_set);
            diagonals.extend(one_set.diagonals());
            labels.resize(diagonals.len(), label);
        }

        self.labels.clear();
        self.blocks.clear();
        // Growing by doubling would take twice the memory at the peak.
        self.blocks.reserve_exact((diagonals.len() + sets.len() * shape.pack).div_ceil(S::LANES));
        let store = &mut |slots: &[u32]| {
            let (first, label) =
                (self.blocks.len(), |&lane: &u32| if lane == EMPTY { 0 } else { labels[lane as usize] });
            self.labels.extend(slots.iter().step_by(shape.pack).map(label));
            for slots in slots.chunks_exact(S::LANES) {
                self.blocks.push(simd.enable(
                    #[inline(always)]
                    || Block::slice(slots, diagonals),
                ));
            }
            first..self.blocks.len()
        };
        self.nodes = Cover { simd, diagonals, labels, shape, monitor, store }.build()?;
        self.source = Some((quarter, sets.to_vec()));
        Ok(())
    }
}

impl<S: JoinOps> Block<S> {
    #[inline(always)]
    fn slice(slots: &[u32], diagonals: &[Diagonals]) -> Self {
        let mut block = Self { on_diagonal: [Zeroable::zeroed(); 64], live: Zeroable::zeroed() };
        for (word, slots) in slots.chunks_exact(64).enumerate() {
            let (mut square, mut live) = ([0; 64], 0u64);
            for (bit, &lane) in slots.iter().enumerate().filter(|&(_, &lane)| lane != EMPTY) {
                square[bit] = diagonals[lane as usize];
                live |= 1 << bit;
            }
            transpose(&mut square);
            let planes = block.on_diagonal.iter_mut().zip(square).chain([(&mut block.live, live)]);
            for (plane, lanes) in planes {
                // Little-endian, so that lane `i` lies in byte `i / 8` on every processor.
                bytemuck::bytes_of_mut(plane)[8 * word..][..8].copy_from_slice(&lanes.to_le_bytes());
            }
        }
        block
    }
}
