//! The checkerboard split with no tricks: the explanation of `join`, and its oracle.
//!
//! Queens on even and on odd squares never share a diagonal. So a solution is a placement on the even
//! squares of some rows and columns, with any placement on the odd squares of all the others. This finds
//! each colour's placements one at a time, counts them by their columns, and multiplies.

use super::board::{Parity, ProbeRows, Set};
use super::tile::Tile;
use crate::bits::{low_bits, ones};
use crate::schedule::{Monitor, Stopped};

/// The sum over the cells of weight × even placements × odd placements, for a tile of any size.
pub(crate) fn sum(tile: &Tile, probe_rows: ProbeRows, monitor: &Monitor) -> Result<u128, Stopped> {
    let everything = low_bits(tile.n);
    let rows = tile.lane_rows.to_mask(tile.lane_parity) | probe_rows.rows.to_mask(tile.lane_parity.other());
    // Each set's place and ties, by its columns as a number of 16 bits.
    let [even_sets, odd_sets] = tile.columns.map(|sets| {
        let mut places = vec![None; 1 << Parity::Even.lines(tile.n)];
        for (place, column) in sets.iter().enumerate() {
            places[usize::from(column.set.0)] = Some((place, column.ties));
        }
        places
    });
    let cell_and_ties = |columns: u32| {
        let (even, even_ties) = even_sets[usize::from(Set::from_mask(columns, Parity::Even).0)]?;
        let (odd, odd_ties) = odd_sets[usize::from(Set::from_mask(columns, Parity::Odd).0)]?;
        Some((even * tile.columns[1].len() + odd, usize::from(even_ties + odd_ties)))
    };

    // The colour with fewer queens goes into the table: at most 8! × 8! placements a cell, below 2³¹.
    let mut colours = [(Parity::Even, rows, 0), (Parity::Odd, everything ^ rows, everything)];
    colours.sort_by_key(|(_, rows, _)| rows.count_ones());
    let [(first, first_rows, first_flip), (second, second_rows, second_flip)] = colours;

    let (mut table, mut sum) = (vec![0u32; tile.sides().cells()], 0);
    search(tile.n, first, first_rows, monitor, &mut |columns| {
        if let Some((cell, _)) = cell_and_ties(columns ^ first_flip) {
            table[cell] += 1;
        }
    })?;
    search(tile.n, second, second_rows, monitor, &mut |columns| {
        if let Some((cell, ties)) = cell_and_ties(columns ^ second_flip) {
            sum += u128::from(table[cell]) * u128::from(probe_rows.weights[ties]);
        }
    })?;
    Ok(sum)
}

const EVEN_LINES: u32 = 0x5555_5555;

/// Calls `found` with the columns of each placement on `colour` that has a queen in each of `rows`.
fn search(
    n: u32,
    colour: Parity,
    rows: u32,
    monitor: &Monitor,
    found: &mut impl FnMut(u32),
) -> Result<(), Stopped> {
    let squares = |row: u32| low_bits(n) & EVEN_LINES << ((row + colour as u32) % 2);
    let mut rows: Vec<_> = ones(rows.into()).map(|row| (row, squares(row))).collect();
    // Central queens attack the most, so placing them first keeps the tree small.
    rows.sort_by_key(|&(row, _)| (2 * row + 1).abs_diff(n));
    place(&rows, Attacks::default(), monitor, found)
}

#[cfg(test)]
pub(crate) fn for_each_placement(n: u32, colour: Parity, rows: u32, found: &mut impl FnMut(u32)) {
    search(n, colour, rows, &Monitor::silent(), found).unwrap();
}

#[derive(Clone, Copy, Default)]
struct Attacks {
    columns: u32,
    /// Bit `column + row`.
    rising: u64,
    /// Bit `column + 31 - row`.
    falling: u64,
}

fn place(
    rows: &[(u32, u32)],
    attacks: Attacks,
    monitor: &Monitor,
    found: &mut impl FnMut(u32),
) -> Result<(), Stopped> {
    let Some((&(row, squares), rest)) = rows.split_first() else {
        found(attacks.columns);
        return Ok(());
    };
    if rest.len() >= 4 {
        monitor.check()?;
    }
    let attacked = attacks.columns | (attacks.rising >> row | attacks.falling >> (31 - row)) as u32;
    for column in ones((squares & !attacked).into()) {
        let attacks = Attacks {
            columns: attacks.columns | 1 << column,
            rising: attacks.rising | 1 << (column + row),
            falling: attacks.falling | 1 << (column + 31 - row),
        };
        place(rest, attacks, monitor, found)?;
    }
    Ok(())
}
