//! The plan stands for each cell of the board exactly once.

use crate::engines::checkerboard::board::Set;
use crate::engines::checkerboard::plan::{Layout, Plan};
use crate::puzzle::Board;
use crate::puzzle::Square;
use crate::puzzle::{Breakdown, Question, THIRDS};

#[test]
fn the_weights_cover_every_cell_once() {
    check_weights(25);
}

#[test]
#[ignore = "slow tier"]
fn the_weights_cover_every_cell_once_on_every_board() {
    check_weights(32);
}

/// Checks that the weights of each plan add up to the number of the board's cells, in thirds.
fn check_weights(largest: u32) {
    let others = (2..=largest - 6).flat_map(|n| {
        let blocked = Board::empty(n).block(Square::new(0, 1)).unwrap();
        [
            (Board::empty(n), Breakdown::Squares),
            (Board::empty(n), Breakdown::Branches(2)),
            (blocked, Breakdown::None),
        ]
    });
    let others =
        others.map(|(board, breakdown)| Plan::for_question(&Question::new(&board, breakdown).unwrap()));
    let with_outer_cells =
        (0..=largest.min(27)).map(|n| Plan::in_layout(&Question::total(n), Layout::total_by_outer_cells(n)));
    for plan in (0..=largest).map(Plan::total_in_format_1).chain(with_outer_cells).chain(others) {
        let n = plan.n();
        let mut thirds = 0;
        for band in plan.bands() {
            let by_ties = |unit| {
                plan.columns(band, unit)
                    .map(|sets| [0, 1, 2].map(|ties| sets.iter().filter(|set| set.ties == ties).count()))
            };
            let shared = by_ties(band.units.start);
            for unit in band.units.clone() {
                let by_ties = if band.units_share_columns() { shared } else { by_ties(unit) };
                for rows in plan.odd_rows(band, unit).into_iter().flatten() {
                    for (even, odd) in [(0, 0), (0, 1), (1, 0), (1, 1), (2, 0)] {
                        thirds += (by_ties[0][even] * by_ties[1][odd]) as u128
                            * u128::from(rows.weights[even + odd]);
                    }
                }
            }
        }
        let row_sets = |k: u32| u128::from(Set::count(n.div_ceil(2), k + n % 2) * Set::count(n / 2, k));
        assert_eq!(thirds, THIRDS * (0..=n / 2).map(|k| row_sets(k).pow(2)).sum::<u128>(), "N={n}");
    }
}

#[test]
fn a_turned_split_takes_each_set_of_rows_or_its_complement_once() {
    for plan in (2..=32).step_by(2).map(Plan::total_in_format_1) {
        let splits = plan.bands().chunk_by(|a, b| a.split == b.split);
        for bands in splits.filter(|bands| Layout::total_by_odd_rows(plan.n()).is_turned(bands[0].split)) {
            let lines = plan.n() / 2;
            let size = bands[0].split.even_rows;
            let mut taken = Vec::new();
            for band in bands {
                let mut sets =
                    Vec::from_iter(plan.columns(band, band.units.start)[1].iter().map(|column| column.set));
                let mut odd_rows = vec![Vec::new(); band.legs()];
                for unit in band.units.clone() {
                    for (all, own) in odd_rows.iter_mut().zip(plan.odd_rows(band, unit)) {
                        all.extend(own.iter().map(|odd| odd.rows));
                    }
                }
                sets.sort_unstable();
                for rows in &mut odd_rows {
                    rows.sort_unstable();
                }
                assert!(odd_rows.iter().all(|rows| *rows == sets), "{:?}", band.split);
                taken.extend(plan.even_rows(band));
            }
            if 2 * size == lines {
                taken.extend(taken.clone().iter().map(|set| set.complement(lines)));
            }
            taken.sort_unstable();
            assert_eq!(taken, Vec::from_iter(Set::all(lines, size)), "{:?}", bands[0].split);
        }
    }
}

/// Shards depend on how the units fall into lots. The numbers are from a separate program, which follows the format's definition.
#[test]
fn lots_of_an_empty_board_hold_several_bands_up_to_n_24() {
    let lots = (21..=24)
        .map(|n| Plan::for_question(&Question::total(n)))
        .map(|plan| (0..plan.units()).map(|unit| plan.lot_of(unit) + 1).max().unwrap());
    assert_eq!(Vec::from_iter(lots), [1464, 1855, 4983, 8503]);
}

/// A split's units are numbered in a run, so a split with 4096 units has one in each of 4096 shards.
#[test]
fn each_of_4096_shards_crosses_every_split_of_a_large_board() {
    for plan in (25..=32).map(|n| Plan::for_question(&Question::total(n))) {
        for bands in
            plan.bands().chunk_by(|a, b| a.split == b.split).filter(|bands| bands[0].split.is_possible())
        {
            let units = bands[0].units.start..bands[bands.len() - 1].units.end;
            assert!(units.len() >= 4096 && plan.lot_of(units.start) == units.start, "{:?}", bands[0].split);
        }
    }
}
