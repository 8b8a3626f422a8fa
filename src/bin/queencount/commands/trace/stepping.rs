//! `queencount trace --step`.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use crossterm::event::{self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::{cursor, execute, terminal};
use queencount::{CancelToken, Error, Event, Step, Trace};

use super::frame::frame;
use crate::failure::{Failure, Outcome};
use crate::signals;

const KEYS: &str = "space or right: forward   b or left: back   s: next solution   q: quit";

/// How often it looks for a signal while it waits, and for a key while it searches.
const PATIENCE: Duration = Duration::from_millis(50);
const STEPS_BETWEEN_LOOKS: u64 = 1 << 14;

/// Keys come one by one, and frames go to a screen of their own, until this is dropped.
struct Screen;

impl Screen {
    fn enter() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let screen = Self;
        execute!(io::stdout(), terminal::EnterAlternateScreen, cursor::Hide).map(|()| screen)
    }

    fn show(&self, text: &str) -> io::Result<()> {
        execute!(io::stdout(), terminal::Clear(terminal::ClearType::All), cursor::MoveTo(0, 0))?;
        write!(io::stdout(), "{}", text.replace('\n', "\r\n")).and_then(|()| io::stdout().flush())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // If these fail, the terminal is gone.
        let _ = execute!(io::stdout(), cursor::Show, terminal::LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

/// Where the search stands.
struct Place {
    trace: Trace,
    step: Step,
    number: u64,
    limit: u64,
    solutions: u64,
}

impl Place {
    /// Returns whether there was a next step.
    fn forward(&mut self) -> bool {
        let Some(step) = (self.number < self.limit).then(|| self.trace.next()).flatten() else {
            return false;
        };
        self.solutions += u64::from(step.event == Event::Solution);
        (self.step, self.number) = (step, self.number + 1);
        true
    }

    fn back(&mut self) {
        let Some(step) = self.trace.step_back() else { return };
        self.solutions -= u64::from(self.step.event == Event::Solution);
        (self.step, self.number) = (step, self.number - 1);
    }

    /// Any key or signal breaks off a long search. Returns whether there may be more steps.
    fn on_to_a_solution(&mut self, token: &CancelToken) -> io::Result<bool> {
        while self.forward() {
            let looks = self.number.is_multiple_of(STEPS_BETWEEN_LOOKS);
            if self.step.event == Event::Solution
                || looks && (token.is_cancelled() || event::poll(Duration::ZERO)?)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Goes no further than step `limit`.
pub fn run(n: u32, limit: u64) -> Outcome {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Err(Failure::input(
            "--step needs a terminal for its keys and its screen, and not a pipe or a file: leave it out to print the steps",
        ));
    }
    let (mut trace, token) = (Trace::new(n)?, signals::token_for_every_signal()?);
    let Some(step) = trace.next().filter(|_| limit > 0) else { return Ok(()) };
    let place = Place { solutions: (step.event == Event::Solution).into(), trace, step, number: 1, limit };
    match Screen::enter().and_then(|screen| follow_keys(&screen, n, place, &token)) {
        _ if token.is_cancelled() => Err(Error::Stopped.into()),
        outcome => outcome.map_err(|cause| Failure::io("use", "the terminal", cause)),
    }
}

fn follow_keys(screen: &Screen, n: u32, mut place: Place, token: &CancelToken) -> io::Result<()> {
    let mut goes_on = true;
    loop {
        let ending = if goes_on { "" } else { "there is no further step\n" };
        screen.show(&format!("{}\n{ending}{KEYS}", frame(n, place.number, &place.step, place.solutions)))?;
        while !event::poll(PATIENCE)? {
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
            // In raw mode it sends no signal.
            (KeyCode::Char('c'), true) => token.cancel(),
            (KeyCode::Char('d'), true) | (KeyCode::Char('q' | 'Q') | KeyCode::Esc, false) => return Ok(()),
            (KeyCode::Char(' ' | 'f' | 'n') | KeyCode::Right | KeyCode::Down | KeyCode::Enter, false)
            | (KeyCode::Char('j'), true) => goes_on = place.forward(),
            (KeyCode::Char('b' | 'p') | KeyCode::Left | KeyCode::Up | KeyCode::Backspace, false) => {
                place.back()
            }
            (KeyCode::Char('s'), false) => goes_on = place.on_to_a_solution(token)?,
            _ => {}
        }
        if token.is_cancelled() {
            return Ok(());
        }
    }
}
