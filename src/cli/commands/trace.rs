//! `queencount trace`: shows the backtracking search, as printed frames, as lines of JSON, or a key at a time.
//!
//! A *frame* is the text of one step: what happened, the stack of queens, and the board.

use std::io;
use std::io::{IsTerminal, Write};
use std::time::Duration;

use clap::Args;
use console::{Term, style};
use crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::{cursor, event, execute, terminal};
use serde::Serialize;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::output::{print, stdout_failure};
use crate::cli::{signals, values};
use crate::engines::backtrack::{Event, Step, Trace};
use crate::error::Error;
use crate::puzzle::Square;
use crate::workers::CancelToken;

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
pub struct TraceArgs {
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

impl TraceArgs {
    pub fn run(&self) -> Outcome {
        if self.step {
            return step_through(self.n, self.limit.map_or(u64::MAX, |limit| limit as u64));
        }
        let terminal = Term::stdout();
        let mut solutions = 0;
        let mut lines_to_clear = 0;
        let is_animated = self.delay.is_some() && terminal.is_term() && !console::is_dumb();
        for (number, step) in (1..).zip(Trace::new(self.n)?.take(self.limit.unwrap_or(usize::MAX))) {
            solutions += u64::from(step.event == Event::Solution);
            if let Some(delay) = self.delay
                && number > 1
            {
                std::thread::sleep(delay);
            }
            if self.json {
                let line = serde_json::to_string(&self.as_json(number, &step))
                    .expect("a step has only names as keys");
                print(line)?;
                continue;
            }
            let frame = frame(self.n, number, &step, solutions);
            if is_animated {
                terminal.clear_last_lines(lines_to_clear).map_err(stdout_failure)?;
                lines_to_clear = height_on(&terminal, &frame).unwrap_or(0);
            }
            print(frame)?;
        }
        Ok(())
    }

    fn as_json(&self, number: u64, step: &Step) -> StepJson {
        let (event, row, column) = match step.event {
            Event::Place(square) => ("place", Some(square.row), Some(square.column)),
            Event::DeadEnd { row } => ("dead_end", Some(row), None),
            Event::TakeBack(square) => ("take_back", Some(square.row), Some(square.column)),
            _ => ("solution", None, None),
        };
        let attacks =
            |row| Vec::from_iter((0..self.n).map(|column| step.attackers(Square::new(row, column))));
        StepJson {
            step: number,
            event,
            row,
            column,
            stack: step.stack.iter().map(|queen| queen.column).collect(),
            attacks: (0..self.n).map(attacks).collect(),
        }
    }
}

#[derive(Serialize)]
struct StepJson {
    step: u64,
    event: &'static str,
    row: Option<u32>,
    column: Option<u32>,
    stack: Vec<u32>,
    /// For each square, how many queens attack it.
    attacks: Vec<Vec<usize>>,
}

/// The lines that a printed frame takes, if the terminal can show it whole.
fn height_on(terminal: &Term, frame: &str) -> Option<usize> {
    let (height, width) = terminal.size();
    let lines =
        frame.split('\n').map(|line| console::measure_text_width(line).max(1).div_ceil(width.max(1).into()));
    Some(lines.sum()).filter(|&lines| lines < height.into())
}

/// The text of step `number`, which ends with a line break.
fn frame(n: u32, number: u64, step: &Step, solutions: u64) -> String {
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

/// A square as a frame shows it: a queen, or the number of its attackers.
fn drawn(step: &Step, square: Square) -> console::StyledObject<String> {
    let attackers = step.attackers(square);
    let queen = style("Q".to_owned()).bold();
    let number = style(attackers.to_string());
    match step.event {
        Event::Place(placed) if placed == square => queen.reverse(),
        Event::TakeBack(taken) if taken == square => number.yellow().reverse(),
        Event::DeadEnd { row } if row == square.row => number.red(),
        _ if step.stack.contains(&square) => queen,
        _ if attackers == 0 => number.green(),
        _ => number.dim(),
    }
}

const KEYS: &str = "space or right: forward   b or left: back   s: next solution   q: quit";

/// How often `--step` looks for a signal while it waits for a key.
const SIGNAL_POLL_TIME: Duration = Duration::from_millis(50);
/// How often `--step` looks for a key or a signal while it searches for the next solution.
const STEPS_BETWEEN_POLLS: u64 = 1 << 14;

/// A guard for raw mode: until it is dropped, keys come one by one, and frames go to a screen of their own.
struct Terminal;

impl Terminal {
    fn enter() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        // The guard is made first, so that a failure below leaves raw mode again.
        let screen = Self;
        execute!(io::stdout(), terminal::EnterAlternateScreen, cursor::Hide)?;
        Ok(screen)
    }

    fn show(&self, text: &str) -> io::Result<()> {
        execute!(io::stdout(), terminal::Clear(terminal::ClearType::All), cursor::MoveTo(0, 0))?;
        write!(io::stdout(), "{}", text.replace('\n', "\r\n"))?;
        io::stdout().flush()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // If restoring the terminal fails, the terminal is gone.
        let _ = execute!(io::stdout(), cursor::Show, terminal::LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

/// Where the search stands.
struct Position {
    trace: Trace,
    step: Step,
    number: u64,
    limit: u64,
    solutions: u64,
}

impl Position {
    /// Takes the next step, and returns whether there was one.
    fn forward(&mut self) -> bool {
        if self.number >= self.limit {
            return false;
        }
        let Some(step) = self.trace.next() else { return false };
        self.solutions += u64::from(step.event == Event::Solution);
        self.step = step;
        self.number += 1;
        true
    }

    fn back(&mut self) {
        let Some(step) = self.trace.step_back() else { return };
        self.solutions -= u64::from(self.step.event == Event::Solution);
        self.step = step;
        self.number -= 1;
    }

    /// Goes on to the next solution, unless a key or a signal breaks the search off. Returns whether there may be more steps.
    fn on_to_a_solution(&mut self, token: &CancelToken) -> io::Result<bool> {
        while self.forward() {
            let is_poll_due = self.number.is_multiple_of(STEPS_BETWEEN_POLLS);
            if self.step.event == Event::Solution
                || is_poll_due && (token.is_cancelled() || event::poll(Duration::ZERO)?)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Runs `--step`, and goes no further than step `limit`.
fn step_through(n: u32, limit: u64) -> Outcome {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Err(Failure::input(
            "--step needs a terminal for its keys and its screen, and not a pipe or a file: leave it out to print the steps",
        ));
    }
    let mut trace = Trace::new(n)?;
    let token = signals::token_for_every_signal()?;
    let Some(step) = trace.next().filter(|_| limit > 0) else { return Ok(()) };
    let position =
        Position { solutions: (step.event == Event::Solution).into(), trace, step, number: 1, limit };
    match Terminal::enter().and_then(|screen| follow_keys(&screen, n, position, &token)) {
        _ if token.is_cancelled() => Err(Error::Stopped.into()),
        outcome => outcome.map_err(|cause| Failure::io("use", "the terminal", cause)),
    }
}

fn follow_keys(screen: &Terminal, n: u32, mut position: Position, token: &CancelToken) -> io::Result<()> {
    let mut goes_on = true;
    loop {
        let ending = if goes_on { "" } else { "there is no further step\n" };
        screen.show(&format!(
            "{}\n{ending}{KEYS}",
            frame(n, position.number, &position.step, position.solutions)
        ))?;
        while !event::poll(SIGNAL_POLL_TIME)? {
            if token.is_cancelled() {
                return Ok(());
            }
        }
        let event::Event::Key(KeyEvent { code, modifiers, kind: KeyEventKind::Press, .. }) = event::read()?
        else {
            continue;
        };
        goes_on = true;
        match (code, modifiers.contains(KeyModifiers::CONTROL)) {
            // In raw mode, Ctrl-C sends no signal.
            (KeyCode::Char('c'), true) => token.cancel(),
            (KeyCode::Char('d'), true) | (KeyCode::Char('q' | 'Q') | KeyCode::Esc, false) => return Ok(()),
            // Enter may arrive as a line feed, which is Ctrl-J.
            (KeyCode::Char(' ' | 'f' | 'n') | KeyCode::Right | KeyCode::Down | KeyCode::Enter, false)
            | (KeyCode::Char('j'), true) => goes_on = position.forward(),
            (KeyCode::Char('b' | 'p') | KeyCode::Left | KeyCode::Up | KeyCode::Backspace, false) => {
                position.back()
            }
            (KeyCode::Char('s'), false) => goes_on = position.on_to_a_solution(token)?,
            _ => {}
        }
        if token.is_cancelled() {
            return Ok(());
        }
    }
}
