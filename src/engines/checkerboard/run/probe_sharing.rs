//! Chooses the lists of probes that are made once, for all workers.
//!
//! The bands of a split often probe with the same placements, so each worker would list those again for every task. To
//! keep them all would take too much memory. So the lists that are used most are shared, as far as the tuning's budget
//! goes. On large boards the budget is 0.

use std::sync::Arc;

use super::setup::RouteSetup;
use crate::engines::checkerboard::board::{Quarter, Role, Set};
use crate::engines::checkerboard::join::{ProbeUse, SharedProbes};
use crate::engines::checkerboard::plan::Plan;
use crate::engines::checkerboard::routes::Piece;

#[derive(Default)]
pub(super) struct ProbeSharing {
    pub(super) probes: SharedProbes,
    /// The quarters whose probes are listed before any piece is summed. Any others are listed when first needed.
    pub(super) listed_first: Vec<Quarter>,
    /// About how much memory the shared probes take once all are listed.
    pub(super) bytes: f64,
}

impl ProbeSharing {
    /// A count that `wants_all` units will need all the shared probes, so it lists them first.
    pub(super) fn of(plan: &Plan, setup: &RouteSetup, wants_all: bool, threads: usize) -> Self {
        let mut sharing = Self::default();
        let budget = setup.tuning.shared_probe_bytes;
        let shares_sieved = threads >= setup.tuning.threads_to_share_sieved_probes;
        let splits = plan.bands().chunk_by(|a, b| a.split == b.split).filter(|_| budget > 0.0);
        // A split's last band is its widest, and has the column sets of all the others.
        let mut widest = Vec::from_iter(splits.filter_map(<[_]>::last));
        // The wider that band, the more bands its split has, and the more often its probes are used.
        widest.sort_by_key(|band| std::cmp::Reverse(band.column_sets()));
        for band in widest {
            let route = setup.routes.of(band.split);
            let piece = Piece::of_units(plan, &Vec::from_iter(band.units.clone()));
            let whole = piece.only_band().whole(0);
            let units = &piece.only_band().units;
            for role in [Role::Cheap, Role::Costly] {
                let Some(probe_use) = route.probe_use(role) else { continue };
                if probe_use != ProbeUse::Unsieved && !shares_sieved {
                    continue;
                }
                let rows = units.iter().flat_map(|unit| &unit.by_leg[0]);
                let quarters = Vec::from_iter(rows.map(|&rows| whole.probe_quarter(role, rows)));
                let sets: Arc<[Set]> = whole.sets_of(quarters[0]).collect();
                let probes = band.split.typical_placements(quarters[0].rows.len()) * sets.len() as f64;
                let bytes_per_quarter = probes * SharedProbes::BYTES_PER_PROBE;
                let affordable = ((budget - sharing.bytes) / bytes_per_quarter) as usize;
                for &quarter in quarters.iter().take(affordable) {
                    sharing.probes.share(quarter, sets.clone(), probe_use);
                    if wants_all {
                        sharing.listed_first.push(quarter);
                    }
                    sharing.bytes += bytes_per_quarter;
                }
            }
        }
        sharing
    }
}
