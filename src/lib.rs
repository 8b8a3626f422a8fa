//! Counts the solutions of the N-Queens problem exactly, on every core and the widest vectors.
//!
//! ```
//! assert_eq!(queencount::count(8)?, 92);
//! # Ok::<(), queencount::Error>(())
//! ```
//!
//! A [`Counter`] holds the options, and starts everything that runs on several threads. Rows and columns
//! count from 0, and row 0 is the top row. The library never prints and never touches rayon's global pool.
//!
//! | to | use |
//! |---|---|
//! | count, with options | [`Counter::count`], [`Counter::count_board`], [`Counter::term`] |
//! | follow or stop the work | [`Counter::on_progress`], [`CancelToken`] |
//! | get the solutions | [`Board::solutions`], [`Counter::list`] |
//! | print, parse and check them | [`Solution`], [`SolutionWriter`], [`SolutionReader`] |
//! | watch the search | [`Trace`] |
//! | study scaling | [`Counter::scale`] |
//! | plan, resume, spread and prove a long count | [`Counter::estimate`], [`Journal`], [`Ledger`], [`Audit`] |

mod backtrack;
mod bits;
mod board;
mod checkerboard;
mod count;
mod counter;
mod error;
mod estimate;
mod job;
mod journal;
mod kernel;
mod lines;
mod list;
mod machine;
mod memory;
mod notation;
mod notice;
mod published;
mod scaling;
mod schedule;
mod selftest;
mod simd;
mod solution;
mod term;
mod trace;
mod unique;

pub use board::{Board, Square};
pub use count::{Branch, Count, count};
pub use counter::{Counter, Engine};
pub use error::{Error, InputError, Result};
pub use estimate::Estimate;
pub use journal::{
    Audit, AuditReport, Disagreement, Journal, JournalFault, JournalRun, Ledger, Shard, Total, Unfinished,
    UnitCheck,
};
pub use kernel::Kernel;
pub use list::Solutions;
pub use machine::Machine;
pub use notation::{Entry, MAX_DRAWN, Notation, ParseError, SolutionReader, SolutionWriter};
pub use notice::Notice;
pub use published::{Published, Verdict};
pub use scaling::{Amdahl, Projection, Scaling, ScalingRow, Study, TimedRun};
pub use schedule::{CancelToken, Progress};
pub use selftest::Check;
pub use solution::{Flaw, Solution};
pub use term::Term;
pub use trace::{Event, Step, Trace};
pub use unique::Classes;

/// The largest board.
pub const MAX_N: u32 = 32;

/// The most threads that a computation takes.
pub const MAX_THREADS: usize = 4096;

/// The version of this crate.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
