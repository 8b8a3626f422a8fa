//! The answer to a question, and the checks that its branches or squares must pass.

use super::asked::{Breakdown, Question};
use super::items::Items;
use super::sums::{Sums, THIRDS};
use crate::puzzle::published::{Verdict, first_row_counts};
use crate::puzzle::result::{Branch, Count};

/// The counts for the branches or squares contradict the total or the published ones.
#[derive(Debug, thiserror::Error)]
#[error("N={n}: {finding}")]
pub(crate) struct Inconsistency {
    pub(crate) n: u32,
    pub(crate) finding: String,
}

/// Numbers of whole solutions. The branches and the squares are empty unless the question asks for them.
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

    /// The columns of each branch that is asked for, in lexicographic order. These are the same on every board of a size, so
    /// a branch that given queens or blocked squares rule out is among them.
    pub(crate) fn branch_columns(&self) -> Vec<Vec<u8>> {
        let columns = || 0..self.n() as u8;
        match self.breakdown() {
            Breakdown::Branches(1) => columns().map(|column| vec![column]).collect(),
            Breakdown::Branches(_) => {
                let pairs = columns().flat_map(|first| columns().map(move |second| vec![first, second]));
                pairs.filter(|pair| pair[0].abs_diff(pair[1]) > 1).collect()
            }
            Breakdown::None | Breakdown::Squares => Vec::new(),
        }
    }

    /// The checked answer, from the sums of all a plan's units.
    pub(crate) fn answer_from(&self, sums: &Sums) -> Result<Answer, Inconsistency> {
        let solutions = Items::of(self)
            .solutions(sums)
            .filter(|_| sums.total.is_multiple_of(THIRDS))
            .ok_or_else(|| self.fault("hold a fraction of a solution".into()))?;
        self.answer(sums.total / THIRDS, &solutions)
    }

    /// The checked answer, from the `solutions` for each pair, by its [place](Items).
    pub(crate) fn answer(&self, total: u128, solutions: &[u128]) -> Result<Answer, Inconsistency> {
        let n = self.n() as usize;
        let mut answer = Answer { total, ..Answer::default() };
        let branch = |columns: Vec<u8>| {
            let place = columns.iter().fold(0, |place, &column| place * n + usize::from(column));
            Branch { columns, count: solutions[place] }
        };
        match self.breakdown() {
            Breakdown::None => {}
            Breakdown::Branches(_) => answer.branches.extend(self.branch_columns().into_iter().map(branch)),
            Breakdown::Squares => answer.squares.extend(solutions.chunks(n.max(1)).map(<[_]>::to_vec)),
        }
        self.check(&answer)?;
        Ok(answer)
    }

    /// A solution has one queen in each row and each column, so the counts along any such line add up to the total. The
    /// first row's counts must also be the published ones, where there are any.
    fn check(&self, Answer { total, branches, squares }: &Answer) -> Result<(), Inconsistency> {
        let must_be_total = |sum: u128, place: &dyn Fn() -> String| match sum == *total {
            true => Ok(()),
            false => Err(self.fault(format!("add up to {sum}{}, and the total is {total}", place()))),
        };
        let mut first_row = squares.first().cloned().unwrap_or_else(|| vec![0; self.n() as usize]);
        for branch in branches {
            first_row[usize::from(branch.columns[0])] += branch.count;
        }
        match self.breakdown() {
            Breakdown::None => return Ok(()),
            Breakdown::Branches(_) => must_be_total(first_row.iter().sum(), &String::new)?,
            Breakdown::Squares => {
                for line in 0..squares.len() {
                    must_be_total(squares[line].iter().sum(), &|| format!(" in row {line}"))?;
                    must_be_total(squares.iter().map(|row| row[line]).sum(), &|| {
                        format!(" in column {line}")
                    })?;
                }
            }
        }
        match first_row_counts(self.n()).filter(|_| self.board().constraints().is_none()) {
            Some(published) if published != first_row => {
                let finding =
                    format!("have {first_row:?} in the first row, where {published:?} is published");
                Err(self.fault(finding))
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
    use crate::puzzle::Board;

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
