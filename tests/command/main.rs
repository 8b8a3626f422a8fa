//! The real binary, run as a user would.

mod count;
#[cfg(unix)]
mod interrupt;
mod journal;
mod list;
mod scale;
mod shell;
