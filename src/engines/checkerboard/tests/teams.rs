//! Whole counts on many more threads than cores, so that teams form and part in every order.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use super::forced::{TUNED_ROUTES, force, in_outer_cells, tiny_join, tiny_tiles};
use crate::engines::checkerboard::plan::{Layout, Plan, UnitId};
use crate::engines::checkerboard::routes::{Purpose, Tuning};
use crate::engines::checkerboard::run::{PlannedTasks, RouteSetup, Subtotal};
use crate::error::Error;
use crate::puzzle::Board;
use crate::puzzle::Published;
use crate::puzzle::{Breakdown, Question, Sums, THIRDS};
use crate::simd::DetectedKernel;
use crate::workers::{Activity, Pool, Watch};

/// A random count of a small board, with the layout and tuning of a larger one.
fn any_count(random: &mut fastrand::Rng) -> PlannedTasks {
    let n = random.u32(9..=13);
    let like = [19, 20, 22, 24, 28][random.usize(..5)];
    let mut tuning = force(TUNED_ROUTES[random.usize(..3)], Tuning::for_board(like));
    if random.u8(..3) == 0 {
        tuning = Tuning { join: tiny_join(random), ..tiny_tiles(tuning, random) };
    }
    let purpose = if random.u8(..6) == 0 { Purpose::Audit } else { Purpose::Count };
    let breakdown =
        [Breakdown::Squares, Breakdown::Branches(2)].get(random.usize(..6)).copied().unwrap_or_default();
    let question = &Question::new(&Board::empty(n), breakdown).unwrap();
    let layout = match question.is_unconstrained_total() {
        true if random.u8(..4) == 0 => in_outer_cells(like),
        true => Layout::total_by_odd_rows(like),
        false => Layout::without_turns(question, like),
    };
    PlannedTasks::with_setup(
        RouteSetup::new(question, layout, purpose, tuning),
        Plan::in_layout(question, layout),
        |_| true,
    )
}

/// Each unit's subtotal, and how many tasks had their parts done by several workers.
fn count(planned: &PlannedTasks, pool: &Pool, kernel: DetectedKernel) -> (Vec<(UnitId, Sums)>, usize) {
    let units = Mutex::new(Vec::new());
    let record = |Subtotal { unit, sums, .. }| {
        units.lock().unwrap().push((unit, sums));
        // Other workers then get in between this worker's parts.
        std::thread::yield_now();
        Ok(())
    };
    let mut finished =
        planned.run(pool, kernel, Watch { keeps_timeline: true, ..Watch::default() }, record).unwrap();
    assert_eq!(finished.results[0].total, THIRDS * Published::total(planned.plan.n()).unwrap().value);
    finished.timeline.retain(|interval| matches!(interval.activity, Activity::Part(_)));
    finished.timeline.sort_by_key(|interval| interval.task);
    let by_task = finished.timeline.chunk_by(|a, b| a.task == b.task);
    let teams = by_task.filter(|parts| parts.iter().any(|part| part.worker != parts[0].worker));
    let mut units = units.into_inner().unwrap();
    units.sort_unstable_by_key(|&(unit, _)| unit);
    (units, teams.count())
}

fn count_in_teams(counts: usize) {
    let mut random = fastrand::Rng::with_seed(counts as u64);
    let mut teams = 0;
    let pools = [1, 2, 3, 7, 16, 48].map(|threads| Pool::new(threads).unwrap());
    for kernel in DetectedKernel::all().into_iter().cycle().take(counts) {
        let planned = any_count(&mut random);
        let (alone, _) = count(&planned, &pools[0], kernel);
        assert!(alone.iter().map(|&(unit, _)| unit).eq(0..planned.plan.units()));
        for pool in &pools[1..] {
            let (units, shared) = count(&planned, pool, kernel);
            assert_eq!(units, alone, "{:?}", planned.setup.tuning);
            teams += shared;
        }
    }
    assert!(teams >= counts, "{teams}");
}

#[test]
fn teams_give_each_unit_the_subtotal_that_one_worker_does() {
    count_in_teams(60);
}

#[test]
#[ignore = "slow tier"]
fn teams_are_right_in_thousands_of_counts() {
    count_in_teams(1000);
}

#[test]
fn a_failure_wakes_the_workers_that_wait() {
    let planned = PlannedTasks::new(Plan::total_in_format_1(14), Purpose::Count, |_| true);
    let pool = Pool::new(32).unwrap();
    for failing in (0..planned.plan.units()).step_by(3) {
        let finished = AtomicU32::new(0);
        let fail = |_| match finished.fetch_add(1, Ordering::Relaxed) == failing {
            true => Err(Error::Threads("failed".into())),
            false => Ok(()),
        };
        assert!(matches!(
            planned.run(&pool, DetectedKernel::all()[0], Watch::default(), fail),
            Err(Error::Threads(_))
        ));
    }
}
