//! How one board is counted, as settled before any work is cut.

use std::sync::Arc;

use crate::checkerboard::join::{self, Join, SharedProbes};
use crate::checkerboard::plan::Layout;
use crate::checkerboard::routes::{Bytes, Finished, Piece, Purpose, Routes, Tuning, Worker};
use crate::error::Result;
use crate::schedule::Monitor;
use crate::simd::Backend;

pub(crate) struct Method {
    pub(crate) routes: Routes,
    pub(crate) tuning: Tuning,
}

impl Method {
    pub(crate) fn new(n: u32, layout: Layout, purpose: Purpose, tuning: Tuning) -> Self {
        Self { routes: Routes::choose(n, layout, purpose, &tuning), tuning }
    }

    /// With the measured tuning.
    pub(crate) fn standard(n: u32, purpose: Purpose) -> Self {
        Self::new(n, Layout::of(n), purpose, Tuning::for_board(n))
    }

    /// Makes each worker's join for one run.
    pub(crate) fn joins(
        &self,
        backend: Backend,
        shared: SharedProbes,
    ) -> impl Fn() -> Box<dyn Join> + Sync + use<> {
        let (tuning, shared) = (self.tuning.join, Arc::new(shared));
        move || join::new(backend, tuning, shared.clone())
    }

    pub(crate) fn bytes(&self, piece: &Piece) -> Bytes {
        self.routes.of(piece.split()).bytes(&Vec::from_iter(piece.bands.iter().map(|band| band.extent())))
    }

    /// The sum of all the piece's units, each of which goes to `finished` as soon as it is whole.
    pub(crate) fn sum(
        &self,
        piece: &Piece,
        join: &mut dyn Join,
        monitor: &Monitor,
        finished: &mut Finished,
    ) -> Result<u128> {
        let mut sum = 0;
        self.routes.of(piece.split()).sum(piece, &mut Worker { join, monitor }, &mut |subtotal| {
            sum += subtotal.thirds;
            finished(subtotal)
        })?;
        Ok(sum)
    }
}
