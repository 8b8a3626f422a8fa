//! Judges whether a new study is slower than an old one, row by row.
//!
//! Noise only ever slows a run, so the rule compares the fastest runs. A median or a spread would let one slow run hide a
//! real slowdown. A run counts only if nothing took its cores, and each side needs two such runs:
//!
//! | the new study's fastest run is | the row |
//! |---|---|
//! | within the limit of the old one's fastest | passes |
//! | past it, and slower than every old run | fails |
//! | anything else | cannot be judged |

use super::saved::has_processor_time;
use crate::scaling::{Scaling, TimedRun, Unlike};
use crate::system::CoresTaken;

/// One run alone cannot tell a slowdown from noise.
const FEWEST_RUNS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Old,
    New,
}

/// Why a row cannot be judged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    /// No series of the new study is left that did the same work. The value says how the nearest one differs, if it does.
    NoSeries(Option<Unlike>),
    /// The new series has no run on this many threads.
    NoRow,
    /// The two series are samples of different lengths, and the shorter has too few pieces for these threads.
    CoarseSample,
    /// One side has fewer than [`FEWEST_RUNS`] runs that had their cores.
    TooFewRuns { side: Side, runs: usize, undisturbed: usize },
    /// The fastest new run takes this many times the fastest old one, but an old run was as slow.
    Noise(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Judgement {
    Passes,
    /// The fastest new run takes this many times the fastest old one.
    Fails(f64),
    Unknown(Obstacle),
}

/// The judgement of one row of the old study.
#[derive(Clone, Copy, Debug)]
pub struct JudgedRow<'a> {
    pub old: &'a Scaling,
    /// The new series that `old` was compared with.
    pub new: Option<&'a Scaling>,
    pub threads: usize,
    pub judgement: Judgement,
}

/// Judges each row of the `old` series. `limit` is the share by which a run may be slower.
pub fn judge<'a>(old: &[&'a Scaling], new: &[&'a Scaling], limit: f64) -> Vec<JudgedRow<'a>> {
    let mut judged = Vec::new();
    for (&old, twin) in old.iter().zip(twins(old, new)) {
        for threads in old.rows.iter().map(|row| row.threads) {
            let judgement = match twin {
                Some(twin) => judge_row(old, twin, threads, limit).unwrap_or_else(Judgement::Unknown),
                None => {
                    let nearest = new.iter().map(|new| old.unlike(new)).min().flatten();
                    Judgement::Unknown(Obstacle::NoSeries(nearest))
                }
            };
            judged.push(JudgedRow { old, new: twin, threads, judgement });
        }
    }
    judged
}

/// For each old series, a new one of its own that did the same work: with its name, or else its engine, or else any.
fn twins<'a>(old: &[&Scaling], new: &[&'a Scaling]) -> Vec<Option<&'a Scaling>> {
    let likenesses: [fn(&Scaling, &Scaling) -> bool; 3] =
        [|old, new| old.name == new.name, |old, new| old.engine == new.engine, |_, _| true];
    let mut left = new.to_vec();
    let mut twins = vec![None; old.len()];
    for is_like in likenesses {
        for (old, twin) in old.iter().zip(&mut twins).filter(|(_, twin)| twin.is_none()) {
            let place = left.iter().position(|new| old.unlike(new).is_none() && is_like(old, new));
            *twin = place.map(|place| left.remove(place));
        }
    }
    twins
}

fn judge_row(old: &Scaling, new: &Scaling, threads: usize, limit: f64) -> Result<Judgement, Obstacle> {
    if new.runs.iter().all(|run| run.threads != threads) {
        return Err(Obstacle::NoRow);
    }
    let imbalance = old.imbalance_beside(new, threads).ok_or(Obstacle::CoarseSample)?;
    let old_times = undisturbed_times(old, new, threads, Side::Old)?;
    let new_times = undisturbed_times(new, old, threads, Side::New)?;
    // Both lists are sorted, so this is the ratio of the fastest runs.
    let ratio = new_times[0] / old_times[0];
    if ratio <= 1.0 + limit {
        Ok(Judgement::Passes)
    } else if old_times.iter().all(|&old_time| old_time < new_times[0]) && ratio.ln() >= imbalance {
        Ok(Judgement::Fails(ratio))
    } else {
        Err(Obstacle::Noise(ratio))
    }
}

/// Whether nothing took a run's cores. A run that is too short for a warning is judged too, since it may be twice as slow.
fn had_its_cores(run: &TimedRun, cores: usize) -> bool {
    !has_processor_time(run) || CoresTaken::of_share(run.share_taken(cores)).is_none()
}

/// The seconds for the same work of the runs that count, from the least.
fn undisturbed_times(
    own: &Scaling,
    other: &Scaling,
    threads: usize,
    side: Side,
) -> Result<Vec<f64>, Obstacle> {
    let runs = Vec::from_iter(own.runs.iter().filter(|run| run.threads == threads));
    let worth = own.worth_beside([other]);
    let undisturbed = runs.iter().filter(|run| had_its_cores(run, own.machine.usable_cores));
    let mut times = Vec::from_iter(undisturbed.map(|run| run.seconds / (run.work * worth)));
    if times.len() < FEWEST_RUNS {
        return Err(Obstacle::TooFewRuns { side, runs: runs.len(), undisturbed: times.len() });
    }
    times.sort_by(f64::total_cmp);
    Ok(times)
}
