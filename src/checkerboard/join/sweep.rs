//! Finds the costly colour's placements on one set of rows by backtracking on vectors, and looks up their cells.
//!
//! It lists neither quarter. So where very few pairs fit, and no lanes are there to be used again, it beats the join.

use super::tables::{Cells, Table};
use crate::bits::{low_bits, ones};
use crate::checkerboard::board::{ProbeRows, Quarter, Role};
use crate::checkerboard::tile::Tile;
use crate::schedule::{Monitor, Stopped};
use crate::simd::PickOps;

/// The boards that are swept at once. A stack is swept when it has this many, so it never holds twice as many.
const SWEEP: usize = 128;
const ROOM: usize = 2 * SWEEP + 16;

/// A row's square on the column with index `i` is bit `i` of `open`. Shifted up, it is the bit of each of its lines.
#[derive(Clone, Copy)]
struct Row {
    open: u32,
    shifts: [u32; 3],
}

/// The costly colour's rows, from the centre outward, where the queens attack each other soonest.
pub(crate) struct SweptRows {
    rows: Vec<Row>,
    /// For the lanes' quarter and for the probes', each column set's place in the tile.
    places: [Vec<Option<u16>>; 2],
}

/// The queens of the first two rows, each as the squares that it may take.
pub(crate) type Opening = [u32; 2];

impl SweptRows {
    pub(crate) fn new(tile: &Tile, probe_rows: ProbeRows) -> Self {
        let quarters = [tile.lane_quarter(Role::Costly), tile.probe_quarter(Role::Costly, probe_rows)];
        let mut rows = Vec::new();
        for (half, quarter) in [0, 16].into_iter().zip(quarters) {
            for index in quarter.rows.members() {
                let (row, first_column) = (quarter.row_parity.line(index), quarter.column_parity.line(0));
                let shifts = [half, (first_column + row) / 2, (first_column + 31 - row) / 2];
                rows.push((
                    (2 * row + 1).abs_diff(tile.n),
                    Row { open: quarter.open_squares(index).0.into(), shifts },
                ));
            }
        }
        rows.sort_by_key(|&(from_centre, _)| from_centre);
        let places = |quarter: Quarter| {
            let mut places = vec![None; 1 << quarter.width()];
            (0..)
                .zip(tile.sets_of(quarter))
                .for_each(|(place, set)| places[usize::from(set.0)] = Some(place));
            places
        };
        Self { rows: rows.into_iter().map(|(_, row)| row).collect(), places: quarters.map(places) }
    }

    /// Every placement has just one of these. There are at least two rows.
    pub(crate) fn openings(&self) -> Vec<Opening> {
        let squares = |row: usize| ones(self.rows[row].open.into()).map(|column| 1 << column);
        squares(0).flat_map(|first| squares(1).map(move |second| [first, second])).collect()
    }

    /// The sum of the `table` over the placements with this `opening`.
    pub(super) fn sum<S: PickOps>(
        &self,
        simd: S,
        opening: Opening,
        table: &Table,
        monitor: &Monitor,
    ) -> Result<u128, Stopped> {
        let mut rows = self.rows.clone();
        rows.iter_mut().zip(opening).for_each(|(row, open)| row.open = open);
        let mut stacks = vec![Stack { taken: [[0; ROOM]; 3], untried: [0; ROOM], len: 0 }; rows.len() + 1];
        (stacks[0].untried[0], stacks[0].len) = (rows[0].open, 1);
        let (mut sum, whole) = (0, rows.len());
        // The deepest full stack keeps the others within their room. If there is none, the first makes one soonest.
        while let Some(depth) = stacks
            .iter()
            .rposition(|stack| stack.len >= SWEEP)
            .or_else(|| stacks.iter().position(|stack| stack.len > 0))
        {
            monitor.check()?;
            match &mut stacks[depth..] {
                [parents, children, ..] => {
                    parents.sweep(simd, rows[depth], rows.get(depth + 1).copied(), children)
                }
                _ => {
                    let len = std::mem::take(&mut stacks[whole].len);
                    sum += stacks[whole].taken[0][..len]
                        .iter()
                        .filter_map(|&columns| self.cell(columns, table))
                        .sum::<u128>();
                }
            }
        }
        Ok(sum)
    }

    fn cell(&self, columns: u32, table: &Table) -> Option<u128> {
        let place =
            |side: usize| self.places[side][usize::from((columns >> (16 * side)) as u16)].map(usize::from);
        let place = place(1)? * table.stride() + place(0)?;
        Some(match table.read() {
            Cells::Narrow(cells) => cells[place].into(),
            Cells::Wide(cells) => cells[place].into(),
        })
    }
}

/// Boards with equally many queens.
#[derive(Clone)]
struct Stack {
    /// The columns, the rising diagonals and the falling ones.
    taken: [[u32; ROOM]; 3],
    /// The safe squares of the next row that are still to be tried.
    untried: [u32; ROOM],
    len: usize,
}

impl Stack {
    /// Places one more queen on `row` of its last boards. With a `next` row, only children that can go on are kept.
    fn sweep<S: PickOps>(&mut self, simd: S, row: Row, next: Option<Row>, children: &mut Self) {
        simd.enable(
            #[inline(always)]
            move || {
                let (end, is_last, next) =
                    (self.len, if next.is_none() { u32::MAX } else { 0 }, next.unwrap_or(row));
                let (mut kept, mut made) = (end.saturating_sub(SWEEP), children.len);
                for at in (kept..end).step_by(S::BOARDS) {
                    let (untried, present) =
                        (simd.load(&self.untried[at..]), low_bits((end - at).min(S::BOARDS) as u32));
                    let (square, mut safe) = (simd.lowest_bit(untried), simd.splat(next.open));
                    let (rest, mut before, mut after) = (simd.without(untried, square), [safe; 3], [safe; 3]);
                    for line in 0..3 {
                        before[line] = simd.load(&self.taken[line][at..]);
                        after[line] = simd.union(before[line], simd.shift_up_by(square, row.shifts[line]));
                        safe = simd.without(safe, simd.shift_down_by(after[line], next.shifts[line]));
                    }
                    kept = self.put(simd, kept, present & simd.nonempty(rest), before, rest);
                    made = children.put(simd, made, present & (simd.nonempty(safe) | is_last), after, safe);
                }
                (self.len, children.len) = (kept, made);
            },
        );
    }

    /// Writes the `chosen` boards from `at` on, and returns where they end.
    #[inline(always)]
    fn put<S: PickOps>(
        &mut self,
        simd: S,
        at: usize,
        chosen: u32,
        taken: [S::Masks; 3],
        untried: S::Masks,
    ) -> usize {
        let choice = simd.choose(chosen);
        for (masks, to) in taken.into_iter().zip(&mut self.taken) {
            simd.store_chosen(choice, masks, &mut to[at..]);
        }
        simd.store_chosen(choice, untried, &mut self.untried[at..]);
        at + chosen.count_ones() as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{Backend, with_simd};

    #[test]
    fn the_fullest_stacks_have_room() {
        let (row, stack) =
            (Row { open: 3, shifts: [0; 3] }, |len| Stack { taken: [[0; ROOM]; 3], untried: [3; ROOM], len });
        for backend in Backend::all() {
            let (mut parents, mut children) = (stack(2 * SWEEP - 1), stack(SWEEP - 1));
            with_simd!(backend, simd => parents.sweep(simd, row, Some(row), &mut children));
            assert_eq!([parents.len, children.len], [2 * SWEEP - 1; 2]);
            assert_eq!(
                [&parents, &children].map(|stack| &stack.untried[SWEEP - 1..stack.len]),
                [[2; SWEEP]; 2]
            );
        }
    }
}
