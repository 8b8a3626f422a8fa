//! A colour's count for each cell of a tile, and the sums of their products.

mod fold;
mod integer;
mod table;
mod weights;

pub(crate) use fold::Links;
pub(crate) use integer::MAX_TALLIED_ROWS;
pub(super) use integer::{Integer, Width, in_width};
pub(crate) use table::{Cells, STRETCH, Table};
pub(crate) use weights::{Weighted, can_mix_ties};
