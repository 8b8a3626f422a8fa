//! What can go wrong.

use std::io;
use std::path::{Path, PathBuf};

use crate::count::Count;
use crate::limits::{MAX_DRAWN, MAX_FILES, MAX_N, MAX_SUBTREES, MB};
use crate::method::Kernel;
use crate::square::Square;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a computation gave no answer.
///
/// ```
/// use queencount::{Error, InputError};
///
/// assert!(matches!(queencount::count(33), Err(Error::Input(InputError::BoardTooLarge(33)))));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request was refused before any work began.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A [`CancelToken`](crate::CancelToken) or a time limit ended the work. A journal holds what was done.
    #[error("stopped before the end")]
    Stopped,
    /// The count differs from a confirmed published one, so the processor, its memory or this crate is at fault.
    #[error("N={}: counted {}, which {}", .0.n, .0.total, .0.verdict)]
    Mismatch(Box<Count>),
    /// The counts for the branches or squares contradict the total or the published ones, so one of them is wrong.
    #[error("N={n}: {finding}")]
    #[non_exhaustive]
    Inconsistent {
        /// The size of the board.
        n: u32,
        /// What does not agree.
        finding: String,
    },
    /// These checks of [`Counter::selftest`](crate::Counter::selftest) or of a burn-in failed, a line each.
    #[error("the selftest failed:\n{0}")]
    Selftest(String),
    /// The system would not start the threads.
    #[error("cannot start the threads: {0}")]
    Threads(String),
    /// A journal could not be read or written.
    #[error("cannot {action} {}: {cause}", .path.display())]
    #[non_exhaustive]
    Io {
        /// What was tried, as a verb.
        action: &'static str,
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A running count's journal was changed so that the count cannot go on in it.
    #[error("{} {change} while it was being written, and cannot be restored: {cause}{}", .path.display(), saved_in(.saved))]
    #[non_exhaustive]
    JournalLost {
        /// The journal.
        path: PathBuf,
        /// What happened to it.
        change: String,
        /// Why it cannot be restored.
        cause: Box<Error>,
        /// A new file that holds the units which were still known, if there were any and it could be written.
        saved: Option<PathBuf>,
    },
    /// Journals give one unit different subtotals.
    #[error("{0}")]
    Disagreement(String),
    /// The sum of a count's units fails a check, so one of them is wrong.
    #[error("N={}: the units add up to {}{finding}", .count.n, .count.total)]
    #[non_exhaustive]
    WrongTotal {
        /// The sum.
        count: Box<Count>,
        /// What is wrong with it, as a phrase that follows it.
        finding: String,
    },
}

fn saved_in(saved: &Option<PathBuf>) -> String {
    saved.as_ref().map_or(String::new(), |path| format!(". Its units are saved in {}", path.display()))
}

impl Error {
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }
}

/// Why a request was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields are")]
pub enum InputError {
    #[error("N={0} is too large: N goes from 0 to {MAX_N}")]
    BoardTooLarge(u32),
    #[error("cannot use {threads} threads: give 1 to {most}")]
    ThreadCount { threads: usize, most: usize },
    #[error("this processor lacks the {} kernel; it has {}", .0, usable_kernels())]
    MissingKernel(Kernel),
    #[error("the rows {rows:#x} are wider than the board: N={n} has {n} rows, one for each bit")]
    RowsOffBoard { n: u32, rows: u64 },
    #[error("cannot report branches of {rows} row(s) at N={n}: give 1 or 2, and no more than N")]
    BranchRows { n: u32, rows: u32 },
    #[error("cannot split at {rows} rows: give {least} to {n}, the rows of the board{}", if *.least > 1 { ", as the branches have two" } else { "" })]
    SplitRows { n: u32, rows: u32, least: u32 },
    #[error(
        "splitting at {rows} rows makes more than {MAX_SUBTREES} tasks there or on the way: take fewer rows"
    )]
    TooManySubtrees { rows: u32 },
    #[error("{text:?} is no {kind}: give one of {choices}")]
    NoSuchName { text: String, kind: &'static str, choices: String },
    #[error("{0} cannot be combined with {1}")]
    Conflict(&'static str, &'static str),
    #[error("{0:?} is no square: write ROW,COL from 0 (as in 4,1) or a file and rank (as in b4)")]
    NoSquare(String),
    #[error("the square {square} is off the {n}x{n} board")]
    SquareOffBoard { n: u32, square: String },
    #[error("the queens on {} and {} attack each other", .queens[0].describe(*.n), .queens[1].describe(*.n))]
    QueensAttack { n: u32, queens: [Square; 2] },
    #[error("the square {} has a queen and is blocked too", .square.describe(*.n))]
    QueenOnBlock { n: u32, square: Square },
    #[error("{threads} thread(s) would need {} MB of memory, and {} MB is free", .needed / MB, .free / MB)]
    NotEnoughMemory { threads: usize, needed: u64, free: u64 },
    #[error("algebraic notation has letters for {MAX_FILES} columns, so it cannot express N={0}")]
    TooFewLetters(u32),
    #[error("there are more than {MAX_DRAWN} solutions, too many to draw on one sheet")]
    TooManyToDraw,
    #[error("cannot run {rounds} rounds: give 1 to {most}")]
    Rounds { rounds: u32, most: u32 },
    #[error("{0:?} is no shard: write I/K with I from 0 to K-1, as in 0/16")]
    NoShard(String),
    #[error("{} {fault}", .path.display())]
    Journal { path: PathBuf, fault: String },
    #[error("{} is in use by another process", .0.display())]
    JournalInUse(PathBuf),
    #[error("the journals hold no unit to audit")]
    NothingToAudit,
    #[error("the journals do not hold unit {unit}; this count's units are 0 to {}", .units - 1)]
    UnitNotHeld { unit: u32, units: u32 },
    #[error(
        "cannot pin the workers here: that needs Linux, its list of cores under /sys, and cores numbered below 1024"
    )]
    CannotPin,
    #[error(
        "a journal needs the checkerboard engine, which would take days or years on this board, where backtracking takes \
         about {seconds} s of one core or less: count without --journal, or add --engine checkerboard"
    )]
    SlowWithJournal { seconds: u64 },
    #[error("this count has no journal format {asked}: give {available}")]
    NoSuchFormat { asked: u32, available: String },
}

fn usable_kernels() -> String {
    Kernel::usable().iter().map(|kernel| kernel.name()).collect::<Vec<_>>().join(", ")
}

impl Count {
    /// Fails if it differs from a confirmed published count.
    pub(crate) fn checked(self) -> Result<Self> {
        if self.verdict.is_failure() { Err(Error::Mismatch(Box::new(self))) } else { Ok(self) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::published::{Published, Verdict};

    #[test]
    fn a_wrong_total_is_an_error_that_shows_both_numbers() {
        let wrong = Count { verdict: Verdict::of(91, Published::total(8)), ..Count::new(8, 91) };
        let message = wrong.checked().unwrap_err().to_string();
        assert_eq!(message, "N=8: counted 91, which differs from the published count 92");
    }
}
