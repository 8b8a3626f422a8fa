//! Backtracking from the tightest lines, for boards on which many squares are ruled out.
//!
//! From the top down, a search meets a tight row or column only when it comes to it, and again under every placement above. This
//! one fills the row or column that has the fewest open squares. Each such choice costs as much as some hundred placements
//! of the vector search, which therefore takes over when few queens are left and none is forced.

mod list;
mod partial;
mod subtrees;
#[cfg(test)]
mod tests;

pub(crate) use list::TightListing;
pub(crate) use partial::Order;
pub(crate) use subtrees::TightSubtrees;
