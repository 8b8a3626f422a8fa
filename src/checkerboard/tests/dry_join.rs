//! A join that counts nothing, and checks all that the real one assumes of its callers.

use std::sync::Arc;

use crate::checkerboard::board::{ColumnSet, Diagonals, ProbeRows, Quarter, Role};
use crate::checkerboard::join::{
    Inner, InnerTile, Join, LaneSource, Links, MAX_BUNDLED, MAX_ROWS, MAX_TALLIED_ROWS, Meeting, SharedLanes,
    Stock, Table, Visitor, Weighted, can_mix_ties, common_rows, most_table_bytes,
};
use crate::checkerboard::tile::{Sides, Tile};
use crate::schedule::{Monitor, Stopped};

pub(super) struct DryJoin {
    /// It stops the route after this many steps.
    pub(super) steps_left: usize,
}

fn most_rows(meeting: Meeting) -> u32 {
    if meeting == Meeting::Tally { MAX_TALLIED_ROWS } else { MAX_ROWS as u32 }
}

fn check_lanes(lanes: LaneSource) {
    let LaneSource { role, meeting, tiles, .. } = lanes;
    assert!(tiles[0].split().is_possible() && tiles.len() <= MAX_BUNDLED && lanes.labels() <= 1 << 16);
    assert!(tiles[0].lane_quarter(role).rows.len() <= most_rows(meeting));
    for [tile, next] in tiles.array_windows() {
        for (own, wider) in tile.columns.into_iter().zip(next.columns) {
            assert!(
                own.len() <= wider.len() && own.iter().zip(wider).all(|(own, wider)| own.set == wider.set)
            );
        }
        assert!(!tile.is_folded);
    }
}

fn check_table(sides: &[Sides]) {
    assert!(most_table_bytes(sides) / size_of::<u32>() < 1 << 30, "{sides:?}");
}

fn sides_of(tiles: &[Tile]) -> Vec<Sides> {
    tiles.iter().map(Tile::sides).collect()
}

impl DryJoin {
    fn meet(&mut self, lanes: LaneSource, rows: ProbeRows) -> Result<(), Stopped> {
        check_lanes(lanes);
        let (tile, probes) = (lanes.widest(), lanes.widest().probe_quarter(lanes.role, rows));
        assert!(probes.rows.len() <= most_rows(lanes.meeting) && tile.columns_of(probes).len() <= 1 << 16);
        self.steps_left = self.steps_left.checked_sub(1).ok_or(Stopped)?;
        Ok(())
    }
}

impl Join for DryJoin {
    fn make_shared_lanes(&mut self, lanes: LaneSource, _: &Monitor) -> Result<SharedLanes, Stopped> {
        check_lanes(lanes);
        Ok(SharedLanes { slot: lanes.slot, role: lanes.role, lanes: Arc::new(()) })
    }

    fn borrow_lanes(&mut self, _: &SharedLanes) {}

    fn leave_team(&mut self) {}

    fn list_shared_probes(&mut self, _: Quarter) {}

    fn tally(
        &mut self,
        lanes: LaneSource,
        rows: ProbeRows,
        _: &mut Table,
        _: &Monitor,
    ) -> Result<(), Stopped> {
        assert_eq!(lanes.meeting, Meeting::Tally);
        check_table(&sides_of(lanes.tiles));
        self.meet(lanes, rows)
    }

    fn weigh(
        &mut self,
        first_slot: usize,
        tiles: &[Tile],
        rows: &[Option<ProbeRows>],
        _: &mut Weighted,
        _: &Monitor,
    ) -> Result<(), Stopped> {
        check_table(&sides_of(tiles));
        for (slot, (tile, rows)) in (first_slot..).zip(tiles.iter().zip(rows)) {
            let has_one_weight =
                || tile.columns.iter().all(|side| side.iter().all(|set| set.ties == side[0].ties));
            assert!(tile.columns.iter().all(|side| side[0].ties != ColumnSet::PADDING));
            assert!(!tile.is_folded && (can_mix_ties(tile.split()) || has_one_weight()));
            rows.map(|rows| self.meet(LaneSource::alone(slot, Role::Cheap, tile), rows)).transpose()?;
        }
        Ok(())
    }

    fn look_up(
        &mut self,
        tiles: &[Tile],
        rows: &[Option<ProbeRows>],
        _: &Weighted,
        _: &Monitor,
    ) -> Result<Vec<u128>, Stopped> {
        self.meet(LaneSource::looked_up(tiles), common_rows(rows)).map(|()| vec![0; tiles.len()])
    }

    fn visit(
        &mut self,
        lanes: LaneSource,
        rows: ProbeRows,
        _: &mut dyn Visitor,
        _: &Monitor,
    ) -> Result<(), Stopped> {
        assert!(lanes.meeting == Meeting::Visit && lanes.tiles.len() == 1);
        self.meet(lanes, rows)
    }

    fn weigh_outer_cell(
        &mut self,
        slot: usize,
        cells: &Tile,
        rows: &[ProbeRows],
        _: &mut Weighted,
        _: &Monitor,
    ) -> Result<(), Stopped> {
        check_lanes(LaneSource::alone(slot, Role::Cheap, cells));
        let (split, Sides { lanes, probes }) = (cells.split(), cells.sides());
        let queens = cells.probe_quarter(Role::Cheap, rows[0]).rows.len();
        assert!(lanes == 1 && can_mix_ties(split) && queens <= MAX_TALLIED_ROWS && rows.len() < 1 << 16);
        check_table(&[Sides { lanes: rows.len() + 1, probes: probes + 1 }]);
        self.steps_left = self.steps_left.checked_sub(1).ok_or(Stopped)?;
        Ok(())
    }

    fn list_outer(&mut self, cells: &Tile) -> Vec<Diagonals> {
        assert!(cells.lane_quarter(Role::Costly).rows.len() <= MAX_ROWS as u32);
        vec![0]
    }

    fn list_eighths(&mut self, _: &Inner, outer: &[Diagonals], _: &mut Stock) -> usize {
        outer.len()
    }

    fn look_up_eighths(&mut self, _: &Inner, _: &Stock, _: InnerTile, _: &Weighted) -> u128 {
        0
    }

    fn dot(&self, _: &Weighted, _: &Table, _: usize) -> u128 {
        0
    }

    /// Rings are whole if rotating a set, or flipping it, gives another of the tile's.
    fn dot_folded(&self, tile: &Tile, _: [u32; 3], _: &mut Links, _: &Table, _: &Table) -> u128 {
        for (side, lines) in tile.columns.map(|side| (side, tile.n / 2)) {
            let mut is_here = vec![false; 1 << lines];
            side.iter().for_each(|column| is_here[usize::from(column.set.0)] = true);
            let moved = side.iter().flat_map(|column| [column.set.rotate(lines, 1), column.set.flip(lines)]);
            assert!(tile.is_folded && { moved }.all(|set| is_here[usize::from(set.0)]));
        }
        0
    }
}
