//! How are cells cut to fit in memory? Into tiles, which are rectangles of them.

pub(crate) mod bound;
pub(crate) mod image;
mod rectangle;
mod tiling;

pub(crate) use rectangle::{LastColumns, Sides, Tile};
pub(crate) use tiling::Tiling;
