//! Checks the sum of a count's units.

use crate::checkerboard::THIRDS;
use crate::data::{Published, Total, Verdict, half_turn_solutions};
use crate::error::{Error, Result};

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
