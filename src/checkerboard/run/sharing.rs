//! Picks the probes that a count's workers share.

use std::sync::Arc;

use super::method::Method;
use crate::checkerboard::board::{Quarter, Role, Set};
use crate::checkerboard::join::{ProbeUse, SharedProbes};
use crate::checkerboard::plan::Plan;
use crate::checkerboard::routes::Piece;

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
    pub(super) fn of(plan: &Plan, method: &Method, wants_all: bool) -> Self {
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
                let is_shared =
                    |&probe_use: &_| probe_use == ProbeUse::Unsieved || method.tuning.shares_sieved_probes;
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
