//! About the most memory that the join takes, in bytes.
//!
//! A count must know that before it starts its threads, when no list has been made that it could measure. So the lengths
//! of the lists come from [`Split::typical_placements`], with an allowance for the longer ones.

use super::route::Bytes;
use crate::engines::checkerboard::board::{Parity, Role, Set, Split};
use crate::engines::checkerboard::join::{JoinTuning, Queens, most_table_bytes};
use crate::engines::checkerboard::tile::Sides;

/// A lane, with the buffers that sort it into its group. The figure allows for the rows and columns that have
/// a third more placements than is typical.
pub(crate) const PER_SORTED_LANE: f64 = 37.0;

/// A lane that is stored, with the same allowance of a third and no buffers.
pub(crate) const PER_LANE: f64 = 12.0;

/// The bytes of a stored lane's queens. Like [`PER_LANE`], this allows for a third more lanes than is typical.
pub(crate) const QUEENS: f64 = size_of::<Queens>() as f64 * 4.0 / 3.0;

/// The bytes of a lane's queens while the lane is sorted into its group.
pub(crate) const SORTED_QUEENS: f64 = 3.0 * QUEENS;

/// A probe, with its copies on the way down the sieve.
pub(crate) const PER_PROBE: f64 = 36.0;

/// A placement in a short list, with those of fewer rows.
const PER_SHORT_PLACEMENT: f64 = 40.0;

/// About how many lanes a colour has in a tile.
pub(crate) fn lanes(split: Split, role: Role, sides: Sides) -> f64 {
    split.placements_per_set(role) * sides.lane_sets(role) as f64
}

/// What the join itself takes for these tiles, of which the last is the widest, if their costly lanes are
/// made together. A route adds its tables.
pub(crate) fn of_join(split: Split, tiles: &[Sides]) -> Bytes {
    let widest = tiles[tiles.len() - 1];
    let all_lanes = |role| tiles.iter().map(|&tile| lanes(split, role, tile)).sum::<f64>();
    // Each colour probes on the column sets of the other's lanes.
    let probes = |role, sets: usize| split.placements_per_set(role) * sets as f64;
    let short_rows = split.rows(Role::Costly)[0].min(JoinTuning::MEASURED.short_rows as u32);
    let short_sets = Set::count(Parity::Even.lines(split.n), short_rows) as f64;
    Bytes {
        lanes: all_lanes(Role::Costly).max(lanes(split, Role::Cheap, widest)) * PER_SORTED_LANE,
        cheap_lanes: all_lanes(Role::Cheap) * PER_LANE,
        probes: probes(Role::Costly, widest.probes).max(probes(Role::Cheap, widest.lanes)) * PER_PROBE,
        short_lists: short_sets * split.typical_placements(short_rows) * PER_SHORT_PLACEMENT,
        counts: most_table_bytes(&[widest]) as f64,
        ..Bytes::default()
    }
}
