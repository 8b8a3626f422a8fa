//! Tests the lister, the store and the pair finder together, on tables that are made up.

use super::inner::InnerCells;
use super::lister::EighthLister;
use super::pairs::PairFinder;
use super::plain;
use super::store::ListStore;
use crate::engines::checkerboard::board::{
    ColumnSet, Diagonals, Forbidden, Parity, ProbeRows, Role, Set, Split,
};
use crate::engines::checkerboard::join::table::{Table, Width};
use crate::engines::checkerboard::tile::Tile;
use crate::simd::{DetectedKernel, with_simd};
use crate::workers::Monitor;

/// The inner cells of a split whose odd colour is costly. Each axis has its first set, and the others that are `wanted`.
fn inner_cells(split: Split, head_bits: [u32; 2], mut wanted: impl FnMut() -> bool) -> InnerCells {
    let mut sets = |parity: Parity| {
        let all = Set::all(parity.lines(split.n), split.set_size(parity));
        let kept = (0..).zip(all).filter(|&(place, _)| place == 0 || wanted());
        Vec::from_iter(kept.map(|(_, set)| ColumnSet { set, ties: 0 }))
    };
    let even = sets(Parity::Even);
    let odd = sets(Parity::Odd);
    let rows = Vec::from_iter(odd.iter().map(|odd| ProbeRows { rows: odd.set, weights: [1; 3] }));
    let cells = Tile {
        n: split.n,
        lane_rows: even[0].set,
        columns: [&even, &odd],
        forbidden: &Forbidden::NONE,
        is_folded: false,
    };
    assert_eq!(split.colour(Role::Costly), Parity::Odd);
    InnerCells::new(&cells, &rows, head_bits)
}

/// Stands in for an outer placement. It blocks all diagonals but those of some inner queens that fit, and of one more
/// square, so that even the largest boards have short lists.
fn leaving_room(inner: &InnerCells, random: &mut fastrand::Rng) -> Diagonals {
    let mut any_square = || (random.u32(..inner.rows.lines), random.u32(..inner.columns.lines));
    let mut lines = 0u32;
    let mut free = 0;
    for (row, column) in [(); 1000].map(|()| any_square()) {
        let own = inner.lines_of(row, column);
        let diagonals = inner.quarter.attacks_from(row, column);
        if own & lines == 0 && diagonals & free == 0 && (lines.count_ones() as usize) < 2 * inner.queens {
            lines |= own;
            free |= diagonals;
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
            let inner = inner_cells(Split { n, even_rows }, head_bits, || random.u8(..8) > 0);
            let outer = [(); 3].map(|()| leaving_room(&inner, &mut random));
            let placements = Vec::from_iter(
                outer
                    .iter()
                    .flat_map(|&outer| plain::inner_placements(inner.quarter, inner.queens as u32, outer)),
            );
            for tile in inner.tiles() {
                let mut table = Table::filled(Width::Narrow, tile.columns.len() + 1, tile.rows.len() + 1, 0);
                let stride = table.stride();
                let mut expected = 0;
                for [rows, columns] in &placements {
                    let row = tile
                        .columns
                        .iter()
                        .position(|own| own.set.complement(inner.columns.lines) == *columns);
                    let column =
                        tile.rows.iter().position(|own| own.rows.complement(inner.rows.lines) == *rows);
                    if let Some(place) = row.zip(column).map(|(row, column)| row * stride + column) {
                        // The count is never 0, and varies with the place, so that a lookup in a wrong cell shows.
                        table.cells_mut::<u16>()[place] = place as u16 | 1;
                        expected += u128::from(place as u16 | 1);
                    }
                }
                for kernel in DetectedKernel::all() {
                    let mut store = ListStore::new(usize::MAX);
                    let mut finder = bytemuck::zeroed_box::<PairFinder>();
                    let found = with_simd!(kernel, simd => {
                        let taken = EighthLister::default().fill(simd, &inner, &outer, &mut store, &Monitor::silent());
                        assert_eq!(taken.unwrap(), outer.len());
                        finder.sum(simd, &inner, &store, tile, &table, &Monitor::silent()).unwrap()
                    });
                    assert_eq!(found, expected, "N={n} on {kernel:?}");
                }
                in_all += expected;
            }
        }
        assert!(in_all > 0, "N={n}");
    }
}

/// As many pairs as may wait are followed by full batches in which every pair fits, and each has the highest count.
#[test]
fn the_most_pairs_that_can_wait_have_room_and_an_exact_sum() {
    let inner = inner_cells(Split { n: 10, even_rows: 2 }, [0, 0], || true);
    let tile = inner.tiles().next().unwrap();
    let table = Table::filled(Width::Wide, 11, 11, u32::MAX);
    let one = inner.lines_of(0, 0);
    let others = inner.lines_of(3, 4) | inner.lines_of(4, 3);
    for kernel in DetectedKernel::all() {
        let mut store = ListStore::new(usize::MAX);
        store.reset(&inner);
        let sum = with_simd!(kernel, simd => {
            store.add(simd, [&[one; 32], &[others; 32]]);
            store.add(simd, [&[one; 33], &[others; 513]]);
            bytemuck::zeroed_box::<PairFinder>().sum(simd, &inner, &store, tile, &table, &Monitor::silent()).unwrap()
        });
        assert_eq!(sum, (32 * 32 + 33 * 513) * u128::from(u32::MAX));
    }
}
