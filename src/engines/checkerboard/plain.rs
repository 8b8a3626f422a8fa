//! The checkerboard split with no tricks: the explanation of `join`, and its oracle.
//!
//! Queens on even and on odd squares never share a diagonal. So a solution is a placement on the even
//! squares of some rows and columns, with any placement on the odd squares of all the others. This finds
//! each colour's placements one at a time, counts them by their columns, and multiplies:
//!
//! ```text
//! for each placement of the cheap colour on its rows:
//!     table[the cell of its columns] += 1
//! for each placement of the costly colour on the other rows:
//!     cell = the one that leaves it its columns
//!     total += weight(cell) × table[cell]
//! ```
//!
//! This search visits every placement of each colour, where the join tests hundreds with one instruction.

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
    let cells = TileSearch::new(tile, probe_rows, monitor);
    let [cheap, costly] = [Role::Cheap, Role::Costly].map(|role| tile.split().colour(role));
    let n = tile.n as usize;
    let mut sums = Sums { total: 0, items: vec![0; if breakdown == Breakdown::None { 0 } else { n * n }] };
    // The colour with fewer queens goes into the table.
    sums.total = match breakdown {
        Breakdown::None => sum_products(&cells, cheap, costly, |_, _| {})?,
        Breakdown::Branches(2) => sum_by_top_rows(&cells, cheap, costly, &mut sums.items)?,
        _ => {
            // Each pass credits the squares of one colour, and both find the same total.
            sum_by_squares(&cells, cheap, costly, &mut sums.items)?;
            sum_by_squares(&cells, costly, cheap, &mut sums.items)?
        }
    };
    Ok(sums)
}

/// Returns the total. `credit` gets each placement of the `credited` colour, with its weighted number of solutions.
fn sum_products(
    cells: &TileSearch,
    counted: Parity,
    credited: Parity,
    mut credit: impl FnMut(&Placed, u128),
) -> Result<u128, Stopped> {
    // No search finds 2⁶⁴ placements one at a time.
    let mut table = vec![0u64; cells.tile.sides().cells()];
    cells.search(counted, &mut |cell, _, _| table[cell] += 1)?;
    let mut total = 0;
    cells.search(credited, &mut |cell, weight, queens| {
        let solutions = weight * u128::from(table[cell]);
        total += solutions;
        credit(queens, solutions);
    })?;
    Ok(total)
}

/// Returns the total, and adds each solution to `squares[row × N + column]` for its queens on the `credited` colour.
fn sum_by_squares(
    cells: &TileSearch,
    counted: Parity,
    credited: Parity,
    squares: &mut [u128],
) -> Result<u128, Stopped> {
    let n = cells.tile.n as usize;
    let rows = cells.rows(credited);
    sum_products(cells, counted, credited, |queens, solutions| {
        for row in ones(rows.into()) {
            squares[row as usize * n + usize::from(queens[row as usize])] += solutions;
        }
    })
}

/// Returns the total, and adds each solution to `branches[x × N + y]`, where x and y are its columns on rows 0 and 1.
fn sum_by_top_rows(
    cells: &TileSearch,
    counted: Parity,
    credited: Parity,
    branches: &mut [u128],
) -> Result<u128, Stopped> {
    let n = cells.tile.n as usize;
    // A row of the other colour gives 0, so that the two colours' columns can be added.
    let top_columns = |colour, queens: &Placed| {
        [0, 1].map(|row| if cells.rows(colour) >> row & 1 == 1 { usize::from(queens[row]) } else { 0 })
    };
    // For each cell, the placements are counted by their top columns.
    let mut table = vec![Vec::<([usize; 2], u64)>::new(); cells.tile.sides().cells()];
    cells.search(counted, &mut |cell, _, queens| {
        let top = top_columns(counted, queens);
        match table[cell].iter_mut().find(|(known, _)| *known == top) {
            Some((_, count)) => *count += 1,
            None => table[cell].push((top, 1)),
        }
    })?;
    let mut total = 0;
    cells.search(credited, &mut |cell, weight, queens| {
        let own = top_columns(credited, queens);
        for &(other, count) in &table[cell] {
            let solutions = weight * u128::from(count);
            total += solutions;
            branches[(own[0] + other[0]) * n + own[1] + other[1]] += solutions;
        }
    })?;
    Ok(total)
}

/// Finds the placements in a tile's cells, on one set of odd rows.
struct TileSearch<'a> {
    tile: &'a Tile<'a>,
    probe_rows: ProbeRows,
    /// For each parity and each mask of columns, that set's place in the tile and its ties, if the tile has it.
    sets: [Vec<Option<(usize, u16)>>; 2],
    monitor: &'a Monitor<'a>,
}

impl<'a> TileSearch<'a> {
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

    /// The rows that hold the queens on `colour`, with a bit for every row.
    fn rows(&self, colour: Parity) -> u32 {
        self.for_colour(
            colour,
            self.tile.lane_rows.to_mask(Parity::Even) | self.probe_rows.rows.to_mask(Parity::Odd),
        )
    }

    /// Calls `found` with each placement of `colour` that is in a cell of the tile, after that cell's number and weight.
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

/// With fewer rows than these below it, a search ends too soon to be worth a check for a stop.
const FEWEST_ROWS_TO_CHECK: usize = 4;

/// Calls `found` with the columns of each placement on `colour` that has a queen in each of `rows`.
fn search(
    n: u32,
    colour: Parity,
    rows: u32,
    forbidden: &Forbidden,
    monitor: &Monitor,
    found: &mut impl FnMut(u32, &Placed),
) -> Result<(), Stopped> {
    let of_colour = |row: u32| EVEN_LINES << ((row + colour as u32) % 2);
    let squares = |row: u32| low_bits(n) & !forbidden.in_row(row) & of_colour(row);
    let mut rows: Vec<_> = ones(rows.into()).map(|row| (row, squares(row))).collect();
    // Central queens attack the most, so placing them first keeps the tree small.
    rows.sort_by_key(|&(row, _)| (2 * row + 1).abs_diff(n));
    place(&rows, Attacked::default(), &mut Placed::default(), monitor, found)
}

#[cfg(test)]
pub(crate) fn for_each_placement(n: u32, colour: Parity, rows: u32, found: &mut impl FnMut(u32)) {
    search(n, colour, rows, &Forbidden::NONE, &Monitor::silent(), &mut |columns, _| found(columns)).unwrap();
}

/// The lines that the queens so far attack. Rows come in any order, so a diagonal keeps its bit from row to row.
#[derive(Clone, Copy, Default)]
struct Attacked {
    columns: u32,
    /// Bit `column + row`.
    rising: u64,
    /// Bit `column + 31 - row`.
    falling: u64,
}

/// Backtracks over `rows`, each of which is a row's number and the columns where its queen may stand.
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
    if rest.len() >= FEWEST_ROWS_TO_CHECK {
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
