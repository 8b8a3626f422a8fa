//! A quarter's placements, stored a bit each and sorted into groups that share diagonals.

mod blocks;
mod grouping;
mod groups;
mod maker;
mod slots;
mod ungrouped;

pub(super) use blocks::{Block, Lanes, Span};
pub(super) use groups::{Content, Group};
pub(super) use maker::LaneMaker;
pub(super) use slots::Slots;
