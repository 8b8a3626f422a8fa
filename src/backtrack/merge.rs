//! Has workers search the subtrees, and merges their counts.

use std::sync::{Mutex, PoisonError};

use super::subtrees::Subtrees;
use super::wave::{new_counter, new_square_counter};
use crate::error::Result;
use crate::question::{Answer, Breakdown, Question};
use crate::schedule::{Crew, Watch, Work, Worked};
use crate::simd::Backend;

impl Subtrees<'_> {
    /// They have at least the rows of the question's branches.
    pub(crate) fn run(
        &self,
        question: &Question,
        crew: &Crew,
        backend: Backend,
        watch: Watch,
    ) -> Result<(Answer, Worked<u128>)> {
        let work = watch.on_progress.map_or(Work::UNMEASURED, |_| Work::new(self.estimated_placements()));
        let n = self.board.n() as usize;
        let items = Mutex::new(vec![0; n * n]);
        let worked = if question.breakdown() == Breakdown::Squares {
            crew.run(
                &self.prefixes,
                watch,
                work,
                || new_square_counter(backend, self.board),
                |counter, prefix, monitor| {
                    let (count, squares) = counter.count_squares(prefix, monitor)?;
                    let mut items = items.lock().unwrap_or_else(PoisonError::into_inner);
                    for is_image in self.images(*prefix).map(|image| image != *prefix) {
                        for (place, item) in items.iter_mut().enumerate() {
                            *item += u128::from(
                                squares[place / n][if is_image { n - 1 - place % n } else { place % n }],
                            );
                        }
                    }
                    Ok(count)
                },
            )?
        } else {
            crew.run(
                &self.prefixes,
                watch,
                work,
                || new_counter(backend, self.board),
                |counter, prefix, monitor| Ok(counter.count(prefix, monitor)?),
            )?
        };

        let (mut items, mut total) = (items.into_inner().unwrap_or_else(PoisonError::into_inner), 0);
        for (&prefix, &count) in self.prefixes.iter().zip(&worked.results) {
            for image in self.images(prefix) {
                total += count;
                if let Breakdown::Branches(rows) = question.breakdown() {
                    items[image.columns()[..rows as usize]
                        .iter()
                        .fold(0, |place, &column| place * n + usize::from(column))] += count;
                }
            }
        }
        Ok((question.answer(total, &items)?, worked))
    }
}
