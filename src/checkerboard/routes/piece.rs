//! The cells that a route is given to sum.

use crate::checkerboard::board::{ColumnSet, Forbidden, Parity, ProbeRows, Role, Set, Split};
use crate::checkerboard::plan::{Band, Plan, UnitId};
use crate::checkerboard::tile::{Sides, Tile};

/// The cells of one task: of one band, or of a bundle that its route allowed.
#[derive(Clone)]
pub(crate) struct Piece {
    /// They have equally many units, and each one's column sets start the next one's.
    pub(crate) bands: Vec<BandPiece>,
}

#[derive(Clone)]
pub(crate) struct BandPiece {
    pub(crate) n: u32,
    pub(crate) lane_parity: Parity,
    /// Each leg's rows of `lane_parity`.
    pub(crate) legs: Vec<Set>,
    pub(crate) columns: [Vec<ColumnSet>; 2],
    pub(crate) forbidden: Forbidden,
    pub(crate) units: Vec<UnitRows>,
}

#[derive(Clone)]
pub(crate) struct UnitRows {
    pub(crate) id: UnitId,
    pub(crate) by_leg: Vec<Vec<ProbeRows>>,
}

/// The size of a band, which is all that its cost and memory depend on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub(crate) sides: Sides,
    pub(crate) legs: usize,
}

impl Extent {
    pub(crate) fn of(band: &Band) -> Self {
        // With lanes on the even rows, a colour's lanes stand on the columns of its own parity.
        let sets = |role| band.column_sets()[band.split.colour(role) as usize];
        Self { sides: Sides { lanes: sets(Role::Costly), probes: sets(Role::Cheap) }, legs: band.legs() }
    }
}

impl Piece {
    /// The `units` are in rising order. Those of one band share their columns.
    pub(crate) fn of_units(plan: &Plan, units: &[UnitId]) -> Self {
        let of_band = |units: &[UnitId]| {
            let band = plan.band_of(units[0]);
            BandPiece {
                n: plan.n(),
                lane_parity: Parity::Even,
                legs: plan.even_rows(band),
                columns: plan.columns(band, units[0]),
                forbidden: plan.forbidden(),
                units: units.iter().map(|&id| UnitRows { id, by_leg: plan.odd_rows(band, id) }).collect(),
            }
        };
        Self { bands: units.chunk_by(|&a, &b| b < plan.band_of(a).units.end).map(of_band).collect() }
    }

    pub(crate) fn split(&self) -> Split {
        self.bands[0].whole(0).split()
    }

    /// For a route that takes no bundles.
    pub(crate) fn only_band(&self) -> &BandPiece {
        assert_eq!(self.bands.len(), 1, "this route takes no bundle");
        &self.bands[0]
    }
}

impl From<BandPiece> for Piece {
    fn from(band: BandPiece) -> Self {
        Self { bands: vec![band] }
    }
}

impl BandPiece {
    /// The cells of `tile` on one set of probe rows, as unit `id`.
    #[cfg(test)]
    pub(crate) fn of_tile(tile: &Tile, probe_rows: ProbeRows, id: UnitId) -> Self {
        Self {
            n: tile.n,
            lane_parity: tile.lane_parity,
            legs: vec![tile.lane_rows],
            columns: tile.columns.map(<[_]>::to_vec),
            forbidden: *tile.forbidden,
            units: vec![UnitRows { id, by_leg: vec![vec![probe_rows]] }],
        }
    }

    /// All the cells of a leg, for any probe rows.
    pub(crate) fn whole(&self, leg: usize) -> Tile<'_> {
        Tile {
            n: self.n,
            lane_parity: self.lane_parity,
            lane_rows: self.legs[leg],
            columns: [&self.columns[0], &self.columns[1]],
            forbidden: &self.forbidden,
            is_folded: false,
        }
    }

    pub(crate) fn extent(&self) -> Extent {
        Extent { sides: self.whole(0).sides(), legs: self.legs.len() }
    }
}
