//! The one proof by which work is skipped: many queens on one colour must spread out.
//!
//! A colour's diagonals lie two apart, so `q` queens on distinct ones have
//! Σ (u − mean u)² ≥ q (q² − 1) / 3 for u = row + column, and the same for u = row − column. The average
//! of the two is Σ (row − mean row)² + Σ (column − mean column)², which depends only on the rows and
//! columns used. Lines are measured here in half squares from the centre, which keeps it all in integers.

use super::sets::{Parity, Role, Set, Split};

/// The sums that the proof needs of a set of lines.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spread {
    lines: i64,
    sum: i64,
    squares: i64,
}

impl Spread {
    pub(crate) fn of(n: u32, parity: Parity, set: Set) -> Self {
        let offsets = || set.members().map(|index| 2 * i64::from(parity.line(index)) + 1 - i64::from(n));
        Self { lines: set.len().into(), sum: offsets().sum(), squares: offsets().map(|x| x * x).sum() }
    }

    /// The sum of squares about the centre, which is never less than that about the mean.
    pub(crate) fn squares(self) -> i64 {
        self.squares
    }
}

/// The least sum of [`Spread::squares`] over its columns with which a colour on these rows has a placement.
pub(crate) fn columns_need([a, b]: [Spread; 2]) -> i64 {
    let queens = a.lines + b.lines;
    let sum = a.sum + b.sum;
    let rows_give = a.squares + b.squares - (sum * sum).checked_div(queens).unwrap_or(0);
    4 * queens * (queens * queens - 1) / 3 - rows_give
}

impl Split {
    /// False only when the split provably has no solution.
    pub(crate) fn is_possible(self) -> bool {
        may_hold(self.n, self.queens(Role::Costly))
    }
}

/// Whether one colour of an `n` × `n` board may hold this many queens, on the best rows and columns.
fn may_hold(n: u32, queens: u32) -> bool {
    let outermost: i64 = (0..queens).map(|taken| i64::from(n - 1 - taken / 2 * 2).pow(2)).sum();
    let queens = i64::from(queens);
    2 * outermost >= 4 * queens * (queens * queens - 1) / 3
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::checkerboard::join::MAX_ROWS;
    use crate::engines::checkerboard::plain;

    #[test]
    fn no_board_needs_a_quarter_of_more_rows_than_a_probe_holds() {
        let splits = (0..=32).flat_map(Split::all).filter(|split| split.is_possible());
        let rows = splits.map(|split| split.rows(Role::Costly)[0]);
        assert_eq!(rows.max(), Some(MAX_ROWS as u32));
    }

    #[test]
    fn every_placement_meets_the_bound_and_some_meet_it_exactly() {
        let mut least_slack = i64::MAX;
        for (n, colour) in (1..=10).flat_map(|n| [(n, Parity::Even), (n, Parity::Odd)]) {
            let spreads =
                |mask| [Parity::Even, Parity::Odd].map(|p| Spread::of(n, p, Set::from_mask(mask, p)));
            for rows in 1..1 << n {
                plain::for_each_placement(n, colour, rows, &mut |columns| {
                    let [even, odd] = spreads(columns);
                    least_slack = least_slack.min(even.squares + odd.squares - columns_need(spreads(rows)));
                    assert!(may_hold(n, rows.count_ones()));
                });
            }
        }
        assert_eq!(least_slack, 0);
    }
}
