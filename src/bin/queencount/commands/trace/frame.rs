//! One step of the search, drawn.

use console::style;
use queencount::{Event, Square, Step};

/// It ends with a line break.
pub fn frame(n: u32, number: u64, step: &Step, solutions: u64) -> String {
    let event = match step.event {
        Event::Place(Square { row, column }) => style(format!("place a queen in row {row}, column {column}")),
        Event::DeadEnd { row } => style(format!("dead end: every square of row {row} is attacked")).red(),
        Event::TakeBack(Square { row, column }) => {
            style(format!("take back the queen in row {row}, column {column}")).yellow()
        }
        _ => style(format!("solution {solutions}")).green().bold(),
    };
    let stack = Vec::from_iter(step.stack.iter().map(Square::to_string)).join(" ");
    let row = |row: u32| {
        let squares = (0..n).map(|column| format!(" {}", drawn(step, Square::new(row, column))));
        format!("{}{}\n", style(format!("{row:>3} |")).dim(), squares.collect::<String>())
    };
    let stack = if stack.is_empty() { "empty" } else { &stack };
    format!("step {number}: {event}\nstack: {stack}\n{}", (0..n).map(row).collect::<String>())
}

fn drawn(step: &Step, square: Square) -> console::StyledObject<String> {
    let attackers = step.attackers(square);
    let (queen, number) = (style("Q".to_owned()).bold(), style(attackers.to_string()));
    match step.event {
        Event::Place(placed) if placed == square => queen.reverse(),
        Event::TakeBack(taken) if taken == square => number.yellow().reverse(),
        Event::DeadEnd { row } if row == square.row => number.red(),
        _ if step.stack.contains(&square) => queen,
        _ if attackers == 0 => number.green(),
        _ => number.dim(),
    }
}
