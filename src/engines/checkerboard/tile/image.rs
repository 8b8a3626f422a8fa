//! Many cells give a colour the same count, so that one *image* can stand for them all. Tallying every cell of a
//! tile would find each such count several times.
//!
//! The count depends on the shape of the colour's rows and of its columns, and not on where they stand: either
//! may slide or be mirrored, so long as each line keeps its parity. On an even board, that leaves about half
//! of the row sets and half of the column sets.
//!
//! The even columns' *edge* is the left one, and the odd columns' the right one. The probes' set chooses an end
//! of the shape, and the image has the column at that end on its edge. So the images fill two rectangles, which are
//! the *regions* of a folded tile.

use std::cmp::Ordering;

use super::geometry::Tile;
use crate::engines::checkerboard::board::{Parity, ProbeRows, Quarter, Role, Set};

/// The cells of a tile that are tallied together: some of a colour's lanes, with the probes that they meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Region {
    /// All of a tile that is not folded.
    Whole,
    /// The images whose lanes' set has the column on its edge. These images need some three quarters of the probes.
    OnEdge,
    /// The other images, which need a third of those probes.
    OffEdge,
}

impl Region {
    /// The regions of `tile`. The first has the most probes.
    pub(crate) fn all(tile: &Tile) -> &'static [Self] {
        if tile.is_folded { &[Self::OnEdge, Self::OffEdge] } else { &[Self::Whole] }
    }

    /// Whether the `lanes` on this column `set` belong to the region.
    pub(crate) fn has_lanes(self, lanes: Quarter, set: Set) -> bool {
        self == Self::Whole || (Outline::of(lanes, set).near() == 0) == (self == Self::OnEdge)
    }

    /// The column sets of a colour's probes that the region needs, in the order of the table's columns.
    pub(crate) fn probe_sets(self, tile: &Tile, role: Role) -> Vec<Set> {
        let probes = tile.lane_quarter(role).opposite();
        let mut sets = Vec::from_iter(tile.sets_of(probes));
        let outline = |set: &Set| Outline::of(probes, *set);
        match self {
            Self::Whole => {}
            Self::OnEdge => sets.retain(|set| outline(set).near() == 0 || outline(set).lean().is_ge()),
            Self::OffEdge => sets.retain(|set| outline(set).near() == 0 && outline(set).lean().is_le()),
        }
        sets
    }
}

/// The image of a colour's rows, on any board: the least mask that sliding and mirroring make of them.
pub(crate) fn of_rows(tile: &Tile, role: Role, probe_rows: ProbeRows) -> u64 {
    let quarters = [tile.lane_quarter(role), tile.probe_quarter(role, probe_rows)];
    let rows: u32 = quarters.iter().map(|quarter| quarter.rows.to_mask(quarter.row_parity)).sum();
    // Rows keep their parity, so they slide by an even number, and the mirror takes row r to 32 − r and not to 31 − r.
    let slid_to_top = |rows: u64| rows.unbounded_shr(rows.trailing_zeros() / 2 * 2);
    let mirrored = u64::from(rows.reverse_bits()) << 1;
    slid_to_top(rows.into()).min(slid_to_top(mirrored))
}

/// A column set as seen from its edge. It is packed in one word, so that loops over many are vectorised. From the
/// lowest bit up, the word has 16 bits each for `mask`, `flipped`, `near` and `far`.
#[derive(Clone, Copy)]
pub(crate) struct Outline(u64);

impl Outline {
    pub(crate) fn of(quarter: Quarter, set: Set) -> Self {
        let [plain, mirrored] = [set, set.flip(quarter.width())].map(|set| u64::from(set.0));
        let (mask, flipped) =
            if quarter.column_parity == Parity::Even { (plain, mirrored) } else { (mirrored, plain) };
        let [near, far] = [mask, flipped].map(|mask| u64::from((mask as u16).trailing_zeros()));
        Self(mask | flipped << 16 | near << 32 | far << 48)
    }

    /// The set, with its own edge as bit 0.
    #[inline(always)]
    pub(crate) fn mask(self) -> u64 {
        self.0 & 0xffff
    }

    /// The set, with the other end as bit 0.
    #[inline(always)]
    fn flipped(self) -> u64 {
        self.0 >> 16 & 0xffff
    }

    /// How many lines of the set's parity are free at its own edge.
    #[inline(always)]
    fn near(self) -> u64 {
        self.0 >> 32 & 31
    }

    /// How many lines of the set's parity are free at the other edge.
    #[inline(always)]
    fn far(self) -> u64 {
        self.0 >> 48 & 31
    }

    /// How the set's shape compares with the mirrored shape. Sliding keeps the answer, and mirroring reverses it. So it
    /// picks the same end of a shape, wherever that stands and whichever way it faces.
    #[inline(always)]
    fn lean(self) -> Ordering {
        (self.mask() >> self.near()).cmp(&(self.flipped() >> self.far()))
    }

    /// The masks of this set and of `other`, once the column of either that is nearest to this set's edge has moved to the
    /// edge of its own parity.
    #[inline(always)]
    fn moved_with(self, other: Self) -> (u64, u64) {
        if self.near() <= other.far() {
            // The column is this set's, so both sets slide. That takes `other` away from its own edge.
            (self.mask() >> self.near(), other.mask() << self.near())
        } else {
            // The column is one of `other`, so both sets are mirrored, which takes it to the opposite edge.
            (self.flipped() << (other.far() + 1), other.flipped() >> other.far())
        }
    }
}

/// The image of a colour's columns, as the lanes' mask and the probes' mask. Neither set may be empty.
#[inline(always)]
pub(crate) fn of_columns(lanes: Outline, probes: Outline) -> (u64, u64) {
    let (moved_probes, moved_lanes) = probes.moved_with(lanes);
    if probes.lean().is_le() { (moved_lanes, moved_probes) } else { lanes.moved_with(probes) }
}
