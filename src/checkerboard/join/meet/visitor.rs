//! The meeting in which the caller is shown every pair that fits.

use crate::checkerboard::join::lists::Queens;

/// The most lanes in a block, probes in a batch, and pairs that are shown at once.
pub(crate) const BLOCK: usize = 512;
pub(crate) const BATCH: usize = 256;
pub(crate) const MAX_HITS: usize = 2 * BATCH * BLOCK / 64;

/// A placement's tag is the place of its column set in the tile.
pub(crate) trait Visitor {
    /// The lanes are a power of two, and at most 2¹⁵ probes will meet them.
    fn begin_block(&mut self, lanes: &[Queens]);

    /// Each hit is the number of lanes × a place in `probes` + a place in `lanes`.
    fn visit(&mut self, lanes: &[Queens], probes: &[Queens], hits: &[u32]);

    fn end_block(&mut self, lanes: &[Queens]);
}
