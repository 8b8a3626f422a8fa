//! An audit catches a flipped bit, even on the faulty core that did the count.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::forced::{force, in_outer_cells};
use crate::engines::checkerboard::join::{Buffer, Fault, JoinTuning};
use crate::engines::checkerboard::plan::{Layout, Plan};
use crate::engines::checkerboard::routes::{Purpose, Tuning};
use crate::engines::checkerboard::run::{Method, PlannedTasks, Subtotal};
use crate::puzzle::Board;
use crate::puzzle::{Breakdown, Question, Sums};
use crate::simd::DetectedKernel;
use crate::workers::{Pool, Watch};

fn subtotals(plan: &Plan, purpose: Purpose, tuning: Tuning, fault: Option<Fault>) -> Vec<Sums> {
    let tuning = Tuning { join: JoinTuning { fault, ..tuning.join }, ..tuning };
    // The units of a bundle are summed together only if they are all wanted.
    let step = if plan.layout().least_outer_lead.is_some() { plan.units() / 60 } else { 1 };
    let planned = PlannedTasks::by(
        Method::new(plan.question(), plan.layout(), purpose, tuning),
        plan.clone(),
        |unit| unit % step == 0,
    );
    let by_unit = Mutex::new(BTreeMap::new());
    let record = |Subtotal { unit, sums, .. }| {
        by_unit.lock().unwrap().insert(unit, sums);
        Ok(())
    };
    planned.run(&Pool::new(1).unwrap(), DetectedKernel::all()[0], Watch::default(), record).unwrap();
    by_unit.into_inner().unwrap().into_values().collect()
}

fn any_fault(buffer: Buffer, random: &mut fastrand::Rng) -> Fault {
    let (byte, bit) = match buffer {
        // A central diagonal.
        Buffer::List => (8 * random.usize(..40) + 1, random.u32(..2)),
        // An outer row.
        Buffer::Stock => (4 * random.usize(..40), random.u32(1..3)),
        Buffer::Block => (random.usize(400..700) / 64 * 64, random.u32(..8)),
        Buffer::Table => (2 * random.usize(..200), random.u32(..4)),
    };
    Fault { buffer, byte, bit }
}

fn check(plan: &Plan, tuning: Tuning, buffers: &[Buffer]) {
    let (mut random, right) = (fastrand::Rng::with_seed(0), subtotals(plan, Purpose::Count, tuning, None));
    assert_eq!(subtotals(plan, Purpose::Audit, tuning, None), right);
    for &buffer in buffers {
        let (mut spoilt, mut missed) = (0, 0);
        for fault in [(); 4].map(|()| Some(any_fault(buffer, &mut random))) {
            let [counted, audited] =
                [Purpose::Count, Purpose::Audit].map(|purpose| subtotals(plan, purpose, tuning, fault));
            assert!(counted == right || audited != counted, "{fault:?}");
            for unit in (0..right.len()).filter(|&unit| counted[unit] != right[unit]) {
                (spoilt, missed) = (spoilt + 1, missed + usize::from(audited[unit] == counted[unit]));
            }
        }
        // On so small a board, two errors are now and then equal by chance.
        assert!(spoilt >= 20 && 8 * missed <= spoilt, "N={}, {buffer:?}: {missed} of {spoilt}", plan.n());
    }
}

const OF_THE_JOIN: [Buffer; 3] = [Buffer::List, Buffer::Block, Buffer::Table];

#[test]
fn faults_in_tallies_lookups_and_turns_are_caught() {
    for (n, route, like) in [(15, "Tally", 21), (16, "Lookup", 21), (16, "", 24), (16, "", 28)] {
        let plan = Plan::in_layout(&Question::total(n), Layout::of(like));
        check(&plan, force(route, Tuning::for_board(like)), &OF_THE_JOIN);
    }
}

#[test]
fn faults_in_eighths_are_caught() {
    for n in [19, 20] {
        let plan = Plan::in_layout(&Question::total(n), in_outer_cells(28));
        check(&plan, Tuning::for_board(28), &[Buffer::List, Buffer::Stock, Buffer::Block, Buffer::Table]);
    }
}

#[test]
fn faults_in_credits_are_caught() {
    let plan = Plan::of(&Question::new(&Board::empty(15), Breakdown::Squares).unwrap());
    check(&plan, Tuning::for_board(21), &OF_THE_JOIN);
}
