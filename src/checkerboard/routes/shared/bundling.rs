//! When neighbouring bands may make their costly lanes together, and meet each list of probes once.

use super::bytes;
use crate::checkerboard::board::{Role, Split};
use crate::checkerboard::join::MAX_BUNDLED;
use crate::checkerboard::plan::{Band, Layout};
use crate::checkerboard::routes::piece::Extent;
use crate::checkerboard::routes::tuning::Tuning;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bundling {
    most_bands: usize,
    most_lanes: f64,
}

impl Bundling {
    pub(crate) fn of(split: Split, layout: Layout, tuning: &Tuning) -> Self {
        // The bands of a turned split differ in their probe rows.
        let most_bands = if layout.is_turned(split) { 1 } else { tuning.bundled_bands.min(MAX_BUNDLED) };
        Self { most_bands, most_lanes: tuning.bundled_lanes }
    }

    pub(crate) fn allows(self, bands: &[Band]) -> bool {
        let widest = &bands[bands.len() - 1];
        let lanes = bytes::lanes(widest.split, Role::Costly, Extent::of(widest).sides);
        bands.len() <= self.most_bands && bands.len() as f64 * lanes <= self.most_lanes
    }
}
