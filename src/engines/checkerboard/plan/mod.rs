//! Which cells stand for the whole board under its symmetries, with what weights, and in which units?
//!
//! Journals depend on everything here, so it is mathematics alone, reads no tuning, and must never change.
//! `docs/journal-format.md` gives the definition in full.

mod bands;
mod cells;
mod layout;
mod mirror;
mod outer;
mod ranking;
mod rectangle;

pub(crate) use bands::{Band, Plan, UnitId};
pub(crate) use layout::{Format, Layout};
