//! How one board is counted, as settled before any work is cut.

use crate::checkerboard::join::{self, NewJoin, SharedProbes};
use crate::checkerboard::plan::Layout;
use crate::checkerboard::routes::{Footprint, Piece, Purpose, Route, Routes, Tuning};
use crate::question::Question;
use crate::simd::Backend;

pub(crate) struct Method {
    pub(crate) routes: Routes,
    pub(crate) tuning: Tuning,
}

impl Method {
    pub(crate) fn new(question: &Question, layout: Layout, purpose: Purpose, tuning: Tuning) -> Self {
        // Only a count's lanes serve enough steps.
        let tuning = Tuning { shares_lanes: tuning.shares_lanes && purpose == Purpose::Count, ..tuning };
        Self { routes: Routes::choose(question, layout, purpose, &tuning), tuning }
    }

    /// With the measured tuning.
    pub(crate) fn standard(question: &Question, layout: Layout, purpose: Purpose) -> Self {
        Self::new(question, layout, purpose, Tuning::for_board(question.n()))
    }

    pub(crate) fn joins(&self, backend: Backend, shared: SharedProbes) -> NewJoin {
        join::joins(backend, self.tuning.join, shared)
    }

    pub(crate) fn route(&self, piece: &Piece) -> &dyn Route {
        self.routes.of(piece.split())
    }

    pub(crate) fn bytes(&self, piece: &Piece) -> Footprint {
        self.route(piece).bytes(&Vec::from_iter(piece.bands.iter().map(|band| band.extent())))
    }
}
