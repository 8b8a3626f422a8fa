//! The checkerboard split with no tricks: the explanation of `join`, and its oracle.
//!
//! Queens on even and on odd squares never share a diagonal. So a solution is a placement on the even
//! squares of some rows and columns, with any placement on the odd squares of all the others. This finds
//! each colour's placements one at a time, counts them by their columns, and multiplies.

use super::board::{Forbidden, Parity, ProbeRows, Role, Set};
use super::tile::Tile;
use crate::puzzle::bits::{low_bits, ones};
use crate::puzzle::limits::MAX_N;
use crate::puzzle::{Breakdown, Sums};
use crate::workers::{Monitor, Stopped};

/// For each row that has a queen of a placement, its column.
type Placed = [u8; MAX_N as usize];

/// The sum over the cells of weight × even placements × odd placements, for a tile of any size.
pub(crate) fn sum(
    tile: &Tile,
    probe_rows: ProbeRows,
    breakdown: Breakdown,
    monitor: &Monitor,
) -> Result<Sums, Stopped> {
    let (cells, n) = (CellCounts::new(tile, probe_rows, monitor), tile.n as usize);
    let mut sums = Sums { total: 0, items: vec![0; if breakdown == Breakdown::None { 0 } else { n * n }] };
    // The colour with fewer queens goes into the table.
    let [first, second] = [Role::Cheap, Role::Costly].map(|role| tile.split().colour(role));
    if breakdown == Breakdown::Branches(2) {
        let on_top = |colour, queens: &Placed| {
            [0, 1].map(|row| if cells.rows(colour) >> row & 1 == 1 { usize::from(queens[row]) } else { 0 })
        };
        let mut table = vec![Vec::<([usize; 2], u64)>::new(); tile.sides().cells()];
        cells.search(first, &mut |cell, _, queens| {
            let top = on_top(first, queens);
            match table[cell].iter_mut().find(|(known, _)| *known == top) {
                Some((_, count)) => *count += 1,
                None => table[cell].push((top, 1)),
            }
        })?;
        return cells
            .search(second, &mut |cell, weight, queens| {
                let own = on_top(second, queens);
                for &(other, count) in &table[cell] {
                    sums.total += weight * u128::from(count);
                    sums.items[(own[0] + other[0]) * n + own[1] + other[1]] += weight * u128::from(count);
                }
            })
            .map(|()| sums);
    }
    for [counted, credited] in
        [[first, second], [second, first]].into_iter().take(if breakdown == Breakdown::None { 1 } else { 2 })
    {
        // No search finds 2⁶⁴ placements one at a time.
        let mut table = vec![0u64; tile.sides().cells()];
        cells.search(counted, &mut |cell, _, _| table[cell] += 1)?;
        let rows = if breakdown == Breakdown::None { 0 } else { cells.rows(credited) };
        sums.total = 0;
        cells.search(credited, &mut |cell, weight, queens| {
            let solutions = weight * u128::from(table[cell]);
            sums.total += solutions;
            ones(rows.into()).for_each(|row| {
                sums.items[row as usize * n + usize::from(queens[row as usize])] += solutions
            });
        })?;
    }
    Ok(sums)
}

/// A tile on one set of rows.
struct CellCounts<'a> {
    tile: &'a Tile<'a>,
    probe_rows: ProbeRows,
    /// For each parity, each set's place and ties, by its columns as a number of 16 bits.
    sets: [Vec<Option<(usize, u16)>>; 2],
    monitor: &'a Monitor<'a>,
}

impl<'a> CellCounts<'a> {
    fn new(tile: &'a Tile<'a>, probe_rows: ProbeRows, monitor: &'a Monitor<'a>) -> Self {
        let sets = tile.columns.map(|sets| {
            let mut places = vec![None; 1 << Parity::Even.lines(tile.n)];
            for (place, column) in sets.iter().enumerate() {
                places[usize::from(column.set.0)] = Some((place, column.ties));
            }
            places
        });
        Self { tile, probe_rows, sets, monitor }
    }

    /// Turns the lines of the even colour into those of `colour`, and back.
    fn for_colour(&self, colour: Parity, lines: u32) -> u32 {
        if colour == Parity::Even { lines } else { low_bits(self.tile.n) ^ lines }
    }

    fn rows(&self, colour: Parity) -> u32 {
        self.for_colour(
            colour,
            self.tile.lane_rows.to_mask(Parity::Even) | self.probe_rows.rows.to_mask(Parity::Odd),
        )
    }

    /// Calls `found` with each placement of `colour` that is in a cell, after that cell's number and weight.
    fn search(&self, colour: Parity, found: &mut impl FnMut(usize, u128, &Placed)) -> Result<(), Stopped> {
        search(
            self.tile.n,
            colour,
            self.rows(colour),
            self.tile.forbidden,
            self.monitor,
            &mut |columns, queens| {
                let columns = self.for_colour(colour, columns);
                let set = |parity| self.sets[parity as usize][usize::from(Set::from_mask(columns, parity).0)];
                if let Some(((even, even_ties), (odd, odd_ties))) = set(Parity::Even).zip(set(Parity::Odd)) {
                    let weight = self.probe_rows.weights[usize::from(even_ties + odd_ties)];
                    found(even * self.tile.columns[1].len() + odd, weight.into(), queens);
                }
            },
        )
    }
}

const EVEN_LINES: u32 = 0x5555_5555;

/// Calls `found` with the columns of each placement on `colour` that has a queen in each of `rows`.
fn search(
    n: u32,
    colour: Parity,
    rows: u32,
    forbidden: &Forbidden,
    monitor: &Monitor,
    found: &mut impl FnMut(u32, &Placed),
) -> Result<(), Stopped> {
    let squares = |row: u32| low_bits(n) & !forbidden.in_row(row) & EVEN_LINES << ((row + colour as u32) % 2);
    let mut rows: Vec<_> = ones(rows.into()).map(|row| (row, squares(row))).collect();
    // Central queens attack the most, so placing them first keeps the tree small.
    rows.sort_by_key(|&(row, _)| (2 * row + 1).abs_diff(n));
    place(&rows, Attacked::default(), &mut Placed::default(), monitor, found)
}

#[cfg(test)]
pub(crate) fn for_each_placement(n: u32, colour: Parity, rows: u32, found: &mut impl FnMut(u32)) {
    search(n, colour, rows, &Forbidden::NONE, &Monitor::silent(), &mut |columns, _| found(columns)).unwrap();
}

#[derive(Clone, Copy, Default)]
struct Attacked {
    columns: u32,
    /// Bit `column + row`.
    rising: u64,
    /// Bit `column + 31 - row`.
    falling: u64,
}

fn place(
    rows: &[(u32, u32)],
    attacks: Attacked,
    queens: &mut Placed,
    monitor: &Monitor,
    found: &mut impl FnMut(u32, &Placed),
) -> Result<(), Stopped> {
    let Some((&(row, squares), rest)) = rows.split_first() else {
        found(attacks.columns, queens);
        return Ok(());
    };
    if rest.len() >= 4 {
        monitor.check()?;
    }
    let attacked = attacks.columns | (attacks.rising >> row | attacks.falling >> (31 - row)) as u32;
    for column in ones((squares & !attacked).into()) {
        let attacks = Attacked {
            columns: attacks.columns | 1 << column,
            rising: attacks.rising | 1 << (column + row),
            falling: attacks.falling | 1 << (column + 31 - row),
        };
        queens[row as usize] = column as u8;
        place(rest, attacks, queens, monitor, found)?;
    }
    Ok(())
}
