//! Bundles, pins and wide cells leave each unit's subtotal as it is.

use std::sync::Mutex;

use super::{by_join, by_pins, roomy_set};
use crate::checkerboard::geometry::Parity;
use crate::checkerboard::pin::{self, Party};
use crate::checkerboard::plan::{Area, Band, Leg, Plan, THIRDS, UnitId};
use crate::checkerboard::tile::{LAST_N_WITH_BUNDLES, Probing, Tile};
use crate::checkerboard::{Subtotal, Workload, join, plain, sum_strip};
use crate::kernel::Backend;
use crate::published::Published;
use crate::schedule::{Crew, Monitor, Watch};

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
