//! Drives the join's narrow counters to their bounds.
//!
//! On a real board too few pairs fit to reach most of the bounds. So these tests make up lanes that stand on no
//! diagonal, which every probe fits, and the right count is then the number of lanes times that of probes.

use bytemuck::Zeroable;

use super::credit::{BulkCredits, OtherCounts, SquareCredits, WantedSquares, Worths};
use super::groups::{Group, GroupContent};
use super::lane_source::LANES_PER_BYTE;
use super::lanes::{Block, Lanes};
use super::lister::{MAX_ROWS, Queens};
use super::lookup::Lookup;
use super::pair_tables::PairTables;
use super::probes::{Probes, ProbesBySet};
use super::sieve::Sieve;
use super::table::{MAX_TALLIED_ROWS, Table, TableCells, Width};
use super::tally::Tally;
use super::tuning::JoinTuning;
use crate::engines::checkerboard::board::{ColumnSet, Parity, ProbeRows, Quarter, Set, factorial};
use crate::simd::{DetectedKernel, JoinOps, with_simd};
use crate::workers::Monitor;

/// Lanes of one column set that stand on no diagonal.
fn harmless_lanes<S: JoinOps>(count: usize, lanes_per_set_id: usize) -> Lanes<S> {
    let mut lanes = Lanes::new();
    for first in (0..count).step_by(S::LANES) {
        let mut block = Block::<S> { on_diagonal: Zeroable::zeroed(), live: Zeroable::zeroed() };
        bytemuck::bytes_of_mut(&mut block.live)[..(count - first).min(S::LANES) / 8].fill(u8::MAX);
        lanes.blocks.push(block);
    }
    lanes.set_ids = vec![0; lanes.blocks.len() * S::LANES / lanes_per_set_id];
    lanes
}

/// A quarter of the largest board.
fn quarter_of(rows: usize) -> Quarter {
    Quarter {
        n: 32,
        row_parity: Parity::Even,
        column_parity: Parity::Even,
        rows: Set::full(rows as u32),
        forbidden: Default::default(),
        is_transposed: false,
    }
}

/// Starts `tables` on `rows` rows of the largest board, and returns a probe that names the last real entry of each.
fn last_probe<S: JoinOps>(tables: &mut PairTables<S>, rows: usize) -> Queens {
    tables.start(quarter_of(rows));
    tables.avoid(0);
    // Entry 255 is `NOTHING`, so 254 is the last real one. Each row takes four bits of a probe.
    bytemuck::cast(u64::from_le_bytes([254; 8]) >> (64 - 4 * rows))
}

/// The one cell that a tally of this many lanes and probes fills.
fn tallied<S: JoinOps>(simd: S, width: Width, lanes: usize, probes: usize) -> usize {
    let lanes = harmless_lanes::<S>(lanes, LANES_PER_BYTE);
    let mut tally = Tally::new(JoinTuning::MEASURED);
    let mut by_set = ProbesBySet::default();
    let mut table = Table::filled(width, 1, 1, 0);
    by_set.fill(&vec![last_probe(&mut tally.pair_tables, MAX_TALLIED_ROWS as usize); probes], 1);
    tally.meet(simd, lanes.span(0..lanes.blocks.len()), &by_set, 1, &mut table);
    table.first_cell() as usize
}

#[test]
fn a_byte_of_the_tally_is_exact_below_at_and_past_saturation() {
    for kernel in DetectedKernel::all() {
        for probes in 1..=120 {
            let cell = with_simd!(kernel, simd => tallied(simd, Width::Narrow, LANES_PER_BYTE, probes));
            assert_eq!(cell, LANES_PER_BYTE * probes, "{kernel:?}");
        }
    }
}

#[test]
fn a_narrow_cell_is_exact_until_it_saturates_and_then_stays_so() {
    for kernel in DetectedKernel::all() {
        for probes in [8191, 8192, 20_000] {
            let cell = with_simd!(kernel, simd => tallied(simd, Width::Narrow, LANES_PER_BYTE, probes));
            assert_eq!(cell, (LANES_PER_BYTE * probes).min(u16::MAX.into()), "{kernel:?}");
        }
    }
}

#[test]
fn a_wide_cell_holds_every_pair_of_the_longest_lists() {
    let longest = factorial(MAX_TALLIED_ROWS) as usize;
    for kernel in DetectedKernel::all() {
        assert_eq!(
            with_simd!(kernel, simd => tallied(simd, Width::Wide, longest, longest)),
            longest * longest,
            "{kernel:?}"
        );
    }
}

/// The sum of a lookup of this many lanes and probes, in a cell that holds the highest count.
fn looked_up<S: JoinOps>(simd: S, lanes: usize, probes: usize) -> u128 {
    let lanes = harmless_lanes::<S>(lanes, 1);
    let mut lookup = Lookup::new(JoinTuning::MEASURED);
    let table = Table::filled(Width::Wide, 1, 1, u32::MAX);
    let mut sums = [0];
    let everything = [Group { shared: 0, content: GroupContent::Blocks(0..lanes.blocks.len()) }];
    let probes = Probes {
        keys: &vec![0; probes],
        queens: &vec![last_probe(&mut lookup.pair_tables, MAX_ROWS); probes],
    };
    let mut sieve = Sieve::new(JoinTuning { met_at_once: usize::MAX, ..JoinTuning::MEASURED });
    let outcome = sieve.run(simd, &everything, probes, &Monitor::silent(), &mut |survivors| {
        lookup.meet(simd, lanes.span(survivors.blocks), survivors.queens, &table, &mut sums);
    });
    outcome.map(|()| sums[0]).unwrap()
}

#[test]
fn a_lookup_sums_full_cells_for_every_pair_of_full_batches_and_chunks() {
    for kernel in DetectedKernel::all() {
        for (lanes, probes) in [(8, 1), (512, 513), (520, (1 << 15) + 3)] {
            let expected = (lanes * probes) as u128 * u128::from(u32::MAX);
            assert_eq!(with_simd!(kernel, simd => looked_up(simd, lanes, probes)), expected, "{kernel:?}");
        }
    }
}

/// What this many lanes and probes are credited with in bulk, where each pair is worth `count` × 24: the total, the credit of a
/// square that all the probes have, and the cell of their table.
fn credited<S: JoinOps>(simd: S, lanes: usize, probes: usize, count: u32) -> [u128; 3] {
    let mut lanes = harmless_lanes::<S>(lanes, LANES_PER_BYTE);
    lanes.queens = vec![Queens::default(); lanes.blocks.len() * S::LANES];
    let rows = MAX_TALLIED_ROWS as usize;
    let mut tally = Tally::new(JoinTuning::MEASURED);
    let mut by_set = ProbesBySet::default();
    by_set.fill(&vec![last_probe(&mut tally.pair_tables, rows); probes], 1);

    let sets = [ColumnSet { set: Set::full(MAX_TALLIED_ROWS), ties: 0 }];
    let others = OtherCounts { cells: TableCells::Wide(&[count; 16]), scale: 1 };
    let mut worths = Worths::new();
    worths.start(&sets, ProbeRows { rows: Set::full(MAX_TALLIED_ROWS), weights: [24; 3] }, u32::MAX);
    let mut bulk = BulkCredits::new(JoinTuning::MEASURED);
    bulk.is_wanted = vec![true];
    let mut squares = SquareCredits::new(quarter_of(rows), WantedSquares::All, u64::MAX);
    let mut table = Table::default();
    for digit in 0.. {
        let has_higher_digit = worths.fill(simd, others, &sets, digit);
        squares.start([quarter_of(rows); 2], worths.scale(others, digit));
        table = Table::filled(Width::Wide, 1, 1, 0);
        bulk.meet(
            simd,
            lanes.span(0..lanes.blocks.len()),
            &by_set,
            &worths,
            (&mut tally, Some(&mut table)),
            &mut squares,
        );
        if !has_higher_digit {
            break;
        }
    }
    // Entry 254 has its first queen in column 14 of the quarter, which is column 28 of the board.
    [squares.take_total(), squares.take_items()[28], table.first_cell().into()]
}

#[test]
fn bulk_credits_hold_the_highest_worths_past_every_bound() {
    let highest_digit = (1 << 15) - 1;
    let every_round = (1..=70).map(|probes| (LANES_PER_BYTE, probes, highest_digit));
    // The longest cases pass the 32 bits of a lane and of a probe, and the last has three digits.
    let longest =
        [(LANES_PER_BYTE, 300_000, highest_digit), (300 * 512, 70, highest_digit), (520, 200, u32::MAX)];
    for (lanes, probes, count) in every_round.chain(longest) {
        let pairs = (lanes * probes) as u128;
        let worth = pairs * u128::from(count) * 24;
        for kernel in DetectedKernel::all() {
            assert_eq!(
                with_simd!(kernel, simd => credited(simd, lanes, probes, count)),
                [worth, worth, pairs],
                "{kernel:?}"
            );
        }
    }
}

#[test]
fn the_credits_of_squares_pass_64_bits() {
    let mut squares = SquareCredits::new(quarter_of(MAX_ROWS), WantedSquares::All, u64::MAX);
    squares.start([quarter_of(MAX_ROWS); 2], 1);
    let most = (1 << 63) - 1;
    for _ in 0..5 {
        squares.add_lanes([(Queens::default(), most)].into_iter());
        squares.add_probes([(Queens::default(), most)].into_iter());
    }
    assert_eq!(squares.take_total(), 5 * u128::from(most));
    // Both quarters have their last queen in column 0 of row 22.
    assert_eq!(squares.take_items()[22 * 32], 10 * u128::from(most));
}
