//! The plan stands for each cell of the board exactly once.

use crate::checkerboard::geometry::Set;
use crate::checkerboard::plain;
use crate::checkerboard::plan::{Plan, THIRDS};
use crate::published::Published;
use crate::schedule::Monitor;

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
