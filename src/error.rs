//! What can go wrong.

use std::io;
use std::path::{Path, PathBuf};

pub use crate::puzzle::InputError;
use crate::puzzle::{Count, Inconsistency};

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
    /// Checks of [`Counter::selftest`](crate::Counter::selftest) or of a burn-in failed. The text has a line for each.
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
        /// What happened to the journal.
        change: String,
        /// Why the journal cannot be restored.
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
        /// What is wrong with the sum, as a phrase that can follow the number.
        finding: String,
    },
}

impl From<Inconsistency> for Error {
    fn from(Inconsistency { n, finding }: Inconsistency) -> Self {
        Self::Inconsistent { n, finding }
    }
}

fn saved_in(saved: &Option<PathBuf>) -> String {
    saved.as_ref().map_or(String::new(), |path| format!(". Its units are saved in {}", path.display()))
}

impl Error {
    /// For `map_err`: adds to the system's error what was tried, and on which file.
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.to_owned(), cause }
    }
}

impl Count {
    /// Fails if the total differs from a confirmed published count.
    pub(crate) fn checked(self) -> Result<Self> {
        if self.verdict.is_failure() { Err(Error::Mismatch(Box::new(self))) } else { Ok(self) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{Published, Verdict};

    #[test]
    fn a_wrong_total_is_an_error_that_shows_both_numbers() {
        let wrong = Count { verdict: Verdict::of(91, Published::total(8)), ..Count::new(8, 91) };
        let message = wrong.checked().unwrap_err().to_string();
        assert_eq!(message, "N=8: counted 91, which differs from the published count 92");
    }
}
