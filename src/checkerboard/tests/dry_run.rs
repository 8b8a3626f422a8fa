//! Builds every task of every board, and checks without counting all that the workers will assume.

use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;

use super::dry_join::DryJoin;
use crate::board::Board;
use crate::checkerboard::join::Join;
use crate::checkerboard::plan::{Format, Plan, UnitId};
use crate::checkerboard::routes::{Extent, Piece, Purpose, Worker};
use crate::checkerboard::run::Workload;
use crate::limits::MB;
use crate::question::{Breakdown, Question};
use crate::schedule::{Monitor, Teams};
use crate::square::Square;

/// Up to here every step of a task is tried. A larger board has up to 10¹² of them, so a few parts of each of its bands
/// are begun.
const LAST_N_IN_FULL: u32 = 24;
const PARTS_BEGUN: usize = 4;
const FIRST_STEPS: usize = 100;

/// The most that a worker may need, by N.
fn most_bytes(n: u32) -> u64 {
    MB * match n {
        ..=20 => 100,
        21..=28 => 256,
        29..=31 => 512,
        _ => 640,
    }
}

fn try_route(workload: &Workload, piece: &Piece) {
    let route = workload.method.route(piece);
    let (mut parts, monitor) = (route.parts(piece), &Monitor::silent());
    let list = parts.list().to_vec();
    let units = piece.bands.iter().flat_map(|band| &band.units).map(|unit| unit.id);
    assert!(units.eq(BTreeSet::from_iter(list.iter().flat_map(|part| part.units.iter().copied()))));
    let mut cost: f64 = list.iter().map(|part| part.cost).sum();
    for (lanes, of_lanes) in parts.team_lanes() {
        DryJoin { steps_left: 0 }.make_shared_lanes(lanes, monitor).unwrap();
        cost += of_lanes;
    }
    assert!((cost / piece.cost(route) - 1.0).abs() < 1e-6, "{route:?}");

    // The route of credits clears a table in each step, whatever the join does.
    let is_full = piece.split().n <= if workload.plan.items().classes() == 0 { LAST_N_IN_FULL } else { 17 };
    let some = (1..PARTS_BEGUN).map(|_| fastrand::usize(..list.len())).chain([list.len() - 1]);
    for part in if is_full { Vec::from_iter(0..list.len()) } else { some.collect() } {
        let join = &mut DryJoin { steps_left: if is_full { usize::MAX } else { FIRST_STEPS } };
        if let Ok(sums) = parts.sum(part, &mut Worker { join, monitor }) {
            assert_eq!(sums.len(), list[part].units.len());
        }
    }
}

/// Tasks on bands that are among the `tried` already have only their units checked.
fn check(plan: &Plan, purpose: Purpose, wanted: &dyn Fn(UnitId) -> bool, tried: &mut HashSet<[UnitId; 2]>) {
    let workload = Workload::new(plan.clone(), purpose, wanted);
    let (need, teams) = (workload.memory(), workload.teams());
    assert!(need.per_team == 0 || teams == Teams::Throughout);
    let per_thread = need.per_thread + need.per_team;
    assert!(per_thread <= most_bytes(plan.n()), "N={}: {per_thread}", plan.n());
    let mut tasks = workload.tasks().to_vec();
    tasks.sort_unstable_by_key(|task| task.units.start);
    assert!(
        tasks.iter().flat_map(|task| workload.units(task)).eq((0..plan.units()).filter(|&unit| wanted(unit)))
    );
    for task in &tasks {
        let bands = plan.bands_of(task.units.clone());
        let (first, last) = (&bands[0], &bands[bands.len() - 1]);
        assert!(first.split == last.split && task.cost > 0.0 && task.cost.is_finite());
        if bands.len() > 1 {
            let piece = workload.piece(task);
            assert!(
                piece.bands.len() == bands.len()
                    && piece.bands.iter().all(|band| band.units.len() == piece.bands[0].units.len())
            );
        }
        if tried.insert([first.units.start, last.units.end]) {
            let piece = workload.piece(task);
            let (sides, most) = (piece.bands[0].extent().sides, Extent::of(first).sides);
            assert!(sides == most || !first.units_share_columns() && sides == sides.within(most));
            let own = workload.method.bytes(&piece).need();
            assert!(own.per_thread <= need.per_thread && own.per_team <= need.per_team);
            try_route(&workload, &piece);
        }
    }
}

fn dry_run(purpose: Purpose, sizes: RangeInclusive<u32>) {
    dry_run_of(purpose, sizes.map(Question::total));
}

fn dry_run_of(purpose: Purpose, questions: impl Iterator<Item = Question>) {
    fastrand::seed(0);
    let plans =
        |question| Format::all_for(&question).iter().map(move |&format| Plan::in_format(&question, format));
    for plan in questions.flat_map(plans) {
        let (units, mut tried) = (plan.units(), HashSet::new());
        check(&plan, purpose, &|_| true, &mut tried);
        let shards: [&dyn Fn(UnitId) -> bool; 3] =
            [&|unit| unit % 2 == 1, &|unit| unit % 16 == 3, &|unit| unit % 1999 == 0];
        let half_done: [&dyn Fn(UnitId) -> bool; 3] = [
            &|unit| unit + 600 >= units,
            &|unit| unit % 3 == 0 || unit - plan.band_of(unit).units.start > 0 && unit > units / 2,
            &|unit| fastrand::Rng::with_seed(unit.into()).u8(..10) > 0,
        ];
        for wanted in shards.into_iter().chain(half_done) {
            check(&plan, purpose, wanted, &mut tried);
        }
    }
}

#[test]
fn every_task_keeps_within_its_route() {
    dry_run(Purpose::Count, 0..=25);
    dry_run(Purpose::Audit, 0..=22);
}

#[test]
#[ignore = "slow tier"]
fn every_task_of_large_boards_keeps_within_its_route() {
    dry_run(Purpose::Count, 26..=31);
}

#[test]
#[ignore = "slow tier"]
fn every_task_of_n_32_and_of_large_audits_keeps_within_its_route() {
    dry_run(Purpose::Count, 32..=32);
    dry_run(Purpose::Audit, 23..=32);
}

fn other_questions(n: u32) -> [Question; 4] {
    let (empty, square) = (Board::empty(n), Square::new(1, 4));
    let [blocked, given] = [Board::block, Board::queen].map(|add| add(empty.clone(), square).unwrap());
    [
        (&empty, Breakdown::Squares),
        (&empty, Breakdown::Branches(2)),
        (&blocked, Breakdown::None),
        (&given, Breakdown::Branches(1)),
    ]
    .map(|(board, breakdown)| Question::new(board, breakdown).unwrap())
}

#[test]
fn every_task_of_the_other_questions_keeps_within_its_route() {
    for purpose in [Purpose::Count, Purpose::Audit] {
        dry_run_of(purpose, [5, 12, 15].into_iter().flat_map(other_questions));
    }
}

#[test]
#[ignore = "slow tier"]
fn every_task_of_the_other_questions_of_large_boards_keeps_within_its_route() {
    dry_run_of(Purpose::Count, [21, 25, 28, 32].into_iter().flat_map(other_questions));
}
