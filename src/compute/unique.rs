//! Solutions up to rotation and reflection. No solution past N=1 is its own mirror image, so a class has
//! 8 members, or 4 if a half turn keeps them, or 2 if a quarter turn does. Only the last two kinds need a
//! search, and it is tiny beside the count.

use std::time::Instant;

use crate::engines::Settings;
use crate::error::{InputError, Result};
use crate::puzzle::bits::{low_bits, ones};
use crate::puzzle::limits::MAX_N;
use crate::puzzle::{Board, Classes, Count, Published, Verdict};
use crate::system::Need;
use crate::workers::{Effort, Monitor, Pool, Stopped, Watch};

/// Derives the count up to rotation and reflection from an empty board's total.
pub(crate) fn count_unique_of(settings: &Settings, count: &Count) -> Result<Count> {
    let start = Instant::now();
    let is_total = count.queens.is_empty() && count.blocked.is_empty() && count.classes.is_none();
    if !is_total {
        return Err(InputError::Conflict("unique solutions", "any count but that of an empty board").into());
    }
    let threads = settings.threads_for(Board::new(count.n)?.n())?;
    let kernel = settings.detect_kernel()?.into();
    let pool = Pool::new(settings.threads_that_fit(threads, Need::shared(0))?)?;
    let classes = Classes::of(count.n, count.total, &pool, settings.watch())?;
    let unique = Count {
        total: classes.total(),
        classes: Some(classes),
        verdict: Verdict::of(classes.total(), Published::unique(count.n)),
        kernel,
        threads: pool.threads(),
        elapsed: start.elapsed(),
        ..count.clone()
    };
    unique.checked()
}

impl Classes {
    /// Sorts a board's `solutions` into classes by size. A solution that a quarter turn keeps is kept by a half turn too.
    pub(crate) fn of(n: u32, solutions: u128, pool: &Pool, watch: Watch) -> Result<Self> {
        if n <= 1 {
            return Ok(Self { of_one: solutions, solutions, ..Self::default() });
        }
        let Symmetric { half_turn, quarter_turn } = Symmetric::count(n, pool, watch)?;
        Ok(Self {
            of_one: 0,
            of_two: quarter_turn / 2,
            of_four: (half_turn - quarter_turn) / 4,
            of_eight: solutions.saturating_sub(half_turn) / 8,
            solutions,
        })
    }

    pub(crate) fn total(self) -> u128 {
        self.of_one + self.of_two + self.of_four + self.of_eight
    }
}

/// How many solutions a half and a quarter turn of the board leave unchanged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Symmetric {
    half_turn: u128,
    quarter_turn: u128,
}

impl Symmetric {
    fn count(n: u32, pool: &Pool, watch: Watch) -> Result<Self> {
        // The first queen stands left of the middle, and the mirror gives the rest, so each result counts twice. A task
        // fixes the second queen too, if the board's upper half has a second row.
        let second_columns = if n >= 4 { Vec::from_iter((0..n).map(|column| 1 << column)) } else { vec![0] };
        let mut tasks = Vec::from_iter(
            (0..n / 2).flat_map(|first| second_columns.iter().map(move |&second| [1 << first, second])),
        );
        // Tasks are shuffled so that the pace so far tells the time left.
        fastrand::Rng::with_seed(0).shuffle(&mut tasks);
        let search = |(): &mut (), &first_squares: &[u32; 2], monitor: &Monitor| {
            // On an odd board, the middle row's queen is its own image and so stands in the centre. The search
            // overwrites the other rows.
            let mut search =
                SymmetricSearch { n, first_squares, columns: [n / 2; _], found: Self::default(), monitor };
            search.try_row(n / 2 - 1, TakenLines::centre(n))?;
            monitor.advance(1.0);
            Ok(search.found)
        };
        let found = pool.run(&tasks, watch, Effort::new(tasks.len() as f64), || (), search)?.results;
        Ok(Self {
            half_turn: found.iter().map(|part| 2 * part.half_turn).sum(),
            quarter_turn: found.iter().map(|part| 2 * part.quarter_turn).sum(),
        })
    }
}

/// The lines that hold a queen.
#[derive(Clone, Copy)]
struct TakenLines {
    columns: u32,
    /// Bit `column + row`.
    rising: u64,
    /// Bit `column + n - 1 - row`.
    falling: u64,
}

impl TakenLines {
    /// The two long diagonals, and an odd board's middle column. On those lines a queen would attack its own image.
    fn centre(n: u32) -> Self {
        Self { columns: (n % 2) << (n / 2), rising: 1 << (n - 1), falling: 1 << (n - 1) }
    }

    fn with(self, n: u32, row: u32, column: u32) -> Self {
        Self {
            columns: self.columns | 1 << column,
            rising: self.rising | 1 << (column + row),
            falling: self.falling | 1 << (column + n - 1 - row),
        }
    }
}

/// Places each queen together with its image under the half turn, from the middle rows outward.
struct SymmetricSearch<'a> {
    n: u32,
    /// The squares that may be tried on the first two rows of the search, as masks.
    first_squares: [u32; 2],
    /// The column of each row's queen.
    columns: [u32; MAX_N as usize],
    found: Symmetric,
    monitor: &'a Monitor<'a>,
}

impl SymmetricSearch<'_> {
    fn try_row(&mut self, row: u32, lines: TakenLines) -> Result<(), Stopped> {
        let n = self.n;
        let last = n - 1;
        self.monitor.check()?;
        let depth = (n / 2 - 1 - row) as usize;
        let squares = self.first_squares.get(depth).map_or(low_bits(n), |&squares| squares);
        // The shifts line each diagonal's bit up with the column in which it crosses this row.
        let attacked = lines.columns | (lines.rising >> row | lines.falling >> (last - row)) as u32;
        for column in ones((squares & !attacked).into()) {
            self.columns[row as usize] = column;
            self.columns[(last - row) as usize] = last - column;
            if row > 0 {
                let lines = lines.with(n, row, column).with(n, last - row, last - column);
                self.try_row(row - 1, lines)?;
            } else {
                let column_of = |row: u32| self.columns[row as usize];
                // A quarter turn takes the queen on (row, column) to (column, last - row).
                let is_kept_by_quarter_turn = (0..n).all(|row| column_of(column_of(row)) == last - row);
                self.found.half_turn += 1;
                self.found.quarter_turn += u128::from(is_kept_by_quarter_turn);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::half_turn_solutions;

    #[test]
    fn the_symmetric_solutions_are_as_many_as_published() {
        // OEIS A033148.
        let by_quarter_turn = [2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64, 128, 0, 0, 480, 704];
        for (n, quarter_turn) in (4..).zip(by_quarter_turn) {
            let found = Symmetric::count(n, &Pool::new(2).unwrap(), Watch::default()).unwrap();
            assert_eq!(found, Symmetric { half_turn: half_turn_solutions(n), quarter_turn }, "N={n}");
        }
    }
}
