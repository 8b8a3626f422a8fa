//! Picks the engine for a question, and has it cut the count into tasks.

use std::time::Instant;

use super::backtrack::{Search, Subtrees};
use super::checkerboard::{Plan, PlannedTasks, Purpose, Sampler, UnitId, Worker, cost_of_units};
use super::settings::Settings;
use crate::error::{InputError, Result};
use crate::puzzle::Board;
use crate::puzzle::Engine;
use crate::puzzle::{Answer, Breakdown, Question};
use crate::simd::DetectedKernel;
use crate::system::Need;
use crate::workers::{Effort, Finished, Pool, Teams, Watch};

pub(crate) enum Job<'a> {
    Backtrack(Search<'a>),
    Checkerboard(Box<PlannedTasks>),
}

impl Board {
    /// The greatest depth up to which every [split](crate::Counter::split_rows) stays within the limit on tasks.
    pub(crate) fn deepest_split(&self) -> u32 {
        (1..=self.n()).take_while(|&rows| Subtrees::count(self, rows).is_some()).last().unwrap_or(0)
    }
}

/// Refuses a plan whose tasks alone would not fit in memory, before it makes them.
pub(crate) fn plan_tasks_that_fit(
    settings: &Settings,
    plan: Plan,
    purpose: Purpose,
    wanted: impl Fn(UnitId) -> bool,
) -> Result<PlannedTasks> {
    if PlannedTasks::memory_for_tasks(&plan).require().is_err() {
        // The error should name all that a thread needs.
        PlannedTasks::rough_memory(&plan, purpose).require()?;
    }
    settings.watch().alone(|monitor| PlannedTasks::make(plan, purpose, wanted, monitor))
}

/// The most bytes of a backtracking worker: those for the squares of N=32.
const STACKS_OF_BOARDS: u64 = 500_000;

impl Job<'_> {
    pub(crate) fn engine(&self) -> Engine {
        match self {
            Self::Backtrack(_) => Engine::Backtrack,
            Self::Checkerboard(_) => Engine::Checkerboard,
        }
    }

    pub(crate) fn tasks(&self) -> usize {
        match self {
            Self::Backtrack(search) => search.tasks(),
            Self::Checkerboard(planned) => planned.tasks().len(),
        }
    }

    /// How many of these threads it can keep busy.
    pub(crate) fn useful_threads(&self, threads: usize) -> usize {
        match self {
            Self::Backtrack(search) => search.tasks().clamp(1, threads),
            Self::Checkerboard(planned) => planned.useful_threads(threads),
        }
    }

    /// When its workers share a task, if they can.
    pub(crate) fn teams(&self) -> Option<Teams> {
        match self {
            Self::Backtrack(_) => None,
            Self::Checkerboard(planned) => Some(planned.teams()),
        }
    }

    pub(crate) fn split_rows(&self) -> Option<u32> {
        match self {
            Self::Backtrack(search) => search.split_rows(),
            Self::Checkerboard(_) => None,
        }
    }

    /// For each task that is a subtree, the columns of its first queens.
    pub(crate) fn task_names(&self) -> Vec<String> {
        match self {
            Self::Backtrack(search) => search.task_names(),
            Self::Checkerboard(_) => Vec::new(),
        }
    }

    pub(crate) fn memory(&self) -> Need {
        match self {
            Self::Backtrack(search) => {
                Need { per_thread: STACKS_OF_BOARDS, ..Need::shared(Finished::<u128>::bytes(search.tasks())) }
            }
            Self::Checkerboard(planned) => planned.memory(),
        }
    }

    /// The one result is the answer.
    pub(crate) fn run(
        &self,
        question: &Question,
        pool: &Pool,
        kernel: DetectedKernel,
        watch: Watch,
    ) -> Result<Finished<Answer>> {
        match self {
            Self::Backtrack(search) => search.run(question, pool, kernel, watch),
            Self::Checkerboard(planned) => {
                let finished = planned.run(pool, kernel, watch, |_| Ok(()))?;
                let answer = question.answer_from(&finished.results[0])?;
                Ok(finished.with(|_| vec![answer]))
            }
        }
    }
}

/// Below this, the checkerboard engine's lists cost more than the whole search.
const FIRST_CHECKERBOARD_N: u32 = 13;

/// A search of this many seconds is over before a sample would pay.
const SHORT_SEARCH: f64 = 0.02;

/// No route takes fewer seconds for a cell.
const LEAST_PER_CELL: f64 = 2e-10;

/// A cost is about the nanoseconds of an empty board on a fast processor. No machine takes this many seconds for one.
const MOST_PER_COST: f64 = 2e-8;

/// Samples end at this share of the shorter time, or with the last of these.
const SAMPLED_SHARE: f64 = 0.05;
const MOST_SAMPLES: usize = 12;

/// About the longest that a rough time is sampled for.
const ROUGH_SECONDS: f64 = 0.5;

/// Backtracking is cut finely enough for `threads`, unless the options fix the grain.
pub(crate) fn choose_job<'a>(settings: &Settings, question: &'a Question, threads: usize) -> Result<Job<'a>> {
    let checkerboard = |plan| {
        plan_tasks_that_fit(settings, plan, Purpose::Count, |_| true).map(Box::new).map(Job::Checkerboard)
    };
    let is_large = question.n() >= FIRST_CHECKERBOARD_N;
    match (settings.engine, settings.backtracking_option()) {
        (Engine::Checkerboard, Some(option)) => {
            Err(InputError::Conflict("the checkerboard engine", option).into())
        }
        (Engine::Checkerboard, None) => checkerboard(Plan::of(question)),
        (Engine::Auto, None) if is_large && question.is_unconstrained_total() => {
            checkerboard(Plan::of(question))
        }
        (Engine::Auto, None) if is_large => {
            let search = cut_search(settings, question, threads)?;
            let planned = tasks_if_faster(
                settings,
                question,
                seconds_to_search(&search, question, settings.detect_kernel()?)?,
            )?;
            Ok(planned.map_or(Job::Backtrack(search), |planned| Job::Checkerboard(Box::new(planned))))
        }
        _ => cut_search(settings, question, threads).map(Job::Backtrack),
    }
}

fn cut_search<'a>(settings: &Settings, question: &'a Question, threads: usize) -> Result<Search<'a>> {
    let (n, least) = (question.n(), fewest_rows(question));
    match settings.split_rows {
        Some(rows) if !(least..=n).contains(&rows) => Err(InputError::SplitRows { n, rows, least }.into()),
        Some(rows) => Search::at_rows(question.board(), rows),
        None => Search::for_threads(question.board(), threads),
    }
}

/// The checkerboard engine's tasks, if they fit in memory and will take less than `search` seconds of one core.
fn tasks_if_faster(settings: &Settings, question: &Question, search: f64) -> Result<Option<PlannedTasks>> {
    let plan = (search > SHORT_SEARCH).then(|| Plan::of(question));
    let plan = plan
        .filter(|plan| plan.bands().iter().map(|band| band.cells()).sum::<f64>() * LEAST_PER_CELL < search);
    let planned = plan.and_then(|plan| plan_tasks_that_fit(settings, plan, Purpose::Count, |_| true).ok());
    let Some(planned) = planned.filter(|planned| planned.memory().require().is_ok()) else {
        return Ok(None);
    };
    if planned.work.to_do * MOST_PER_COST < search {
        return Ok(Some(planned));
    }
    Ok((seconds_to_sum(settings, &planned, search)? < search).then_some(planned))
}

/// From a few samples: fewer if it is clearly more or less than `search`.
fn seconds_to_sum(settings: &Settings, planned: &PlannedTasks, search: f64) -> Result<f64> {
    let (sampler, start, watch) =
        (Sampler::new(planned), Instant::now(), Watch { on_progress: None, ..settings.watch() });
    let sampled = Pool::new(1)?.run(
        &[()],
        watch,
        Effort::UNMEASURED,
        planned.joins(settings.detect_kernel()?),
        |join, (), monitor| {
            let (mut sum, mut seconds) = (0.0, 0.0);
            for draw in 0..MOST_SAMPLES {
                let worker = &mut Worker { join: &mut **join, monitor };
                sum += sampler.pace(draw, worker, || start.elapsed())? * planned.work.to_do;
                seconds = sum / (draw + 1) as f64;
                let is_clear = draw >= 2 && !(0.25..4.0).contains(&(seconds / search));
                if is_clear
                    || draw >= 1 && start.elapsed().as_secs_f64() > SAMPLED_SHARE * search.min(seconds)
                {
                    break;
                }
            }
            Ok(seconds)
        },
    )?;
    Ok(sampled.results[0])
}

/// Refuses a plan that would take ages, where the search that `auto` prefers is short. The costs are those of a board with all
/// squares open, which can be far too high, so the margins are wide.
pub(crate) fn refuse_if_search_is_far_faster(settings: &Settings, plan: &Plan) -> Result<()> {
    const LONG: f64 = 24.0 * 3600.0;
    const FAR: f64 = 1000.0;
    let question = plan.question();
    if settings.engine != Engine::Auto || question.board().constraints().is_none() {
        return Ok(());
    }
    let seconds = seconds_of_cost(cost_of_units(plan, |_| true));
    if seconds < LONG {
        return Ok(());
    }
    let search = seconds_to_search(&cut_search(settings, question, 1)?, question, settings.detect_kernel()?)?;
    if FAR * search < seconds {
        Err(InputError::SlowWithJournal { seconds: search.ceil() as u64 }.into())
    } else {
        Ok(())
    }
}

/// A cost is about the nanoseconds of a fast core, on a board with all squares open.
pub(crate) fn seconds_of_cost(cost: f64) -> f64 {
    cost * 1e-9
}

/// The same for a whole count on the checkerboard engine.
pub(crate) fn seconds_of_question(question: &Question) -> f64 {
    seconds_of_cost(cost_of_units(&Plan::of(question), |_| true))
}

/// Roughly how long a job takes on one thread.
pub(crate) fn rough_seconds(settings: &Settings, job: &Job, question: &Question) -> Result<f64> {
    match job {
        Job::Backtrack(search) => seconds_to_search(search, question, settings.detect_kernel()?),
        Job::Checkerboard(planned) => seconds_to_sum(
            settings,
            planned,
            seconds_of_cost(planned.work.to_do).min(ROUGH_SECONDS / SAMPLED_SHARE),
        ),
    }
}

/// The fewest rows at which its search can be split.
fn fewest_rows(question: &Question) -> u32 {
    if question.breakdown() == Breakdown::Branches(2) { 2 } else { 1 }
}

/// From the placements that it will try, at the pace of a small board on the same kernel.
fn seconds_to_search(search: &Search, question: &Question, kernel: DetectedKernel) -> Result<f64> {
    let small = Question::new(&Board::new(FIRST_CHECKERBOARD_N - 1)?, question.breakdown())?;
    let yardstick = Search::at_rows(small.board(), fewest_rows(question))?;
    let finished = yardstick.run(&small, &Pool::new(1)?, kernel, Watch::default())?;
    Ok(finished.span.as_secs_f64() / yardstick.estimated_placements(0) * search.estimated_placements(0))
}
