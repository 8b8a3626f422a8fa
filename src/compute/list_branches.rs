//! The solutions of each branch, with its count.
//!
//! A listing is in lexicographic order, so each branch's solutions come together. This only marks where one branch ends and the next
//! begins. A count comes after its solutions, so nothing is held back and nothing is searched twice.

use std::ops::ControlFlow;

use super::list::list_solutions;
use crate::engines::Settings;
use crate::error::Result;
use crate::puzzle::{Board, Branch, BranchStep, Solution};

/// Hands `take` the steps of the listing until it breaks. The branches are of one row, unless the options ask for two.
pub(crate) fn list_branches(
    settings: &Settings,
    board: &Board,
    take: impl FnMut(BranchStep) -> ControlFlow<()>,
) -> Result<()> {
    let asked = Settings { branch_rows: settings.branch_rows.or(Some(1)), ..settings.clone() };
    let mut marker =
        Marker { waiting: asked.question(board)?.branch_columns().into_iter(), open: None, take };
    let mut flow = ControlFlow::Continue(());
    list_solutions(&Settings { branch_rows: None, ..asked }, board, |solutions| {
        flow = marker.hand_on(solutions);
        flow
    })?;
    while flow.is_continue() && (marker.open.is_some() || marker.waiting.len() > 0) {
        flow = marker.next_branch();
    }
    Ok(())
}

/// Marks the branches in a listing.
struct Marker<F> {
    /// The branches that have not begun.
    waiting: std::vec::IntoIter<Vec<u8>>,
    /// The branch that has begun, with its solutions so far.
    open: Option<Branch>,
    take: F,
}

impl<F: FnMut(BranchStep) -> ControlFlow<()>> Marker<F> {
    /// Ends the open branch, if there is one, and begins the next, if there is one.
    fn next_branch(&mut self) -> ControlFlow<()> {
        if let Some(branch) = self.open.take() {
            (self.take)(BranchStep::End(&branch))?;
        }
        let Some(columns) = self.waiting.next() else { return ControlFlow::Continue(()) };
        let branch = self.open.insert(Branch { columns, count: 0 });
        (self.take)(BranchStep::Begin(&branch.columns))
    }

    fn hand_on(&mut self, mut solutions: &[Solution]) -> ControlFlow<()> {
        while let Some(first) = solutions.first() {
            let Some(branch) =
                self.open.as_mut().filter(|branch| first.columns().starts_with(&branch.columns))
            else {
                assert!(self.waiting.len() > 0, "every solution is of some branch");
                self.next_branch()?;
                continue;
            };
            let own;
            (own, solutions) = solutions.split_at(
                solutions.partition_point(|solution| solution.columns().starts_with(&branch.columns)),
            );
            branch.count += own.len() as u128;
            (self.take)(BranchStep::Solutions(own))?;
        }
        ControlFlow::Continue(())
    }
}
