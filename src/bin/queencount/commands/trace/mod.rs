//! `queencount trace`.

mod frame;
mod stepping;

use std::time::Duration;

use clap::Args;
use console::Term;
use queencount::{Event, Square, Step};
use serde_json::{Value, json};

use crate::failure::Outcome;
use crate::output::{print, stdout_failure};
use crate::values;

/// Show the backtracking search step by step
///
/// Each step shows the stack of placed rows and the board. Q is a queen, and a number says how many queens
/// attack its square, so only a 0 is safe. Colour follows NO_COLOR.
#[derive(Args)]
#[command(after_help = "\
Examples:
  queencount trace 4                  Print the whole search
  queencount trace 6 --delay 300ms    Animate it
  queencount trace 8 --step           Go through it a key at a time
  queencount trace 8 --limit 20 --json")]
pub struct Trace {
    /// The size of the board, from 0 to 32
    #[arg(value_parser = values::size, allow_negative_numbers = true)]
    n: u32,
    /// Stop after K steps
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<usize>,
    /// Wait this long between steps, such as 300ms, and on a terminal draw each over the last
    #[arg(long, value_name = "TIME", value_parser = values::time)]
    delay: Option<Duration>,
    /// Wait for a key: space or right for forward, b or left for back, s for the next solution, and q to quit
    #[arg(long, conflicts_with_all = ["delay", "json"])]
    step: bool,
    /// Print each step as a line of JSON
    #[arg(long)]
    json: bool,
}

impl Trace {
    pub fn run(&self) -> Outcome {
        if self.step {
            return stepping::run(self.n, self.limit.map_or(u64::MAX, |limit| limit as u64));
        }
        let (terminal, mut solutions, mut drawn_over) = (Term::stdout(), 0, 0);
        let is_animated = self.delay.is_some() && terminal.is_term() && !console::is_dumb();
        for (number, step) in
            (1..).zip(queencount::Trace::new(self.n)?.take(self.limit.unwrap_or(usize::MAX)))
        {
            solutions += u64::from(step.event == Event::Solution);
            self.delay.filter(|_| number > 1).inspect(|&delay| std::thread::sleep(delay));
            if self.json {
                print(self.as_json(number, &step))?;
                continue;
            }
            let frame = frame::frame(self.n, number, &step, solutions);
            if is_animated {
                terminal.clear_last_lines(drawn_over).map_err(stdout_failure)?;
                drawn_over = height_on(&terminal, &frame).unwrap_or(0);
            }
            print(frame)?;
        }
        Ok(())
    }

    fn as_json(&self, number: u64, step: &Step) -> Value {
        let (event, row, column) = match step.event {
            Event::Place(square) => ("place", Some(square.row), Some(square.column)),
            Event::DeadEnd { row } => ("dead_end", Some(row), None),
            Event::TakeBack(square) => ("take_back", Some(square.row), Some(square.column)),
            _ => ("solution", None, None),
        };
        let attacks =
            |row| Vec::from_iter((0..self.n).map(|column| step.attackers(Square::new(row, column))));
        json!({
            "step": number,
            "event": event,
            "row": row,
            "column": column,
            "stack": Vec::from_iter(step.stack.iter().map(|queen| queen.column)),
            "attacks": Vec::from_iter((0..self.n).map(attacks)),
        })
    }
}

/// The lines that a printed frame takes, if the terminal can show it whole.
fn height_on(terminal: &Term, frame: &str) -> Option<usize> {
    let (height, width) = terminal.size();
    let lines =
        frame.split('\n').map(|line| console::measure_text_width(line).max(1).div_ceil(width.max(1).into()));
    Some(lines.sum()).filter(|&lines| lines < height.into())
}
