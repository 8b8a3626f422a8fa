//! Single cells of the largest boards, against a search that shares no code with the engine.

use super::{by_quarters, spread_set, sum, sums};
use crate::engines::checkerboard::board::{ColumnSet, Forbidden, Parity, ProbeRows, Role, Set, Split};
use crate::engines::checkerboard::plan::Layout;
use crate::engines::checkerboard::routes::{BandPiece, Purpose};
use crate::engines::checkerboard::tile::Tile;
use crate::puzzle::Board;
use crate::puzzle::bits::{low_bits, ones};
use crate::puzzle::{Breakdown, Question, Sums};
use crate::simd::DetectedKernel;

/// For each safe square of `colour` in `row`, the columns that stay free and the diagonals that are then taken.
fn moves(colour: u32, row: u32, columns: u32, taken: [u64; 2]) -> impl Iterator<Item = (u32, [u64; 2])> {
    ones(columns.into()).filter(move |column| (row + column) % 2 == colour).filter_map(move |column| {
        let up = 1 << (row + column);
        let down = 1 << (31 + row - column);
        (taken[0] & up | taken[1] & down == 0)
            .then_some((columns ^ 1 << column, [taken[0] | up, taken[1] | down]))
    })
}

/// The placements on `colour` with exactly these rows and columns. Unlike `plain`, this search looks at one cell only.
fn placements(colour: u32, rows: u32, columns: u32, diagonals: [u64; 2]) -> u128 {
    // The rows nearest the centre of the largest boards come first.
    let Some(row) = ones(rows.into()).min_by_key(|row| row.abs_diff(15)) else { return 1 };
    let below = |(columns, diagonals)| placements(colour, rows ^ 1 << row, columns, diagonals);
    moves(colour, row, columns, diagonals).map(below).sum()
}

/// The even colour's rows, and then its columns, by parity.
type Cell = [[Set; 2]; 2];

fn mask([even, odd]: [Set; 2]) -> u32 {
    even.to_mask(Parity::Even) | odd.to_mask(Parity::Odd)
}

fn spread_sets(split: Split, random: &mut fastrand::Rng) -> [Set; 2] {
    [Parity::Even, Parity::Odd].map(|parity| spread_set(split, parity, random))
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
    let all = low_bits(split.n);
    let cheap = split.colour(Role::Cheap) as u32;
    let flip_if_odd = |colour: u32, lines: u32| if colour == 0 { lines } else { all ^ lines };
    let attempt = |_| {
        let rows = spread_sets(split, random);
        let cheap_rows = flip_if_odd(cheap, mask(rows));
        let cheap_columns = columns_left(1 - cheap, all ^ cheap_rows, all, [0; 2], &mut 1_000_000)?;
        columns_left(cheap, cheap_rows, cheap_columns, [0; 2], &mut 1_000_000)?;
        let columns = flip_if_odd(cheap, cheap_columns);
        Some([rows, [Parity::Even, Parity::Odd].map(|parity| Set::from_mask(columns, parity))])
    };
    (0..100).find_map(attempt).unwrap_or_else(|| panic!("no solution of {split:?} was found"))
}

/// Checks a square of weighted cells on every kernel and as a count does, with `corner` among them, and returns their sum.
fn check_cells(split: Split, corner: Cell, side: usize, random: &mut fastrand::Rng) -> u128 {
    let n = split.n;
    let [rows, corner_columns] = corner;
    let columns = [Parity::Even, Parity::Odd].map(|parity| {
        let mut sets = vec![ColumnSet { set: corner_columns[parity as usize], ties: 0 }];
        sets.resize_with(side, || ColumnSet { set: spread_set(split, parity, random), ties: 1 });
        sets
    });
    let tile = Tile {
        n,
        lane_rows: rows[0],
        columns: [&columns[0], &columns[1]],
        forbidden: &Forbidden::NONE,
        is_folded: false,
    };
    let probe_rows = ProbeRows { rows: rows[1], weights: [24, 12, 8] };
    let all = low_bits(n);
    let mut expected = 0;
    for (even, odd) in columns[0].iter().flat_map(|even| columns[1].iter().map(move |odd| (even, odd))) {
        let rows = mask(rows);
        let columns = mask([even.set, odd.set]);
        let cell = placements(0, rows, columns, [0; 2]) * placements(1, all ^ rows, all ^ columns, [0; 2]);
        expected += cell * u128::from(probe_rows.weights[usize::from(even.ties + odd.ties)]);
    }
    for kernel in DetectedKernel::all() {
        assert_eq!(
            by_quarters(kernel, &BandPiece::of_tile(&tile, probe_rows, 0).into()),
            [expected],
            "{split:?} on {kernel:?}"
        );
    }
    check_credits(&tile, probe_rows, expected);
    // Folds need whole rings.
    if !Layout::total_by_odd_rows(n).is_turned(split) {
        assert_eq!(
            sum(DetectedKernel::all()[0], Purpose::Count, &tile, probe_rows),
            expected,
            "{split:?} as in a count"
        );
    }
    expected
}

/// Each of the `expected` solutions is credited to every row and column, and to one start.
fn check_credits(tile: &Tile, rows: ProbeRows, expected: u128) {
    let n = tile.n as usize;
    let piece = BandPiece::of_tile(tile, rows, 0).into();
    let [squares, starts] = [Breakdown::Squares, Breakdown::Branches(2)].map(|breakdown| {
        let question = Question::new(&Board::empty(tile.n), breakdown).unwrap();
        let Sums { total, mut items } =
            sums(DetectedKernel::all()[0], &question, Purpose::Count, &piece).remove(0);
        assert_eq!(total, expected);
        items.resize(n * n, 0);
        items
    });
    let row_sum = |items: &[u128], row: usize| items[row * n..][..n].iter().sum::<u128>();
    let column_sum = |items: &[u128], column: usize| items[column..].iter().step_by(n).sum::<u128>();
    for line in 0..n {
        assert_eq!(row_sum(&squares, line), expected);
        assert_eq!(column_sum(&squares, line), expected);
        // The starts add up to the squares of row 0 one way, and to those of row 1 the other way.
        assert_eq!(row_sum(&starts, line), squares[line]);
        assert_eq!(column_sum(&starts, line), squares[n + line]);
    }
}

/// Checks each split of `n` whose larger quarters have `rows` rows, on cells that have solutions.
fn check_splits(n: u32, rows: u32, side: usize) {
    let mut random = fastrand::Rng::with_seed(n.into());
    for split in Split::all(n).filter(|split| split.rows(Role::Costly)[0] == rows) {
        let corner = solvable_cell(split, &mut random);
        assert!(check_cells(split, corner, side, &mut random) > 0, "{split:?}");
    }
}

#[test]
fn cells_of_the_largest_boards_agree_with_search() {
    for n in 26..=32 {
        for rows in [7, 8] {
            check_splits(n, rows, 2);
        }
    }
}

/// Few cells are this full on one colour and not empty on the other. The mirror swaps the colours.
#[test]
fn a_real_cell_that_saturates_16_bits_is_counted_exactly() {
    let rows = 0xe0b1_961f;
    let columns = 0xdd88_2277_u32;
    assert!(placements(0, rows, columns, [0; 2]) > u16::MAX.into());
    for lines in [[rows, columns], [!rows, !columns.reverse_bits()]] {
        let cell = lines.map(|lines| [Parity::Even, Parity::Odd].map(|parity| Set::from_mask(lines, parity)));
        assert!(check_cells(Split { n: 32, even_rows: 8 }, cell, 1, &mut fastrand::Rng::with_seed(0)) > 0);
    }
}

/// The full count is the costly colour's in this cell, and that colour's table is not weighed.
#[test]
fn a_real_cell_that_saturates_a_costly_table_is_counted_exactly() {
    let lines = [0x2764_c9cc, 0x007f_ff00];
    assert!(placements(1, lines[0] ^ low_bits(31), lines[1] ^ low_bits(31), [0; 2]) > u16::MAX.into());
    let cell = lines.map(|lines| [Parity::Even, Parity::Odd].map(|parity| Set::from_mask(lines, parity)));
    assert!(check_cells(Split { n: 31, even_rows: 8 }, cell, 1, &mut fastrand::Rng::with_seed(0)) > 0);
}

#[test]
#[ignore = "slow tier"]
fn cells_of_the_most_lopsided_splits_agree_with_search() {
    for n in 26..=32 {
        check_splits(n, 9, 2);
    }
    for (n, rows) in [(28, 10), (29, 10), (30, 10), (31, 11), (32, 11)] {
        check_splits(n, rows, 1);
    }
    let widest = Split { n: 32, even_rows: 4 };
    assert!(widest.is_possible());
    let random = &mut fastrand::Rng::with_seed(0);
    check_cells(widest, [(); 2].map(|()| spread_sets(widest, random)), 1, random);
}
