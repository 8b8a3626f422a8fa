//! The real binary, run as a user would.

mod audit;
#[cfg(unix)]
mod changed;
mod compare;
mod count;
mod forge;
#[cfg(unix)]
mod interrupt;
mod journal;
mod list;
mod overwrite;
mod questions;
#[cfg(unix)]
mod running;
mod scale;
mod shell;
