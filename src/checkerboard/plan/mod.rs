//! Which cells stand for the whole board under its eight symmetries, with what weights, and in which units?
//!
//! Journals depend on everything here, so it is mathematics alone, reads no tuning, and must never change.
//! `docs/journal-format.md` gives the definition in full.

mod format_1;
mod layout;
mod ranking;

pub(crate) use format_1::{Band, Plan, THIRDS, UnitId};
pub(crate) use layout::Layout;
