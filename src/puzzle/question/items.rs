//! The things that a question counts solutions for, in classes that its symmetries cannot tell apart.
//!
//! An *item* is a pair of numbers: a square's row and column, or the columns of the first two queens. A branch of one row
//! is a square of row 0. In a list of all pairs, an item's *place* is N × the first number + the second.
//!
//! A plan counts one cell in place of all its images under the symmetries, so the sum that it finds for a single item is
//! not that item's count. The sum over a whole class is right, though, and the members of a class have equal counts. So
//! units keep one sum for each class, which is shared out equally at the end.

use std::collections::BTreeSet;

use super::asked::{Breakdown, Question, Symmetry};
use super::sums::{Sums, THIRDS};

/// The classes of a question's items. A plain total has none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Items {
    /// The number of places: N × N.
    pairs: usize,
    /// The places of each class's members. The classes are in the order of their least places.
    classes: Vec<BTreeSet<usize>>,
}

impl Breakdown {
    /// What the mirror makes of an item: a row and a column, or for two rows their columns.
    fn mirrored(self, n: usize, [first, second]: [usize; 2]) -> [usize; 2] {
        [if self == Self::Branches(2) { n - 1 - first } else { first }, n - 1 - second]
    }
}

impl Items {
    /// A journal holds a sum for each class in this order, so the classes and their order must not change.
    pub(crate) fn of(question: &Question) -> Self {
        let n = question.n() as usize;
        let breakdown = question.breakdown();
        let symmetry = question.symmetry();
        let is_wanted = |&[first, second]: &[usize; 2]| match breakdown {
            Breakdown::None => false,
            Breakdown::Branches(1) => first == 0,
            // Queens in neighbouring rows are safe only if they are two columns apart or more.
            Breakdown::Branches(_) => first.abs_diff(second) > 1,
            Breakdown::Squares => true,
        };
        let images = |[a, b]: [usize; 2]| {
            let far_a = n - 1 - a;
            let far_b = n - 1 - b;
            match symmetry {
                Symmetry::None => vec![[a, b]],
                Symmetry::Mirror => vec![[a, b], breakdown.mirrored(n, [a, b])],
                Symmetry::All => [[a, b], [a, far_b], [far_a, b], [far_a, far_b]]
                    .into_iter()
                    .flat_map(|[a, b]| [[a, b], [b, a]])
                    .collect(),
            }
        };
        let class = |item| BTreeSet::from_iter(images(item).into_iter().map(|[a, b]| a * n + b));
        let wanted = (0..n * n).map(|place| [place / n, place % n]).filter(is_wanted);
        let classes = BTreeSet::from_iter(wanted.map(class));
        Self { pairs: n * n, classes: classes.into_iter().collect() }
    }

    /// The classes with each member mirrored, in their own order, for sums that are taken on the board's mirror image.
    pub(crate) fn mirrored(&self, question: &Question) -> Self {
        let n = question.n() as usize;
        let breakdown = question.breakdown();
        let image = |&place: &usize| {
            let [a, b] = breakdown.mirrored(n, [place / n, place % n]);
            a * n + b
        };
        Self {
            classes: self.classes.iter().map(|class| class.iter().map(image).collect()).collect(),
            ..*self
        }
    }

    /// The number of classes.
    pub(crate) fn classes(&self) -> usize {
        self.classes.len()
    }

    /// Adds up the items of each class.
    pub(crate) fn by_class(&self, Sums { total, items }: Sums) -> Sums {
        let sum = |class: &BTreeSet<usize>| class.iter().filter_map(|&place| items.get(place)).sum();
        Sums { total, items: self.classes.iter().map(sum).collect() }
    }

    /// Each pair's solutions, from the sums of a whole count. `None` if a class cannot share its sum equally.
    pub(super) fn solutions(&self, sums: &Sums) -> Option<Vec<u128>> {
        let mut solutions = vec![0; self.pairs];
        for (class, sum) in self.classes.iter().zip(&sums.items) {
            let shares = THIRDS * class.len() as u128;
            let each = sum.is_multiple_of(shares).then_some(sum / shares)?;
            for &place in class {
                solutions[place] = each;
            }
        }
        Some(solutions)
    }
}
