//! Settles how one board is counted, before any task is made: the tuning, and the route of each split.
//!
//! The measured tuning is that of a count, in which many steps share lanes and probes. An audit or a lone term cannot
//! share as much, so its tuning is adjusted here, before the routes are built with it.

use crate::engines::checkerboard::join::{NewJoin, SharedProbes, joins};
use crate::engines::checkerboard::plan::Layout;
use crate::engines::checkerboard::routes::{Footprint, Piece, Purpose, Route, Routes, Tuning};
use crate::puzzle::Question;
use crate::simd::DetectedKernel;

/// The routes of a board's splits, with the tuning and the purpose that they were chosen for.
pub(crate) struct RouteSetup {
    pub(crate) routes: Routes,
    pub(crate) tuning: Tuning,
    pub(super) purpose: Purpose,
}

impl RouteSetup {
    pub(crate) fn new(question: &Question, layout: Layout, purpose: Purpose, tuning: Tuning) -> Self {
        let tuning = match purpose {
            Purpose::Count => tuning,
            // An audit's pieces differ in the order of their column sets, so their probes differ too.
            Purpose::Audit => Tuning { shared_probe_bytes: 0.0, ..tuning },
            // No lanes serve enough steps to be worth sharing.
            Purpose::Term | Purpose::Plain => Tuning { shares_lanes: false, ..tuning },
        };
        Self { routes: Routes::choose(question, layout, purpose, &tuning), tuning, purpose }
    }

    /// The setup with the measured tuning, which only tests replace.
    pub(crate) fn standard(question: &Question, layout: Layout, purpose: Purpose) -> Self {
        Self::new(question, layout, purpose, Tuning::for_board(question.n()))
    }

    /// What makes each worker's join.
    pub(crate) fn joins(&self, kernel: DetectedKernel, shared: SharedProbes) -> NewJoin {
        joins(kernel, self.tuning.join, shared)
    }

    pub(crate) fn route(&self, piece: &Piece) -> &dyn Route {
        self.routes.of(piece.split())
    }

    /// The most memory that a worker and its team need for a piece.
    pub(crate) fn bytes(&self, piece: &Piece) -> Footprint {
        let extents = Vec::from_iter(piece.bands.iter().map(|band| band.extent()));
        self.route(piece).bytes(&extents)
    }
}
