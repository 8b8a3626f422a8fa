//! Checks the sum of a count's units.

use super::ledger::Ledger;
use crate::data::{Branch, Total, Verdict, half_turn_solutions};
use crate::error::{Error, Result};
use crate::question::{Answer, Question, Sums, THIRDS};

impl Ledger {
    /// The total if every unit is there. One that fails a check is an [`Error::WrongTotal`], or an
    /// [`Error::Inconsistent`] if its branches or squares do.
    pub fn total(&self) -> Result<Option<Total>> {
        Ok(self.checked()?.map(|(total, _)| total))
    }

    /// As [`Count::branches`](crate::Count::branches). There are none until every unit is there.
    pub fn branches(&self) -> Result<Vec<Branch>> {
        Ok(self.checked()?.map(|(_, answer)| answer.branches).unwrap_or_default())
    }

    /// As [`Count::squares`](crate::Count::squares). There are none until every unit is there.
    pub fn squares(&self) -> Result<Vec<Vec<u128>>> {
        Ok(self.checked()?.map(|(_, answer)| answer.squares).unwrap_or_default())
    }

    pub(super) fn checked(&self) -> Result<Option<(Total, Answer)>> {
        if let Some(first) = self.disagreements().next() {
            return Err(Error::Disagreement(Box::new(first.clone())));
        }
        let Some(question) = self.question().filter(|_| self.units_done() == self.units()) else {
            return Ok(None);
        };
        let mut sums = Sums::default();
        self.held.values().for_each(|held| sums += &held.sums);
        Ok(Some((Total::checked(question, sums.total)?, question.answer_from(&sums)?)))
    }
}

impl Total {
    fn checked(question: &Question, thirds: u128) -> Result<Self> {
        let (n, is_empty) = (question.n(), question.board().constraints().is_none());
        let value = thirds / THIRDS;
        let total = Self {
            n,
            value,
            verdict: Verdict::of(value, question.published_total()),
            agrees_modulo_eight: (n > 1 && is_empty).then(|| value % 8 == half_turn_solutions(n) % 8),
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
        let passes = |n, thirds| Total::checked(&Question::total(n), thirds).is_ok();
        assert_eq!([276, 277, 300].map(|thirds| passes(8, thirds)), [true, false, false]);
        // Nothing is published for N=30, whose symmetric solutions are a multiple of 8.
        assert_eq!([2400, 2401, 2403].map(|thirds| passes(30, thirds)), [true, false, false]);
    }
}
