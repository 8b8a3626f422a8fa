//! An answer as lines of numbers, and as JSON.

use std::fmt;

use queencount::{Board, Branch, Breakdown, Square};
use serde_json::{Value, json};

#[derive(Clone, Copy)]
pub struct Answer<'a> {
    pub board: &'a Board,
    pub breakdown: Breakdown,
    pub total: u128,
    pub branches: &'a [Branch],
    pub squares: &'a [Vec<u128>],
}

impl fmt::Display for Answer<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Branch { columns, count, .. } in self.branches {
            columns.iter().try_for_each(|column| write!(out, "{column} "))?;
            writeln!(out, "{count}")?;
        }
        for row in self.squares {
            writeln!(out, "{}", Vec::from_iter(row.iter().map(u128::to_string)).join(" "))?;
        }
        write!(out, "{}{}", if self.breakdown == Breakdown::None { "" } else { "total " }, self.total)
    }
}

impl Answer<'_> {
    /// The fields that the breakdown and the board add to a total's.
    pub fn as_json(&self) -> Value {
        let mut fields = json!({});
        if matches!(self.breakdown, Breakdown::Branches(_)) {
            let branch =
                |branch: &Branch| json!({ "columns": branch.columns, "count": branch.count.to_string() });
            fields["branches"] = self.branches.iter().map(branch).collect();
        }
        if self.breakdown == Breakdown::Squares {
            fields["squares"] =
                self.squares.iter().map(|row| Value::from_iter(row.iter().map(u128::to_string))).collect();
        }
        for (name, squares) in [("queens", self.board.queens()), ("blocked", self.board.blocked())] {
            if !squares.is_empty() {
                fields[name] = squares.iter().map(|&Square { row, column }| json!([row, column])).collect();
            }
        }
        fields
    }
}
