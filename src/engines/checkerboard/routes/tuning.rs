//! The measured thresholds and sizes of the routes.
//!
//! No one set of values is quick at every N, so [`Tuning::for_board`] gives each board its own. Any values give the same
//! counts, so tests replace them to make a small board take the branches of a large one.

use crate::engines::checkerboard::board::{Role, Split};
use crate::engines::checkerboard::join::{JoinTuning, can_mix_ties};
use crate::engines::checkerboard::tile::{Sides, Tiling};
use crate::simd::Kernel;

/// The limits of one route's tiles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TileLimits {
    /// The most column sets on each side, which keeps the tables in the cache.
    pub(crate) sides: Sides,
    /// The most costly lanes. The more there are, the more diagonals a group of them shares.
    pub(crate) lanes: f64,
    /// The most costly probes. More would share more work, but they come from memory for each subtree of groups.
    pub(crate) probes: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// With a lesser lead, so many of the costly colour's pairs fit that it is tallied too.
    pub(crate) least_looked_up_lead: u32,
    /// Whether any colour is credited in bulk.
    pub(crate) credits_in_bulk: bool,
    /// With a lesser lead, so many of the costly colour's pairs fit that it is credited in bulk.
    pub(crate) least_visited_lead: u32,
    /// Whether a turned split is tallied whatever its lead, since turns save tables.
    pub(crate) tallies_turned_splits: bool,
    /// Whether the tiles of a turned split are folded.
    pub(crate) folds: bool,

    pub(crate) tallied_tiles: TileLimits,
    pub(crate) folded_tiles: TileLimits,
    pub(crate) looked_up_tiles: TileLimits,
    /// About the most cells in a tile of eighths, so that its table stays in a core's own cache.
    pub(crate) cells_per_inner_tile: usize,
    /// The most cells whose tables are kept at once. With more, the eighths are listed again.
    pub(crate) inner_cells_at_once: usize,
    /// The entries that make a store of eighths full.
    pub(crate) store_capacity: usize,
    pub(crate) tiles_for_squares: TileLimits,
    pub(crate) tiles_for_starts: TileLimits,
    /// The count at which a cell in a table of credited placements carries. The base is at least 2.
    pub(crate) digit_base: u16,
    /// The most placements whose credits wait in 32 bits. The route lowers this to what provably fits.
    pub(crate) pending_pairs: usize,
    /// The most credit that waits in 64 bits. The route lowers this to what provably fits.
    pub(crate) pending_credit: u64,
    /// Whether a tile's cells may differ in weight, where that provably fits.
    pub(crate) mixes_ties: bool,

    /// The most bands that make their costly lanes together.
    pub(crate) bundled_bands: usize,
    /// The most costly lanes that a bundle makes.
    pub(crate) bundled_lanes: f64,
    /// Whether workers are in teams throughout, and share the lanes that serve a whole piece.
    pub(crate) shares_lanes: bool,
    /// The most memory for the probes that workers share.
    pub(crate) shared_probe_bytes: f64,
    /// The fewest threads that share the probes that are sieved, too.
    pub(crate) threads_to_share_sieved_probes: usize,
    /// The longest that a task should take, in the nanoseconds of [`Cost`](super::route::Cost).
    pub(crate) longest_task: f64,

    pub(crate) join: JoinTuning,
}

impl Tuning {
    pub(crate) fn for_board(n: u32) -> Self {
        // Up to N=24 one band has too few lanes for a deep tree, so neighbours are bundled.
        let bundles = n <= 24;
        // Five million lanes fit in 200 MB.
        let tiles = |lanes, probes, most_probes| TileLimits {
            sides: if bundles { Sides { lanes: 1024, probes: 1024 } } else { Sides { lanes, probes } },
            lanes: 5e6,
            probes: most_probes,
        };
        Self {
            // A lead of three wins only with bundled lanes.
            least_looked_up_lead: if bundles { 4 } else { 3 },
            credits_in_bulk: true,
            least_visited_lead: 3,
            tallies_turned_splits: true,
            // On smaller boards, finding each cell's images costs more than folding saves.
            folds: n >= 22,
            tallied_tiles: tiles(1024, 512, 5e5),
            // Some probes are never listed, and each tile of several legs makes its lanes anew.
            folded_tiles: tiles(1800, 900, 8e5),
            looked_up_tiles: tiles(3072, 256, 5e5),
            // Up to N=24 an outer cell is then one tile.
            cells_per_inner_tile: if n <= 24 { 700_000 } else { 600_000 },
            inner_cells_at_once: 12_000_000,
            // One tile is never fetched again, and a large store would only push it out of the cache.
            store_capacity: if n <= 24 { 16_000 } else { 1_000_000 },
            tiles_for_squares: TileLimits {
                sides: Sides { lanes: 512, probes: 512 },
                lanes: 2e6,
                probes: 5e5,
            },
            tiles_for_starts: TileLimits {
                sides: Sides { lanes: 256, probes: 128 },
                lanes: 2e6,
                probes: 5e5,
            },
            digit_base: u16::MAX,
            pending_pairs: usize::MAX,
            pending_credit: u64::MAX,
            mixes_ties: true,
            // More bands would save little, and each has as many probes as the widest.
            bundled_bands: if bundles { 16 } else { 1 },
            bundled_lanes: 2e6,
            // On larger boards, few pieces keep their lanes.
            shares_lanes: bundles,
            // On larger boards, the same memory would hold too small a share of the probes to matter.
            shared_probe_bytes: if n <= 20 { 72e6 } else { 0.0 },
            // At N=20, sieved probes would more than double the memory of a few threads, but take less than the
            // lists that many threads would make for themselves.
            threads_to_share_sieved_probes: if n <= 19 { 1 } else { 128 },
            // Past about a second, sharing one band's lanes saves nothing more.
            longest_task: if bundles { f64::INFINITY } else { 1e9 },
            join: JoinTuning::MEASURED,
        }
    }

    /// This tuning, for one kernel. Plain Rust has no quick way to multiply 16-bit numbers in pairs, and takes twice as long in bulk.
    pub(crate) fn on(self, kernel: Kernel) -> Self {
        Self { credits_in_bulk: kernel != Kernel::Portable, ..self }
    }

    /// The tiles of `split` that keep within `limits`, and within what the join can weigh.
    pub(super) fn tiling(&self, split: Split, limits: TileLimits) -> Tiling {
        let sets = |placements: f64| ((placements / split.placements_per_set(Role::Costly)) as usize).max(1);
        Tiling {
            most: Sides { lanes: sets(limits.lanes), probes: sets(limits.probes) }.within(limits.sides),
            mixes_ties: self.mixes_ties && can_mix_ties(split),
            is_folded: false,
            shares_lanes: self.shares_lanes,
        }
    }
}
