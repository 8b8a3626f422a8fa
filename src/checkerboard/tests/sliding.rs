//! Turns, folds and kept tables give the sums that rows have alone.

use super::by_join;
use crate::checkerboard::geometry::Parity;
use crate::checkerboard::plan::{Leg, Plan};
use crate::checkerboard::tile::{Probing, Tile};
use crate::checkerboard::{join, path, plain, sum_strip};
use crate::kernel::Backend;
use crate::schedule::Monitor;

#[test]
fn one_colour_keeps_its_table_from_each_turn_to_the_next() {
    let plan = Plan::new(28);
    let band = plan.bands().iter().find(|band| band.split.even_rows == 6).unwrap();
    let (area, legs) = (plan.area(band), Vec::from_iter(plan.legs(band, band.units.start)));
    assert_eq!(legs.len(), 14);
    for place in 0..legs[0].probings.len() {
        let path = Vec::from_iter(
            legs.iter().map(|leg| Leg { rows: leg.rows, probings: vec![leg.probings[place]] }),
        );
        let changes = |turn, colour| path::changes(&area.whole(), turn, colour);
        assert!(path.windows(2).all(|turn| !changes(turn, Parity::Even) || !changes(turn, Parity::Odd)));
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
