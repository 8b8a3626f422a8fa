//! Sizes a search by Knuth's method: a random descent that has so many choices at each row stands for their product.

use std::ops::Range;

use super::prefix::Attacks;
use crate::puzzle::OpenSquares;
use crate::puzzle::bits::ones;

/// For each of the `rows` that one descent reaches, the placements there that it stands for. The `attacks` are on the first.
pub(super) fn descend(
    open: &OpenSquares,
    mut attacks: Attacks,
    rows: Range<usize>,
    looks_ahead: bool,
    random: &mut fastrand::Rng,
) -> impl Iterator<Item = f64> {
    let mut paths = 1.0;
    rows.map_while(move |row| {
        let choices = attacks.spare(open.in_row(row));
        if choices == 0 || looks_ahead && attacks.after(0).spare(open.in_row(row + 1)) == 0 {
            return None;
        }
        paths *= f64::from(choices.count_ones());
        let column = ones(choices.into()).nth(random.usize(..choices.count_ones() as usize))?;
        attacks = attacks.after(1 << column);
        Some(paths)
    })
}
