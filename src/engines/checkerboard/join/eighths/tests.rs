//! The lister and the pairs together, on tables that are made up.

use super::inner::Inner;
use super::lister::{EighthLister, Stock};
use super::pairs::Pairs;
use super::plain;
use crate::engines::checkerboard::board::{
    ColumnSet, Diagonals, Forbidden, Parity, ProbeRows, Role, Set, Split,
};
use crate::engines::checkerboard::join::table::{Table, Width};
use crate::engines::checkerboard::tile::Tile;
use crate::simd::{DetectedKernel, with_simd};
use crate::workers::Monitor;

/// Those of a split whose odd colour is costly, on the sets that are `wanted`.
fn inner(split: Split, head_bits: [u32; 2], mut wanted: impl FnMut() -> bool) -> Inner {
    let mut sets = |parity: Parity| {
        let all = Set::all(parity.lines(split.n), split.set_size(parity));
        Vec::from_iter(
            (0..)
                .zip(all)
                .filter(|&(place, _)| place == 0 || wanted())
                .map(|(_, set)| ColumnSet { set, ties: 0 }),
        )
    };
    let (even, odd) = (sets(Parity::Even), sets(Parity::Odd));
    let rows = Vec::from_iter(odd.iter().map(|odd| ProbeRows { rows: odd.set, weights: [1; 3] }));
    let cells = Tile {
        n: split.n,
        lane_rows: even[0].set,
        columns: [&even, &odd],
        forbidden: &Forbidden::NONE,
        is_folded: false,
    };
    assert_eq!(split.colour(Role::Costly), Parity::Odd);
    Inner::new(&cells, &rows, head_bits)
}

/// All diagonals but those of some queens that fit, and of one more square.
fn leaving_room(inner: &Inner, random: &mut fastrand::Rng) -> Diagonals {
    let mut any_square = || (random.u32(..inner.rows.lines), random.u32(..inner.columns.lines));
    let (mut lines, mut free) = (0u32, 0);
    for (row, column) in [(); 1000].map(|()| any_square()) {
        let (own, diagonals) = (inner.lines_of(row, column), inner.quarter.attacks_from(row, column));
        if own & lines == 0 && diagonals & free == 0 && (lines.count_ones() as usize) < 2 * inner.queens {
            (lines, free) = (lines | own, free | diagonals);
        }
    }
    let (row, column) = any_square();
    !(free | inner.quarter.attacks_from(row, column))
}

#[test]
fn the_pairs_that_are_looked_up_are_those_of_the_plain_version() {
    let mut random = fastrand::Rng::with_seed(0);
    for (n, even_rows) in [(9, 2), (14, 3), (17, 4), (26, 4), (29, 5), (32, 4)] {
        let mut in_all = 0;
        for head_bits in [[0, 0], [1, 2], [3, 1]] {
            let inner = inner(Split { n, even_rows }, head_bits, || random.u8(..8) > 0);
            let outer = [(); 3].map(|()| leaving_room(&inner, &mut random));
            let placements = Vec::from_iter(
                outer
                    .iter()
                    .flat_map(|&outer| plain::inner_placements(inner.quarter, inner.queens as u32, outer)),
            );
            for tile in inner.tiles() {
                let mut table = Table::filled(Width::Narrow, tile.columns.len() + 1, tile.rows.len() + 1, 0);
                let (stride, mut expected) = (table.stride(), 0);
                for [rows, columns] in &placements {
                    let row = tile
                        .columns
                        .iter()
                        .position(|own| own.set.complement(inner.columns.lines) == *columns);
                    let column =
                        tile.rows.iter().position(|own| own.rows.complement(inner.rows.lines) == *rows);
                    if let Some(place) = row.zip(column).map(|(row, column)| row * stride + column) {
                        table.cells_mut::<u16>()[place] = place as u16 | 1;
                        expected += u128::from(place as u16 | 1);
                    }
                }
                for kernel in DetectedKernel::all() {
                    let (mut stock, mut pairs) = (Stock::new(usize::MAX), bytemuck::zeroed_box::<Pairs>());
                    let found = with_simd!(kernel, simd => {
                        assert_eq!(EighthLister::default().fill(simd, &inner, &outer, &mut stock, &Monitor::silent()).unwrap(), outer.len());
                        pairs.sum(simd, &inner, &stock, tile, &table, &Monitor::silent()).unwrap()
                    });
                    assert_eq!(found, expected, "N={n} on {kernel:?}");
                }
                in_all += expected;
            }
        }
        assert!(in_all > 0, "N={n}");
    }
}

/// As many pairs as may wait are followed by a meeting in which every pair fits, and each has the highest count.
#[test]
fn the_most_pairs_that_can_wait_have_room_and_an_exact_sum() {
    let inner = inner(Split { n: 10, even_rows: 2 }, [0, 0], || true);
    let (tile, table) = (inner.tiles().next().unwrap(), Table::filled(Width::Wide, 11, 11, u32::MAX));
    let (one, others) = (inner.lines_of(0, 0), inner.lines_of(3, 4) | inner.lines_of(4, 3));
    for kernel in DetectedKernel::all() {
        let mut stock = Stock::new(usize::MAX);
        stock.start(&inner);
        let sum = with_simd!(kernel, simd => {
            stock.add(simd, [&[one; 32], &[others; 32]]);
            stock.add(simd, [&[one; 33], &[others; 513]]);
            bytemuck::zeroed_box::<Pairs>().sum(simd, &inner, &stock, tile, &table, &Monitor::silent()).unwrap()
        });
        assert_eq!(sum, (32 * 32 + 33 * 513) * u128::from(u32::MAX));
    }
}
