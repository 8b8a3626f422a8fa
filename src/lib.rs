//! Counts the solutions of the N-Queens problem exactly, on every core and the widest vectors.
//!
//! ```
//! assert_eq!(queencount::count(8)?, 92);
//! # Ok::<(), queencount::Error>(())
//! ```
//!
//! A [`Counter`] holds the options, and starts everything that runs on several threads. Rows and columns
//! count from 0, and row 0 is the top row. The library never prints and never touches rayon's global pool.

mod backtrack;
mod bits;
mod board;
mod checkerboard;
mod count;
mod counter;
mod error;
mod job;
mod kernel;
mod machine;
mod memory;
mod notice;
mod published;
mod schedule;
mod selftest;
mod simd;
mod solution;
mod term;

pub use board::{Board, Square};
pub use count::{Branch, Count, count};
pub use counter::{Counter, Engine};
pub use error::{Error, InputError, Result};
pub use kernel::Kernel;
pub use machine::Machine;
pub use notice::Notice;
pub use published::{Published, Verdict};
pub use schedule::{CancelToken, Progress};
pub use selftest::Check;
pub use solution::{Flaw, Solution};
pub use term::Term;

/// The largest board.
pub const MAX_N: u32 = 32;

/// The most threads that a computation takes.
pub const MAX_THREADS: usize = 4096;

/// The version of this crate.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
