//! What a colour asks of the groups that its lanes are sorted into. It affects speed alone.

use super::geometry::{Parity, Quarter};
use super::image::Part;
use super::tally::PACK;
use super::tile::Tile;
use crate::simd::JoinOps;

/// The fewest blocks in a group that is counted in bulk. Fewer do not pay for packing their probes.
const BULK_BLOCKS: usize = 3;

/// The fewest lanes of each column set, on average, in such a group. Fewer leave most packs unfilled.
const BULK_LANES_PER_SET: usize = 2;

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// The fewest lanes that are worth a group of their own.
    pub(crate) group: usize,
    /// The fewest blocks that are worth sieving and packing the probes for.
    pub(crate) blocks: usize,
    /// Lanes come in packs of this many, each of one column set.
    pub(crate) pack: usize,
    /// For each central diagonal, how much sharing it is worth.
    pub(crate) worth: [f32; 32],
}

impl Shape {
    pub(crate) fn of<S: JoinOps>(tiles: &[Tile], colour: Parity) -> Self {
        let (tile, worth) = (&tiles[0], worth(tiles[0].held(colour)));
        if tile.split().is_dense(colour) {
            let sets = tile.held_columns(colour).len() / Part::all(tile).len();
            // Pooled lanes are many, and their probes few.
            let blocks = if tiles.len() > 1 { 2 * BULK_BLOCKS } else { BULK_BLOCKS };
            let group = (sets * BULK_LANES_PER_SET).max(blocks * S::LANES);
            Self { group, blocks, pack: PACK, worth }
        } else {
            Self { group: S::LANES, blocks: 1, pack: 1, worth }
        }
    }
}

/// How many of the probes' squares lie on each central diagonal. It looks at all rows of their parity, since
/// lanes outlive one probing.
fn worth(held: Quarter) -> [f32; 32] {
    let probes = held.opposite();
    let mut squares = [0f32; 64];
    for square in 0..probes.row_parity.lines(probes.n) * probes.width() {
        for diagonal in probes.diagonals_through(square / probes.width(), square % probes.width()) {
            squares[usize::from(diagonal)] += 1.0;
        }
    }
    std::array::from_fn(|diagonal| squares[diagonal])
}
