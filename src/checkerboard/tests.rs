//! The join against plain search, on tiles that no quick whole count would reach.

use std::sync::Mutex;

use super::geometry::{Parity, Set};
use super::pin::{self, Party};
use super::plan::{Area, Band, Leg, Plan, THIRDS, UnitId};
use super::tile::{ColumnSet, LAST_N_WITH_BUNDLES, Probing, Split, Tile};
use super::{Subtotal, Workload, image, join, path, plain, sum_strip};
use crate::bits::{low_bits, ones};
use crate::kernel::Backend;
use crate::published::Published;
use crate::schedule::{Crew, Monitor, Watch};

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

#[test]
fn the_plan_with_plain_search_gives_the_published_totals() {
    for n in 0..=13 {
        let (plan, mut thirds) = (Plan::new(n), 0);
        for band in plan.bands() {
            for probing in band.units.clone().flat_map(|unit| plan.probings(band, unit)) {
                thirds += plain::sum(&plan.area(band).whole(), probing, &Monitor::silent()).unwrap();
            }
        }
        assert_eq!(thirds, THIRDS * Published::total(n).unwrap().value, "N={n}");
    }
}

#[test]
fn every_backend_gives_the_published_totals_with_bands_alone_and_in_bundles() {
    for backend in Backend::all() {
        for (n, threads) in [(15, 1), (16, 1), (16, 64), (17, 1)] {
            let workload = Workload::new(Plan::new(n), |_| true, threads);
            let worked = workload.run(&Crew::new(2).unwrap(), backend, Watch::default(), |_| Ok(())).unwrap();
            assert_eq!(
                worked.results.iter().sum::<u128>(),
                THIRDS * Published::total(n).unwrap().value,
                "{backend:?}"
            );
        }
    }
}

/// A unit's subtotal, with each set of even rows held alone, and not folded.
fn alone(backend: Backend, plan: &Plan, unit: UnitId) -> u128 {
    let (band, mut sum) = (plan.band_of(unit), 0);
    let (area, mut join) = (plan.area(band), join::new(backend, Default::default()));
    for Leg { rows, probings } in plan.legs(band, unit) {
        for strip in (Tile { held_rows: rows, is_folded: false, ..area.whole() }).strips() {
            sum += sum_strip(&mut *join, &strip, &probings, &Monitor::silent()).unwrap();
        }
    }
    sum
}

#[test]
fn a_bundle_gives_each_wanted_unit_its_own_subtotal_once() {
    for n in [17, 18] {
        let plan = Plan::new(n);
        let expected =
            Vec::from_iter((0..plan.units()).map(|unit| (unit, alone(Backend::all()[0], &plan, unit))));
        // As in a new count, in one that stopped in the middle of its bundles, and in one with gaps.
        let choices: [&dyn Fn(UnitId) -> bool; 3] =
            [&|_| true, &|unit| unit != plan.band_of(unit).units.start, &|unit| unit % 41 != 0];
        for (wanted, backend) in choices.into_iter().zip(Backend::all().into_iter().cycle()) {
            let (workload, found) = (Workload::new(plan.clone(), wanted, 1), Mutex::new(Vec::new()));
            assert!(workload.tasks().iter().any(|task| workload.is_bundle(task)));
            let record = |subtotal: Subtotal| {
                found.lock().unwrap().push((subtotal.unit, subtotal.thirds));
                Ok(())
            };
            workload.run(&Crew::new(2).unwrap(), backend, Watch::default(), record).unwrap();
            let mut found = found.into_inner().unwrap();
            found.sort_unstable();
            assert_eq!(found, Vec::from_iter(expected.iter().copied().filter(|&(unit, _)| wanted(unit))));
        }
    }
}

#[test]
fn pins_give_every_unit_the_same_subtotal_with_room_for_all_tables_or_for_one() {
    for (n, backend) in (13..=17).zip(Backend::all().into_iter().cycle()) {
        let (plan, mut total) = (Plan::new(n), 0);
        for band in plan.bands().iter().filter(|band| !band.split.is_dense(band.split.cheap().other())) {
            for unit in band.units.clone() {
                let budget = [0, pin::KEPT_BYTES][unit as usize % 2];
                let sum = by_pins(backend, &plan.area(band).whole(), &plan.probings(band, unit), budget);
                assert_eq!(sum, alone(backend, &plan, unit), "unit {unit} of N={n} on {backend:?}");
                total += sum;
            }
        }
        assert!(total > 0, "N={n}");
    }
}

#[test]
fn a_count_gives_a_pinned_unit_the_subtotal_that_it_has_without_pins() {
    for (n, even_rows, sets) in [(25, 8, 12), (26, 5, 150), (27, 8, 3), (28, 5, 60)] {
        let (plan, backend) = (Plan::new(n), Backend::all()[0]);
        let is_wanted = |band: &&Band| band.split.even_rows == even_rows && band.column_sets()[0] >= sets;
        let band = plan.bands().iter().find(is_wanted).unwrap();
        assert!(pin::pays_for(band.split));
        let workload = Workload::new(plan.clone(), |unit| unit == band.units.start, 1);
        let worked = workload.run(&Crew::new(1).unwrap(), backend, Watch::default(), |_| Ok(())).unwrap();
        assert_eq!(worked.results, [alone(backend, &plan, band.units.start)]);
        assert!(worked.results[0] > 0, "N={n}");
    }
}

#[test]
fn one_probings_wide_tables_fit_in_the_budget_on_the_widest_bands() {
    for plan in (25..=32).map(Plan::new) {
        let widest = plan.bands().chunk_by(|a, b| a.split == b.split).filter_map(<[_]>::last);
        for band in widest.filter(|band| pin::pays_for(band.split)) {
            let area = plan.area(band);
            for party in Party::all(&area.whole(), plan.probings(band, band.units.start)) {
                let most = party.strips(&area.whole()).iter().map(|strip| pin::most_bytes(strip)).max();
                assert!(most.unwrap() <= pin::KEPT_BYTES, "{:?}", band.split);
            }
        }
    }
}

#[test]
fn the_widest_bands_give_the_same_sums_pooled_and_alone() {
    for (n, even_rows) in [(21, 6), (22, 4), (23, 7), (23, 8), (LAST_N_WITH_BUNDLES, 4)] {
        let plan = Plan::new(n);
        let widest = plan.bands().iter().rev().filter(|band| band.split.even_rows == even_rows).take(3);
        let areas = Vec::from_iter(widest.map(|band| plan.area(band)));
        let tiles = Vec::from_iter(areas.iter().rev().map(Area::whole));
        let rows = roomy_set(tiles[0].split(), Parity::Odd, &mut fastrand::Rng::with_seed(2));
        let probing = Probing { rows, weights: [24, 12, 8] };
        for backend in Backend::all() {
            let mut join = join::new(backend, Default::default());
            let pooled =
                join.sums(&tiles, &[Some(probing), None, Some(probing)], &Monitor::silent()).unwrap();
            assert_eq!(
                pooled,
                [by_join(backend, &tiles[0], probing), 0, by_join(backend, &tiles[2], probing)]
            );
            assert!(pooled[0] > 0 && pooled[2] > 0, "N={n}");
        }
    }
}

#[test]
fn weights_that_overflow_narrow_cells_are_summed_again_in_wide_ones() {
    for (plan, even_rows) in [(16, 3), (16, 4), (17, 5)].map(|(n, even_rows)| (Plan::new(n), even_rows)) {
        let bands = Vec::from_iter(plan.bands().iter().filter(|band| band.split.even_rows == even_rows));
        let bands = &bands[bands.len() / 2..][..2];
        let areas = Vec::from_iter(bands.iter().map(|band| plan.area(band)));
        let tiles = Vec::from_iter(areas.iter().map(Area::whole));
        let heavy =
            Probing { weights: [u16::MAX.into(), 2, 1], ..plan.probings(bands[0], bands[0].units.start)[5] };
        let expected =
            Vec::from_iter(tiles.iter().map(|tile| plain::sum(tile, heavy, &Monitor::silent()).unwrap()));
        assert!(expected.iter().all(|&sum| sum > u16::MAX.into()));
        for backend in Backend::all() {
            let sums =
                join::new(backend, Default::default()).sums(&tiles, &[Some(heavy); 2], &Monitor::silent());
            assert_eq!(sums.unwrap(), expected, "{backend:?}");
            if even_rows == 3 {
                assert_eq!(by_pins(backend, &tiles[0], &[heavy], 0), expected[0], "{backend:?}");
            }
        }
    }
}

#[test]
fn the_weights_cover_every_cell_once_on_every_board() {
    for n in 0..=32 {
        let (plan, mut thirds) = (Plan::new(n), 0);
        for band in plan.bands() {
            let area = plan.area(band);
            let by_ties = area
                .whole()
                .columns
                .map(|sets| [0, 1, 2].map(|ties| sets.iter().filter(|set| set.ties == ties).count()));
            for probing in
                band.units.clone().flat_map(|unit| plan.legs(band, unit)).flat_map(|leg| leg.probings)
            {
                for (even, odd) in [(0, 0), (0, 1), (1, 0), (1, 1), (2, 0)] {
                    thirds += (by_ties[0][even] * by_ties[1][odd]) as u128
                        * u128::from(probing.weights[even + odd]);
                }
            }
        }
        let row_sets = |k: u32| u128::from(Set::count(n.div_ceil(2), k + n % 2) * Set::count(n / 2, k));
        assert_eq!(thirds, THIRDS * (0..=n / 2).map(|k| row_sets(k).pow(2)).sum::<u128>(), "N={n}");
    }
}

#[test]
fn a_turned_split_takes_each_set_of_rows_or_its_complement_once() {
    for plan in (2..=32).step_by(2).map(Plan::new) {
        for bands in plan.bands().chunk_by(|a, b| a.split == b.split).filter(|bands| bands[0].split.turns()) {
            let (lines, size) = (plan.n() / 2, bands[0].split.even_rows);
            let mut taken = Vec::new();
            for band in bands {
                let mut sets =
                    Vec::from_iter(plan.area(band).whole().columns[1].iter().map(|column| column.set));
                let mut odd_rows = vec![Vec::new(); band.legs()];
                for unit in band.units.clone() {
                    for (rows, leg) in odd_rows.iter_mut().zip(plan.legs(band, unit)) {
                        rows.extend(leg.probings.iter().map(|probing| probing.rows));
                    }
                }
                sets.sort_unstable();
                odd_rows.iter_mut().for_each(|rows| rows.sort_unstable());
                assert!(odd_rows.iter().all(|rows| *rows == sets), "{:?}", band.split);
                taken.extend(plan.legs(band, band.units.start).map(|leg| leg.rows));
            }
            if 2 * size == lines {
                taken.extend(taken.clone().iter().map(|set| set.complement(lines)));
            }
            taken.sort_unstable();
            assert_eq!(taken, Vec::from_iter(Set::all(lines, size)), "{:?}", bands[0].split);
        }
    }
}

#[test]
fn one_colour_keeps_its_table_from_each_turn_to_the_next() {
    let plan = Plan::new(28);
    let band = plan.bands().iter().find(|band| band.split.even_rows == 6).unwrap();
    let (area, legs) = (plan.area(band), Vec::from_iter(plan.legs(band, band.units.start)));
    assert_eq!(legs.len(), 14);
    for (pair, probing) in
        legs.windows(2).flat_map(|pair| (0..pair[0].probings.len()).map(move |place| (pair, place)))
    {
        let images = |leg: &Leg| {
            let tile = Tile { held_rows: leg.rows, ..area.whole() };
            [Parity::Even, Parity::Odd].map(|colour| image::of_rows(&tile, colour, leg.probings[probing]))
        };
        let [before, after] = [&pair[0], &pair[1]].map(images);
        assert!(before[0] == after[0] || before[1] == after[1]);
    }
}

#[test]
fn folded_tiles_agree_with_plain_search_however_they_are_cut_and_held() {
    let (mut random, mut total) = (fastrand::Rng::with_seed(3), 0);
    for plan in (4..=18).step_by(2).map(Plan::new) {
        for band in plan.bands().iter().filter(|band| band.split.turns()).step_by(3) {
            let (area, unit) = (plan.area(band), random.u32(band.units.clone()));
            let probing = random.choice(plan.probings(band, unit)).unwrap();
            let expected = plain::sum(&area.whole(), probing, &Monitor::silent()).unwrap();
            for (backend, (tile, probing)) in Backend::all()
                .into_iter()
                .zip([(area.whole(), probing), area.whole().swapped(probing)].into_iter().cycle())
            {
                let sides = [(); 2].map(|()| random.usize(plan.n() as usize..100));
                let tiles = Tile { is_folded: true, ..tile }.strips_of(sides).concat();
                let sum = sum_strip(
                    &mut *join::new(backend, Default::default()),
                    &tiles,
                    &[probing],
                    &Monitor::silent(),
                );
                assert_eq!(sum.unwrap(), expected, "{:?} on {backend:?}", band.split);
            }
            total += expected;
        }
    }
    assert!(total > 0);
}

/// Checks small tiles of one band of each split that has paths. The last tile has the ties.
fn check_paths(n: u32) {
    let (plan, mut random) = (Plan::new(n), fastrand::Rng::with_seed(n.into()));
    for bands in plan.bands().chunk_by(|a, b| a.split == b.split).filter(|bands| bands[0].is_path()) {
        let band = &bands[bands.len() * 2 / 3];
        let (area, legs) = (plan.area(band), Vec::from_iter(plan.legs(band, band.units.start)));
        let tiles = area.whole().strips_of([n as usize; 2]).concat();
        for tile in [*random.choice(&tiles).unwrap(), tiles[tiles.len() - 1]] {
            let mut expected = 0;
            for (leg, &probing) in
                legs.iter().flat_map(|leg| leg.probings.iter().map(move |probing| (leg, probing)))
            {
                let (tile, probing) = Tile { held_rows: leg.rows, ..tile }.swapped(probing);
                expected += by_join(Backend::all()[0], &tile, probing);
            }
            let mut join = join::new(Backend::all()[0], Default::default());
            assert_eq!(
                path::sum(&mut *join, &tile, &legs, &Monitor::silent()).unwrap(),
                expected,
                "{:?}",
                band.split
            );
            assert!(expected > 0 && tile.is_folded, "{:?}", band.split);
        }
    }
}

#[test]
fn a_folded_path_gives_the_sum_of_its_rows_taken_alone() {
    [26, 28, 30, 32].into_iter().for_each(check_paths);
}

#[test]
fn a_shelf_keeps_no_table_that_saturated_or_is_of_other_columns_or_weights() {
    let plan = Plan::new(16);
    let (band, backend) = (&plan.bands()[plan.bands().len() - 8], Backend::all()[0]);
    let (area, probing) = (plan.area(band), plan.probings(band, band.units.start)[1]);
    let heavy = Probing { weights: [u16::MAX.into(), 2, 1], ..probing };
    let tiles = area.whole().strips_of([40; 2]).concat();
    let mut join = join::new(backend, Default::default());
    for (tile, probing) in [(0, probing), (1, probing), (1, heavy), (1, heavy), (1, probing), (0, probing)] {
        let expected = plain::sum(&tiles[tile], probing, &Monitor::silent()).unwrap();
        assert_eq!(join.sum(&tiles[tile], probing, &Monitor::silent()).unwrap(), expected);
        assert!(expected > 0);
    }
}

#[test]
fn either_quarter_can_be_held() {
    let mut random = fastrand::Rng::with_seed(1);
    for n in 12..=20 {
        let (area, probing) =
            std::iter::repeat_with(|| Area::of_term(n, random.u32(..1 << n))).flatten().next().unwrap();
        let expected = plain::sum(&area.whole(), probing, &Monitor::silent()).unwrap();
        for (backend, (tile, probing)) in Backend::all()
            .into_iter()
            .flat_map(|b| [(b, (area.whole(), probing)), (b, area.whole().swapped(probing))])
        {
            assert_eq!(by_join(backend, &tile, probing), expected, "N={n} on {backend:?}");
        }
    }
}

/// For each safe square of `colour` in `row`, the columns that stay free and the diagonals that are then taken.
fn moves(colour: u32, row: u32, columns: u32, taken: [u64; 2]) -> impl Iterator<Item = (u32, [u64; 2])> {
    ones(columns.into()).filter(move |column| (row + column) % 2 == colour).filter_map(move |column| {
        let [up, down] = [1 << (row + column), 1 << (31 + row - column)];
        (taken[0] & up | taken[1] & down == 0)
            .then_some((columns ^ 1 << column, [taken[0] | up, taken[1] | down]))
    })
}

/// The placements on `colour` with exactly these rows and columns. Unlike `plain`, it looks at one cell only.
fn placements(colour: u32, rows: u32, columns: u32, diagonals: [u64; 2]) -> u128 {
    let Some(row) = ones(rows.into()).min_by_key(|row| row.abs_diff(15)) else { return 1 };
    let below = |(columns, diagonals)| placements(colour, rows ^ 1 << row, columns, diagonals);
    moves(colour, row, columns, diagonals).map(below).sum()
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

/// The even colour's rows, and then its columns, by parity.
type Cell = [[Set; 2]; 2];

fn mask([even, odd]: [Set; 2]) -> u32 {
    even.to_mask(Parity::Even) | odd.to_mask(Parity::Odd)
}

fn roomy_sets(split: Split, random: &mut fastrand::Rng) -> [Set; 2] {
    [Parity::Even, Parity::Odd].map(|parity| roomy_set(split, parity, random))
}

/// The columns that a placement on `colour` with these rows leaves free, if a search of `steps` meets one.
fn columns_left(colour: u32, rows: u32, columns: u32, diagonals: [u64; 2], steps: &mut u32) -> Option<u32> {
    *steps = steps.checked_sub(1)?;
    let moves = |row| moves(colour, row, columns, diagonals);
    let Some(row) = ones(rows.into()).min_by_key(|&row| moves(row).count()) else { return Some(columns) };
    moves(row)
        .find_map(|(columns, diagonals)| columns_left(colour, rows ^ 1 << row, columns, diagonals, steps))
}

/// A cell that holds a solution. On a lopsided split, too few do for chance to meet one.
fn solvable_cell(split: Split, random: &mut fastrand::Rng) -> Cell {
    let (all, cheap) = (low_bits(split.n), split.cheap() as u32);
    let flip_if_odd = |colour: u32, lines: u32| if colour == 0 { lines } else { all ^ lines };
    let attempt = |_| {
        let rows = roomy_sets(split, random);
        let cheap_rows = flip_if_odd(cheap, mask(rows));
        let cheap_columns = columns_left(1 - cheap, all ^ cheap_rows, all, [0; 2], &mut 1_000_000)?;
        columns_left(cheap, cheap_rows, cheap_columns, [0; 2], &mut 1_000_000)?;
        let columns = flip_if_odd(cheap, cheap_columns);
        Some([rows, [Parity::Even, Parity::Odd].map(|parity| Set::from_mask(columns, parity))])
    };
    (0..100).find_map(attempt).unwrap_or_else(|| panic!("no solution of {split:?} was found"))
}

/// Checks a square of weighted cells on every kernel and with pins, with `corner` among them, and returns their sum.
fn check_cells(split: Split, corner: Cell, side: usize, random: &mut fastrand::Rng) -> u128 {
    let (n, [rows, corner_columns]) = (split.n, corner);
    let columns = [Parity::Even, Parity::Odd].map(|parity| {
        let mut sets = vec![ColumnSet { set: corner_columns[parity as usize], ties: 0 }];
        sets.resize_with(side, || ColumnSet { set: roomy_set(split, parity, random), ties: 1 });
        sets
    });
    let tile = Tile {
        n,
        held_parity: Parity::Even,
        held_rows: rows[0],
        columns: [&columns[0], &columns[1]],
        pin: None,
        is_folded: false,
    };
    let probing = Probing { rows: rows[1], weights: [24, 12, 8] };
    let (all, mut expected) = (low_bits(n), 0);
    for (even, odd) in columns[0].iter().flat_map(|even| columns[1].iter().map(move |odd| (even, odd))) {
        let (rows, columns) = (mask(rows), mask([even.set, odd.set]));
        let cell = placements(0, rows, columns, [0; 2]) * placements(1, all ^ rows, all ^ columns, [0; 2]);
        expected += cell * u128::from(probing.weights[usize::from(even.ties + odd.ties)]);
    }
    for backend in Backend::all() {
        assert_eq!(by_join(backend, &tile, probing), expected, "{split:?} on {backend:?}");
    }
    if pin::pays_for(split) {
        assert_eq!(by_pins(Backend::all()[0], &tile, &[probing], 0), expected, "{split:?} with pins");
    }
    expected
}

/// Checks each split of `n` whose larger quarters have `rows` rows, on cells that have solutions.
fn check_splits(n: u32, rows: u32, side: usize) {
    let mut random = fastrand::Rng::with_seed(n.into());
    let splits = (n % 2..=n.div_ceil(2)).map(|even_rows| Split { n, even_rows });
    for split in splits.filter(|split| split.rows(split.cheap().other())[0] == rows) {
        let corner = solvable_cell(split, &mut random);
        assert!(check_cells(split, corner, side, &mut random) > 0, "{split:?}");
    }
}

#[test]
fn cells_of_the_largest_boards_agree_with_search() {
    (26..=32).for_each(|n| [7, 8].into_iter().for_each(|rows| check_splits(n, rows, 2)));
}

/// Few cells are this full on one colour and not empty on the other. The mirror swaps the colours.
#[test]
fn a_real_cell_that_saturates_16_bits_is_counted_exactly() {
    let (rows, columns) = (0xe0b1_961f, 0xdd88_2277_u32);
    assert!(placements(0, rows, columns, [0; 2]) > u16::MAX.into());
    for lines in [[rows, columns], [!rows, !columns.reverse_bits()]] {
        let cell = lines.map(|lines| [Parity::Even, Parity::Odd].map(|parity| Set::from_mask(lines, parity)));
        assert!(check_cells(Split { n: 32, even_rows: 8 }, cell, 1, &mut fastrand::Rng::with_seed(0)) > 0);
    }
}

/// An odd board's costly colour is tallied by another route.
#[test]
fn a_real_cell_that_saturates_a_pooled_table_is_counted_exactly() {
    let lines = [0x2764_c9cc, 0x007f_ff00];
    assert!(placements(1, lines[0] ^ low_bits(31), lines[1] ^ low_bits(31), [0; 2]) > u16::MAX.into());
    let cell = lines.map(|lines| [Parity::Even, Parity::Odd].map(|parity| Set::from_mask(lines, parity)));
    assert!(check_cells(Split { n: 31, even_rows: 8 }, cell, 1, &mut fastrand::Rng::with_seed(0)) > 0);
}

#[test]
#[ignore = "slow tier"]
fn cells_of_the_most_lopsided_splits_agree_with_search() {
    (26..=32).for_each(|n| check_splits(n, 9, 2));
    for (n, rows) in [(28, 10), (29, 10), (30, 10), (31, 11), (32, 11)] {
        check_splits(n, rows, 1);
    }
    let widest = Split { n: 32, even_rows: 4 };
    assert!(widest.is_possible());
    let random = &mut fastrand::Rng::with_seed(0);
    check_cells(widest, [(); 2].map(|()| roomy_sets(widest, random)), 1, random);
}
