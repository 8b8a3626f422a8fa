//! What several routes are built from.

pub(super) mod bundling;
pub(super) mod bytes;
pub(super) mod cost;
pub(super) mod kept;
pub(super) mod stepwise;
pub(super) mod timing;
