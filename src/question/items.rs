//! The things that a question counts solutions for, in classes that its symmetries cannot tell apart.
//!
//! An *item* is a pair of numbers: a square's row and column, or the columns of the first two queens. In a list of
//! all pairs, its place is N × the first + the second.

use std::collections::BTreeSet;

use super::statement::{Breakdown, Question, Symmetry};
use super::sums::{Sums, THIRDS};

#[derive(Clone, Debug, Default)]
pub(crate) struct Items {
    pairs: usize,
    /// The places of each class's members. The classes go by their first.
    classes: Vec<BTreeSet<usize>>,
}

impl Items {
    /// Journals depend on this.
    pub(crate) fn of(question: &Question) -> Self {
        let (n, breakdown, symmetry) = (question.n() as usize, question.breakdown(), question.symmetry());
        let is_wanted = |&[first, second]: &[usize; 2]| match breakdown {
            Breakdown::None => false,
            Breakdown::Branches(1) => first == 0,
            Breakdown::Branches(_) => first.abs_diff(second) > 1,
            Breakdown::Squares => true,
        };
        let images = |[a, b]: [usize; 2]| {
            let [far_a, far_b] = [n - 1 - a, n - 1 - b];
            match (symmetry, breakdown) {
                (Symmetry::None, _) => vec![[a, b]],
                (_, Breakdown::Branches(2)) => vec![[a, b], [far_a, far_b]],
                (Symmetry::Mirror, _) => vec![[a, b], [a, far_b]],
                (Symmetry::All, _) => [[a, b], [a, far_b], [far_a, b], [far_a, far_b]]
                    .into_iter()
                    .flat_map(|[a, b]| [[a, b], [b, a]])
                    .collect(),
            }
        };
        let class = |item| BTreeSet::from_iter(images(item).into_iter().map(|[a, b]| a * n + b));
        let wanted = (0..n * n).map(|place| [place / n, place % n]).filter(is_wanted);
        Self { pairs: n * n, classes: BTreeSet::from_iter(wanted.map(class)).into_iter().collect() }
    }

    pub(crate) fn classes(&self) -> usize {
        self.classes.len()
    }

    /// Adds up the items of each class.
    pub(crate) fn by_class(&self, Sums { total, items }: Sums) -> Sums {
        let sum = |class: &BTreeSet<usize>| class.iter().filter_map(|&place| items.get(place)).sum();
        Sums { total, items: self.classes.iter().map(sum).collect() }
    }

    /// Each pair's solutions, from the sums of a whole count. There are none if a class cannot share its sum equally.
    pub(super) fn solutions(&self, sums: &Sums) -> Option<Vec<u128>> {
        let mut solutions = vec![0; self.pairs];
        for (class, sum) in self.classes.iter().zip(&sums.items) {
            let shares = THIRDS * class.len() as u128;
            let each = sum.is_multiple_of(shares).then_some(sum / shares)?;
            class.iter().for_each(|&place| solutions[place] = each);
        }
        Some(solutions)
    }
}
