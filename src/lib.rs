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
//! | score and test a machine | [`Counter::score`], [`Counter::selftest`], [`Counter::burn_in`] |
//! | plan, resume, spread and prove a long count | [`Counter::estimate`], [`Counter::save_in`], [`Journal`], [`Ledger`], [`Audit`] |
//!
//! With the `serde` feature, results and studies are serde types, in the form of the command's JSON. Options such as
//! [`Engine`] and [`Kernel`] parse from the names that its flags take.
#![cfg_attr(not(feature = "cli"), allow(unused, reason = "some of it serves only the command"))]

mod backtrack;
mod bits;
mod board;
mod checkerboard;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod count;
mod counter;
mod counting;
mod error;
mod job;
mod journal;
mod limits;
mod lines;
mod method;
mod names;
mod notation;
mod notice;
mod published;
mod question;
mod scaling;
mod schedule;
#[cfg(feature = "serde")]
mod serial;
mod settings;
mod simd;
mod solution;
mod square;
mod system;
mod trace;

pub use board::Board;
pub use count::{Branch, Classes, Count};
pub use counter::{Counter, count};
pub use counting::Estimate;
pub use error::{Error, InputError, Result};
pub use journal::{Audit, AuditReport, Journal, Ledger, Shard, UnitCheck};
pub use limits::MAX_N;
pub use method::{Engine, Kernel};
pub use notation::{Collection, Notation, ParseError, Reading, Shape, SolutionChecker, SolutionWriter};
pub use notice::Notice;
pub use published::{Published, Verdict};
pub use scaling::{Projection, Ratio, Scaling, ScalingRow, Score, Series, Study, TimedRun};
pub use schedule::{CancelToken, Progress};
pub use solution::{Flaw, Solution};
pub use square::Square;
pub use system::Machine;
pub use trace::{Event, Step, Trace};
