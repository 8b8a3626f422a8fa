//! A total that is summed from units.

use super::published::{Verdict, half_turn_solutions};

/// The sum of all a count's units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Total {
    /// The size of the board.
    pub n: u32,
    /// The number of solutions.
    pub value: u128,
    /// How it stands to the published one.
    pub verdict: Verdict,
    /// For an empty board and N > 1, whether it equals the published number of half-turn-symmetric solutions modulo 8. This
    /// check is weak: most cells weigh a multiple of 8, so it cannot see an error in them.
    pub agrees_modulo_eight: Option<bool>,
    /// Whether the subtotals, which are in thirds, add up to a whole number.
    pub is_whole: bool,
}

impl Total {
    /// A phrase that follows the value.
    pub(crate) fn fault(&self) -> Option<String> {
        if self.verdict.is_failure() {
            Some(format!(", which {}", self.verdict))
        } else if !self.is_whole {
            Some(" and a fraction".to_owned())
        } else if self.agrees_modulo_eight == Some(false) {
            Some(format!(
                ", which is not {} modulo 8 as its symmetric solutions require",
                half_turn_solutions(self.n) % 8
            ))
        } else {
            None
        }
    }
}
