//! Checks the sum of a count's units.

use super::ledger::Ledger;
use crate::count::Count;
use crate::error::{Error, Result};
use crate::published::{Verdict, half_turn_solutions};
use crate::question::{Question, Sums, THIRDS};

impl Ledger {
    /// The count, if every unit is there. One that fails a check is an [`Error::WrongTotal`], or an
    /// [`Error::Inconsistent`] if its branches or squares do.
    pub fn count(&self) -> Result<Option<Count>> {
        if let Some(first) = self.disagreements().next() {
            return Err(Error::Disagreement(first.clone()));
        }
        let Some(question) = self.question().filter(|_| self.units_done() == self.units()) else {
            return Ok(None);
        };
        let mut sums = Sums::default();
        self.held.values().for_each(|held| sums += &held.sums);
        let total = checked_total(question, sums.total)?;
        Ok(Some(Count {
            agrees_modulo_eight: total.agrees_modulo_eight,
            ..question.count(question.answer_from(&sums)?)
        }))
    }
}

fn checked_total(question: &Question, thirds: u128) -> Result<Count> {
    let (n, total) = (question.n(), thirds / THIRDS);
    let residue = (n > 1 && question.board().constraints().is_none()).then(|| half_turn_solutions(n) % 8);
    let count = Count {
        verdict: Verdict::of(total, question.published_total()),
        agrees_modulo_eight: residue.map(|residue| total % 8 == residue),
        ..Count::new(n, total)
    };
    let finding = match residue.filter(|&residue| total % 8 != residue) {
        _ if count.verdict.is_failure() => format!(", which {}", count.verdict),
        _ if !thirds.is_multiple_of(THIRDS) => " and a fraction".to_owned(),
        Some(residue) => format!(", which is not {residue} modulo 8 as its symmetric solutions require"),
        None => return Ok(count),
    };
    Err(Error::WrongTotal { count: Box::new(count), finding })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_check_can_fail_a_total() {
        let passes = |n, thirds| checked_total(&Question::total(n), thirds).is_ok();
        assert_eq!([276, 277, 300].map(|thirds| passes(8, thirds)), [true, false, false]);
        // Nothing is published for N=30, whose symmetric solutions are a multiple of 8.
        assert_eq!([2400, 2401, 2403].map(|thirds| passes(30, thirds)), [true, false, false]);
    }
}
