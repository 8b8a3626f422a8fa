//! With the measured tuning, bundles, turns, folds, eighths and wide tables leave each unit's subtotal as it is.

use std::ops::RangeInclusive;
use std::sync::Mutex;

use super::{by_quarters, spread_set, subtotals, sum, sums_by};
use crate::engines::checkerboard::board::{Parity, ProbeRows, Role};
use crate::engines::checkerboard::plan::{Band, Format, Layout, Plan, UnitId};
use crate::engines::checkerboard::routes::{BandPiece, Piece, Purpose};
use crate::engines::checkerboard::run::{PlannedTasks, RouteSetup, Subtotal};
use crate::engines::checkerboard::tile::{Sides, Tiling};
use crate::puzzle::Question;
use crate::simd::DetectedKernel;
use crate::workers::{Pool, Watch};

fn bands_of(plan: &Plan, even_rows: u32) -> Vec<&Band> {
    plan.bands().iter().filter(|band| band.split.even_rows == even_rows).collect()
}

/// Each band's subtotals with no other band, by the join of quarters.
fn alone(piece: &Piece) -> Vec<u128> {
    piece.bands.iter().flat_map(|band| by_quarters(DetectedKernel::all()[0], &band.clone().into())).collect()
}

/// The first unit of each band, with nothing but `rows`.
fn one_step(plan: &Plan, bands: &[&Band], rows: ProbeRows) -> Piece {
    let mut piece = Piece::of_units(plan, &Vec::from_iter(bands.iter().map(|band| band.units.start)));
    for band in &mut piece.bands {
        band.units[0].by_leg = vec![vec![rows]];
    }
    piece
}

#[test]
fn a_bundle_gives_each_wanted_unit_its_own_subtotal_once() {
    for plan in [16, 17].map(Plan::total_in_format_1) {
        let expected = alone(&Piece::of_units(&plan, &Vec::from_iter(0..plan.units())));
        // As in a new count, in one that stopped in the middle of its bundles, and in one with gaps.
        let choices: [&dyn Fn(UnitId) -> bool; 3] =
            [&|_| true, &|unit| unit != plan.band_of(unit).units.start, &|unit| unit % 41 != 0];
        for (wanted, kernel) in choices.into_iter().zip(DetectedKernel::all().into_iter().cycle()) {
            let planned = PlannedTasks::new(plan.clone(), Purpose::Count, wanted);
            let found = Mutex::new(Vec::new());
            assert!(planned.tasks().iter().any(|task| planned.piece(task).bands.len() > 1));
            let record = |subtotal: Subtotal| {
                found.lock().unwrap().push((subtotal.unit, subtotal.sums.total));
                Ok(())
            };
            planned.run(&Pool::new(2).unwrap(), kernel, Watch::default(), record).unwrap();
            let mut found = found.into_inner().unwrap();
            found.sort_unstable();
            assert_eq!(
                found,
                Vec::from_iter((0..).zip(expected.iter().copied()).filter(|&(unit, _)| wanted(unit)))
            );
        }
    }
}

#[test]
fn the_widest_bundles_give_the_sums_of_their_bands_alone() {
    for (n, even_rows) in [(21, 6), (22, 4), (23, 7), (23, 8), (24, 4)] {
        let plan = Plan::total_in_format_1(n);
        let setup = RouteSetup::standard(plan.question(), plan.layout(), Purpose::Count);
        let is_bundle = |bands: &&[Band]| {
            bands.iter().all(|band| band.split.even_rows == even_rows)
                && setup.routes.of(bands[0].split).may_bundle(bands)
        };
        let bands = Vec::from_iter(plan.bands().windows(3).rev().find(is_bundle).unwrap());
        let rows = spread_set(bands[0].split, Parity::Odd, &mut fastrand::Rng::with_seed(2));
        let mut piece = one_step(&plan, &bands, ProbeRows { rows, weights: [24, 12, 8] });
        let mut expected = alone(&piece);
        piece.bands[1].units[0].by_leg[0].clear();
        expected[1] = 0;
        assert!(expected[0] > 0 && expected[2] > 0, "N={n}");
        for kernel in DetectedKernel::all() {
            assert_eq!(subtotals(kernel, Purpose::Count, &piece), expected, "N={n} on {kernel:?}");
        }
    }
}

#[test]
fn weights_that_overflow_narrow_tables_are_summed_again_in_wide_ones() {
    for (plan, even_rows) in
        [(16, 3), (16, 4), (17, 5)].map(|(n, even_rows)| (Plan::total_in_format_1(n), even_rows))
    {
        let bands = bands_of(&plan, even_rows);
        let bands = &bands[bands.len() / 2..][..2];
        for heaviest in [65_535, 65_537] {
            let rows = ProbeRows {
                weights: [heaviest, 2, 1],
                ..plan.odd_rows(bands[0], bands[0].units.start)[0][5]
            };
            let piece = one_step(&plan, bands, rows);
            let expected =
                Vec::from_iter(piece.bands.iter().flat_map(|band| {
                    subtotals(DetectedKernel::all()[0], Purpose::Plain, &band.clone().into())
                }));
            assert!(expected.iter().all(|&sum| sum > u16::MAX.into()));
            for kernel in DetectedKernel::all() {
                assert_eq!(subtotals(kernel, Purpose::Count, &piece), expected, "{kernel:?}");
            }
        }
    }
}

#[test]
fn folded_legs_give_the_sum_of_their_rows_taken_alone() {
    check_folded_legs(&[26]);
}

#[test]
#[ignore = "slow tier"]
fn folded_legs_of_the_largest_boards_give_the_sum_of_their_rows_taken_alone() {
    check_folded_legs(&[28, 30, 32]);
}

/// Takes small tiles of one band of each turned split. The last tile has the ties.
fn check_folded_legs(sizes: &[u32]) {
    for plan in sizes.iter().copied().map(Plan::total_in_format_1) {
        let mut random = fastrand::Rng::with_seed(plan.n().into());
        let side = plan.n() as usize;
        let splits = plan.bands().chunk_by(|a, b| a.split == b.split);
        for bands in splits.filter(|bands| Layout::total_by_odd_rows(plan.n()).is_turned(bands[0].split)) {
            let piece = Piece::of_units(&plan, &[bands[bands.len() * 2 / 3].units.start]);
            let tiling = Tiling {
                most: Sides { lanes: side, probes: side },
                mixes_ties: true,
                is_folded: true,
                shares_lanes: false,
            };
            let grid = tiling.cut(piece.only_band().whole(0));
            for tile in [random.usize(..grid.len()), grid.len() - 1].map(|number| grid.tile(number)) {
                let small =
                    BandPiece { columns: tile.columns.map(<[_]>::to_vec), ..piece.only_band().clone() }
                        .into();
                let found = subtotals(DetectedKernel::all()[0], Purpose::Count, &small);
                assert!(found == alone(&small) && found[0] > 0, "{:?}", bands[0].split);
            }
        }
    }
}

#[test]
fn rows_of_real_units_agree_with_plain_search() {
    let mut random = fastrand::Rng::with_seed(1);
    for plan in (12..=20).map(Plan::total_in_format_1) {
        let piece = Piece::of_units(&plan, &[random.u32(plan.units() / 4..plan.units() / 2)]);
        let tile = piece.only_band().whole(0);
        let rows = piece.only_band().units[0].by_leg[0][0];
        let expected = sum(DetectedKernel::all()[0], Purpose::Plain, &tile, rows);
        for kernel in DetectedKernel::all() {
            assert_eq!(sum(kernel, Purpose::Count, &tile, rows), expected, "N={} on {kernel:?}", plan.n());
        }
    }
}

/// Audits a unit of each split. The units are from early bands, which are quick.
fn check_audits(sizes: RangeInclusive<u32>) {
    for question in sizes.map(Question::total) {
        for plan in Format::all_for(&question).iter().map(|&format| Plan::in_format(&question, format)) {
            let splits = plan.bands().chunk_by(|a, b| a.split == b.split);
            let units = Vec::from_iter(splits.map(|bands| bands[bands.len() / 100].units.start));
            let [counted, audited] = [Purpose::Count, Purpose::Audit].map(|purpose| {
                let planned = PlannedTasks::new(plan.clone(), purpose, |unit| units.contains(&unit));
                planned
                    .run(&Pool::new(2).unwrap(), DetectedKernel::all()[0], Watch::default(), |_| Ok(()))
                    .unwrap()
                    .results
            });
            assert!(counted == audited && counted[0].total > 0, "N={}", plan.n());
        }
    }
}

#[test]
fn an_audit_finds_the_subtotals_of_real_units() {
    check_audits(20..=23);
}

#[test]
#[ignore = "slow tier"]
fn an_audit_finds_the_subtotals_of_real_units_of_large_boards() {
    check_audits(24..=26);
}

/// Keeps about `most` entries, evenly spread. The last entry is kept, because it has the ties.
fn thin_out<T: Copy>(all: &mut Vec<T>, most: usize) {
    *all = all.iter().rev().step_by(all.len().div_ceil(most)).rev().copied().collect();
}

/// Takes one outer cell of each split, and so many of its inner sets as the join gets through in about a second.
/// Early bands use few of the central lines, and so are quick.
fn check_units(sizes: RangeInclusive<u32>, kernels: &[DetectedKernel]) {
    for plan in sizes.map(|n| Plan::for_question(&Question::total(n))) {
        let setup = RouteSetup::standard(plan.question(), plan.layout(), Purpose::Count);
        let splits = plan.bands().chunk_by(|a, b| a.split == b.split);
        let mut with_solutions = 0;
        for bands in splits.filter(|bands| !bands[0].units_share_columns() && bands[0].split.is_possible()) {
            let split = bands[0].split;
            let units = &bands[bands.len() / if plan.n() <= 28 { 4 } else { 64 }].units;
            let mut piece = Piece::of_units(&plan, &[units.start]);
            let band = &mut piece.bands[0];
            let side = (2e7 / split.placements_per_set(Role::Costly)).sqrt() as usize;
            let outer = &mut band.columns[split.colour(Role::Costly) as usize];
            *outer = vec![outer[outer.len() / 2]];
            thin_out(&mut band.columns[split.colour(Role::Cheap) as usize], side);
            thin_out(&mut band.units[0].by_leg[0], side);
            let expected = by_quarters(kernels[0], &piece)[0];
            for &kernel in kernels {
                assert_eq!(sums_by(&setup, kernel, &piece)[0].total, expected, "{split:?} on {kernel:?}");
            }
            with_solutions += usize::from(expected > 0);
        }
        assert!(with_solutions >= if plan.n() < 25 { 1 } else { 2 }, "N={}", plan.n());
    }
}

#[test]
fn outer_cells_of_large_boards_agree_with_the_join() {
    check_units(22..=23, &DetectedKernel::all());
    check_units(26..=26, &DetectedKernel::all());
}

#[test]
#[ignore = "slow tier"]
fn outer_cells_of_the_largest_boards_agree_with_the_join() {
    check_units(21..=27, &DetectedKernel::all());
    check_units(28..=30, &DetectedKernel::all()[..1]);
}
