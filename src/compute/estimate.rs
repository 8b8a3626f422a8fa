//! How long a count will take, from timing a fair sample of its real work.
//!
//! The checkerboard's tasks are drawn in proportion to their modelled cost. Each split's mean of measured over modelled time
//! then scales its modelled cost, however wrong the model is. A search is sized by random descents, and its start is timed.
//! All times are the processor's, so that other programs do not add to them.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};

use crate::engines::backtrack::Search;
use crate::engines::checkerboard::{Plan, PlannedTasks, Sampler, Worker};
use crate::engines::{Job, Settings, choose_job};
use crate::error::{Error, InputError, Result};
use crate::puzzle::limits::MAX_THREADS;
use crate::puzzle::{Board, Engine, Question};
use crate::simd::{DetectedKernel, Kernel};
use crate::system::{CoresTaken, Need, usable_cores};
use crate::workers::{CancelToken, Effort, Notice, Pool, Progress, Watch, lock};

/// An estimate is for a cluster too, so it accepts more threads than one process would start.
const MOST_THREADS: usize = 1 << 20;

/// Fewer samples say too little about their spread.
const FEWEST_SAMPLES: usize = 4;

/// How many times the size of a search is guessed, each time by other random descents.
const GUESSES: u64 = 16;

/// The share that is added to the likely range for what sampling cannot see: the machine's speed drifts, and caches are
/// warmer in a long run.
const DRIFT: f64 = 0.1;

/// A shard of this length fits most queues.
const SHARD_SECONDS: f64 = 4.0 * 3600.0;

/// Slurm's default limit on the jobs of an array.
const MOST_SHARDS: f64 = 1000.0;

/// What a count would take. The times are projections.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Estimate {
    /// The size of the board.
    pub n: u32,
    /// The time on one core like this machine's.
    #[cfg_attr(feature = "serde", serde(rename = "core_hours", with = "crate::puzzle::serial::Hours"))]
    pub core_time: Duration,
    /// The least and the most that the core time is likely to be.
    #[cfg_attr(
        feature = "serde",
        serde(rename = "core_hours_range", with = "crate::puzzle::serial::RangeOfHours")
    )]
    pub core_time_range: [Duration; 2],
    /// The threads that `time` and `memory` are for, each with a core of its own.
    pub threads: usize,
    /// The time on those threads.
    #[cfg_attr(feature = "serde", serde(rename = "seconds", with = "crate::puzzle::serial::Seconds"))]
    pub time: Duration,
    /// The most bytes that one process with those threads needs.
    #[cfg_attr(feature = "serde", serde(rename = "memory_bytes"))]
    pub memory: u64,
    /// A number of shards that each take about four hours on those threads, but no more than 1000. Backtracking
    /// has no shards, and gets 1.
    pub shards: u32,
    /// The units that a journal records.
    pub units: u32,
    /// The slices of work that were timed, or for backtracking the guesses at the size of its search.
    pub samples: usize,
    /// The kernel that was timed.
    pub kernel: Kernel,
    /// The engine that was timed, which is the one that a count with no journal takes.
    pub engine: Engine,
    /// Why the times may mislead.
    pub warnings: Vec<String>,
}

/// What an engine's samples say.
struct SampledTime {
    /// The whole count's time on one core.
    seconds: f64,
    /// Half the likely range of the seconds, as a share of them.
    margin: f64,
    /// The seconds on the threads of the count.
    on_threads: f64,
    samples: usize,
    cores_taken: Option<CoresTaken>,
}

/// How a job is sampled, and for what.
#[derive(Clone, Copy)]
struct Sampling<'a> {
    settings: &'a Settings,
    kernel: DetectedKernel,
    /// The threads of the count, which may be more than the machine has.
    threads: usize,
    length: Duration,
}

pub(crate) fn estimate_board(settings: &Settings, board: &Board, sample_for: Duration) -> Result<Estimate> {
    let n = board.n();
    let question = settings.question(board)?;
    if settings.unique {
        return Err(InputError::Conflict("an estimate", "unique solutions").into());
    }
    let kernel = settings.detect_kernel()?;
    let threads = settings.threads_up_to(n, MOST_THREADS)?;
    let job = choose_job(settings, &question, threads.min(MAX_THREADS))?;
    let sampling = Sampling { settings, kernel, threads, length: sample_for };
    let SampledTime { seconds, margin, on_threads, samples, cores_taken } = match &job {
        Job::Checkerboard(planned) => sampling.time_tasks(planned)?,
        Job::Backtrack(search) => sampling.time_search(search, &question)?,
    };
    let units = match &job {
        Job::Checkerboard(planned) => planned.plan.units(),
        Job::Backtrack(_) => Plan::for_question(&question).units(),
    };
    let most_shards = if matches!(job, Job::Checkerboard(_)) { MOST_SHARDS } else { 1.0 };
    let warnings = Vec::from_iter(cores_taken.map(|taken| {
        format!("{taken} from the sample. Core-hours leave that out, but a count here would take longer")
    }));
    for doubt in &warnings {
        settings.notify(Notice::Doubtful { series: format!("N={n}"), doubt: doubt.clone() });
    }
    let time = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    let factor = 1.0 + margin + DRIFT;
    Ok(Estimate {
        n,
        core_time: time(seconds),
        core_time_range: [seconds / factor, seconds * factor].map(time),
        threads,
        time: time(on_threads),
        memory: job.memory().on(job.useful_threads(threads)),
        shards: (on_threads / SHARD_SECONDS).ceil().clamp(1.0, most_shards) as u32,
        units,
        samples,
        kernel: kernel.into(),
        engine: job.engine(),
        warnings,
    })
}

impl Sampling<'_> {
    fn pool(self, need: Need) -> Result<Pool> {
        Pool::new(self.settings.threads_that_fit(self.threads.min(usable_cores()), need)?)
    }

    fn report_time_since(self, start: Instant) {
        self.settings.watch().report(&Progress::of_time(start.elapsed(), self.length));
    }

    /// Every worker draws and times slices until the time is up, or until there has been one for each task.
    fn time_tasks(self, planned: &PlannedTasks) -> Result<SampledTime> {
        // Each sampling worker makes lanes of its own, so it needs the memory of a whole team.
        let need = planned.memory();
        let pool = self.pool(Need { per_team: 0, per_thread: need.per_team + need.per_thread, ..need })?;
        let sampler = Sampler::new(planned);
        let tasks = planned.tasks().len();
        let start = Instant::now();
        let processor = ProcessTime::now();
        let drawn = AtomicUsize::new(0);
        let finished = pool.run(
            &vec![(); pool.threads()],
            Watch { on_progress: Some(&|_| self.report_time_since(start)), ..self.settings.watch() },
            Effort::new(1.0),
            planned.joins(self.kernel),
            |join, (), monitor| {
                let mut paces = Vec::new();
                loop {
                    let draw = drawn.fetch_add(1, Ordering::Relaxed);
                    if draw >= FEWEST_SAMPLES && (draw >= tasks || start.elapsed() >= self.length) {
                        return Ok(paces);
                    }
                    let worker = &mut Worker { join: &mut **join, monitor };
                    paces.push((draw, sampler.pace(draw, worker, || ThreadTime::now().as_duration())?));
                }
            },
        )?;
        let cores_taken = CoresTaken::of(finished.span, finished.busy, processor.elapsed());
        let paces = finished.results.concat();
        let pace = sampler.mean_pace(&paces);
        let seconds = pace * planned.effort.to_do;
        Ok(SampledTime {
            seconds,
            margin: margin(&Vec::from_iter(paces.iter().map(|&(_, pace)| pace))),
            on_threads: planned.seconds_on(self.threads, pace).min(seconds),
            samples: paces.len(),
            cores_taken,
        })
    }

    /// Runs the search until the time is up. If the search ends sooner, nothing is guessed.
    fn time_search(self, search: &Search, question: &Question) -> Result<SampledTime> {
        let pool = self.pool(Need::shared(0))?;
        let start = Instant::now();
        let processor = ProcessTime::now();
        // The whole search's seconds on one core, if the first guess at its size is right. The mean of all guesses
        // corrects that below.
        let projected = Mutex::new(None);
        let note_pace = |&Progress { fraction, remaining, .. }: &Progress| {
            *lock(&projected) =
                remaining.map(|left| left.as_secs_f64() * pool.threads() as f64 / (1.0 - fraction));
            self.report_time_since(start);
        };
        let is_late = || start.elapsed() >= self.length && lock(&projected).is_some();
        let watch =
            Watch { must_stop: Some(&is_late), on_progress: Some(&note_pace), ..self.settings.watch() };
        let outcome = search.run(question, &pool, self.kernel, watch);
        let span = start.elapsed();
        let processor = processor.elapsed();
        let busy = match &outcome {
            Ok(finished) => finished.busy,
            Err(_) => span * pool.threads().min(search.tasks()) as u32,
        };
        let (seconds, margin, samples) = match outcome {
            Err(Error::Stopped) if !watch.cancel.is_some_and(CancelToken::is_cancelled) => {
                let guesses = Vec::from_iter((0..GUESSES).map(|seed| search.estimated_placements(seed)));
                let mean = guesses.iter().sum::<f64>() / GUESSES as f64;
                (lock(&projected).unwrap_or_default() * mean / guesses[0], margin(&guesses), guesses.len())
            }
            finished => (finished?.busy.as_secs_f64(), 0.0, 1),
        };
        let seconds = seconds * (1.0 - CoresTaken::share(span, busy, processor));
        Ok(SampledTime {
            cores_taken: CoresTaken::of(span, busy, processor),
            seconds,
            margin,
            on_threads: seconds / search.tasks().clamp(1, self.threads) as f64,
            samples,
        })
    }
}

/// Half the 95% interval of the mean, as a share of the mean.
fn margin(samples: &[f64]) -> f64 {
    let count = samples.len() as f64;
    let freedom = count - 1.0;
    let mean = samples.iter().sum::<f64>() / count;
    let variance = samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / freedom;
    // Student's t: the normal distribution's 1.96, and two terms that widen it for few samples. Right to within 1% from
    // three degrees of freedom.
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
