//! What is counted, the sums that its units hold, and what its answer must satisfy.
//!
//! The things that a question counts solutions for, in classes that its symmetries cannot tell apart.
//!
//! An *item* is a pair of numbers: a square's row and column, or the columns of the first two queens. In a list of
//! all pairs, its place is N × the first + the second.

use std::collections::BTreeSet;
use std::fmt;
use std::iter::once;
use std::ops::AddAssign;

use super::board::Board;
use super::input_error::InputError;
use super::published::{Published, Verdict, first_row_counts};
use super::result::{Branch, Count};
use super::square::Square;

/// The counts for the branches or squares contradict the total or the published ones.
#[derive(Debug, thiserror::Error)]
#[error("N={n}: {finding}")]
pub(crate) struct Inconsistency {
    pub(crate) n: u32,
    pub(crate) finding: String,
}

/// What is counted beside the total.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Breakdown {
    /// Nothing.
    #[default]
    None,
    /// The solutions for each placement of this many first rows: see [`Counter::branches`](crate::Counter::branches).
    Branches(u32),
    /// The solutions for each square: see [`Counter::squares`](crate::Counter::squares).
    Squares,
}

/// A group of the board's symmetries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symmetry {
    None,
    /// Left to right.
    Mirror,
    All,
}

/// Two are equal if they have the same squares, in whatever order those were given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Question {
    board: Board,
    breakdown: Breakdown,
}

impl Question {
    pub(crate) fn new(board: &Board, breakdown: Breakdown) -> Result<Self, InputError> {
        let n = board.n();
        if let Breakdown::Branches(rows) = breakdown
            && !(1..=n.min(2)).contains(&rows)
        {
            return Err(InputError::BranchRows { n, rows });
        }
        let [queens, blocked] = [board.queens(), board.blocked()].map(BTreeSet::from_iter);
        let board = queens.into_iter().copied().try_fold(board.cleared(), Board::queen)?;
        Ok(Self { board: blocked.into_iter().copied().try_fold(board, Board::block)?, breakdown })
    }

    /// The number of solutions on an empty board, for `n` up to the largest.
    pub(crate) fn total(n: u32) -> Self {
        Self { board: Board::empty(n), breakdown: Breakdown::None }
    }

    pub(crate) fn n(&self) -> u32 {
        self.board.n()
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    pub(crate) fn breakdown(&self) -> Breakdown {
        self.breakdown
    }

    pub(crate) fn is_unconstrained_total(&self) -> bool {
        self.breakdown == Breakdown::None && self.board.constraints().is_none()
    }

    pub(crate) fn published_total(&self) -> Option<Published> {
        Published::total(self.n()).filter(|_| self.board.constraints().is_none())
    }

    /// The symmetries that its plan uses. Journals depend on this.
    pub(crate) fn symmetry(&self) -> Symmetry {
        let blocked = self.board.blocked();
        let keeps = |image: &dyn Fn(Square) -> Square| {
            blocked.iter().all(|&square| blocked.binary_search(&image(square)).is_ok())
        };
        if !self.board.queens().is_empty()
            || !keeps(&|square| Square::new(square.row, self.n() - 1 - square.column))
        {
            Symmetry::None
        } else if self.breakdown == Breakdown::Branches(2)
            || !keeps(&|square| Square::new(square.column, square.row))
        {
            Symmetry::Mirror
        } else {
            Symmetry::All
        }
    }
}

/// A phrase for messages, which leaves N out.
impl fmt::Display for Question {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.breakdown {
            Breakdown::None => write!(out, "the total")?,
            Breakdown::Branches(1) => write!(out, "the branches of 1 row")?,
            Breakdown::Branches(rows) => write!(out, "the branches of {rows} rows")?,
            Breakdown::Squares => write!(out, "the squares")?,
        }
        let given = [("queens", self.board.queens()), ("blocked", self.board.blocked())];
        for (name, squares) in given.into_iter().filter(|(_, squares)| !squares.is_empty()) {
            write!(out, " ({name}: {})", Vec::from_iter(squares.iter().map(Square::to_string)).join(" "))?;
        }
        Ok(())
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Items {
    pairs: usize,
    /// The places of each class's members. The classes go by their first.
    classes: Vec<BTreeSet<usize>>,
}

impl Breakdown {
    /// What the mirror makes of an item: a row and a column, or for two rows their columns.
    fn mirrored(self, n: usize, [first, second]: [usize; 2]) -> [usize; 2] {
        [if self == Self::Branches(2) { n - 1 - first } else { first }, n - 1 - second]
    }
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
        Self { pairs: n * n, classes: BTreeSet::from_iter(wanted.map(class)).into_iter().collect() }
    }

    /// The same classes, for sums that are taken on the board's mirror image.
    pub(crate) fn mirrored(&self, question: &Question) -> Self {
        let (n, breakdown) = (question.n() as usize, question.breakdown());
        let image = |&place: &usize| {
            let [a, b] = breakdown.mirrored(n, [place / n, place % n]);
            a * n + b
        };
        Self {
            classes: self.classes.iter().map(|class| class.iter().map(image).collect()).collect(),
            ..*self
        }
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

/// Subtotals are kept in thirds, since a cell that ties three ways weighs 8 / 3.
pub(crate) const THIRDS: u128 = 3;

/// Weighted counts of solutions, in thirds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sums {
    pub(crate) total: u128,
    /// By [item](super::Items) within a route, and by class of items from a whole unit on. Any that lack are 0.
    pub(crate) items: Vec<u128>,
}

impl Sums {
    pub(crate) fn list(&self) -> impl Iterator<Item = u128> {
        once(self.total).chain(self.items.iter().copied())
    }

    /// The first two numbers in which the lists differ, or else the totals.
    pub(crate) fn first_difference(&self, other: &Self) -> [u128; 2] {
        self.list().zip(other.list()).map(<[_; 2]>::from).find(|[a, b]| a != b).unwrap_or([self.total; 2])
    }
}

impl From<u128> for Sums {
    fn from(total: u128) -> Self {
        Self { total, items: Vec::new() }
    }
}

impl AddAssign<&Self> for Sums {
    fn add_assign(&mut self, other: &Self) {
        self.total += other.total;
        self.items.resize(self.items.len().max(other.items.len()), 0);
        self.items.iter_mut().zip(&other.items).for_each(|(own, other)| *own += other);
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Answer {
    pub(crate) total: u128,
    pub(crate) branches: Vec<Branch>,
    pub(crate) squares: Vec<Vec<u128>>,
}

impl Question {
    /// The answer as a count that is compared with the published one, and says nothing yet of how it was made.
    pub(crate) fn count(&self, Answer { total, branches, squares }: Answer) -> Count {
        Count {
            verdict: Verdict::of(total, self.published_total()),
            branches,
            squares,
            queens: self.board().queens().to_vec(),
            blocked: self.board().blocked().to_vec(),
            ..Count::new(self.n(), total)
        }
    }

    /// From the sums of all a plan's units.
    pub(crate) fn answer_from(&self, sums: &Sums) -> Result<Answer, Inconsistency> {
        let solutions = Items::of(self)
            .solutions(sums)
            .ok_or_else(|| self.fault("hold a fraction of a solution".into()))?;
        self.answer(sums.total / THIRDS, &solutions)
    }

    /// From the `solutions` for each pair, by its [place](Items).
    pub(crate) fn answer(&self, total: u128, solutions: &[u128]) -> Result<Answer, Inconsistency> {
        let (n, mut answer) = (self.n() as usize, Answer { total, ..Answer::default() });
        let branch = |columns: &[usize], place: usize| Branch {
            columns: columns.iter().map(|&column| column as u8).collect(),
            count: solutions[place],
        };
        match self.breakdown() {
            Breakdown::None => {}
            Breakdown::Branches(1) => answer.branches.extend((0..n).map(|column| branch(&[column], column))),
            Breakdown::Branches(_) => {
                let safe = (0..n * n).filter(|place| (place / n).abs_diff(place % n) > 1);
                answer.branches.extend(safe.map(|place| branch(&[place / n, place % n], place)));
            }
            Breakdown::Squares => answer.squares.extend(solutions.chunks(n.max(1)).map(<[_]>::to_vec)),
        }
        self.check(&answer).map(|()| answer)
    }

    fn check(&self, Answer { total, branches, squares }: &Answer) -> Result<(), Inconsistency> {
        let must_be_total = |sum: u128, place: &dyn Fn() -> String| match sum == *total {
            true => Ok(()),
            false => Err(self.fault(format!("add up to {sum}{}, and the total is {total}", place()))),
        };
        let mut first_row = squares.first().cloned().unwrap_or_else(|| vec![0; self.n() as usize]);
        branches.iter().for_each(|branch| first_row[usize::from(branch.columns[0])] += branch.count);
        match self.breakdown() {
            Breakdown::None => return Ok(()),
            Breakdown::Branches(_) => must_be_total(first_row.iter().sum(), &String::new)?,
            Breakdown::Squares => (0..squares.len()).try_for_each(|line| {
                must_be_total(squares[line].iter().sum(), &|| format!(" in row {line}"))?;
                must_be_total(squares.iter().map(|row| row[line]).sum(), &|| format!(" in column {line}"))
            })?,
        }
        match first_row_counts(self.n()).filter(|_| self.board().constraints().is_none()) {
            Some(published) if published != first_row => {
                Err(self
                    .fault(format!("have {first_row:?} in the first row, where {published:?} is published")))
            }
            _ => Ok(()),
        }
    }

    fn fault(&self, finding: String) -> Inconsistency {
        Inconsistency { n: self.n(), finding: format!("{self} {finding}") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_check_can_fail_an_answer() {
        let ask = |breakdown| Question::new(&Board::empty(4), breakdown).unwrap();
        let fault =
            |breakdown, solutions: [u128; 16]| ask(breakdown).answer(2, &solutions).unwrap_err().to_string();
        let right = [0, 1, 1, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 1, 1, 0];
        assert_eq!(ask(Breakdown::Squares).answer(2, &right).unwrap().squares[1], [1, 0, 0, 1]);
        let moved = |from: usize, to: usize| {
            let mut wrong = right;
            wrong.swap(from, to);
            wrong
        };
        assert_eq!(
            fault(Breakdown::Squares, moved(7, 9)),
            "N=4: the squares add up to 1 in row 1, and the total is 2"
        );
        assert!(fault(Breakdown::Squares, moved(4, 5)).contains("1 in column 0"));
        assert!(fault(Breakdown::Branches(1), moved(0, 1)).contains("[0, 1, 1, 0] is published"));
        assert!(fault(Breakdown::Branches(2), right).contains("add up to 4"));
        let sums = Sums { total: 6, items: vec![0, 25, 0] };
        assert!(ask(Breakdown::Squares).answer_from(&sums).unwrap_err().to_string().contains("fraction"));
    }
}
