//! Real units of outer cells, in eighths and by the join of quarters.

use std::ops::RangeInclusive;

use super::sums_by;
use crate::checkerboard::board::Role;
use crate::checkerboard::plan::Plan;
use crate::checkerboard::routes::{Piece, Purpose};
use crate::checkerboard::run::Method;
use crate::question::Question;
use crate::simd::Backend;

/// About `most` of them, evenly spread, and the last among them, as that has the ties.
fn thin_out<T: Copy>(all: &mut Vec<T>, most: usize) {
    *all = all.iter().rev().step_by(all.len().div_ceil(most)).rev().copied().collect();
}

/// Takes one outer cell of each split, and so many of its inner sets as the join gets through in about a second.
/// Early bands use few of the central lines, and so are quick.
fn check_units(sizes: RangeInclusive<u32>, backends: &[Backend]) {
    for plan in sizes.map(|n| Plan::of(&Question::total(n))) {
        let method = |purpose| Method::standard(plan.question(), plan.layout(), purpose);
        let (splits, mut with_solutions) = (plan.bands().chunk_by(|a, b| a.split == b.split), 0);
        for bands in splits.filter(|bands| !bands[0].units_share_columns() && bands[0].split.is_possible()) {
            let (split, units) =
                (bands[0].split, &bands[bands.len() / if plan.n() <= 28 { 4 } else { 64 }].units);
            let mut piece = Piece::of_units(&plan, &[units.start]);
            let (band, side) =
                (&mut piece.bands[0], (2e7 / split.placements_per_set(Role::Costly)).sqrt() as usize);
            let outer = &mut band.columns[split.colour(Role::Costly) as usize];
            *outer = vec![outer[outer.len() / 2]];
            thin_out(&mut band.columns[split.colour(Role::Cheap) as usize], side);
            thin_out(&mut band.units[0].by_leg[0], side);
            let expected = sums_by(&method(Purpose::Audit), backends[0], &piece);
            for &backend in backends {
                assert_eq!(
                    sums_by(&method(Purpose::Count), backend, &piece),
                    expected,
                    "{split:?} on {backend:?}"
                );
            }
            with_solutions += usize::from(expected[0].total > 0);
        }
        assert!(with_solutions >= 2, "N={}", plan.n());
    }
}

#[test]
fn outer_cells_of_large_boards_agree_with_the_join() {
    check_units(25..=27, &Backend::all());
}

#[test]
#[ignore = "slow tier"]
fn outer_cells_of_the_largest_boards_agree_with_the_join() {
    check_units(28..=30, &Backend::all()[..1]);
}
