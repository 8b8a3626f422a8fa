//! Whole counts of small boards, made to take the routes and branches of the largest ones.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Mutex;

use crate::engines::checkerboard::join::JoinTuning;
use crate::engines::checkerboard::plan::{Layout, Plan};
use crate::engines::checkerboard::routes::{Purpose, Tuning, Worker};
use crate::engines::checkerboard::run::{LoneTerm, Method, PlannedTasks, Sampler, Subtotal};
use crate::engines::checkerboard::tile::Sides;
use crate::puzzle::Published;
use crate::puzzle::{Question, THIRDS};
use crate::simd::DetectedKernel;
use crate::workers::{Monitor, Pool, Watch};

/// Each sends all the splits that it can along one route.
pub(super) fn force(route: &str, tuning: Tuning) -> Tuning {
    match route {
        "Tally" => Tuning { tallies_turned_splits: false, least_looked_up_lead: u32::MAX, ..tuning },
        "Lookup" => Tuning { tallies_turned_splits: false, least_looked_up_lead: 0, ..tuning },
        _ => tuning,
    }
}

/// Every split in which a colour leads has units of a few outer cells.
pub(super) fn in_outer_cells(like: u32) -> Layout {
    let mut layout = Layout::with_outer_cells(like);
    (layout.least_outer_lead, layout.outer_cells_per_unit[0]) = (Some(1), 3);
    layout
}

/// Tiles of a few column sets, and counters that carry almost at once.
pub(super) fn tiny_tiles(mut tuning: Tuning, random: &mut fastrand::Rng) -> Tuning {
    let sides = Sides { lanes: random.usize(6..20), probes: random.usize(6..20) };
    for limits in [
        &mut tuning.tallied_tiles,
        &mut tuning.folded_tiles,
        &mut tuning.looked_up_tiles,
        &mut tuning.tiles_for_squares,
        &mut tuning.tiles_for_starts,
    ] {
        (limits.sides, limits.lanes, limits.probes) = (sides, 400.0, 200.0);
    }
    Tuning {
        cells_per_inner_tile: random.usize(20..200),
        inner_cells_at_once: random.usize(..400),
        stock_entries: random.usize(..300),
        mixes_ties: random.bool(),
        digit_base: random.u16(2..5),
        pending_pairs: random.usize(..100),
        pending_credit: random.u64(..5000),
        ..tuning
    }
}

/// Deep trees of small blocks, loops for the longest probes, and counters that are full almost at once.
pub(super) fn tiny_join(random: &mut fastrand::Rng) -> JoinTuning {
    JoinTuning {
        short_rows: random.usize(..4),
        lanes_per_block: 8 * random.usize(1..4),
        tallied_blocks: 1,
        bundled_blocks: 2,
        tallied_lanes_per_set: 0,
        sampled_lanes: [1; 2],
        most_flat_groups: 2,
        fan: 3,
        fewest_nested_groups: 1,
        returned_part: random.usize(2..6),
        met_at_once: random.usize(20..100),
        fewest_pairs: random.usize(1..=6),
        fewest_squares: random.u32(1..=16),
        full_byte: random.u8(1..20),
        full_narrow_count: random.u16(1..60),
        fault: None,
    }
}

/// Checks the whole count, and returns the names in the routes whose units held solutions.
fn count(
    n: u32,
    layout: Layout,
    purpose: Purpose,
    tuning: Tuning,
    kernel: DetectedKernel,
) -> BTreeSet<String> {
    let question = &Question::total(n);
    let planned = PlannedTasks::by(
        Method::new(question, layout, purpose, tuning),
        Plan::in_layout(question, layout),
        |_| true,
    );
    let routes = Mutex::new(BTreeSet::new());
    let note_route = |Subtotal { unit, sums, .. }| {
        let route = format!("{:?}", planned.method.routes.of(planned.plan.band_of(unit).split));
        let names = route
            .split(|mark: char| !mark.is_alphabetic())
            .filter(|word| word.starts_with(char::is_uppercase));
        routes.lock().unwrap().extend(names.filter(|_| sums.total > 0).map(str::to_owned));
        Ok(())
    };
    let finished = planned.run(&Pool::new(1).unwrap(), kernel, Watch::default(), note_route).unwrap();
    let expected = THIRDS * Published::total(n).unwrap().value;
    assert_eq!(finished.results[0].total, expected, "N={n} on {kernel:?}, {layout:?}, {tuning:?}");

    let (sampler, mut join) = (Sampler::new(&planned), planned.joins(kernel)());
    let start = std::time::Instant::now();
    let paces = Vec::from_iter((0..2).map(|draw| {
        sampler
            .pace(draw, &mut Worker { join: &mut *join, monitor: &Monitor::silent() }, || start.elapsed())
            .unwrap()
    }));
    assert!(
        paces.iter().all(|pace| pace.is_finite()) && (paces.iter().sum::<f64>() > 0.0 || expected == 0),
        "{paces:?}"
    );
    routes.into_inner().unwrap()
}

type Sizes = RangeInclusive<u32>;

/// The least that have solutions on every route.
const QUICK: Sizes = 10..=12;

/// Counts these boards on every kernel as if they were the board `like`, with `route` forced.
fn check(sizes: &Sizes, purpose: Purpose, route: &str, like: u32, layout: Layout, expected: &str) {
    let mut random = fastrand::Rng::with_seed(like.into());
    for kernel in DetectedKernel::all() {
        let mut taken = BTreeSet::new();
        for n in sizes.clone() {
            let forced = force(route, Tuning::for_board(like));
            for tuning in [forced, tiny_tiles(forced, &mut random)] {
                for join in [tuning.join, tiny_join(&mut random)] {
                    taken.extend(count(n, layout, purpose, Tuning { join, ..tuning }, kernel));
                }
            }
        }
        assert!(taken.contains(expected), "{taken:?}");
    }
}

fn check_route(sizes: &Sizes, route: &str, likes: &[u32]) {
    likes.iter().for_each(|&like| check(sizes, Purpose::Count, route, like, Layout::of(like), route));
}

fn check_tallies_and_lookups(sizes: &Sizes) {
    check_route(sizes, "Tally", &[19, 20, 32]);
    check_route(sizes, "Lookup", &[19, 20, 32]);
}

fn check_turns(sizes: &Sizes) {
    check_route(sizes, "Turns", &[20, 24, 28, 32]);
}

fn check_eighths(sizes: &Sizes, largest: u32) {
    for like in [24, 28] {
        check(sizes, Purpose::Count, "", like, in_outer_cells(like), "Eighths");
    }
    for (n, kernel) in (0..8).chain(15..=largest).zip(DetectedKernel::all().into_iter().cycle()) {
        let tuning = Tuning { cells_per_inner_tile: 2000, ..Tuning::for_board(28) };
        count(n, in_outer_cells(28), Purpose::Count, tuning, kernel);
    }
    for n in 8..=largest {
        let routes = count(
            n,
            Layout::with_outer_cells(28),
            Purpose::Count,
            Tuning::for_board(28),
            DetectedKernel::all()[0],
        );
        assert!(routes.contains("Eighths") || n < 13, "N={n}: {routes:?}");
    }
}

fn check_audits(sizes: &Sizes) {
    for (route, like) in
        [("Tally", 24), ("Lookup", 20), ("Tally", 32), ("Lookup", 28), ("Turns", 24), ("Turns", 28)]
    {
        check(sizes, Purpose::Audit, route, like, Layout::of(like), route);
    }
    check(sizes, Purpose::Audit, "", 28, in_outer_cells(28), "Eighths");
    for (n, layout) in (0..8).flat_map(|n| [(n, Layout::of(n)), (n, Layout::of(24)), (n, in_outer_cells(28))])
    {
        count(n, layout, Purpose::Audit, Tuning::for_board(24), DetectedKernel::all()[0]);
    }
}

#[test]
fn tallies_and_lookups_give_the_published_totals() {
    check_tallies_and_lookups(&QUICK);
}

#[test]
fn turns_give_the_published_totals() {
    check_turns(&QUICK);
}

#[test]
fn eighths_give_the_published_totals() {
    check_eighths(&QUICK, 15);
}

#[test]
fn an_audit_gives_the_published_totals() {
    check_audits(&QUICK);
}

#[test]
#[ignore = "slow tier"]
fn every_route_gives_the_published_totals_of_more_boards() {
    let sizes = &(8..=14);
    check_tallies_and_lookups(sizes);
    check_turns(sizes);
    check_eighths(sizes, 18);
    check_audits(sizes);
}

/// Only the smallest boards have a quarter with no rows, and only from N=15 is a table row four stretches long.
#[test]
fn the_shortest_and_the_longer_lists_give_the_published_totals() {
    let mut random = fastrand::Rng::with_seed(4);
    for (kernel, n) in
        DetectedKernel::all().into_iter().flat_map(|kernel| (0..8).chain([15, 16]).map(move |n| (kernel, n)))
    {
        for join in [JoinTuning::MEASURED, tiny_join(&mut random)] {
            count(n, Layout::of(n), Purpose::Count, Tuning { join, ..Tuning::for_board(n) }, kernel);
        }
    }
}

#[test]
fn plain_search_gives_the_published_totals_in_every_layout() {
    let layouts = |n| [n, 24, 28, 32].map(Layout::of).into_iter().chain([in_outer_cells(28)]);
    for (n, layout) in (0..=13).flat_map(|n| layouts(n).map(move |layout| (n, layout))) {
        let routes = count(n, layout, Purpose::Plain, Tuning::for_board(n), DetectedKernel::all()[0]);
        assert!(routes.contains("Plain") || Published::total(n).unwrap().value == 0);
    }
}

#[test]
fn the_terms_add_up_however_they_are_cut() {
    let (mut random, pool) = (fastrand::Rng::with_seed(5), Pool::new(3).unwrap());
    for (n, kernel) in
        [11, 12].into_iter().flat_map(|n| DetectedKernel::all().into_iter().map(move |kernel| (n, kernel)))
    {
        let term = |rows| {
            let tuning =
                Tuning { join: tiny_join(&mut random), ..tiny_tiles(Tuning::for_board(28), &mut random) };
            let term = LoneTerm::by(
                Method::new(&Question::total(n), Layout::of(28), Purpose::Term, tuning),
                n,
                rows,
            );
            term.run(&pool, kernel, Watch::default()).unwrap()
        };
        assert_eq!((0..1 << n).map(term).sum::<u128>(), Published::total(n).unwrap().value);
    }
}
