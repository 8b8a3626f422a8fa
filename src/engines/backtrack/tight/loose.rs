//! The solutions of a loose board, by a plain search of its free rows alone.
//!
//! The queens that the board has already have closed the squares that they attack. So the three masks need hold only the
//! attacks of the new queens, and pass over a filled row with one shift. A search of every row would stop at each filled
//! one under every placement above it, and on a large board most rows are filled.

use super::partial::PartialBoard;
use crate::engines::backtrack::prefix::Attacks;
use crate::puzzle::bits::ones;
use crate::puzzle::limits::MAX_N;
use crate::puzzle::{OpenSquares, Solution};

/// Pushes every solution of `board` on `found`. With `k` free rows, those are at most `k!`.
pub(super) fn push_solutions(board: &PartialBoard, found: &mut Vec<Solution>) {
    // A filled row's one open square is its queen's. The search overwrites the columns of the free rows.
    let columns = std::array::from_fn(|row| board.open.in_row(row).trailing_zeros() as u8);
    LooseSearch { open: &board.open, columns, found }.fill(board.free_rows, 0, Attacks::default());
}

struct LooseSearch<'a> {
    open: &'a OpenSquares,
    columns: [u8; MAX_N as usize],
    found: &'a mut Vec<Solution>,
}

impl LooseSearch<'_> {
    /// Fills the `free_rows` in every way. None is above `attacked_row`, on which the new queens make these `attacks`.
    fn fill(&mut self, free_rows: u32, attacked_row: u32, attacks: Attacks) {
        let Some(row) = ones(free_rows.into()).next() else {
            self.found.push(Solution::unchecked(&self.columns[..self.open.n() as usize]));
            return;
        };
        let attacks = attacks.further_down(row - attacked_row);
        for column in ones(attacks.safe_among(self.open.in_row(row as usize)).into()) {
            self.columns[row as usize] = column as u8;
            self.fill(free_rows ^ 1 << row, row + 1, attacks.after(1 << column));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::backtrack::{Prefix, Prefixes};
    use crate::puzzle::{Board, Square};

    #[test]
    fn attacks_pass_over_any_run_of_filled_rows_on_the_largest_board() {
        // The odd columns and then the even ones, with three of those moved, are a solution of N=32.
        let columns = Vec::from_iter((1..32).step_by(2).chain([2, 0]).chain((6..32).step_by(2)).chain([4]));
        let solution = Solution::new(&columns).unwrap();
        let mut random = fastrand::Rng::with_seed(0);
        let mut with_others = 0;
        for round in 0..200 {
            let mut free_rows = vec![0, 31];
            free_rows.extend(random.choose_multiple(1..31, round % 11));
            let queens = (0..32)
                .filter(|row| !free_rows.contains(row))
                .map(|row| Square::new(row, columns[row as usize].into()));
            let mut found = Vec::new();
            push_solutions(&PartialBoard::new(Board::empty(32).open(), queens.clone()), &mut found);

            let given = queens.fold(Board::empty(32), |board, queen| board.queen(queen).unwrap());
            let of_every_row = Prefixes::new(given.open(), Prefix::default(), 32).map(Prefix::into_solution);
            assert_eq!(found, Vec::from_iter(of_every_row), "free rows {free_rows:?}");
            assert!(found.contains(&solution));
            with_others += usize::from(found.len() > 1);
        }
        assert!(with_others >= 10, "{with_others}");
    }
}
