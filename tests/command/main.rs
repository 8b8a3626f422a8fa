//! The real binary, run as a user would.

mod audit;
#[cfg(unix)]
mod changed;
mod compare;
mod count;
mod forge;
mod formats;
#[cfg(unix)]
mod interrupt;
mod journal;
mod list;
#[cfg(target_os = "linux")]
mod memory;
mod overwrite;
mod questions;
mod reading;
#[cfg(unix)]
mod running;
#[cfg(target_os = "linux")]
mod saving;
mod scale;
mod shell;
#[cfg(target_os = "linux")]
mod stepping;
mod watching;
