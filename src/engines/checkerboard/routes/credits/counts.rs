//! Counts the placements of a colour by cell, as they are picked out one by one.
//!
//! Nothing useful bounds a costly colour's count, and wide counts would not stay in the cache. So [`Counts`] holds only the
//! last digit of each count, and notes each carry. Credits are linear in the counts, so each further digit is credited in turn.

use crate::workers::Stopped;

/// A count of any size for each cell, in 16 bits and a list of carries.
#[derive(Default)]
pub(super) struct Counts {
    base: u16,
    /// The last digit of each cell's count.
    digits: Vec<u16>,
    /// The cells that have carried, each as many times as it did.
    carries: Vec<usize>,
}

impl Counts {
    /// Sets the counts of this many cells to 0. The base is at least 2.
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

    /// Hands `read` every cell's digit, with the `scale` that a 1 in that digit stands for, from the lowest digit up. That uses up the counts.
    pub(super) fn for_each_digit(
        &mut self,
        mut read: impl FnMut(&[u16], u128) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        let mut scale = 1;
        loop {
            read(&self.digits, scale)?;
            if self.carries.is_empty() {
                return Ok(());
            }
            // Counting the carries gives the next digit.
            self.digits.fill(0);
            for cell in std::mem::take(&mut self.carries) {
                self.add_one(cell);
            }
            scale *= u128::from(self.base);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_exact_below_at_and_past_each_carry() {
        let small = (0..100).map(|count| (3, count));
        for (base, count) in small.chain([65_534, 65_535, 65_536, 200_000].map(|count| (u16::MAX, count))) {
            let mut counts = Counts::default();
            let mut found = [0; 2];
            counts.reset(2, base);
            for _ in 0..count {
                counts.add_one(1);
            }
            let read = |digits: &[u16], scale| {
                found = [0, 1].map(|cell| found[cell] + scale * u128::from(digits[cell]));
                Ok(())
            };
            counts.for_each_digit(read).unwrap();
            assert_eq!(found, [0, count]);
        }
    }
}
