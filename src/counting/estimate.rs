//! How long a count will take, from timing a fair sample of its real work.
//!
//! Tasks are drawn in proportion to their modelled cost. Each split's mean of measured over modelled time then
//! scales its modelled cost, however wrong the model is.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::job::fitting_workload;
use crate::board::Board;
use crate::checkerboard::{Plan, Purpose, Sampler, Worker};
use crate::error::Result;
use crate::method::Kernel;
use crate::schedule::{Progress, Teams, Watch, Work, Workers};
use crate::settings::Settings;
use crate::system::Need;

/// An estimate is for a cluster too, so it takes more threads than one process would.
const MOST_THREADS: usize = 1 << 20;

/// Fewer samples say too little about their spread.
const FEWEST_SAMPLES: usize = 4;

/// What sampling cannot see: the machine's speed drifts, and caches are warmer in a long run.
const DRIFT: f64 = 0.1;

/// A shard of this length fits most queues.
const SHARD_SECONDS: f64 = 4.0 * 3600.0;

/// Slurm's default limit on an array.
const MOST_SHARDS: f64 = 1000.0;

/// What a count with the checkerboard engine would take. The times are projections.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Estimate {
    /// The size of the board.
    pub n: u32,
    /// The time on one core like this machine's.
    #[cfg_attr(feature = "serde", serde(rename = "core_hours", with = "crate::serial::Hours"))]
    pub core_time: Duration,
    /// The least and the most that the core time is likely to be.
    #[cfg_attr(feature = "serde", serde(rename = "core_hours_range", with = "crate::serial::RangeOfHours"))]
    pub core_time_range: [Duration; 2],
    /// The threads that `time` and `memory` are for, each with a core of its own.
    pub threads: usize,
    /// The time on those threads.
    #[cfg_attr(feature = "serde", serde(rename = "seconds", with = "crate::serial::Seconds"))]
    pub time: Duration,
    /// The most bytes that one process with those threads needs.
    #[cfg_attr(feature = "serde", serde(rename = "memory_bytes"))]
    pub memory: u64,
    /// A number of shards that each take about four hours on those threads, but no more than 1000. For an
    /// empty board's total up to N=24 it is one, since its shards cost more than the whole.
    pub shards: u32,
    /// The units that a journal records.
    pub units: u32,
    /// The slices of work that were timed.
    pub samples: usize,
    /// The kernel that was timed.
    pub kernel: Kernel,
}

pub(crate) fn estimate_board(settings: &Settings, board: &Board, sample_for: Duration) -> Result<Estimate> {
    let (n, question) = (board.n(), settings.question(board)?);
    settings.require_checkerboard("an estimate")?;
    let (backend, threads) = (settings.backend()?, settings.threads_up_to(n, MOST_THREADS)?);
    let workload = fitting_workload(Plan::of(&question), Purpose::Count, |_| true)?;
    // A sampler makes lanes of its own.
    let (need, cores) = (workload.memory(), threads.min(num_cpus::get()));
    let alone = Need { per_team: 0, per_thread: need.per_team + need.per_thread, ..need };
    let workers = Workers::new(settings.threads_that_fit(cores, alone)?)?;
    let (sampler, tasks) = (Sampler::new(&workload), workload.tasks().len());

    let (start, drawn, watch) = (Instant::now(), AtomicUsize::new(0), settings.watch());
    let report_time = |_: &Progress| {
        let (elapsed, remaining) = (start.elapsed(), Some(sample_for.saturating_sub(start.elapsed())));
        let fraction = elapsed.div_duration_f64(sample_for.max(elapsed));
        watch.report(&Progress { fraction, elapsed, remaining });
    };
    let watched = Watch { on_progress: Some(&report_time), ..watch };
    let worked = workers.run(
        &vec![(); workers.threads()],
        watched,
        Work::new(1.0),
        workload.joins(backend),
        |join, (), monitor| {
            let mut paces = Vec::new();
            loop {
                let draw = drawn.fetch_add(1, Ordering::Relaxed);
                if draw >= FEWEST_SAMPLES && (draw >= tasks || start.elapsed() >= sample_for) {
                    return Ok(paces);
                }
                paces.push((draw, sampler.pace(draw, &mut Worker { join: &mut **join, monitor })?));
            }
        },
    )?;

    let paces = worked.results.concat();
    let (pace, margin) =
        (sampler.mean_pace(&paces), margin(&Vec::from_iter(paces.iter().map(|&(_, pace)| pace))));
    let (seconds, factor) = (pace * workload.work.to_do, 1.0 + margin + DRIFT);
    let on_threads = workload.seconds_on(threads, pace).min(seconds);
    // Each shard would make the lanes that teams share all over again, in smaller bundles.
    let most_shards = if question.is_unconstrained_total() && workload.teams() == Teams::Throughout {
        1.0
    } else {
        MOST_SHARDS
    };
    let time = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    Ok(Estimate {
        n,
        core_time: time(seconds),
        core_time_range: [seconds / factor, seconds * factor].map(time),
        threads,
        time: time(on_threads),
        memory: need.on(workload.useful_threads(threads)),
        shards: (on_threads / SHARD_SECONDS).ceil().clamp(1.0, most_shards) as u32,
        units: workload.plan.units(),
        samples: paces.len(),
        kernel: backend.kernel(),
    })
}

/// Half the 95% interval of the mean, as a share of it.
fn margin(samples: &[f64]) -> f64 {
    let (count, freedom) = (samples.len() as f64, samples.len() as f64 - 1.0);
    let mean = samples.iter().sum::<f64>() / count;
    let variance = samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / freedom;
    // Student's t, to within 1% from three degrees of freedom.
    let t = 1.96 + 2.4 / freedom + 3.6 / freedom.powi(2);
    t * (variance / count).sqrt() / mean.max(f64::MIN_POSITIVE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margin_is_that_of_students_t() {
        // The mean is 5, the standard error is 1.291, and t is 3.182.
        let margin = margin(&[2.0, 4.0, 6.0, 8.0]);
        assert!((margin - 3.182 * 1.291 / 5.0).abs() < 0.01, "{margin}");
    }
}
