//! What a meeting asks of the groups that lanes are sorted into. It affects speed alone.

use crate::checkerboard::board::Quarter;
use crate::checkerboard::join::source::{LaneSource, Meeting, PACK};
use crate::checkerboard::join::tuning::JoinTuning;
use crate::checkerboard::tile::image::Part;
use crate::simd::JoinOps;

#[derive(Clone, Copy)]
pub(super) struct Grouping {
    /// The fewest lanes that are worth a group of their own.
    pub(super) lanes: usize,
    /// The fewest blocks that are worth sieving the probes for.
    pub(super) blocks: usize,
    pub(super) per_block: usize,
    /// Lanes come in packs of this many, each of one column set.
    pub(super) pack: usize,
    /// For each central diagonal, how much sharing it is worth.
    pub(super) worth: [f32; 32],
}

impl Grouping {
    pub(super) fn of<S: JoinOps>(source: LaneSource, tuning: JoinTuning) -> Self {
        let (tile, per_block) =
            (&source.tiles[0], tuning.lanes_per_block.next_multiple_of(PACK).min(S::LANES));
        let worth = worth(tile.lane_quarter(source.role));
        if source.meeting != Meeting::Tally {
            return Self { lanes: per_block, blocks: 1, per_block, pack: 1, worth };
        }
        let sets = tile.lane_columns(source.role).len() / Part::all(tile).len();
        let blocks = if source.tiles.len() > 1 { tuning.bundled_blocks } else { tuning.tallied_blocks };
        Self {
            lanes: (sets * tuning.tallied_lanes_per_set).max(blocks * per_block),
            blocks,
            per_block,
            pack: PACK,
            worth,
        }
    }
}

/// How many of the probes' squares lie on each central diagonal. It looks at all rows of their parity, since
/// lanes outlive one set of them.
fn worth(lanes: Quarter) -> [f32; 32] {
    let probes = lanes.opposite();
    let mut squares = [0f32; 64];
    for square in 0..probes.row_parity.lines(probes.n) * probes.width() {
        for diagonal in probes.diagonals_through(square / probes.width(), square % probes.width()) {
            squares[usize::from(diagonal)] += 1.0;
        }
    }
    std::array::from_fn(|diagonal| squares[diagonal])
}
