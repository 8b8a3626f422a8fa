//! Tells the user how the work goes: a bar on a terminal, and a line a minute in a log.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::{human, messages};
use crate::counter::Counter;
use crate::workers::{Notice, Progress};

/// A shorter run shows nothing.
pub const LONG_RUN: Duration = Duration::from_secs(1);

/// After this long, the pace has settled enough to be put in a log.
const FIRST_LINE_AFTER: Duration = Duration::from_secs(2);
const LINE_EVERY: Duration = Duration::from_secs(60);
/// With more time left than this, a log gets its first line without waiting for [`LINE_EVERY`].
const WORTH_AN_EARLY_LINE: Duration = Duration::from_secs(30);
/// A run that will take longer than this gets the advice on how to make it resumable.
const WORTH_A_JOURNAL: Duration = Duration::from_secs(600);
const BAR_STEPS: u64 = 1000;

/// Follows one computation. Dropping it clears the bar.
pub struct Reporter(Arc<Mutex<Screen>>);

/// A reporter's state, which the counter's callbacks share.
struct Screen {
    /// What the messages call the work, such as "N=22".
    label: String,
    quiet: bool,
    has_terminal: bool,
    bar: Option<ProgressBar>,
    last_line_at: Option<Duration>,
    /// What to say, once, if the work turns out to be very long.
    advice: Option<String>,
    /// Where the count saves itself, once a notice has said so.
    journal: Option<PathBuf>,
}

impl Reporter {
    pub fn new(label: impl Display, quiet: bool) -> Self {
        Self(Arc::new(Mutex::new(Screen {
            label: label.to_string(),
            quiet,
            has_terminal: !ProgressDrawTarget::stderr().is_hidden(),
            bar: None,
            last_line_at: None,
            advice: None,
            journal: None,
        })))
    }

    pub fn set_advice(&self, advice: Option<String>) {
        lock(&self.0).advice = advice;
    }

    pub fn journal(&self) -> Option<PathBuf> {
        lock(&self.0).journal.clone()
    }

    /// Says something beside the bar.
    pub fn say(&self, message: impl Display) {
        lock(&self.0).say(message);
    }

    /// A counter that reports here.
    pub fn counter(&self) -> Counter {
        let for_notices = self.0.clone();
        let for_progress = self.0.clone();
        let counter = Counter::new().on_notice(move |notice| lock(&for_notices).notice(notice));
        if lock(&self.0).quiet {
            counter
        } else {
            counter.on_progress(move |progress| lock(&for_progress).show(progress))
        }
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        if let Some(bar) = lock(&self.0).bar.take() {
            bar.finish_and_clear();
        }
    }
}

fn lock(screen: &Mutex<Screen>) -> MutexGuard<'_, Screen> {
    screen.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Screen {
    fn say(&self, message: impl Display) {
        match &self.bar {
            Some(bar) => bar.suspend(|| messages::say(message)),
            None => messages::say(message),
        }
    }

    fn notice(&mut self, notice: &Notice) {
        match notice {
            Notice::Saving { path, .. } => {
                self.advice = None;
                self.journal = Some(path.clone());
                if !self.quiet {
                    self.say(format_args!("{}: {notice}", self.label));
                }
            }
            Notice::StudyTime { .. } if self.quiet => {}
            Notice::StudyTime { runs, time, .. } => {
                self.say(format_args!(
                    "the study's {} will take about {}",
                    human::several(*runs, "run"),
                    human::time(*time)
                ));
            }
            _ => self.say(format_args!("warning: {notice}")),
        }
    }

    fn show(&mut self, progress: &Progress) {
        let &Progress { fraction, elapsed, remaining, .. } = progress;
        if elapsed < LONG_RUN || fraction >= 1.0 {
            return;
        }
        let status = status(progress);
        if self.has_terminal {
            let bar = self.bar.get_or_insert_with(|| new_bar(&self.label));
            bar.set_position((fraction * BAR_STEPS as f64) as u64);
            bar.set_message(status);
        } else if is_line_due(progress, self.last_line_at) {
            self.last_line_at = Some(elapsed);
            self.say(format_args!("{}: after {}, {status}", self.label, human::time(elapsed)));
        }
        if elapsed >= FIRST_LINE_AFTER
            && remaining.is_some_and(|time| elapsed + time > WORTH_A_JOURNAL)
            && let Some(advice) = self.advice.take()
        {
            self.say(advice);
        }
    }
}

/// How far the work has come, in words.
pub fn status(progress: &Progress) -> String {
    let left = progress
        .remaining
        .map_or("measuring the pace".to_owned(), |time| format!("about {} left", human::time(time)));
    format!("{} done, {left}", human::percent(progress.fraction))
}

fn new_bar(label: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {msg:36}");
    ProgressBar::new(BAR_STEPS)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_prefix(label.to_owned())
}

fn is_line_due(progress: &Progress, last_line_at: Option<Duration>) -> bool {
    let is_early_line = last_line_at.is_none()
        && progress.elapsed >= FIRST_LINE_AFTER
        && progress.remaining > Some(WORTH_AN_EARLY_LINE);
    is_early_line || progress.elapsed >= last_line_at.unwrap_or_default() + LINE_EVERY
}
