//! At most about how much memory the join takes, from the typical lengths of its lists.

use super::fold::Link;
use super::geometry::{Parity, Set};
use super::list::KEPT_ROWS;
use super::pin;
use super::plan::{self, Band};
use super::tile::Split;
use crate::memory::Need;

/// A lane, with the buffers that sort it into its group. It allows for the rows and columns that have a
/// third more placements than is typical.
const BYTES_PER_LANE: f64 = 37.0;

/// The same, without those buffers.
const BYTES_PER_HELD_LANE: f64 = 12.0;

/// A probe, with its copies on the way down the sieve.
const BYTES_PER_PROBE: f64 = 36.0;

/// The shares of a folded tile's lanes and probes that are in its larger part.
const FOLDED_LANES: f64 = 0.6;
const FOLDED_PROBES: f64 = 0.8;

/// A placement that the lister keeps, with those of fewer rows.
const BYTES_PER_KEPT: f64 = 40.0;

/// The pair tables and the stack.
const BYTES_BESIDE: f64 = 3e6;

/// A cell, in a narrow table and in a wide one.
const BYTES_PER_CELL: f64 = (size_of::<u16>() + size_of::<u32>()) as f64;

/// About how many lanes `colour` has in a band.
pub(crate) fn lanes(band: &Band, colour: Parity) -> f64 {
    band.split.typical_placements(band.split.rows(colour)[0]) * band.column_sets()[colour as usize] as f64
}

/// The further bytes that a worker needs for these bundles: the most lanes of each kind, and the largest
/// pooled tables for lookups and for tallies.
pub(crate) fn of_bundles<'a>(bundles: impl Iterator<Item = &'a [Band]>) -> u64 {
    let (mut most_apart, mut most_pooled, mut most_cells) = ([0f64; 2], 0f64, [0; 2]);
    for bands in bundles {
        for colour in [Parity::Even, Parity::Odd] {
            let lanes = bands.iter().map(|band| lanes(band, colour)).sum();
            if !bands[0].split.pools(colour) {
                most_apart[colour as usize] = most_apart[colour as usize].max(lanes);
            } else {
                let sets = bands.iter().flat_map(Band::column_sets).max().unwrap_or(0);
                most_pooled = most_pooled.max(lanes);
                let cells = &mut most_cells[usize::from(bands[0].split.is_dense(colour))];
                *cells = (bands.len() * sets * sets.next_power_of_two()).max(*cells);
            }
        }
    }
    let lanes = most_apart.iter().sum::<f64>() * BYTES_PER_HELD_LANE + most_pooled * BYTES_PER_LANE;
    (lanes + most_cells.iter().sum::<usize>() as f64 * BYTES_PER_CELL) as u64
}

/// The bytes of the lanes, the probes, the lister's kept rows, a tile's tables or links, and the tables that
/// are kept on shelves or for pins.
type Buffers = [f64; 5];

/// How a split's tiles are summed.
#[derive(Clone, Copy, PartialEq)]
enum Manner {
    /// One probing at a time, folded or not.
    Alone,
    Pinned,
    Folded,
}

fn buffers(split: Split, manner: Manner) -> Buffers {
    let sets = |size| Set::count(Parity::Even.lines(split.n), size) as f64;
    let sides = if manner == Manner::Pinned { pin::MAX_SIDES } else { split.tile_sides() };
    let [outer, inner] = sides.map(|side| sets(split.even_rows).min(side as f64));
    let [rows, cheap_rows] = [split.cheap().other(), split.cheap()].map(|colour| split.rows(colour)[0]);
    let (per_set, kept_rows) = (split.typical_placements(rows), rows.min(KEPT_ROWS as u32));
    // The cheap colour probes on the column sets that the costly one holds.
    let probes = |costly: f64| costly.max(outer * split.typical_placements(cheap_rows)) * BYTES_PER_PROBE;
    let (lanes, cells) = (outer * per_set, outer * inner);
    let kept = sets(kept_rows) * split.typical_placements(kept_rows) * BYTES_PER_KEPT;
    let (table, links) = (cells * BYTES_PER_CELL, cells * size_of::<Link>() as f64);
    match manner {
        Manner::Alone => {
            let tables = 2 + u32::from(split.is_dense(split.cheap().other()));
            [lanes * BYTES_PER_LANE, probes(inner * per_set), kept, f64::from(tables) * table, 0.0]
        }
        Manner::Pinned => [
            lanes.min(pin::MAX_LANES) * BYTES_PER_LANE,
            probes(pin::MOST_PROBES),
            kept,
            table,
            pin::KEPT_BYTES as f64,
        ],
        Manner::Folded => {
            // One part's lanes are sorted at a time.
            let per_lane = BYTES_PER_HELD_LANE + FOLDED_LANES * (BYTES_PER_LANE - BYTES_PER_HELD_LANE);
            // A path gives up its narrow shelves when it needs wide ones.
            let shelves =
                (2.0 * table).max(cells * (plan::most_shelves(split) * 2 * size_of::<u32>()) as f64);
            [lanes * per_lane, FOLDED_PROBES * probes(inner * per_set), kept, links, FOLDED_PROBES * shelves]
        }
    }
}

/// A worker keeps its buffers, so each is at its largest.
fn largest(splits: impl IntoIterator<Item = Split>, buffers: impl Fn(Split) -> Buffers) -> Need {
    let each = splits.into_iter().filter(|split| split.is_possible()).map(buffers);
    let most =
        each.fold([0f64; 5], |most, bytes| std::array::from_fn(|buffer| most[buffer].max(bytes[buffer])));
    Need { shared: 0, per_thread: (BYTES_BESIDE + most.iter().sum::<f64>()) as u64 }
}

/// The memory for summing tiles of these splits, one probing at a time.
pub(crate) fn of_tiles(splits: impl IntoIterator<Item = Split>) -> Need {
    largest(splits, |split| buffers(split, Manner::Alone))
}

/// The memory for summing whole units of these splits.
pub(crate) fn of_units(splits: impl IntoIterator<Item = Split>) -> Need {
    largest(splits, |split| match (pin::pays_for(split), split.folds()) {
        (true, _) => buffers(split, Manner::Pinned),
        (_, true) => buffers(split, Manner::Folded),
        _ => buffers(split, Manner::Alone),
    })
}
