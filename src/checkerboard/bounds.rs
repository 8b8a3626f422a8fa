//! Drives the join's narrow counters to their bounds, with made-up lanes that every probe fits.

use bytemuck::Zeroable;

use super::cover::{Content, Node};
use super::geometry::{Parity, Quarter, Set, factorial};
use super::lanes::{Block, Lanes};
use super::list::{MAX_ROWS, Queens};
use super::lookup::Lookup;
use super::pairs::PairTables;
use super::probes::Probes;
use super::runs::Runs;
use super::sieve::Sieve;
use super::table::{Cell, MAX_CHEAP_ROWS, Table};
use super::tally::{PACK, Tally};
use crate::kernel::Backend;
use crate::schedule::Monitor;
use crate::simd::{JoinOps, with_simd};

/// Lanes of one column set that stand on no diagonal, with a label for each `pack`.
fn harmless_lanes<S: JoinOps>(count: usize, pack: usize) -> Lanes<S> {
    let mut lanes = Lanes::new();
    for first in (0..count).step_by(S::LANES) {
        let mut block = Block::<S> { on_diagonal: Zeroable::zeroed(), live: Zeroable::zeroed() };
        bytemuck::bytes_of_mut(&mut block.live)[..(count - first).min(S::LANES) / 8].fill(u8::MAX);
        lanes.blocks.push(block);
    }
    lanes.labels = vec![0; lanes.blocks.len() * S::LANES / pack];
    lanes
}

/// Tables for `rows` rows of the largest board, and a probe that names the last real entry of each.
fn tables_and_probe<S: JoinOps>(rows: usize) -> (PairTables<S>, Queens) {
    let mut tables = PairTables::new();
    tables.start(Quarter {
        n: 32,
        row_parity: Parity::Even,
        column_parity: Parity::Even,
        rows: Set::full(rows as u32),
        blocked: 0,
    });
    (tables, bytemuck::cast(u64::from_le_bytes([254; 8]) >> (64 - 4 * rows)))
}

fn tallied<S: JoinOps, C: Cell>(simd: S, lanes: usize, probes: usize) -> usize {
    let (lanes, (mut tables, probe)) =
        (harmless_lanes::<S>(lanes, PACK), tables_and_probe(MAX_CHEAP_ROWS as usize));
    let (mut runs, mut table) = (Runs::default(), Table::<C>::new());
    runs.fill::<S>(&vec![probe; probes], 1, 0);
    table.reset(1, 1);
    Tally::new().meet(simd, (&lanes, 0..lanes.blocks.len()), (&runs, 1), &mut tables, &mut table);
    Into::<u32>::into(table.cells()[0]) as usize
}

#[test]
fn a_byte_of_the_tally_is_exact_below_at_and_past_saturation() {
    for (backend, probes) in
        Backend::all().into_iter().flat_map(|backend| (1..=120).map(move |probes| (backend, probes)))
    {
        assert_eq!(
            with_simd!(backend, simd => tallied::<_, u16>(simd, PACK, probes)),
            PACK * probes,
            "{backend:?}"
        );
    }
}

#[test]
fn a_narrow_cell_is_exact_until_it_saturates_and_then_stays_so() {
    for backend in Backend::all() {
        for probes in [8191, 8192, 20_000] {
            let cell = with_simd!(backend, simd => tallied::<_, u16>(simd, PACK, probes));
            assert_eq!(cell, (PACK * probes).min(u16::MAX.into()), "{backend:?}");
        }
    }
}

#[test]
fn a_wide_cell_holds_every_pair_of_the_longest_lists() {
    let longest = factorial(MAX_CHEAP_ROWS) as usize;
    for backend in Backend::all() {
        assert_eq!(
            with_simd!(backend, simd => tallied::<_, u32>(simd, longest, longest)),
            longest * longest,
            "{backend:?}"
        );
    }
}

fn looked_up<S: JoinOps>(simd: S, lanes: usize, probes: usize) -> u128 {
    let (lanes, (mut tables, probe)) = (harmless_lanes::<S>(lanes, 1), tables_and_probe(MAX_ROWS));
    let (mut table, mut sums) = (Table::new(), [0]);
    table.reset(1, 1);
    table.cells_mut().fill(u32::MAX);
    let (mut lookup, everything) =
        (Lookup::new(), [Node { shared: 0, content: Content::Blocks(0..lanes.blocks.len()) }]);
    let probes = Probes { keys: &vec![0; probes], queens: &vec![probe; probes] };
    let outcome =
        Sieve::default().run(simd, &everything, probes, &Monitor::silent(), &mut |blocks, survivors| {
            lookup.meet(simd, (&lanes, blocks), survivors, &mut tables, &table, &mut sums);
        });
    outcome.map(|()| sums[0]).unwrap()
}

#[test]
fn a_lookup_sums_full_cells_for_every_pair_of_full_batches_and_chunks() {
    for backend in Backend::all() {
        for (lanes, probes) in [(8, 1), (512, 513), (520, (1 << 15) + 3)] {
            let expected = (lanes * probes) as u128 * u128::from(u32::MAX);
            assert_eq!(with_simd!(backend, simd => looked_up(simd, lanes, probes)), expected, "{backend:?}");
        }
    }
}
