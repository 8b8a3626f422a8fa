//! Where a count with no `--journal` saves itself, from what length, and what the user is told of it.

use std::path::PathBuf;
use std::time::Duration;

use super::failure::Outcome;
use super::messages;
use crate::counter::Counter;
use crate::puzzle::{Board, Count};

/// The time of one core from which a count is worth saving.
const WORTH_SAVING: Duration = Duration::from_secs(600);

/// In a list that has a long count, even short counts are saved, so that the list resumes at its unfinished board.
const WORTH_SAVING_IN_A_LONG_LIST: Duration = Duration::from_secs(1);

/// No machine is this many times slower than a count's cost says, so a shorter count never meets its time limit.
const SLOWEST_MACHINE: u32 = 20;

/// Every count from this N is long, and its cost takes time to work out.
const SURELY_LONG_N: u32 = 25;

/// Where counts save themselves, or `None` if the user has no home.
pub fn directory() -> Option<PathBuf> {
    Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("queencount"))
}

/// Whether `counter` would take long on the largest of these boards.
pub fn has_long_count(counter: &Counter, boards: &[Board]) -> Outcome<bool> {
    let Some(largest) = boards.iter().max_by_key(|board| board.n()) else { return Ok(false) };
    Ok(largest.n() >= SURELY_LONG_N || counter.modelled_time(largest)? > WORTH_SAVING)
}

/// The time of one core from which a count is saved.
pub fn shortest_saved(is_in_a_long_list: bool, time_limit: Option<Duration>) -> Duration {
    let shortest = if is_in_a_long_list { WORTH_SAVING_IN_A_LONG_LIST } else { WORTH_SAVING };
    time_limit.map_or(shortest, |limit| shortest.min(limit / SLOWEST_MACHINE))
}

/// Tells of work that was saved before, to a user who is about to begin afresh in a journal of their own.
pub fn point_to_saved_work(counter: &Counter, board: &Board) -> Outcome {
    let Some(directory) = directory() else { return Ok(()) };
    if let Some(path) = counter.journal_saved_in(directory, board)? {
        messages::say(format_args!(
            "an earlier run of this count is saved in {}: give that as --journal to go on with it",
            path.display()
        ));
    }
    Ok(())
}

/// Renames the automatic journals of `counts` as finished. Call this only once every result is printed, since until then the same
/// command may need them to resume.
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
