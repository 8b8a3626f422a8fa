//! Builds every task of every board, and checks without counting all that the workers will assume.

use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::engines::checkerboard::board::{Diagonals, ProbeRows, Quarter, Role};
use crate::engines::checkerboard::join::{
    InnerCells, InnerTile, Join, LaneSource, Links, ListStore, MAX_BUNDLED, MAX_ROWS, MAX_TALLIED_ROWS,
    Meeting, OtherCounts, SharedLanes, SquareCredits, Table, Visitor, Weighted, can_mix_ties, common_rows,
    most_table_bytes,
};
use crate::engines::checkerboard::plan::{Format, Plan, UnitId};
use crate::engines::checkerboard::routes::{Extent, Piece, Purpose, Worker};
use crate::engines::checkerboard::run::PlannedTasks;
use crate::engines::checkerboard::tile::{Sides, Tile};
use crate::puzzle::Board;
use crate::puzzle::Square;
use crate::puzzle::limits::MB;
use crate::puzzle::{Breakdown, Question};
use crate::workers::{Monitor, Stopped, Teams};

/// The largest N at which every step of a task is tried. A larger board has up to 10¹² steps, so a few parts of some of
/// its bands are begun, the widest of each split among them.
const LAST_N_IN_FULL: u32 = 24;
const BANDS_FOR_ONE_BEGUN: usize = 50;
const PARTS_BEGUN: usize = 4;
const FIRST_STEPS: usize = 100;

/// The most that a worker may need, by N.
fn most_bytes(n: u32) -> u64 {
    MB * match n {
        ..=20 => 100,
        21..=25 => 256,
        26..=28 => 330,
        29..=31 => 520,
        _ => 640,
    }
}

/// Checks that a piece's parts cover its units and add up to its cost, and sums some or all of them on a [`DryJoin`].
fn try_route(planned: &PlannedTasks, piece: &Piece) {
    let route = planned.setup.route(piece);
    let mut parts = route.parts(piece);
    let monitor = &Monitor::silent();
    let list = parts.list().to_vec();
    let units = piece.bands.iter().flat_map(|band| &band.units).map(|unit| unit.id);
    assert!(units.eq(BTreeSet::from_iter(list.iter().flat_map(|part| part.units.iter().copied()))));
    let mut cost: f64 = list.iter().map(|part| part.cost).sum();
    for (lanes, of_lanes) in parts.team_lanes() {
        DryJoin { steps_left: 0 }.make_shared_lanes(lanes, monitor).unwrap();
        cost += of_lanes;
    }
    assert!((cost / piece.cost(route) - 1.0).abs() < 1e-6, "{route:?}");

    // The route of credits clears a table in each step, whatever the join does.
    let is_full = piece.split().n <= if planned.plan.items().classes() == 0 { LAST_N_IN_FULL } else { 17 };
    let some = (1..PARTS_BEGUN).map(|_| fastrand::usize(..list.len())).chain([list.len() - 1]);
    for part in if is_full { Vec::from_iter(0..list.len()) } else { some.collect() } {
        let join = &mut DryJoin { steps_left: if is_full { usize::MAX } else { FIRST_STEPS } };
        if let Ok(sums) = parts.sum(part, &mut Worker { join, monitor }) {
            assert_eq!(sums.len(), list[part].units.len());
        }
    }
}

/// Tasks on bands that are among the `tried` already have only their units checked.
fn check(plan: &Plan, purpose: Purpose, wanted: &dyn Fn(UnitId) -> bool, tried: &mut HashSet<[UnitId; 2]>) {
    let planned = PlannedTasks::new(plan.clone(), purpose, wanted);
    let plan = &planned.plan;
    let need = planned.memory();
    let teams = planned.teams();
    assert!(need.per_team == 0 || teams == Teams::Throughout);
    let per_thread = need.per_thread + need.per_team;
    assert!(per_thread <= most_bytes(plan.n()), "N={}: {per_thread}", plan.n());
    let mut tasks = planned.tasks().to_vec();
    tasks.sort_unstable_by_key(|task| task.units.start);
    assert!(
        tasks.iter().flat_map(|task| planned.units(task)).eq((0..plan.units()).filter(|&unit| wanted(unit)))
    );
    for task in &tasks {
        let bands = plan.bands_of(task.units.clone());
        let first = &bands[0];
        let last = &bands[bands.len() - 1];
        assert!(first.split == last.split && task.cost > 0.0 && task.cost.is_finite());
        if bands.len() > 1 {
            let piece = planned.piece(task);
            assert!(
                piece.bands.len() == bands.len()
                    && piece.bands.iter().all(|band| band.units.len() == piece.bands[0].units.len())
            );
        }
        if tried.insert([first.units.start, last.units.end]) {
            let piece = planned.piece(task);
            let sides = piece.bands[0].extent().sides;
            let most = Extent::of(first).sides;
            assert!(sides == most || !first.units_share_columns() && sides == sides.within(most));
            let own = planned.setup.bytes(&piece).need();
            assert!(own.per_thread <= need.per_thread && own.per_team <= need.per_team);
            let is_widest =
                last.units.end == plan.units() || plan.band_of(last.units.end).split != last.split;
            if plan.n() <= LAST_N_IN_FULL || is_widest || tried.len().is_multiple_of(BANDS_FOR_ONE_BEGUN) {
                try_route(&planned, &piece);
            }
        }
    }
}

fn dry_run(purpose: Purpose, sizes: RangeInclusive<u32>) {
    dry_run_of(purpose, sizes.map(Question::total));
}

fn dry_run_of(purpose: Purpose, questions: impl Iterator<Item = Question>) {
    fastrand::seed(0);
    let plans =
        |question| Format::all_for(&question).iter().map(move |&format| Plan::in_format(&question, format));
    for plan in questions.flat_map(plans) {
        let units = plan.units();
        let mut tried = HashSet::new();
        check(&plan, purpose, &|_| true, &mut tried);
        let shards: [&dyn Fn(UnitId) -> bool; 3] =
            [&|unit| unit % 2 == 1, &|unit| unit % 16 == 3, &|unit| unit % 1999 == 0];
        let half_done: [&dyn Fn(UnitId) -> bool; 3] = [
            &|unit| unit + 600 >= units,
            &|unit| unit % 3 == 0 || unit - plan.band_of(unit).units.start > 0 && unit > units / 2,
            &|unit| fastrand::Rng::with_seed(unit.into()).u8(..10) > 0,
        ];
        for wanted in shards.into_iter().chain(half_done) {
            check(&plan, purpose, wanted, &mut tried);
        }
    }
}

#[test]
fn every_task_keeps_within_its_route() {
    dry_run(Purpose::Count, 0..=25);
    dry_run(Purpose::Audit, 0..=22);
}

#[test]
#[ignore = "slow tier"]
fn every_task_of_large_boards_keeps_within_its_route() {
    dry_run(Purpose::Count, 26..=31);
}

#[test]
#[ignore = "slow tier"]
fn every_task_of_n_32_and_of_large_audits_keeps_within_its_route() {
    dry_run(Purpose::Count, 32..=32);
    dry_run(Purpose::Audit, 23..=32);
}

fn other_questions(n: u32) -> [Question; 4] {
    let empty = Board::empty(n);
    let square = Square::new(1, 4);
    let [blocked, given] = [Board::block, Board::queen].map(|add| add(empty.clone(), square).unwrap());
    [
        (&empty, Breakdown::Squares),
        (&empty, Breakdown::Branches(2)),
        (&blocked, Breakdown::None),
        (&given, Breakdown::Branches(1)),
    ]
    .map(|(board, breakdown)| Question::new(board, breakdown).unwrap())
}

#[test]
fn every_task_of_the_other_questions_keeps_within_its_route() {
    for purpose in [Purpose::Count, Purpose::Audit] {
        dry_run_of(purpose, [5, 12, 15].into_iter().flat_map(other_questions));
    }
}

#[test]
#[ignore = "slow tier"]
fn every_task_of_the_other_questions_of_large_boards_keeps_within_its_route() {
    dry_run_of(Purpose::Count, [21, 25, 28, 32].into_iter().flat_map(other_questions));
}

/// A join that counts nothing, and only checks that each request keeps within the real join's limits.
pub(super) struct DryJoin {
    /// The join stops the route after this many steps.
    pub(super) steps_left: usize,
}

fn most_rows(meeting: Meeting) -> u32 {
    if meeting.is_in_bulk() { MAX_TALLIED_ROWS } else { MAX_ROWS as u32 }
}

fn check_lanes(lanes: LaneSource) {
    let LaneSource { role, meeting, tiles, .. } = lanes;
    assert!(tiles[0].split().is_possible() && tiles.len() <= MAX_BUNDLED && lanes.set_id_count() <= 1 << 16);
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
        let tile = lanes.widest();
        let probes = lanes.widest().probe_quarter(lanes.role, rows);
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
        assert!(lanes.meeting.is_in_bulk());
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
            assert!(!tile.is_folded && (can_mix_ties(tile.split()) || has_one_weight()));
            if let Some(rows) = *rows {
                self.meet(LaneSource::alone(slot, Role::Cheap, tile), rows)?;
            }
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

    fn credit(
        &mut self,
        lanes: LaneSource,
        rows: ProbeRows,
        _: OtherCounts,
        _: Option<&mut Table>,
        _: &mut SquareCredits,
        _: &Monitor,
    ) -> Result<(), Stopped> {
        assert!(lanes.meeting == Meeting::Credit && lanes.tiles.len() == 1 && !lanes.tiles[0].is_folded);
        assert!(rows.weights.iter().all(|&weight| weight <= 24));
        check_table(&sides_of(lanes.tiles));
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
        let split = cells.split();
        let Sides { lanes, probes } = cells.sides();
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

    fn list_eighths(
        &mut self,
        _: &InnerCells,
        outer: &[Diagonals],
        _: &mut ListStore,
        _: &Monitor,
    ) -> Result<usize, Stopped> {
        Ok(outer.len())
    }

    fn look_up_eighths(
        &mut self,
        _: &InnerCells,
        _: &ListStore,
        _: InnerTile,
        _: &Weighted,
        _: &Monitor,
    ) -> Result<u128, Stopped> {
        Ok(0)
    }

    fn dot(&self, _: &Weighted, _: &Table, _: usize) -> u128 {
        0
    }

    /// Rings are whole if rotating a set, or flipping it, gives another of the tile's.
    fn dot_folded(&self, tile: &Tile, _: [u32; 3], _: &mut Links, _: &Table, _: &Table) -> u128 {
        let lines = tile.n / 2;
        for side in tile.columns {
            let mut is_here = vec![false; 1 << lines];
            for column in side {
                is_here[usize::from(column.set.0)] = true;
            }
            let mut moved =
                side.iter().flat_map(|column| [column.set.rotate(lines, 1), column.set.flip(lines)]);
            assert!(tile.is_folded && moved.all(|set| is_here[usize::from(set.0)]));
        }
        0
    }
}
