//! Roughly how long each engine would take on a question, in seconds of one core.
//!
//! A model alone is no good here: given queens and blocked squares shorten the two engines' work by very different factors, and so
//! does the processor. So a little real work is timed. The time is the processor's, or other programs could sway the choice.

use std::time::Duration;

use super::backtrack::Search;
use super::checkerboard::{Plan, PlannedTasks, Sampler, Worker, cost_of_units};
use super::job::Job;
use super::settings::Settings;
use crate::error::Result;
use crate::puzzle::{Board, Breakdown, Question};
use crate::workers::{Effort, Pool, Watch};

#[cfg(not(windows))]
type Stopwatch = cpu_time::ThreadTime;
/// Windows counts a thread's time in ticks of 16 ms, which is longer than these samples.
#[cfg(windows)]
type Stopwatch = std::time::Instant;

/// The empty board of this size is searched in about a millisecond, which is enough to learn the pace.
const YARDSTICK_N: u32 = 12;

/// Sampling ends at this share of the faster engine's time, or after `MOST_SAMPLES`.
const SAMPLED_SHARE: f64 = 0.05;
const MOST_SAMPLES: usize = 12;

/// Sampling also ends once three samples put the engines this many times apart.
const CLEAR_RATIO: f64 = 4.0;

/// About the longest that a rough time is sampled for.
const ROUGH_SECONDS: f64 = 0.5;

/// Says how long the engines would take. Tests give their own paces.
pub(super) trait Timer {
    fn seconds_to_search(&self, search: &Search, question: &Question) -> Result<f64>;

    /// The answer need only be exact enough to compare it with the `rival` seconds of the other engine.
    fn seconds_to_sum(&self, planned: &PlannedTasks, rival: f64) -> Result<f64>;
}

/// Times real work on the calling thread, with the kernel that the settings ask for.
pub(super) struct SampleTimer<'a>(pub(super) &'a Settings);

impl Timer for SampleTimer<'_> {
    /// Multiplies the placements that the search will try by the time of each on a small board.
    fn seconds_to_search(&self, search: &Search, question: &Question) -> Result<f64> {
        let small = Question::new(&Board::new(YARDSTICK_N)?, question.breakdown())?;
        let yardstick = Search::at_rows(small.board(), fewest_split_rows(question))?;
        let kernel = self.0.detect_kernel()?;
        let stopwatch = Stopwatch::now();
        yardstick.run(&small, &Pool::new(1)?, kernel, Watch::default())?;
        let per_placement = stopwatch.elapsed().as_secs_f64() / yardstick.estimated_placements(0);
        Ok(per_placement * search.estimated_placements(0))
    }

    /// Multiplies the tasks' modelled cost by the mean pace of a few of them.
    fn seconds_to_sum(&self, planned: &PlannedTasks, rival: f64) -> Result<f64> {
        let sampler = Sampler::new(planned);
        let watch = Watch { on_progress: None, ..self.0.watch() };
        let joins = planned.joins(self.0.detect_kernel()?);
        let sampled = Pool::new(1)?.run(&[()], watch, Effort::UNMEASURED, joins, |join, (), monitor| {
            let stopwatch = Stopwatch::now();
            let mut worker = Worker { join: &mut **join, monitor };
            let mut sum = 0.0;
            let mut mean = 0.0;
            for samples in 1..=MOST_SAMPLES {
                sum += sampler.pace(samples - 1, &mut worker, || stopwatch.elapsed())? * planned.effort.to_do;
                mean = sum / samples as f64;
                if has_sampled_enough(samples, stopwatch.elapsed(), mean, rival) {
                    break;
                }
            }
            Ok(mean)
        })?;
        Ok(sampled.results[0])
    }
}

fn has_sampled_enough(samples: usize, spent: Duration, seconds: f64, rival: f64) -> bool {
    let is_clear = samples >= 3 && !(1.0 / CLEAR_RATIO..CLEAR_RATIO).contains(&(seconds / rival));
    let is_too_dear = samples >= 2 && spent.as_secs_f64() > SAMPLED_SHARE * rival.min(seconds);
    is_clear || is_too_dear
}

/// The fewest rows at which a search can be split, so that each task lies within one branch.
pub(super) fn fewest_split_rows(question: &Question) -> u32 {
    if question.breakdown() == Breakdown::Branches(2) { 2 } else { 1 }
}

/// A cost is about the nanoseconds of a fast core, on a board with all squares open.
pub(crate) fn seconds_of_cost(cost: f64) -> f64 {
    cost * 1e-9
}

/// The modelled time of a whole count on the checkerboard engine.
pub(crate) fn seconds_of_question(question: &Question) -> f64 {
    seconds_of_cost(cost_of_units(&Plan::for_question(question), |_| true))
}

/// Roughly how long a job takes on one thread, by a sample.
pub(crate) fn rough_seconds(settings: &Settings, job: &Job, question: &Question) -> Result<f64> {
    let timer = SampleTimer(settings);
    match job {
        Job::Backtrack(search) => timer.seconds_to_search(search, question),
        Job::Checkerboard(planned) => {
            let modelled = seconds_of_cost(planned.effort.to_do);
            timer.seconds_to_sum(planned, modelled.min(ROUGH_SECONDS / SAMPLED_SHARE))
        }
    }
}
