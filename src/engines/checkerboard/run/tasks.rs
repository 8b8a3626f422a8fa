//! Gathers a plan's units into tasks, and orders them.
//!
//! With a task for each unit, the lanes that a band's units have in common would be made again for each. So such units
//! are gathered until a task is as long as the tuning allows, and neighbouring bands are bundled where their route
//! permits. In the plan's own order, the pace would change from split to split, and a long task might come last.

use std::ops::Range;

use super::setup::RouteSetup;
use crate::engines::checkerboard::plan::{Band, Plan, UnitId};
use crate::engines::checkerboard::routes::{Extent, Footprint, Route};
use crate::workers::{Monitor, Stopped};

/// The wanted units in a range: of one band, or of a bundle.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub(crate) units: Range<UnitId>,
    pub(crate) cost: f32,
}

/// The tasks of the `wanted` units in the order of running, and enough memory for any of them. Only a task of one unit
/// may cost more than the tuning's longest.
pub(super) fn gather(
    plan: &Plan,
    setup: &RouteSetup,
    wanted: &[bool],
    monitor: &Monitor,
) -> Result<(Vec<Task>, Footprint), Stopped> {
    let longest = setup.tuning.longest_task;
    let wanted_of = |band: &Band| &wanted[band.units.start as usize..band.units.end as usize];
    let mut tasks: Vec<Task> = Vec::with_capacity(wanted.iter().filter(|&&wanted| wanted).count());
    let mut bytes = Footprint::default();
    for bands in plan.bands().chunk_by(|a, b| a.split == b.split) {
        let route = setup.routes.of(bands[0].split);
        // The place of the last task's first band, so long as that task has all the wanted units of its bands.
        let mut bundle_start: Option<usize> = None;
        for (place, band) in bands.iter().enumerate() {
            monitor.check()?;
            let own = tasks_of_band(band, route, wanted, longest);
            // A band that is one task may join the task before it, as a bundle.
            match (bundle_start, tasks.last_mut(), &own[..]) {
                (Some(first), Some(bundle), [next])
                    if f64::from(bundle.cost + next.cost) <= longest
                        && band.units_share_columns()
                        && wanted_of(&bands[first]) == wanted_of(band)
                        && route.may_bundle(&bands[first..=place]) =>
                {
                    bundle.units.end = next.units.end;
                    bundle.cost += next.cost;
                }
                _ => {
                    bundle_start = (own.len() == 1).then_some(place);
                    tasks.extend_from_slice(&own);
                }
            }
            if !own.is_empty() {
                let extents = bands[bundle_start.unwrap_or(place)..=place].iter().map(Extent::of);
                bytes = bytes.max(route.bytes(&Vec::from_iter(extents)));
            }
        }
    }
    order(&mut tasks, monitor)?;
    Ok((tasks, bytes))
}

/// The band's `wanted` units as tasks. Units that share their columns, and so their lanes, are gathered up to `longest`.
fn tasks_of_band(band: &Band, route: &dyn Route, wanted: &[bool], longest: f64) -> Vec<Task> {
    let cost = route.cost(Extent::of(band));
    let mut tasks: Vec<Task> = Vec::new();
    for unit in band.units.clone().filter(|&unit| wanted[unit as usize]) {
        let of_unit = cost.of_unit(band, unit);
        match tasks.last_mut() {
            Some(last) if band.units_share_columns() && f64::from(last.cost) + of_unit <= longest => {
                last.units.end = unit + 1;
                last.cost += of_unit as f32;
            }
            _ => tasks.push(Task { units: unit..unit + 1, cost: (cost.per_task + of_unit) as f32 }),
        }
    }
    tasks
}

/// Shuffles the tasks, so that the pace so far tells the time left, and ends on the shortest quarter of
/// them, longest first, so that no worker is left with a long one.
fn order(tasks: &mut [Task], monitor: &Monitor) -> Result<(), Stopped> {
    let longest_first =
        |a: &Task, b: &Task| b.cost.total_cmp(&a.cost).then(a.units.start.cmp(&b.units.start));
    let shuffled = tasks.len() * 3 / 4;
    if shuffled < tasks.len() {
        tasks.select_nth_unstable_by(shuffled, longest_first);
    }
    monitor.check()?;
    // The seed is fixed, so that every run has the same order.
    fastrand::Rng::with_seed(0).shuffle(&mut tasks[..shuffled]);
    monitor.check()?;
    tasks[shuffled..].sort_unstable_by(longest_first);
    monitor.check()
}
