//! How are cells cut to fit in memory? Into tiles, which are rectangles of them.

pub(crate) mod bound;
pub(crate) mod image;
mod rectangle;

pub(crate) use bound::Bound;
pub(crate) use image::{Outline, Rectangle};
pub(crate) use rectangle::{LastColumns, Sides, Tile, Tiling};
