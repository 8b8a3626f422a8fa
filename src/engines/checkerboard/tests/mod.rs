//! Tests of the engine as a whole, on work that no quick count with the measured tuning would reach.
//!
//! | file | what it checks | against |
//! |---|---|---|
//! | `forced` | small boards that are made to take each route | the published totals |
//! | `questions` | branches, squares and constrained boards | backtracking |
//! | `teams` | counts on many threads | one thread |
//! | `units` | real units of large boards | another route |
//! | `cells` | single cells of the largest boards | a search of its own |
//! | `plans` | the plan's weights | the number of cells |
//! | `dry_run` | every task of every board, without counting | the limits of the join |
//! | `faults` | counts in which a bit is flipped | their audits |

mod cells;
mod dry_run;
mod faults;
mod forced;
mod plans;
mod questions;
mod teams;
mod units;

use std::collections::BTreeMap;

use super::board::{Parity, ProbeRows, Role, Set, Split};
use super::plan::{Format, Layout};
use super::routes::{BandPiece, Piece, Purpose, Tuning, Worker};
use super::run::RouteSetup;
use super::tile::Tile;
use crate::puzzle::{Question, Sums};
use crate::simd::DetectedKernel;
use crate::workers::Monitor;

/// Each unit's subtotal, by the route that a board of the piece's size takes for `purpose` in format 1.
fn subtotals(kernel: DetectedKernel, purpose: Purpose, piece: &Piece) -> Vec<u128> {
    sums(kernel, &Question::total(piece.split().n), purpose, piece)
        .into_iter()
        .map(|sums| sums.total)
        .collect()
}

/// Each unit's subtotal by the join of quarters alone, with no turns, folds or eighths.
fn by_quarters(kernel: DetectedKernel, piece: &Piece) -> Vec<u128> {
    let n = piece.split().n;
    let tuning = Tuning { tallies_turned_splits: false, ..Tuning::for_board(n) };
    let setup = RouteSetup::new(&Question::total(n), Layout::total_by_odd_rows(n), Purpose::Term, tuning);
    sums_by(&setup, kernel, piece).into_iter().map(|sums| sums.total).collect()
}

/// Each unit's sums for `question`, with the measured tuning.
fn sums(kernel: DetectedKernel, question: &Question, purpose: Purpose, piece: &Piece) -> Vec<Sums> {
    let format = if question.is_unconstrained_total() { Format::One } else { Format::Two };
    sums_by(&RouteSetup::standard(question, Layout::in_format(question, format), purpose), kernel, piece)
}

/// Each unit's sums, from all the parts of `piece` on one worker.
fn sums_by(setup: &RouteSetup, kernel: DetectedKernel, piece: &Piece) -> Vec<Sums> {
    let mut join = setup.joins(kernel, Default::default())();
    let worker = &mut Worker { join: &mut *join, monitor: &Monitor::silent() };
    let mut parts = setup.route(piece).parts(piece);
    let mut by_unit = BTreeMap::<_, Sums>::new();
    for (number, part) in parts.list().to_vec().into_iter().enumerate() {
        for (&unit, sums) in part.units.iter().zip(parts.sum(number, worker).unwrap()) {
            *by_unit.entry(unit).or_default() += &sums;
        }
    }
    by_unit.into_values().collect()
}

/// The sum of one tile on one set of probe rows.
fn sum(kernel: DetectedKernel, purpose: Purpose, tile: &Tile, rows: ProbeRows) -> u128 {
    subtotals(kernel, purpose, &BandPiece::of_tile(tile, rows, 0).into())[0]
}

/// Random lines of one parity for the even colour. The more lopsided the split, the more the costly colour gets
/// the outer ones, where it can spread out.
fn spread_set(split: Split, parity: Parity, random: &mut fastrand::Rng) -> Set {
    let lead = split.rows(Role::Costly)[0] - split.rows(Role::Cheap)[0];
    let noise = 200 / (1 + lead * lead / 2);
    let mut order: Vec<u32> = (0..parity.lines(split.n)).collect();
    order.sort_by_cached_key(|&index| (2 * parity.line(index) + 1).abs_diff(split.n) + random.u32(..=noise));
    if split.colour(Role::Cheap) == Parity::Odd {
        order.reverse();
    }
    Set(order[..split.set_size(parity) as usize].iter().map(|index| 1 << index).sum())
}
