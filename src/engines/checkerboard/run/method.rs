//! How one board is counted, as settled before any work is cut: its routes, and the probes that its workers share.

use std::sync::Arc;

use crate::engines::checkerboard::board::{Quarter, Role, Set};
use crate::engines::checkerboard::join::{NewJoin, ProbeUse, SharedProbes, joins};
use crate::engines::checkerboard::plan::{Layout, Plan};
use crate::engines::checkerboard::routes::{Footprint, Piece, Purpose, Route, Routes, Tuning};
use crate::puzzle::Question;
use crate::simd::DetectedKernel;

pub(crate) struct Method {
    pub(crate) routes: Routes,
    pub(crate) tuning: Tuning,
    pub(super) purpose: Purpose,
}

impl Method {
    pub(crate) fn new(question: &Question, layout: Layout, purpose: Purpose, tuning: Tuning) -> Self {
        let tuning = match purpose {
            Purpose::Count => tuning,
            // Its pieces differ in the order of their column sets.
            Purpose::Audit => Tuning { shared_probe_bytes: 0.0, ..tuning },
            // No lanes serve enough steps.
            Purpose::Term | Purpose::Plain => Tuning { shares_lanes: false, ..tuning },
        };
        Self { routes: Routes::choose(question, layout, purpose, &tuning), tuning, purpose }
    }

    /// With the measured tuning.
    pub(crate) fn standard(question: &Question, layout: Layout, purpose: Purpose) -> Self {
        Self::new(question, layout, purpose, Tuning::for_board(question.n()))
    }

    pub(crate) fn joins(&self, kernel: DetectedKernel, shared: SharedProbes) -> NewJoin {
        joins(kernel, self.tuning.join, shared)
    }

    pub(crate) fn route(&self, piece: &Piece) -> &dyn Route {
        self.routes.of(piece.split())
    }

    pub(crate) fn bytes(&self, piece: &Piece) -> Footprint {
        self.route(piece).bytes(&Vec::from_iter(piece.bands.iter().map(|band| band.extent())))
    }
}

#[derive(Default)]
pub(super) struct Sharing {
    pub(super) probes: SharedProbes,
    /// Those that are listed before any piece is summed. Any others are listed when they are first needed.
    pub(super) listed_first: Vec<Quarter>,
    /// About what they take once all are made.
    pub(super) bytes: f64,
}

impl Sharing {
    /// A count that `wants_all` units will need them all.
    pub(super) fn of(plan: &Plan, method: &Method, wants_all: bool, threads: usize) -> Self {
        let (mut sharing, budget) = (Self::default(), method.tuning.shared_probe_bytes);
        let splits = plan.bands().chunk_by(|a, b| a.split == b.split).filter(|_| budget > 0.0);
        let mut widest = Vec::from_iter(splits.filter_map(<[_]>::last));
        // The more bands a split has, the more often its probes are used.
        widest.sort_by_key(|band| std::cmp::Reverse(band.column_sets()));
        for band in widest {
            let (route, piece) =
                (method.routes.of(band.split), Piece::of_units(plan, &Vec::from_iter(band.units.clone())));
            let (whole, units) = (piece.only_band().whole(0), &piece.only_band().units);
            for role in [Role::Cheap, Role::Costly] {
                let is_shared = |&probe_use: &_| {
                    probe_use == ProbeUse::Unsieved || threads >= method.tuning.threads_to_share_sieved_probes
                };
                let Some(probe_use) = route.probe_use(role).filter(is_shared) else { continue };
                let rows = units.iter().flat_map(|unit| &unit.by_leg[0]);
                let quarters = Vec::from_iter(rows.map(|&rows| whole.probe_quarter(role, rows)));
                let sets: Arc<[Set]> = whole.sets_of(quarters[0]).collect();
                let probes = band.split.typical_placements(quarters[0].rows.len()) * sets.len() as f64;
                let each = probes * SharedProbes::BYTES_PER_PROBE;
                for &quarter in quarters.iter().take(((budget - sharing.bytes) / each) as usize) {
                    sharing.probes.share(quarter, sets.clone(), probe_use);
                    sharing.listed_first.extend(wants_all.then_some(quarter));
                    sharing.bytes += each;
                }
            }
        }
        sharing
    }
}
