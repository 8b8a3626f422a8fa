//! The founding design on one page, with nothing but rayon: `cargo run --release --example subtrees -- 12 2`.
//!
//! Each placement of queens on the first rows is a *branch*. The searches below two branches share nothing, so any thread can take any
//! branch, and the results are merged at the end. The backtracking engine does the same, but on vectors, and only for half of the
//! branches, since the other half are their mirror images.

use rayon::prelude::*;

/// The queens on the first rows, and the squares of the next row that they attack, with a bit for each column.
#[derive(Clone, Default)]
struct Position {
    queens: Vec<u8>,
    columns: u32,
    /// The diagonals that go one column to the right with each row down.
    rightward: u32,
    leftward: u32,
}

/// What the search below one placement of the first rows has found.
pub struct Branch {
    /// The columns of the queens on those rows.
    pub columns: Vec<u8>,
    /// How many solutions begin so.
    pub count: u64,
    /// Each of them, as the column of each row's queen, if they were kept.
    pub solutions: Vec<Vec<u8>>,
}

/// Calls `found` for each way to add queens to `position` until it has `rows`, in lexicographic order.
fn search(n: u32, rows: usize, position: &mut Position, found: &mut impl FnMut(&Position)) {
    if position.queens.len() == rows {
        return found(position);
    }
    let Position { columns, rightward, leftward, .. } = *position;
    let mut safe = (u32::MAX >> (32 - n)) & !(columns | rightward | leftward);
    while safe != 0 {
        let column = safe.trailing_zeros();
        let queen = 1 << column;
        safe ^= queen;
        position.queens.push(column as u8);
        position.columns = columns | queen;
        position.rightward = (rightward | queen) << 1;
        position.leftward = (leftward | queen) >> 1;
        search(n, rows, position, found);
        position.queens.pop();
    }
}

/// The branches of an `n` × `n` board that is split after this many `rows`, in order. N is from 1 to 32.
pub fn solve(n: u32, rows: usize, keeps_solutions: bool) -> Vec<Branch> {
    // 1. List the placements of the first rows.
    let mut starts = Vec::new();
    search(n, rows, &mut Position::default(), &mut |start| starts.push(start.clone()));

    // 2. Search below each of them, on all threads.
    let branches = starts.into_par_iter().map(|mut start| {
        let mut branch = Branch { columns: start.queens.clone(), count: 0, solutions: Vec::new() };
        search(n, n as usize, &mut start, &mut |solution| {
            branch.count += 1;
            if keeps_solutions {
                branch.solutions.push(solution.queens.clone());
            }
        });
        branch
    });

    // 3. Merge. Rayon keeps the branches in order, whichever thread finishes first.
    branches.collect()
}

/// Prints each branch's count and first solution, and then the total.
pub fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument =
        |place, default| std::env::args().nth(place).map_or(Ok(default), |text| text.parse::<u32>());
    let n = argument(1, 8)?;
    let rows = argument(2, 1)?;
    if !(1..=14).contains(&n) || !(1..=n.min(2)).contains(&rows) {
        return Err("give N from 1 to 14, since every solution is kept, and then 1 or 2 rows".into());
    }
    let branches = solve(n, rows as usize, true);
    for Branch { columns, count, solutions } in &branches {
        let first = solutions.first().map_or(String::new(), |first| format!(", from {first:?}"));
        println!("{columns:?}: {count}{first}");
    }
    println!("total {}", branches.iter().map(|branch| branch.count).sum::<u64>());
    Ok(())
}
