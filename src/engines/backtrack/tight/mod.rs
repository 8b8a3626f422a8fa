//! Backtracking from the tightest lines, for boards on which many squares are ruled out.
//!
//! A *line* is a row or a column, and is *tight* if it has few open squares. From the top down, a search meets a tight
//! line only when it comes to it, and again under every placement above. This search fills the line that has the fewest
//! open squares first, wherever it is. Each such choice costs as much as some 200 placements of a sweep, so sweeps take
//! over when the board is *loose*: few queens are left, and none is forced.
//!
//! `partial.rs` has the search, `subtrees.rs` counts by it on the workers, and `list.rs` lists by it. A listing
//! finishes its loose boards without sweeps, in `loose.rs`.

mod list;
mod loose;
mod partial;
mod subtrees;
#[cfg(test)]
mod tests;

pub(crate) use list::TightListing;
pub(crate) use partial::Order;
pub(crate) use subtrees::TightSubtrees;
