//! Times one tile of a task, and works out from it what the whole task would take.

use std::time::{Duration, Instant};

use super::bundle::{Bundle, sum_step};
use super::geometry::Parity;
use super::join::Join;
use super::path;
use super::pin::{self, Party};
use super::plan::{Plan, UnitId};
use super::room;
use super::tile::Tile;
use super::workload::{Task, Workload};
use crate::schedule::{Monitor, Stopped};

/// Steps of this size round a circle leave the most even gaps, wherever they stop.
const GOLDEN_STEP: f64 = 0.618_033_988_749_895;

/// A bundle's first steps find the caches cold, and on small boards make the lists that later ones share.
const SHORTEST_STEPS: Duration = Duration::from_millis(100);

/// A first leg, and one after each kind of turn.
const SAMPLED_LEGS: usize = 3;

pub(crate) struct Sampler<'a> {
    workload: &'a Workload,
    /// The tasks in the plan's order, so that even gaps meet every split in its share, each with the
    /// cost of all up to it.
    tasks: Vec<(&'a Task, f64)>,
    offset: f64,
}

impl<'a> Sampler<'a> {
    pub(crate) fn new(workload: &'a Workload) -> Self {
        let mut tasks = Vec::from_iter(workload.tasks().iter().map(|task| (task, 0.0)));
        tasks.sort_unstable_by_key(|(task, _)| task.units.start);
        let mut cost = 0.0;
        for (task, so_far) in &mut tasks {
            cost += f64::from(task.cost);
            *so_far = cost;
        }
        Self { workload, tasks, offset: fastrand::f64() }
    }

    /// The seconds for each unit of cost, in the task that is drawn as number `draw`.
    pub(crate) fn pace(&self, draw: usize, join: &mut dyn Join, monitor: &Monitor) -> Result<f64, Stopped> {
        let point = (self.offset + draw as f64 * GOLDEN_STEP).fract() * self.workload.work.to_do;
        let task =
            self.tasks[self.tasks.partition_point(|&(_, cost)| cost <= point).min(self.tasks.len() - 1)].0;
        let units = Vec::from_iter(self.workload.units(task));
        let time = if self.workload.is_bundle(task) {
            seconds_of_bundle
        } else if self.workload.plan.band_of(units[0]).is_path() {
            seconds_of_paths
        } else if pin::pays_for(self.workload.plan.band_of(units[0]).split) {
            seconds_with_pins
        } else {
            seconds_of_band
        };
        Ok(time(&self.workload.plan, &units, join, monitor)? / f64::from(task.cost))
    }
}

fn seconds_of_bundle(
    plan: &Plan,
    units: &[UnitId],
    join: &mut dyn Join,
    monitor: &Monitor,
) -> Result<f64, Stopped> {
    let start = Instant::now();
    let bundle = Bundle::new(plan, units);
    let tiles = bundle.hold(join, monitor)?;
    let holding = start.elapsed();
    let steps = seconds_of_all(bundle.steps().collect(), holding.max(SHORTEST_STEPS), |step| {
        seconds_of(|| sum_step(join, &tiles, step, monitor))
    })?;
    Ok(holding.as_secs_f64() + steps)
}

fn seconds_of_band(
    plan: &Plan,
    units: &[UnitId],
    join: &mut dyn Join,
    monitor: &Monitor,
) -> Result<f64, Stopped> {
    let band = plan.band_of(units[0]);
    let probings = Vec::from_iter(units.iter().flat_map(|&unit| plan.probings(band, unit)));
    let area = plan.area(band);
    let strips = area.whole().strips();
    let strip = any(&strips);
    let (tile, tiles) = (any(strip), strips.len() * strip.len());

    // Lanes that are the same throughout a task are held once.
    let holds = |kinds: usize, each_unit: usize| if kinds == 1 { 1 } else { units.len() * each_unit };
    let (cheap, began, mut seconds) = (tile.split().cheap(), Instant::now(), 0.0);
    for (colour, times) in
        [(cheap.other(), holds(strips.len(), strips.len())), (cheap, holds(strip.len(), tiles))]
    {
        seconds += seconds_of(|| join.hold(colour, &[*tile], monitor))? * times as f64;
    }
    let sums =
        seconds_of_all(probings, began.elapsed(), |probing| seconds_of(|| join.sum(tile, probing, monitor)))?;
    Ok(seconds + sums * tiles as f64)
}

/// Follows [`path::sum`] for one probing of one tile, over some neighbouring legs.
fn seconds_of_paths(
    plan: &Plan,
    units: &[UnitId],
    join: &mut dyn Join,
    monitor: &Monitor,
) -> Result<f64, Stopped> {
    let band = plan.band_of(units[0]);
    let (area, legs) = (plan.area(band), Vec::from_iter(plan.legs(band, *any(units))));
    let tiles = area.whole().strips().concat();
    let (tile, probing) = (any(&tiles), fastrand::usize(..legs[0].probings.len()));
    let first = fastrand::usize(..=legs.len().saturating_sub(SAMPLED_LEGS));
    let (mut holds, mut sums) = (Vec::new(), Vec::new());
    for (place, leg) in legs.iter().enumerate().skip(first).take(SAMPLED_LEGS) {
        let tile = Tile { held_rows: leg.rows, ..*tile };
        let colours = [Parity::Even, Parity::Odd].into_iter();
        let changing =
            colours.filter(|&colour| path::changes(&tile, &legs[..=place], colour) || place == first);
        holds.push(
            changing
                .map(|colour| seconds_of(|| join.hold(colour, &[tile], monitor)))
                .sum::<Result<_, _>>()?,
        );
        sums.push(seconds_of(|| join.sum_keeping(0, &tile, leg.probings[probing], monitor))?);
    }
    // The first leg makes both tables, and the later ones stand for the rest of the path.
    let of_path = |legs_timed: &[f64]| {
        let later = &legs_timed[1..];
        legs_timed[0] + later.iter().sum::<f64>() * (legs.len() - 1) as f64 / later.len().max(1) as f64
    };
    let probings: usize = units.iter().map(|&unit| band.probings_in(unit) / legs.len()).sum();
    let cells = area.whole().cells() as f64 / tile.cells() as f64;
    Ok((of_path(&holds) * units.len() as f64 + of_path(&sums) * probings as f64) * cells)
}

/// Follows [`pin::sum`] for one pin of one party.
fn seconds_with_pins(
    plan: &Plan,
    units: &[UnitId],
    join: &mut dyn Join,
    monitor: &Monitor,
) -> Result<f64, Stopped> {
    let band = plan.band_of(units[0]);
    let area = plan.area(band);
    let parties = Party::all(&area.whole(), plan.probings(band, *any(units)));
    // A party's chance is its share of the probings.
    let tickets = Vec::from_iter(parties.iter().flat_map(|party| party.probings.iter().map(move |_| party)));
    let party = *any(&tickets);
    let strips = party.strips(&area.whole());
    let (strip, pin, pins) = (any(&strips), *any(&party.pins), party.pins.len() as f64);

    let costly = band.split.cheap().other();
    let holding = seconds_of(|| join.hold(costly, &[strip[0].pinned(pin)], monitor))?;
    let (mut bytes, mut tables) = (0, 0);
    let sums = seconds_of_all(party.probings.clone(), Duration::from_secs_f64(holding), |probing| {
        let (tile, start) = (any(strip), Instant::now());
        tables += 1;
        if !room::in_any_cell(tile, probing) {
            return Ok(start.elapsed().as_secs_f64());
        }
        let table = join.weigh(tile, probing, monitor)?;
        bytes += table.bytes();
        let weighing = start.elapsed().as_secs_f64();
        Ok(weighing + pins * seconds_of(|| join.look_up(&tile.pinned(pin), probing, &table, monitor))?)
    })?;
    let room_left = pin::KEPT_BYTES.saturating_sub(pin::most_bytes(strip));
    let together = 1 + room_left / (bytes * strip.len() / tables).max(1);
    let of_strip =
        holding * pins * party.probings.len().div_ceil(together) as f64 + sums * strip.len() as f64;
    Ok(of_strip * (units.len() * strips.len() * tickets.len()) as f64 / party.probings.len() as f64)
}

fn any<T>(choices: &[T]) -> &T {
    &choices[fastrand::usize(..choices.len())]
}

fn seconds_of<T>(work: impl FnOnce() -> Result<T, Stopped>) -> Result<f64, Stopped> {
    let start = Instant::now();
    std::hint::black_box(work()?);
    Ok(start.elapsed().as_secs_f64())
}

/// Projects the seconds of all `steps` from random ones, taken for `allowed`. They differ widely, so they
/// deserve as much time as their lanes took.
fn seconds_of_all<Step: Copy>(
    mut steps: Vec<Step>,
    allowed: Duration,
    mut time: impl FnMut(Step) -> Result<f64, Stopped>,
) -> Result<f64, Stopped> {
    fastrand::shuffle(&mut steps);
    let (start, mut taken, mut seconds) = (Instant::now(), 0, 0.0);
    while taken == 0 || taken < steps.len() && start.elapsed() < allowed {
        seconds += time(steps[taken])?;
        taken += 1;
    }
    Ok(seconds / taken as f64 * steps.len() as f64)
}
