//! A table that is filled one placement at a time.
//!
//! Nothing useful bounds a costly colour's count. So a cell holds the last digit of its count, and notes each
//! carry. What reads the table is linear in it, and reads it once more for each further digit.

use super::pairs::{Consumer, Pair};
use crate::schedule::Stopped;

#[derive(Default)]
pub(super) struct Counts {
    base: u16,
    digits: Vec<u16>,
    carries: Vec<usize>,
}

impl Counts {
    /// The base is at least 2.
    pub(super) fn reset(&mut self, cells: usize, base: u16) {
        self.base = base;
        self.digits.clear();
        self.digits.reserve_exact(cells);
        self.digits.resize(cells, 0);
        self.carries.clear();
    }

    #[inline(always)]
    pub(super) fn add_one(&mut self, cell: usize) {
        let digit = &mut self.digits[cell];
        *digit += 1;
        if *digit == self.base {
            self.carry(cell);
        }
    }

    #[cold]
    fn carry(&mut self, cell: usize) {
        self.digits[cell] = 0;
        self.carries.push(cell);
    }

    /// Hands `read` every cell's digit, with what a digit is worth, from the last to the first.
    pub(super) fn for_each_digit(
        &mut self,
        mut read: impl FnMut(&[u16], u128) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        let mut worth = 1;
        loop {
            read(&self.digits, worth)?;
            if self.carries.is_empty() {
                return Ok(());
            }
            self.digits.fill(0);
            std::mem::take(&mut self.carries).into_iter().for_each(|cell| self.add_one(cell));
            worth *= u128::from(self.base);
        }
    }
}

impl Consumer for &mut Counts {
    #[inline(always)]
    fn take(&mut self, pair: Pair) {
        self.add_one(pair.cell);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_exact_below_at_and_past_each_carry() {
        let small = (0..100).map(|count| (3, count));
        for (base, count) in small.chain([65_534, 65_535, 65_536, 200_000].map(|count| (u16::MAX, count))) {
            let (mut counts, mut found) = (Counts::default(), [0; 2]);
            counts.reset(2, base);
            (0..count).for_each(|_| counts.add_one(1));
            let read = |digits: &[u16], worth| {
                found = [0, 1].map(|cell| found[cell] + worth * u128::from(digits[cell]));
                Ok(())
            };
            counts.for_each_digit(read).unwrap();
            assert_eq!(found, [0, count]);
        }
    }
}
