//! A count with no `--journal`, which saves itself in the user's state directory if it is long.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::failure::Outcome;
use super::options::explain_split;
use super::progress::Reporter;
use super::{json, messages};
use crate::board::Board;
use crate::count::Count;
use crate::counter::Counter;
use crate::error::{Error, Result};
use crate::journal::{AutomaticJournal, JournalRun, Saving, automatic_name};
use crate::question::Breakdown;

/// A count that is still to be printed. One that fails its check is kept too, so that a report can show it.
pub struct Counted {
    pub count: Count,
    journal: Option<PathBuf>,
    run: Option<JournalRun>,
}

impl Counted {
    pub fn of(outcome: Result<Count>, board: &Board) -> Outcome<Self> {
        let count = match outcome {
            Err(Error::Mismatch(count)) => *count,
            count => count.map_err(|error| explain_split(error, board))?,
        };
        Ok(Self { count, journal: None, run: None })
    }

    pub fn as_json(&self, breakdown: Breakdown) -> Value {
        let units =
            self.run.as_ref().map(|run| json!({ "units": run.units, "units_computed": run.units_computed }));
        let count = json::of_plain_count(&self.count, breakdown);
        json::joined(count, units.unwrap_or_default())
    }

    /// For when the result is printed.
    pub fn remove_journal(&self) {
        if let Some(path) = self.journal.as_ref().filter(|_| !self.count.verdict.is_failure())
            && let Err(cause) = fs::remove_file(path)
            && path.exists()
        {
            messages::warn(format_args!("cannot remove {}: {cause}", path.display()));
        }
    }
}

fn directory() -> Option<PathBuf> {
    Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("queencount"))
}

/// For a count that is about to begin afresh in a journal that the user has named.
pub fn point_to_saved_work(counter: &Counter, board: &Board) {
    let saved = directory()
        .zip(counter.0.question(board).ok())
        .map(|(place, question)| place.join(automatic_name(&question)));
    if let Some(path) = saved.filter(|path| path.is_file()) {
        messages::say(format_args!(
            "an earlier run of this count is saved in {}: give that as --journal to go on with it",
            path.display()
        ));
    }
}

/// It also returns where the run is saved, and what it did.
pub fn count_saving(
    counter: &Counter,
    board: &Board,
    reporter: &Reporter,
    is_quiet: bool,
) -> (Outcome<Counted>, Option<(PathBuf, JournalRun)>) {
    // With no home there is no place for it, and the reporter's advice names another way.
    let Some(directory) = directory() else {
        return (Counted::of(counter.count_board(board), board), None);
    };
    let n = board.n();
    let tell = |saving: Saving| {
        reporter.set_advice(None);
        match saving {
            Saving::Fails(cause) => reporter.say(format_args!(
                "warning: {cause}. N={n} goes on without saving, so a stop would lose its work"
            )),
            Saving::Begins { .. } if is_quiet => {}
            Saving::Begins { path, units_done: 0, .. } => reporter.say(format_args!(
                "N={n} saves its work in {}: after a stop, the same command resumes",
                path.display()
            )),
            Saving::Begins { path, units_done, units } => reporter.say(format_args!(
                "N={n} resumes from {}, with {units_done} of {units} units done",
                path.display()
            )),
        }
    };
    let mut journal = AutomaticJournal::new(&directory, &tell);
    let outcome = journal.count(&counter.0, board);
    if let Some(path) = &journal.path
        && let Err(Error::Mismatch(_) | Error::WrongTotal { .. } | Error::Inconsistent { .. }) = outcome
    {
        let path = path.display();
        reporter.say(format_args!(
            "{path} is kept: `audit --all` on it finds the wrong units. Remove it to count afresh"
        ));
    }
    let AutomaticJournal { path, run, .. } = journal;
    let counted = Counted::of(outcome, board).map(|counted| Counted {
        journal: path.clone(),
        run: run.clone(),
        ..counted
    });
    (counted, path.zip(run))
}
