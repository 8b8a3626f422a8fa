//! Guesses the size of a search by Knuth's method, since to count its placements would take as long as the search.
//!
//! A *descent* is one path from the top down, with a safe square picked at random on each row. A path that had c₁, c₂,
//! … cₖ choices is taken once in c₁ × c₂ × … × cₖ descents, so its last queen stands for that many placements. One
//! descent can be far off, but the mean of many tends to the true number.

use std::ops::Range;

use super::prefix::Attacks;
use crate::puzzle::OpenSquares;
use crate::puzzle::bits::ones;

/// Makes one descent, and yields its guess at the placements on each of the `rows`, until it meets a dead end.
///
/// The `attacks` are on the first of the rows. With `looks_ahead`, the descent also ends where the row after the
/// current one has no safe square, as a sweep drops such a board.
pub(super) fn descend(
    open: &OpenSquares,
    mut attacks: Attacks,
    rows: Range<usize>,
    looks_ahead: bool,
    random: &mut fastrand::Rng,
) -> impl Iterator<Item = f64> {
    let mut paths = 1.0;
    rows.map_while(move |row| {
        let choices = attacks.safe_among(open.in_row(row));
        if choices == 0 || looks_ahead && attacks.after(0).safe_among(open.in_row(row + 1)) == 0 {
            return None;
        }
        paths *= f64::from(choices.count_ones());
        let column = ones(choices.into()).nth(random.usize(..choices.count_ones() as usize))?;
        attacks = attacks.after(1 << column);
        Some(paths)
    })
}
