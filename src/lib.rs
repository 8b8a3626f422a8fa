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
//! | break a count down | [`Counter::branches`], [`Counter::squares`] |
//! | follow or stop the work | [`Counter::on_progress`], [`CancelToken`] |
//! | get the solutions | [`Board::solutions`], [`Counter::list`] |
//! | print, parse and check them | [`Solution`], [`SolutionWriter`], [`SolutionChecker`], [`Collection`] |
//! | read a board | [`Board::read`] |
//! | watch the search | [`Trace`] |
//! | study scaling | [`Counter::scale`], [`Counter::scale_series`], [`Ratio`] |
//! | plan, resume, spread and prove a long count | [`Counter::estimate`], [`Journal`], [`Ledger`], [`Audit`] |

mod backtrack;
mod bits;
mod board;
mod checkerboard;
mod counter;
mod counting;
mod data;
mod error;
mod journal;
mod kernel;
mod limits;
mod lines;
mod notation;
mod notice;
mod question;
mod scaling;
mod schedule;
mod simd;
mod solution;
mod system;
mod trace;

pub use board::Board;
pub use counter::Counter;
pub use counting::{Check, Estimate, Solutions, Term, count};
pub use data::{
    Branch, Classes, Count, Disagreement, Doubt, Engine, JournalChange, JournalFault, Published, Shard,
    Square, Total, Verdict,
};
pub use error::{Error, InputError, Result};
pub use journal::{Audit, AuditReport, Journal, JournalRun, Ledger, Source, Unfinished, UnitCheck};
pub use kernel::Kernel;
pub use limits::{MAX_CHECKED_N, MAX_DRAWN, MAX_N, MAX_THREADS, VERSION};
pub use notation::{Collection, Gaps, Notation, ParseError, Reading, Shape, SolutionChecker, SolutionWriter};
pub use notice::Notice;
pub use question::Breakdown;
pub use scaling::{Amdahl, Projection, Ratio, Sample, Scaling, ScalingRow, Series, Study, TimedRun};
pub use schedule::{Activity, CancelToken, Progress, Stint};
pub use solution::{Flaw, Solution};
pub use system::{Cache, Machine};
pub use trace::{Event, Step, Trace};
