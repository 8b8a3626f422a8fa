//! The route of a lopsided split on a large board: lookups, cut by where one queen of the costly probes stands.
//!
//! Every probe has one queen on each of its rows, so the squares of a row share the probes out. For the
//! probes of one square, the lanes that it attacks need not be made at all, and that is some two thirds.
//! The price is new lanes for each square. So sets of probe rows that have the row go together, and their
//! tables of the cheap colour wait until the last square is done.

use super::piece::{Extent, Piece};
use super::route::{Bytes, Cost, Finished, Footprint, Route, Worker};
use super::shared::bytes::{self, PER_PROBE, PER_SORTED_LANE};
use super::shared::cost::Prices;
use super::shared::timing::{Stopwatch, any, seconds_of, seconds_of_all};
use super::tuning::Tuning;
use crate::checkerboard::board::{ProbeRows, Quarter, Role, Split};
use crate::checkerboard::join::{LaneSource, Weighted, most_table_bytes};
use crate::checkerboard::tile::{Grid, Pin, Sides, Tile, Tiling, bound};
use crate::error::Result;
use crate::schedule::Stopped;

/// Where every column set of a tile has a pin on the edge, it has this many times the probes of an average pin.
const MOST_PROBES_OVER_MEAN: f64 = 2.5;

#[derive(Debug)]
pub(super) struct Pins {
    split: Split,
    tuning: Tuning,
    /// That of lookups with no pin.
    unpinned: Tiling,
    prices: Prices,
}

/// A row of the costly probes, and sets of probe rows that all have it.
struct PinnedRow {
    pins: Vec<Pin>,
    probe_rows: Vec<ProbeRows>,
}

/// The cheap colour's table for a tile, which waits for the pins.
struct Waiting<'a> {
    tile: Tile<'a>,
    rows: ProbeRows,
    table: Weighted,
}

impl Route for Pins {
    fn sum(&self, piece: &Piece, worker: &mut Worker, finished: &mut Finished) -> Result<()> {
        let band = piece.only_band();
        for unit in &band.units {
            let (begun, mut thirds) = (worker.begin(), 0);
            for (leg, rows) in unit.by_leg.iter().enumerate() {
                for row in PinnedRow::all(&band.whole(leg), rows.clone()) {
                    let grid = self.cut(band.whole(leg), &row.pins);
                    for strip in 0..grid.strips() {
                        if worker.claims.takes_next() {
                            thirds += self.sum_strip(&grid.strip(strip), &row, worker)?;
                        }
                    }
                }
            }
            let share = worker.share(begun, unit.id, thirds);
            worker.monitor.advance(self.cost(band.extent()).per_unit * share.parts.fraction());
            finished(share)?;
        }
        Ok(())
    }

    /// Follows one pin of one strip.
    fn sample(&self, piece: &Piece, worker: &mut Worker) -> Result<f64, Stopped> {
        let (band, leg) = (piece.only_band(), fastrand::usize(..piece.only_band().legs.len()));
        let all = PinnedRow::all(&band.whole(leg), any(&band.units).by_leg[leg].clone());
        // A row's chance is its share of the probe rows.
        let tickets = Vec::from_iter(all.iter().flat_map(|row| row.probe_rows.iter().map(move |_| row)));
        let PinnedRow { pins, probe_rows } = *any(&tickets);
        let grid = self.cut(band.whole(leg), pins);
        let (strip, pin) = (grid.strip(fastrand::usize(..grid.strips())), *any(pins));

        let lanes = seconds_of(|| {
            worker.join.make_lanes(LaneSource::looked_up(&[strip[0].pinned(pin)]), worker.monitor)
        })?;
        let (mut bytes, mut tables) = (0, 0);
        let sums = seconds_of_all(probe_rows.clone(), lanes, |&rows| {
            let mut stopwatch = Stopwatch::start();
            let waiting = Waiting::weigh(*any(&strip), rows, worker)?;
            let weighing = stopwatch.lap().as_secs_f64();
            tables += 1;
            let Some(waiting) = waiting else { return Ok(weighing) };
            bytes += waiting.table.bytes();
            Ok(weighing + pins.len() as f64 * seconds_of(|| waiting.look_up(pin, worker))?)
        })?;
        let together = 1 + self.spare_bytes(&strip) / (bytes * strip.len() / tables).max(1);
        let of_strip =
            lanes * (pins.len() * probe_rows.len().div_ceil(together)) as f64 + sums * strip.len() as f64;
        let strips = band.units.len() * band.legs.len() * grid.strips();
        Ok(of_strip * (strips * tickets.len()) as f64 / probe_rows.len() as f64)
    }

    fn cost(&self, band: Extent) -> Cost {
        self.prices.strip_by_strip(self.unpinned, band)
    }

    fn tiling(&self) -> Option<Tiling> {
        Some(self.unpinned)
    }

    fn bytes(&self, bands: &[Extent]) -> Footprint {
        let limits = self.tuning.pinned_tiles;
        let sides = bands[0].sides.within(limits.sides);
        let unpinned = bytes::of_join(self.split, &[sides]);
        let cheap_probes = self.split.placements_per_set(Role::Cheap) * sides.lanes as f64;
        Bytes {
            lanes: unpinned.lanes.min(limits.lanes * PER_SORTED_LANE),
            probes: unpinned.probes.min(cheap_probes.max(MOST_PROBES_OVER_MEAN * limits.probes) * PER_PROBE),
            tables: self.tuning.pinned_bytes as f64,
            ..unpinned
        }
        .into()
    }
}

impl Pins {
    pub(super) fn new(split: Split, tuning: &Tuning) -> Self {
        Self {
            split,
            tuning: *tuning,
            unpinned: tuning.tiling(split, tuning.looked_up_tiles),
            prices: Prices::of(split),
        }
    }

    /// The tiles keep within their limits on any of the `pins`.
    fn cut<'a>(&self, whole: Tile<'a>, pins: &[Pin]) -> Grid<'a> {
        let shares = pins.iter().map(|&pin| share_left(whole.pinned(pin).lane_quarter(Role::Costly)));
        let mut limits = self.tuning.pinned_tiles;
        limits.lanes /= shares.fold(f64::EPSILON, f64::max);
        limits.probes *= pins.len() as f64;
        let lanes = (self.tuning.pinned_strip_cells / whole.sides().probes).max(1);
        limits.sides = limits.sides.within(Sides { lanes, ..limits.sides });
        self.tuning.tiling(self.split, limits).cut(whole)
    }

    /// What waiting tables may take, and still leave enough for those of one more set of probe rows.
    fn spare_bytes(&self, strip: &[Tile]) -> usize {
        self.tuning
            .pinned_bytes
            .saturating_sub(strip.iter().map(|tile| most_table_bytes(&[tile.sides()])).sum())
    }

    fn sum_strip(&self, strip: &[Tile], row: &PinnedRow, worker: &mut Worker) -> Result<u128, Stopped> {
        let (mut sum, mut rest, spare) = (0, row.probe_rows.iter().peekable(), self.spare_bytes(strip));
        while rest.peek().is_some() {
            let mut waiting: Vec<Waiting> = Vec::new();
            while waiting.iter().map(|waiting| waiting.table.bytes()).sum::<usize>() <= spare
                && let Some(&rows) = rest.next()
            {
                for &tile in strip {
                    match Waiting::weigh(tile, rows, worker)? {
                        Some(table) => waiting.push(table),
                        None => worker.monitor.advance(self.prices.of_sum(tile.sides())),
                    }
                }
            }
            for &pin in &row.pins {
                for waiting in &waiting {
                    sum += waiting.look_up(pin, worker)?;
                    worker.monitor.advance(self.prices.of_sum(waiting.tile.sides()) / row.pins.len() as f64);
                }
            }
        }
        Ok(sum)
    }
}

impl PinnedRow {
    /// Shares `rest` among few rows. The costly probes have at least one.
    fn all(whole: &Tile, mut rest: Vec<ProbeRows>) -> Vec<Self> {
        let has = |rows: &ProbeRows, row| whole.probe_quarter(Role::Costly, *rows).rows.contains(row);
        let mut all = Vec::new();
        while let Some(&first) = rest.first() {
            let quarter = whole.probe_quarter(Role::Costly, first);
            // The more central a queen, the more it attacks.
            let worth = |&row: &u32| {
                let from_centre = (2 * quarter.row_parity.line(row) + 1).abs_diff(whole.n);
                rest.iter().filter(|rows| has(rows, row)).count() as u32 * (whole.n - from_centre)
            };
            let row = (0..quarter.row_parity.lines(whole.n)).max_by_key(worth).unwrap_or(0);
            let pin = |column| Pin { row, column, diagonals: quarter.attacks_from(row, column) };
            let probe_rows = Vec::from_iter(rest.extract_if(.., |rows| has(rows, row)));
            assert!(!probe_rows.is_empty());
            all.push(Self { pins: (0..quarter.width()).map(pin).collect(), probe_rows });
        }
        all
    }
}

impl<'a> Waiting<'a> {
    /// A tile that is provably empty needs none.
    fn weigh(tile: Tile<'a>, rows: ProbeRows, worker: &mut Worker) -> Result<Option<Self>, Stopped> {
        worker.monitor.check()?;
        if bound::is_empty(&tile, rows) {
            return Ok(None);
        }
        let mut table = Weighted::default();
        worker.join.weigh(0, &[tile], &[Some(rows)], &mut table, worker.monitor)?;
        Ok(Some(Self { tile, rows, table }))
    }

    fn look_up(&self, pin: Pin, worker: &mut Worker) -> Result<u128, Stopped> {
        Ok(worker.join.look_up(&[self.tile.pinned(pin)], &[Some(self.rows)], &self.table, worker.monitor)?[0])
    }
}

/// About what share of a quarter's placements avoid its blocked diagonals.
fn share_left(quarter: Quarter) -> f64 {
    let open = |row| f64::from(quarter.open_squares(row).len()) / f64::from(quarter.width());
    quarter.rows.members().map(open).product()
}
