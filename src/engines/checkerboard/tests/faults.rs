//! An audit catches a flipped bit, even on the faulty core that did the count.
//!
//! An audit compares subtotals. So it misses a spoilt unit exactly when the bit puts its own subtotal out by the same amount
//! as the count's. That happens in two ways:
//!
//! 1. **By chance.** The bit spoils other placements in the audit than in the count. But on boards as small as these, either
//!    error is a few solutions times a weight, and two such numbers are often equal. [`check`] measures how often, by
//!    comparing each unit's error in the count with other units' errors in the audit, and bounds the misses by that.
//! 2. **For certain, where a count of a table does not move.** The mirror leaves each count in its place, unless it makes
//!    the other colour the cheap one. So `Piece::with_columns_reversed` must move them, but it can reverse just the column
//!    sets that all of a bundle's bands have. A cell on two further sets stays in place, and so do all the cells of a
//!    bundle whose first band is one cell wide and high.
//!    [`an_audit_misses_a_flipped_count_that_it_leaves_in_place`] shows this.
//!
//! Neither way hides the fault itself, which spoils many units: for every bit here, the audit differs in some unit.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use super::forced::{force, in_outer_cells};
use crate::engines::checkerboard::join::{Buffer, FlippedBit, JoinTuning};
use crate::engines::checkerboard::plan::{Layout, Plan, UnitId};
use crate::engines::checkerboard::routes::{Purpose, RouteKind, Tuning};
use crate::engines::checkerboard::run::{PlannedTasks, RouteSetup, Subtotal};
use crate::puzzle::Board;
use crate::puzzle::{Breakdown, Question, Sums};
use crate::simd::DetectedKernel;
use crate::workers::{Pool, Watch};

/// How many bits are flipped, one at a time, in each kind of buffer.
const BITS_PER_BUFFER: usize = 4;

fn tasks(plan: &Plan, purpose: Purpose, tuning: Tuning) -> PlannedTasks {
    // Outer units are many, so some 60 of them serve. The units of a bundle are summed together only if all are wanted.
    let step = if plan.layout().least_outer_lead.is_some() { plan.units() / 60 } else { 1 };
    PlannedTasks::with_setup(
        RouteSetup::new(plan.question(), plan.layout(), purpose, tuning),
        plan.clone(),
        |unit| unit % step == 0,
    )
}

fn subtotals(
    plan: &Plan,
    purpose: Purpose,
    tuning: Tuning,
    fault: Option<FlippedBit>,
) -> BTreeMap<UnitId, Sums> {
    let planned = tasks(plan, purpose, Tuning { join: JoinTuning { fault, ..tuning.join }, ..tuning });
    let by_unit = Mutex::new(BTreeMap::new());
    let record = |Subtotal { unit, sums, .. }| {
        by_unit.lock().unwrap().insert(unit, sums);
        Ok(())
    };
    planned.run(&Pool::new(1).unwrap(), DetectedKernel::all()[0], Watch::default(), record).unwrap();
    by_unit.into_inner().unwrap()
}

/// The units of the pieces in which an audit moves no count of a table, since there is only one column set to reverse.
fn unmoved_units(plan: &Plan, tuning: Tuning) -> BTreeSet<UnitId> {
    let planned = tasks(plan, Purpose::Audit, tuning);
    let mut units = BTreeSet::new();
    for task in planned.tasks() {
        if planned.piece(task).bands[0].columns.iter().all(|sets| sets.len() == 1) {
            units.extend(planned.units(task));
        }
    }
    units
}

/// A random bit among those that are likely to change a count.
fn any_bit(buffer: Buffer, random: &mut fastrand::Rng) -> FlippedBit {
    let (byte, bit) = match buffer {
        // A central diagonal.
        Buffer::List => (8 * random.usize(..40) + 1, random.u32(..2)),
        // An outer row.
        Buffer::ListStore => (4 * random.usize(..40), random.u32(1..3)),
        // One of the first eight lanes, on some diagonal.
        Buffer::Block => (random.usize(400..700) / 64 * 64, random.u32(..8)),
        // A low bit of one of the first counts.
        Buffer::Table => (2 * random.usize(..200), random.u32(..4)),
    };
    FlippedBit { buffer, byte, bit }
}

/// A bit that came twice would count each of its coincidences twice.
fn distinct_bits(buffer: Buffer, random: &mut fastrand::Rng) -> Vec<FlippedBit> {
    let mut bits = Vec::new();
    while bits.len() < BITS_PER_BUFFER {
        let bit = any_bit(buffer, random);
        if !bits.contains(&bit) {
            bits.push(bit);
        }
    }
    bits
}

/// What an audit made of the units that some flipped bits spoilt.
#[derive(Debug, Default)]
struct Outcome {
    spoilt: usize,
    missed: usize,
    /// How many misses chance alone would give: how often the audit of a neighbouring unit had a unit's error.
    by_chance: f64,
}

impl Outcome {
    /// Whether the misses are about as many as chance gives. Neighbours only estimate that: over several seeds they gave the
    /// misses of lists and tables to within a tenth, but those of blocks and of eighths' lists were a third more.
    /// So twice the estimate is allowed, and 8 more for where it is near 0.
    fn is_explained_by_chance(&self) -> bool {
        self.missed as f64 <= 2.0 * self.by_chance + 8.0
    }
}

/// Flips bits in each of `buffers`. The audit must notice every bit that spoils the count, and miss units only by chance.
fn check(plan: &Plan, tuning: Tuning, buffers: &[Buffer]) {
    let mut random = fastrand::Rng::with_seed(0);
    let right = subtotals(plan, Purpose::Count, tuning, None);
    assert_eq!(subtotals(plan, Purpose::Audit, tuning, None), right);
    let unmoved = unmoved_units(plan, tuning);
    let error =
        |found: &BTreeMap<UnitId, Sums>, unit: UnitId| found[&unit].total.wrapping_sub(right[&unit].total);
    for &buffer in buffers {
        let mut units = Vec::from_iter(right.keys().copied());
        if buffer == Buffer::Table {
            units.retain(|unit| !unmoved.contains(unit));
        }
        let mut outcome = Outcome::default();
        for bit in distinct_bits(buffer, &mut random) {
            let counted = subtotals(plan, Purpose::Count, tuning, Some(bit));
            let audited = subtotals(plan, Purpose::Audit, tuning, Some(bit));
            assert!(counted == right || audited != counted, "{bit:?}");
            for (place, &unit) in units.iter().enumerate() {
                if counted[&unit] == right[&unit] {
                    continue;
                }
                outcome.spoilt += 1;
                outcome.missed += usize::from(audited[&unit] == counted[&unit]);
                // Neighbours have errors of a like size, but share no cell with this unit. Each of the two counts for half.
                for beside in [place + 1, place + units.len() - 1] {
                    let neighbour = units[beside % units.len()];
                    if error(&counted, unit) != 0 && error(&audited, neighbour) == error(&counted, unit) {
                        outcome.by_chance += 0.5;
                    }
                }
            }
        }
        let report = format!("N={}, {buffer:?}: {outcome:?}", plan.n());
        println!("{report}");
        assert!(outcome.spoilt >= 20, "too few units were spoilt to judge by: {report}");
        // Chance would explain any number of misses if all errors were alike. At N=15 it really gives up to one in twelve.
        assert!(8 * outcome.missed <= outcome.spoilt, "{report}");
        assert!(outcome.is_explained_by_chance(), "{report}");
    }
}

const OF_THE_JOIN: [Buffer; 3] = [Buffer::List, Buffer::Block, Buffer::Table];

#[test]
fn faults_in_tallies_lookups_and_turns_are_caught() {
    for (n, route, like) in [
        (15, RouteKind::TalliedQuarters, 21),
        (16, RouteKind::LookedUpQuarters, 21),
        (16, RouteKind::Turns, 24),
        (16, RouteKind::Turns, 28),
    ] {
        let plan = Plan::in_layout(&Question::total(n), Layout::total_by_odd_rows(like));
        check(&plan, force(route, Tuning::for_board(like)), &OF_THE_JOIN);
    }
}

#[test]
fn faults_in_eighths_are_caught() {
    for n in [19, 20] {
        let plan = Plan::in_layout(&Question::total(n), in_outer_cells(28));
        check(&plan, Tuning::for_board(28), &[Buffer::List, Buffer::ListStore, Buffer::Block, Buffer::Table]);
    }
}

#[test]
fn faults_in_credits_are_caught() {
    let plan = Plan::for_question(&Question::new(&Board::empty(15), Breakdown::Squares).unwrap());
    check(&plan, Tuning::for_board(21), &OF_THE_JOIN);
}

/// A known limit of audits. If they come to move every count, this test and [`unmoved_units`] should go.
#[test]
fn an_audit_misses_a_flipped_count_that_it_leaves_in_place() {
    let plan = Plan::in_layout(&Question::total(16), Layout::total_by_odd_rows(21));
    let tuning = force(RouteKind::LookedUpQuarters, Tuning::for_board(21));
    let bit = Some(FlippedBit { buffer: Buffer::Table, byte: 302, bit: 3 });
    let right = subtotals(&plan, Purpose::Count, tuning, None);
    let counted = subtotals(&plan, Purpose::Count, tuning, bit);
    let audited = subtotals(&plan, Purpose::Audit, tuning, bit);
    let unmoved = unmoved_units(&plan, tuning);
    assert!(unmoved.iter().any(|unit| counted[unit] != right[unit]));
    assert!(unmoved.iter().all(|unit| audited[unit] == counted[unit]));
    assert_ne!(audited, counted, "the other units give the fault away");
}
