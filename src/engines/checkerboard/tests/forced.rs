//! Whole counts of small boards, made to take the routes and branches of the largest ones.
//!
//! A large board takes too long to count in a test. But any layout and any tuning give the same total, so a small board is
//! counted with those of a large one, which is called `like` here.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Mutex;

use crate::engines::checkerboard::join::JoinTuning;
use crate::engines::checkerboard::plan::{Layout, Plan};
use crate::engines::checkerboard::routes::{Purpose, RouteKind, Tuning, Worker};
use crate::engines::checkerboard::run::{LoneTerm, PlannedTasks, RouteSetup, Sampler, Subtotal};
use crate::engines::checkerboard::tile::Sides;
use crate::puzzle::Published;
use crate::puzzle::{Question, THIRDS};
use crate::simd::DetectedKernel;
use crate::workers::{Monitor, Pool, Watch};

/// The routes of a total that a tuning can choose between.
pub(super) const TUNED_ROUTES: [RouteKind; 3] =
    [RouteKind::Turns, RouteKind::TalliedQuarters, RouteKind::LookedUpQuarters];

/// Changes a measured tuning to send as many splits as it can along `route`.
pub(super) fn force(route: RouteKind, tuning: Tuning) -> Tuning {
    match route {
        RouteKind::TalliedQuarters => {
            Tuning { tallies_turned_splits: false, least_looked_up_lead: u32::MAX, ..tuning }
        }
        RouteKind::LookedUpQuarters => {
            Tuning { tallies_turned_splits: false, least_looked_up_lead: 0, ..tuning }
        }
        // The other routes already take every split that the layout, the question and the purpose give them.
        _ => tuning,
    }
}

/// A layout in which every split with a lead has units of a few outer cells, and so takes eighths.
pub(super) fn in_outer_cells(like: u32) -> Layout {
    let mut layout = Layout::total_by_outer_cells(like);
    layout.least_outer_lead = Some(1);
    layout.outer_cells_per_unit[0] = 3;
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
        limits.sides = sides;
        limits.lanes = 400.0;
        limits.probes = 200.0;
    }
    Tuning {
        cells_per_inner_tile: random.usize(20..200),
        inner_cells_at_once: random.usize(..400),
        store_capacity: random.usize(..300),
        mixes_ties: random.bool(),
        credits_in_bulk: random.u8(..4) > 0,
        least_visited_lead: random.u32(..8),
        digit_base: random.u16(2..5),
        pending_pairs: random.usize(..100),
        pending_credit: random.u64(..5000),
        ..tuning
    }
}

/// Deep trees of small blocks, loops for the longest probes, and counters that are full almost at once.
pub(super) fn tiny_join(random: &mut fastrand::Rng) -> JoinTuning {
    JoinTuning {
        credited_bits: random.u32(1..4),
        credits_held: random.usize(1..4),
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

/// Checks the whole count and two samples of its pace, and returns the routes whose units held solutions.
fn count(
    n: u32,
    layout: Layout,
    purpose: Purpose,
    tuning: Tuning,
    kernel: DetectedKernel,
) -> BTreeSet<RouteKind> {
    let question = &Question::total(n);
    let planned = PlannedTasks::with_setup(
        RouteSetup::new(question, layout, purpose, tuning),
        Plan::in_layout(question, layout),
        |_| true,
    );
    let routes = Mutex::new(BTreeSet::new());
    let note_route = |Subtotal { unit, sums, .. }| {
        if sums.total > 0 {
            let split = planned.plan.band_of(unit).split;
            routes.lock().unwrap().insert(planned.setup.routes.kind_of(split));
        }
        Ok(())
    };
    let finished = planned.run(&Pool::new(1).unwrap(), kernel, Watch::default(), note_route).unwrap();
    let expected = THIRDS * Published::total(n).unwrap().value;
    assert_eq!(finished.results[0].total, expected, "N={n} on {kernel:?}, {layout:?}, {tuning:?}");

    let sampler = Sampler::new(&planned);
    let mut join = planned.joins(kernel)();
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

/// The smallest boards that have solutions on every route.
const QUICK: Sizes = 10..=12;

/// Counts these boards on every kernel as if they were the board `like`, and checks that `route` found solutions.
fn check(sizes: &Sizes, purpose: Purpose, route: RouteKind, like: u32, layout: Layout) {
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
        assert!(taken.contains(&route), "{taken:?}");
    }
}

fn check_route(sizes: &Sizes, route: RouteKind, likes: &[u32]) {
    for &like in likes {
        check(sizes, Purpose::Count, route, like, Layout::total_by_odd_rows(like));
    }
}

fn check_tallies_and_lookups(sizes: &Sizes) {
    check_route(sizes, RouteKind::TalliedQuarters, &[19, 20, 32]);
    check_route(sizes, RouteKind::LookedUpQuarters, &[19, 20, 32]);
}

fn check_turns(sizes: &Sizes) {
    check_route(sizes, RouteKind::Turns, &[20, 24, 28, 32]);
}

fn check_eighths(sizes: &Sizes, largest: u32) {
    for like in [24, 28] {
        check(sizes, Purpose::Count, RouteKind::Eighths, like, in_outer_cells(like));
    }
    for (n, kernel) in (0..8).chain(15..=largest).zip(DetectedKernel::all().into_iter().cycle()) {
        let tuning = Tuning { cells_per_inner_tile: 2000, ..Tuning::for_board(28) };
        count(n, in_outer_cells(28), Purpose::Count, tuning, kernel);
    }
    for n in 8..=largest {
        let routes = count(
            n,
            Layout::total_by_outer_cells(28),
            Purpose::Count,
            Tuning::for_board(28),
            DetectedKernel::all()[0],
        );
        assert!(routes.contains(&RouteKind::Eighths) || n < 13, "N={n}: {routes:?}");
    }
}

fn check_audits(sizes: &Sizes) {
    for (route, like) in [
        (RouteKind::TalliedQuarters, 24),
        (RouteKind::LookedUpQuarters, 20),
        (RouteKind::TalliedQuarters, 32),
        (RouteKind::LookedUpQuarters, 28),
        (RouteKind::Turns, 24),
        (RouteKind::Turns, 28),
    ] {
        check(sizes, Purpose::Audit, route, like, Layout::total_by_odd_rows(like));
    }
    check(sizes, Purpose::Audit, RouteKind::Eighths, 28, in_outer_cells(28));
    for (n, layout) in (0..8).flat_map(|n| {
        [(n, Layout::total_by_odd_rows(n)), (n, Layout::total_by_odd_rows(24)), (n, in_outer_cells(28))]
    }) {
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

/// Only the smallest boards have a quarter with no rows, and only from N=15 is a table row four chunks long.
#[test]
fn the_shortest_and_the_longer_lists_give_the_published_totals() {
    let mut random = fastrand::Rng::with_seed(4);
    for (kernel, n) in
        DetectedKernel::all().into_iter().flat_map(|kernel| (0..8).chain([15, 16]).map(move |n| (kernel, n)))
    {
        for join in [JoinTuning::MEASURED, tiny_join(&mut random)] {
            count(
                n,
                Layout::total_by_odd_rows(n),
                Purpose::Count,
                Tuning { join, ..Tuning::for_board(n) },
                kernel,
            );
        }
    }
}

#[test]
fn plain_search_gives_the_published_totals_in_every_layout() {
    let layouts = |n| [n, 24, 28, 32].map(Layout::total_by_odd_rows).into_iter().chain([in_outer_cells(28)]);
    for (n, layout) in (0..=13).flat_map(|n| layouts(n).map(move |layout| (n, layout))) {
        let routes = count(n, layout, Purpose::Plain, Tuning::for_board(n), DetectedKernel::all()[0]);
        assert!(routes.contains(&RouteKind::Plain) || Published::total(n).unwrap().value == 0);
    }
}

#[test]
fn the_terms_add_up_however_they_are_cut() {
    let mut random = fastrand::Rng::with_seed(5);
    let pool = Pool::new(3).unwrap();
    for (n, kernel) in
        [11, 12].into_iter().flat_map(|n| DetectedKernel::all().into_iter().map(move |kernel| (n, kernel)))
    {
        let term = |rows| {
            let tuning =
                Tuning { join: tiny_join(&mut random), ..tiny_tiles(Tuning::for_board(28), &mut random) };
            let term = LoneTerm::with_setup(
                RouteSetup::new(&Question::total(n), Layout::total_by_odd_rows(28), Purpose::Term, tuning),
                n,
                rows,
            );
            term.run(&pool, kernel, Watch::default()).unwrap()
        };
        assert_eq!((0..1 << n).map(term).sum::<u128>(), Published::total(n).unwrap().value);
    }
}
