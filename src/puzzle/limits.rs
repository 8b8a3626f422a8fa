//! The stated limits, and the version.

/// The largest board.
pub const MAX_N: u32 = 32;

/// The largest board whose solutions can be checked.
pub(crate) const MAX_CHECKED_N: u32 = 1_000_000;

/// The most threads that a computation takes.
pub(crate) const MAX_THREADS: usize = 4096;

/// The version of this crate.
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The most boards on one SVG sheet.
pub(crate) const MAX_DRAWN: usize = 1000;

/// The most columns that letters can name. Chess calls the columns *files*.
pub(crate) const MAX_FILES: u32 = 26;

/// The most subtrees that a search is cut into: 70 MB of them, each far slower to search than to claim.
pub(crate) const MAX_SUBTREES: usize = 2_000_000;

/// The newest journal format.
pub(crate) const FORMAT: u64 = 2;

/// A megabyte, in bytes.
pub(crate) const MB: u64 = 1_000_000;
