//! Each branch's count and solutions, against the one-page example.

#[path = "../../examples/subtrees.rs"]
#[expect(dead_code, reason = "the example's `main` is not called")]
mod example;

use std::ops::ControlFlow;

use queencount::{Board, BranchStep, Counter, Engine, Square};

type Listed = Vec<(Vec<u8>, u128, Vec<Vec<u8>>)>;

fn listed(counter: &Counter, board: &Board) -> Listed {
    let mut branches = Listed::new();
    let take = |step: BranchStep| {
        match step {
            BranchStep::Begin(columns) => branches.push((columns.to_vec(), u128::MAX, Vec::new())),
            BranchStep::Solutions(more) => {
                branches.last_mut().unwrap().2.extend(more.iter().map(|one| one.columns().to_vec()))
            }
            BranchStep::End(branch) => {
                let open = branches.last_mut().unwrap();
                assert_eq!(open.0, branch.columns);
                open.1 = branch.count;
            }
        }
        ControlFlow::Continue(())
    };
    counter.list_branches(board, take).unwrap();
    branches
}

#[test]
fn the_engine_and_the_example_give_each_branch_the_same_count_and_solutions() {
    // Another test needs the global pool to be untouched.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    for n in 1..=11 {
        for rows in 1..=n.min(2) {
            let expected = pool.install(|| example::solve(n, rows as usize, true)).into_iter();
            let expected = Listed::from_iter(
                expected.map(|branch| (branch.columns, branch.count.into(), branch.solutions)),
            );
            for threads in [1, 3, 16] {
                let counter = Counter::new().threads(threads).branches(rows).engine(Engine::Backtrack);
                assert_eq!(listed(&counter, &Board::new(n).unwrap()), expected, "N={n}, {rows} rows");
                let counted = counter
                    .count(n)
                    .unwrap()
                    .branches
                    .into_iter()
                    .map(|branch| (branch.columns, branch.count));
                assert!(counted.eq(expected.iter().map(|(columns, count, _)| (columns.clone(), *count))));
            }
        }
    }
}

#[test]
fn a_branch_that_the_board_rules_out_is_listed_with_no_solution() {
    let board = Board::new(8).unwrap().queen(Square::new(0, 3)).unwrap().block(Square::new(7, 4)).unwrap();
    for rows in [1, 2] {
        let counter = Counter::new().branches(rows);
        let counted = counter
            .count_board(&board)
            .unwrap()
            .branches
            .into_iter()
            .map(|branch| (branch.columns, branch.count));
        let branches = listed(&counter, &board);
        assert!(counted.eq(branches.iter().map(|(columns, count, _)| (columns.clone(), *count))));
        assert!(
            branches
                .into_iter()
                .flat_map(|branch| branch.2)
                .eq(board.solutions().map(|one| one.columns().to_vec()))
        );
    }
}

#[test]
fn nothing_follows_a_break() {
    for last in 1..20 {
        let mut steps = 0;
        let take = |_: BranchStep| {
            steps += 1;
            if steps < last { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        Counter::new().branches(2).list_branches(&Board::new(6).unwrap(), take).unwrap();
        assert_eq!(steps, last);
    }
}
