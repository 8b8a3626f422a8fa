//! Cuts the lookups of a large board by where one queen of the costly probes stands.
//!
//! Every probe has one queen on each of its rows, so the squares of a row share the probes out. For the
//! probes of one square, the lanes that it attacks need not be made at all, and that is some two thirds.
//! The price is new lanes for each square. So probings that have the row go together, and their tables of
//! the cheap colour are kept until the last square is done.

use super::geometry::Quarter;
use super::join::Join;
use super::tile::{LAST_N_WITH_BUNDLES, Pin, Probing, Split, Tile};
use super::weights::Weighted;
use super::{cost, room};
use crate::schedule::{Monitor, Stopped};

/// With shorter lists, the new lanes cost as much as they save.
const FEWEST_ROWS: u32 = 8;

/// The most that the kept tables take.
pub(super) const KEPT_BYTES: usize = 78_000_000;

/// The placements that are held as lanes beside those tables.
pub(super) const MAX_LANES: f64 = 3e6;

/// The placements that probe a tile at once: on an average pin, and where every column set has a pin on the edge.
const MEAN_PROBES: f64 = 2e5;
pub(super) const MOST_PROBES: f64 = 2.5 * MEAN_PROBES;

/// The most column sets that a tile gives the lanes, and the probes.
pub(super) const MAX_SIDES: [usize; 2] = [3072, 512];

/// The most cells in a strip, so that one probing's tables fit in [`KEPT_BYTES`] even if they are wide.
const MAX_CELLS: usize = 10_000_000;

pub(super) fn pays_for(split: Split) -> bool {
    let costly = split.cheap().other();
    split.n > LAST_N_WITH_BUNDLES
        && split.is_possible()
        && !split.is_dense(costly)
        && split.rows(costly)[0] >= FEWEST_ROWS
}

/// Probings whose costly probes have a row in common.
pub(super) struct Party {
    /// The squares of that row.
    pub(super) pins: Vec<Pin>,
    pub(super) probings: Vec<Probing>,
}

/// The sum over all of `whole` and all the `probings`. See [`Party::sum`].
pub(super) fn sum(
    join: &mut dyn Join,
    whole: &Tile,
    probings: Vec<Probing>,
    budget: usize,
    monitor: &Monitor,
) -> Result<u128, Stopped> {
    let mut sum = 0;
    for party in Party::all(whole, probings) {
        for strip in party.strips(whole) {
            sum += party.sum(join, &strip, budget, monitor)?;
        }
    }
    Ok(sum)
}

impl Party {
    /// Shares `probings` among few parties. The costly probes have at least one row.
    pub(super) fn all(whole: &Tile, mut probings: Vec<Probing>) -> Vec<Self> {
        let (costly, mut parties) = (whole.split().cheap().other(), Vec::new());
        let has = |probing: &Probing, row| whole.probing(costly, *probing).rows.contains(row);
        while let Some(&first) = probings.first() {
            let quarter = whole.probing(costly, first);
            // The more central a queen, the more it attacks.
            let worth = |&row: &u32| {
                let from_centre = (2 * quarter.row_parity.line(row) + 1).abs_diff(whole.n);
                probings.iter().filter(|probing| has(probing, row)).count() as u32 * (whole.n - from_centre)
            };
            let row = (0..quarter.row_parity.lines(whole.n)).max_by_key(worth).unwrap_or(0);
            let pin = |column| Pin { row, column, diagonals: quarter.attacks_from(row, column) };
            let probings = Vec::from_iter(probings.extract_if(.., |probing| has(probing, row)));
            assert!(!probings.is_empty());
            parties.push(Self { pins: (0..quarter.width()).map(pin).collect(), probings });
        }
        parties
    }

    /// As [`Tile::strips`], with room for the lanes of any of the pins.
    pub(super) fn strips<'a>(&self, whole: &Tile<'a>) -> Vec<Vec<Tile<'a>>> {
        let (split, cheap) = (whole.split(), whole.split().cheap());
        let per_set = split.typical_placements(split.rows(cheap.other())[0]);
        let shares = self.pins.iter().map(|&pin| share_left(whole.pinned(pin).held(cheap.other())));
        let outer = (MAX_LANES / per_set / shares.fold(0.0, f64::max)) as usize;
        let outer = outer.min(MAX_CELLS / whole.held_columns(cheap).len());
        let inner = (MEAN_PROBES / per_set * self.pins.len() as f64) as usize;
        whole.strips_of([outer.clamp(1, MAX_SIDES[0]), inner.clamp(1, MAX_SIDES[1])])
    }

    /// The sum over one strip and all the probings, keeping at most `budget` bytes of tables where that holds
    /// one probing's. It advances the monitor by what [`cost::of_sum`] says.
    fn sum(
        &self,
        join: &mut dyn Join,
        strip: &[Tile],
        budget: usize,
        monitor: &Monitor,
    ) -> Result<u128, Stopped> {
        let (mut sum, mut tables, mut bytes) = (0, Vec::new(), 0);
        let room = budget.saturating_sub(most_bytes(strip));
        for &probing in &self.probings {
            if bytes > room {
                sum += self.look_up(join, std::mem::take(&mut tables), monitor)?;
                bytes = 0;
            }
            for tile in strip {
                if room::in_any_cell(tile, probing) {
                    let table = join.weigh(tile, probing, monitor)?;
                    bytes += table.bytes();
                    tables.push((tile, probing, table));
                } else {
                    monitor.advance(cost::of_sum(tile.split(), tile.cells()));
                }
            }
        }
        Ok(sum + self.look_up(join, tables, monitor)?)
    }

    fn look_up(
        &self,
        join: &mut dyn Join,
        tables: Vec<(&Tile, Probing, Weighted)>,
        monitor: &Monitor,
    ) -> Result<u128, Stopped> {
        let mut sum = 0;
        for &pin in &self.pins {
            for (tile, probing, table) in &tables {
                sum += join.look_up(&tile.pinned(pin), *probing, table, monitor)?;
                monitor.advance(cost::of_sum(tile.split(), tile.cells()) / self.pins.len() as f64);
            }
        }
        Ok(sum)
    }
}

/// What one probing's tables take if all are wide.
pub(super) fn most_bytes(strip: &[Tile]) -> usize {
    strip.iter().map(Weighted::most_bytes).sum()
}

/// About what share of a quarter's placements avoid its blocked diagonals.
fn share_left(quarter: Quarter) -> f64 {
    let open = |row| f64::from(quarter.open_squares(row).len()) / f64::from(quarter.width());
    quarter.rows.members().map(open).product()
}
