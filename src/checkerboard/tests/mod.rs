//! The plan and the join against plain search, on work that no quick whole count would reach.

mod cells;
mod plans;
mod sliding;
mod units;

use super::geometry::{Parity, Set};
use super::tile::{Probing, Split, Tile};
use super::{join, pin, sum_strip};
use crate::kernel::Backend;
use crate::schedule::Monitor;

fn by_join(backend: Backend, tile: &Tile, probing: Probing) -> u128 {
    let mut join = join::new(backend, Default::default());
    tile.strips()
        .iter()
        .map(|strip| sum_strip(&mut *join, strip, &[probing], &Monitor::silent()).unwrap())
        .sum()
}

fn by_pins(backend: Backend, whole: &Tile, probings: &[Probing], budget: usize) -> u128 {
    pin::sum(
        &mut *join::new(backend, Default::default()),
        whole,
        probings.to_vec(),
        budget,
        &Monitor::silent(),
    )
    .unwrap()
}

/// The even colour's lines of one parity. The more lopsided the split, the more the costly colour gets the
/// outer ones, where it has room.
fn roomy_set(split: Split, parity: Parity, random: &mut fastrand::Rng) -> Set {
    let lead = split.rows(split.cheap().other())[0] - split.rows(split.cheap())[0];
    let noise = 200 / (1 + lead * lead / 2);
    let mut order: Vec<u32> = (0..parity.lines(split.n)).collect();
    order.sort_by_cached_key(|&index| (2 * parity.line(index) + 1).abs_diff(split.n) + random.u32(..=noise));
    if split.cheap() == Parity::Odd {
        order.reverse();
    }
    Set(order[..split.rows(Parity::Even)[parity as usize] as usize].iter().map(|index| 1 << index).sum())
}
