//! Gathers a plan's units into tasks, and orders them.

use std::ops::Range;

use super::method::Method;
use crate::engines::checkerboard::plan::{Band, Plan, UnitId};
use crate::engines::checkerboard::routes::{Extent, Footprint};
use crate::workers::{Monitor, Stopped};

/// The wanted units in a range: of one band, or of a bundle.
#[derive(Clone, Debug)]
pub(crate) struct Task {
    pub(crate) units: Range<UnitId>,
    pub(crate) cost: f32,
}

/// Tasks that cost at most the tuning's longest unless they are one unit, and what any of them needs.
pub(super) fn gather(
    plan: &Plan,
    method: &Method,
    wanted: &[bool],
    monitor: &Monitor,
) -> Result<(Vec<Task>, Footprint), Stopped> {
    let longest = method.tuning.longest_task;
    let wanted_of = |band: &Band| &wanted[band.units.start as usize..band.units.end as usize];
    let mut tasks: Vec<Task> = Vec::with_capacity(wanted.iter().filter(|&&wanted| wanted).count());
    let mut bytes = Footprint::default();
    for bands in plan.bands().chunk_by(|a, b| a.split == b.split) {
        let route = method.routes.of(bands[0].split);
        // The first band of the last task, while that has all the wanted units of its bands.
        let mut open: Option<usize> = None;
        for (place, band) in bands.iter().enumerate() {
            monitor.check()?;
            let (cost, mut own) = (route.cost(Extent::of(band)), Vec::new());
            for unit in band.units.clone().filter(|&unit| wanted[unit as usize]) {
                let of_unit = cost.of_unit(band, unit);
                match own.last_mut() {
                    Some(Task { units, cost })
                        if band.units_share_columns() && f64::from(*cost) + of_unit <= longest =>
                    {
                        (units.end, *cost) = (unit + 1, *cost + of_unit as f32);
                    }
                    _ => own.push(Task { units: unit..unit + 1, cost: (cost.per_task + of_unit) as f32 }),
                }
            }
            match (open, tasks.last_mut(), &own[..]) {
                (Some(first), Some(bundle), [next])
                    if f64::from(bundle.cost + next.cost) <= longest
                        && band.units_share_columns()
                        && wanted_of(&bands[first]) == wanted_of(band)
                        && route.may_bundle(&bands[first..=place]) =>
                {
                    (bundle.units.end, bundle.cost) = (next.units.end, bundle.cost + next.cost);
                }
                _ => {
                    open = (own.len() == 1).then_some(place);
                    tasks.extend_from_slice(&own);
                }
            }
            if !own.is_empty() {
                let extents = bands[open.unwrap_or(place)..=place].iter().map(Extent::of);
                bytes = bytes.max(route.bytes(&Vec::from_iter(extents)));
            }
        }
    }
    order(&mut tasks, monitor)?;
    Ok((tasks, bytes))
}

/// Shuffles the tasks, so that the pace so far tells the time left, and ends on the shortest quarter of
/// them, longest first, so that no worker is left with a long one.
fn order(tasks: &mut [Task], monitor: &Monitor) -> Result<(), Stopped> {
    let longer = |a: &Task, b: &Task| b.cost.total_cmp(&a.cost).then(a.units.start.cmp(&b.units.start));
    let long = tasks.len() * 3 / 4;
    if long < tasks.len() {
        tasks.select_nth_unstable_by(long, longer);
    }
    monitor.check()?;
    fastrand::Rng::with_seed(0).shuffle(&mut tasks[..long]);
    monitor.check()?;
    tasks[long..].sort_unstable_by(longer);
    monitor.check()
}
