//! What several routes are built from.

pub(super) mod bytes;
pub(super) mod cost;
pub(super) mod stepwise;
