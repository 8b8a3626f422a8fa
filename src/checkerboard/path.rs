//! Sums a unit whose even rows are turns of each other, on a board too large to hold all their lanes.
//!
//! From one leg to the next, one colour's table stays the same. So each tile goes along the path, and the
//! join keeps the tables of each probing meanwhile.

use super::cost;
use super::geometry::Parity;
use super::image;
use super::join::Join;
use super::plan::Leg;
use super::tile::Tile;
use crate::schedule::{Monitor, Stopped};

/// Advances the monitor by what [`cost::of_sum`] says.
pub(super) fn sum(
    join: &mut dyn Join,
    tile: &Tile,
    legs: &[Leg],
    monitor: &Monitor,
) -> Result<u128, Stopped> {
    let mut sum = 0;
    for leg in legs {
        for (shelf, &probing) in leg.probings.iter().enumerate() {
            sum += join.sum_keeping(shelf, &Tile { held_rows: leg.rows, ..*tile }, probing, monitor)?;
            monitor.advance(cost::of_sum(tile.split(), tile.cells()));
        }
    }
    Ok(sum)
}

/// Whether the last of `legs` needs a new table of `colour` for some probing, and so needs its lanes.
pub(super) fn changes(tile: &Tile, legs: &[Leg], colour: Parity) -> bool {
    let images = |leg: &Leg| {
        let tile = Tile { held_rows: leg.rows, ..*tile };
        Vec::from_iter(leg.probings.iter().map(|&probing| image::of_rows(&tile, colour, probing)))
    };
    !matches!(legs, [.., before, last] if images(before) == images(last))
}
