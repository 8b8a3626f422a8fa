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
//! | get the solutions | [`Board::solutions`], [`Counter::list`], [`Counter::list_branches`] |
//! | print, parse and check them | [`Solution`], [`SolutionWriter`], [`SolutionChecker`], [`Collection`] |
//! | read a board | [`Board::read`] |
//! | watch the search | [`Trace`] |
//! | study scaling | [`Counter::scale`], [`Counter::scale_series`], [`Ratio`] |
//! | score and test a machine | [`Counter::score`], [`Counter::selftest`], [`Counter::burn_in`] |
//! | plan, resume, spread and prove a long count | [`Counter::estimate`], [`Counter::save_in`], [`Journal`], [`Ledger`], [`Audit`] |
//!
//! With the `serde` feature, results and studies are serde types, in the form of the command's JSON. Options such as
//! [`Engine`] and [`Kernel`] parse from the names that its flags take.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod compute;
mod counter;
mod engines;
mod error;
mod journal;
mod notation;
mod puzzle;
mod scaling;
mod simd;
mod system;
mod workers;

pub use compute::{Estimate, ProfiledCount};
pub use counter::{Counter, count};
pub use engines::backtrack::{BranchCost, Event, Profile, Step, Trace};
pub use error::{Error, InputError, Result};
pub use journal::{Audit, AuditReport, Audited, FinishedUnit, Journal, Ledger, Shard, UnitCheck};
pub use notation::{Collection, Notation, ParseError, Reading, Shape, SolutionChecker, SolutionWriter};
pub use puzzle::limits::MAX_N;
pub use puzzle::{
    Board, Branch, BranchStep, Classes, Count, Engine, Flaw, Published, Solution, Square, Verdict,
};
pub use scaling::{Projection, Ratio, Scaling, ScalingRow, Score, Series, Study, TimedRun};
pub use simd::Kernel;
pub use system::Machine;
pub use workers::{CancelToken, Notice, Progress};
