//! Where a count with no `--journal` saves itself, from what length, and what the user is told of it.

use std::path::PathBuf;
use std::time::Duration;

use super::messages;
use crate::engines::seconds_of_question;
use crate::journal::Files;
use crate::puzzle::Count;
use crate::puzzle::Question;

/// The time of one core from which a count is worth saving.
const LONG: Duration = Duration::from_secs(600);

/// The same in a list that has a long count, so that the list resumes at its unfinished board.
const BEFORE_A_LONG_ONE: Duration = Duration::from_secs(1);

/// No machine is this many times slower than a count's cost says, so a shorter count never meets its time limit.
const SLOWEST_MACHINE: u32 = 20;

/// Every count from this N is long, and its cost takes time to work out.
const SURELY_LONG_N: u32 = 25;

/// There is none where the user has no home.
pub fn directory() -> Option<PathBuf> {
    Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("queencount"))
}

/// The time of one core from which a count of one command's `questions` is saved.
pub fn shortest_saved(questions: &[Question], time_limit: Option<Duration>) -> Duration {
    let is_long = |question: &Question| {
        question.n() >= SURELY_LONG_N || seconds_of_question(question) > LONG.as_secs_f64()
    };
    let largest = questions.iter().max_by_key(|question| question.n());
    let shortest = if questions.len() > 1 && largest.is_some_and(is_long) { BEFORE_A_LONG_ONE } else { LONG };
    time_limit.map_or(shortest, |limit| shortest.min(limit / SLOWEST_MACHINE))
}

/// For a count that is about to begin afresh in a journal that the user has named.
pub fn point_to_saved_work(question: &Question) {
    if let Some(path) =
        directory().and_then(|directory| Files::of(&directory, question).begun().into_iter().next())
    {
        messages::say(format_args!(
            "an earlier run of this count is saved in {}: give that as --journal to go on with it",
            path.display()
        ));
    }
}

/// For when the whole command has printed its results.
pub fn put_journals_away<'a>(counts: impl IntoIterator<Item = &'a Count>, is_quiet: bool) {
    for count in counts {
        match count.put_journal_away() {
            Ok(Some(path)) if !is_quiet => messages::say(format_args!(
                "N={}: the finished journal is kept as {}, which `queencount audit` can check",
                count.n,
                path.display()
            )),
            Ok(_) => {}
            Err(error) => messages::warn(error),
        }
    }
}
