//! A total that is summed from units, and its checks.

use crate::checkerboard::THIRDS;
use crate::error::{Error, Result};
use crate::published::{Published, Verdict, half_turn_solutions};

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
    /// For N > 1, whether it equals the published number of half-turn-symmetric solutions modulo 8. This
    /// check is weak: most cells weigh a multiple of 8, so it cannot see an error in them.
    pub agrees_modulo_eight: Option<bool>,
    /// Whether the subtotals, which are in thirds, add up to a whole number.
    pub is_whole: bool,
}

impl Total {
    pub(super) fn checked(n: u32, thirds: u128) -> Result<Self> {
        let value = thirds / THIRDS;
        let total = Self {
            n,
            value,
            verdict: Verdict::of(value, Published::total(n)),
            agrees_modulo_eight: (n > 1).then(|| value % 8 == half_turn_solutions(n) % 8),
            is_whole: thirds.is_multiple_of(THIRDS),
        };
        if total.fault().is_some() { Err(Error::WrongTotal(Box::new(total))) } else { Ok(total) }
    }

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_check_can_fail_a_total() {
        let passes = |n, thirds| Total::checked(n, thirds).is_ok();
        assert_eq!([276, 277, 300].map(|thirds| passes(8, thirds)), [true, false, false]);
        // Nothing is published for N=30, whose symmetric solutions are a multiple of 8.
        assert_eq!([2400, 2401, 2403].map(|thirds| passes(30, thirds)), [true, false, false]);
    }
}
