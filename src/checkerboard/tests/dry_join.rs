//! A join that counts nothing, and checks all that the real one assumes of its callers.

use std::sync::Arc;

use crate::checkerboard::board::{ColumnSet, Diagonals, ProbeRows, Quarter, Role};
use crate::checkerboard::join::{
    Inner, InnerTile, Join, LaneSource, Links, MAX_BUNDLED, MAX_ROWS, MAX_TALLIED_ROWS, Meeting, Opening,
    SharedLanes, Stock, SweptRows, Table, Visitor, Weighted, can_mix_ties, common_rows, most_table_bytes,
};
use crate::checkerboard::routes::Bytes;
use crate::checkerboard::tile::{Sides, Tile};
use crate::schedule::{Monitor, Stopped};

/// What the real join stores for each, before any spare capacity.
const LANE: f64 = 10.0;
const LANE_BEING_SORTED: f64 = 2.0 * LANE;
const PROBE: f64 = 12.0;

pub(super) struct DryJoin {
    /// What the route says that it needs.
    pub(super) allowed: Bytes,
    /// It stops the route after this many steps.
    pub(super) steps_left: usize,
    borrowed: Vec<(usize, Role)>,
}

impl DryJoin {
    pub(super) fn new(allowed: Bytes) -> Self {
        Self { allowed, steps_left: usize::MAX, borrowed: Vec::new() }
    }
}

fn placements(tile: &Tile, quarter: Quarter) -> f64 {
    let open = |row| f64::from(quarter.open_squares(row).len()) / f64::from(quarter.width());
    let per_set = tile.split().typical_placements(quarter.rows.len())
        * quarter.rows.members().map(open).product::<f64>();
    per_set * tile.columns_of(quarter).len() as f64
}

fn most_rows(meeting: Meeting) -> u32 {
    if meeting == Meeting::Tally { MAX_TALLIED_ROWS } else { MAX_ROWS as u32 }
}

impl DryJoin {
    fn meet(&mut self, lanes: LaneSource, rows: ProbeRows, monitor: &Monitor) -> Result<(), Stopped> {
        self.make_lanes(lanes, monitor)?;
        let (tile, probes) = (lanes.widest(), lanes.widest().probe_quarter(lanes.role, rows));
        assert!(probes.rows.len() <= most_rows(lanes.meeting) && tile.columns_of(probes).len() <= 1 << 16);
        assert!(placements(tile, probes) * PROBE <= self.allowed.probes, "{:?}", tile.split());
        self.steps_left = self.steps_left.checked_sub(1).ok_or(Stopped)?;
        Ok(())
    }

    fn check_table(&self, tiles: &[Tile]) {
        let bytes = most_table_bytes(&Vec::from_iter(tiles.iter().map(Tile::sides)));
        assert!(
            bytes / size_of::<u32>() < 1 << 30 && bytes as f64 <= self.allowed.tables,
            "{:?}",
            tiles[0].split()
        );
    }
}

impl Join for DryJoin {
    fn make_lanes(&mut self, lanes: LaneSource, _: &Monitor) -> Result<bool, Stopped> {
        let LaneSource { slot, role, meeting, tiles } = lanes;
        assert!(tiles[0].split().is_possible() && tiles.len() <= MAX_BUNDLED && lanes.labels() <= 1 << 16);
        assert!(tiles[0].lane_quarter(role).rows.len() <= most_rows(meeting));
        for [tile, next] in tiles.array_windows() {
            let starts = |side: usize| {
                next.columns[side]
                    .iter()
                    .map(|column| column.set)
                    .take(tile.columns[side].len())
                    .eq(tile.columns[side].iter().map(|column| column.set))
            };
            assert!(starts(0) && starts(1) && !tile.is_folded && tile.pin.is_none());
        }
        let count: f64 = tiles.iter().map(|tile| placements(tile, tile.lane_quarter(role))).sum();
        let (bytes, allowed) = match (role, slot) {
            (Role::Costly, 0) => (count * LANE_BEING_SORTED, self.allowed.lanes),
            (Role::Costly, _) => (count * LANE * slot as f64, self.allowed.more_lanes),
            (Role::Cheap, _) => (count * LANE, self.allowed.cheap_lanes),
        };
        assert!(bytes <= allowed || self.borrowed.contains(&(slot, role)), "{:?}", tiles[0].split());
        Ok(true)
    }

    fn make_shared_lanes(&mut self, lanes: LaneSource, monitor: &Monitor) -> Result<SharedLanes, Stopped> {
        self.make_lanes(lanes, monitor)?;
        Ok(SharedLanes { slot: lanes.slot, role: lanes.role, lanes: Arc::new(()) })
    }

    fn borrow_lanes(&mut self, lanes: &SharedLanes) {
        self.borrowed.push((lanes.slot, lanes.role));
    }

    fn leave_team(&mut self) {
        self.borrowed.clear();
    }

    fn list_shared_probes(&mut self, _: Quarter) {}

    fn tally(
        &mut self,
        lanes: LaneSource,
        rows: ProbeRows,
        _: &mut Table,
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        assert_eq!(lanes.meeting, Meeting::Tally);
        self.check_table(lanes.tiles);
        self.meet(lanes, rows, monitor)
    }

    fn weigh(
        &mut self,
        first_slot: usize,
        tiles: &[Tile],
        rows: &[Option<ProbeRows>],
        _: &mut Weighted,
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        self.check_table(tiles);
        for (slot, (tile, rows)) in (first_slot..).zip(tiles.iter().zip(rows)) {
            let has_one_weight =
                || tile.columns.iter().all(|side| side.iter().all(|set| set.ties == side[0].ties));
            assert!(tile.columns.iter().all(|side| side[0].ties != ColumnSet::PADDING));
            assert!(!tile.is_folded && (can_mix_ties(tile.split()) || has_one_weight()));
            rows.map(|rows| self.meet(LaneSource::alone(slot, Role::Cheap, tile), rows, monitor))
                .transpose()?;
        }
        Ok(())
    }

    fn look_up(
        &mut self,
        tiles: &[Tile],
        rows: &[Option<ProbeRows>],
        _: &Weighted,
        monitor: &Monitor,
    ) -> Result<Vec<u128>, Stopped> {
        let (rows, unpinned) = (common_rows(rows), Tile { pin: None, ..tiles[0] });
        assert!(
            tiles[0].pin.is_none_or(|pin| unpinned.probe_quarter(Role::Costly, rows).rows.contains(pin.row))
        );
        self.meet(LaneSource::looked_up(tiles), rows, monitor).map(|()| vec![0; tiles.len()])
    }

    fn visit(
        &mut self,
        lanes: LaneSource,
        rows: ProbeRows,
        _: &mut dyn Visitor,
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        assert!(lanes.meeting == Meeting::Visit && lanes.tiles.len() == 1);
        self.meet(lanes, rows, monitor)
    }

    fn weigh_outer_cell(
        &mut self,
        slot: usize,
        cells: &Tile,
        rows: &[ProbeRows],
        _: &mut Weighted,
        monitor: &Monitor,
    ) -> Result<(), Stopped> {
        self.make_lanes(LaneSource::alone(slot, Role::Cheap, cells), monitor)?;
        let (split, Sides { lanes, probes }) = (cells.split(), cells.sides());
        let queens = cells.probe_quarter(Role::Cheap, rows[0]).rows.len();
        assert!(lanes == 1 && can_mix_ties(split) && queens <= MAX_TALLIED_ROWS && rows.len() < 1 << 16);
        assert!(
            split.typical_placements(queens) * rows.len() as f64 * PROBE <= self.allowed.probes,
            "{split:?}"
        );
        let bytes = most_table_bytes(&[Sides { lanes: rows.len() + 1, probes: probes + 1 }]);
        assert!(bytes / size_of::<u32>() < 1 << 30 && bytes as f64 <= self.allowed.tables, "{split:?}");
        self.steps_left = self.steps_left.checked_sub(1).ok_or(Stopped)?;
        Ok(())
    }

    fn list_outer(&mut self, cells: &Tile) -> Vec<Diagonals> {
        let outer = cells.lane_quarter(Role::Costly);
        assert!(
            outer.rows.len() <= MAX_ROWS as u32 && placements(cells, outer) * PROBE <= self.allowed.probes
        );
        vec![0]
    }

    fn list_eighths(&mut self, _: &Inner, outer: &[Diagonals], _: &mut Stock) -> usize {
        outer.len()
    }

    fn look_up_eighths(&mut self, _: &Inner, _: &Stock, _: InnerTile, _: &Weighted) -> u128 {
        0
    }

    fn sweep(&mut self, _: &SweptRows, _: Opening, _: &Weighted, _: &Monitor) -> Result<u128, Stopped> {
        Ok(0)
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
