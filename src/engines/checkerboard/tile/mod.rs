//! How are cells cut to fit in memory? Into tiles, which are rectangles of them.
//!
//! | file | its question |
//! |---|---|
//! | `geometry.rs` | What is a tile, and which quarters count its cells? |
//! | `tiling.rs` | How is a large rectangle of cells cut into tiles? |
//! | `bound.rs` | Which of a tile's cells are provably empty? |
//! | `image.rs` | Which of its cells give a colour the same count? |

pub(crate) mod bound;
mod geometry;
pub(crate) mod image;
mod tiling;

pub(crate) use bound::Bound;
pub(crate) use geometry::{LastColumns, Sides, Tile};
pub(crate) use image::{Outline, Region};
pub(crate) use tiling::Tiling;
