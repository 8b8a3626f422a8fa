//! Runs a scaling study.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::forecast::Forecast;
use super::statistics::{self, Amdahl, Projection, ScalingRow, TimeSpent, TimedRun};
use crate::board::Board;
use crate::counter::Counter;
use crate::data::{Count, Engine};
use crate::error::{Error, InputError, Result};
use crate::kernel::Kernel;
use crate::limits::MAX_THREADS;
use crate::notice::Notice;
use crate::schedule::{Crew, Progress, TaskTimes, Watch};
use crate::system::Machine;

const MOST_PROJECTED_THREADS: usize = 1 << 16;
const MOST_ROUNDS: u32 = 10_000;

/// In a shorter run, starting the threads and the system's noise weigh as much as the scaling.
const SHORTEST_USEFUL_RUN: Duration = Duration::from_millis(100);

/// Each size of board takes about this many times as long as the one before.
const GROWTH: f64 = 6.5;

/// Which thread counts to time, and how often.
///
/// ```
/// use queencount::{Counter, Study};
///
/// let scaling = Counter::new().scale(12, &Study::new().threads([2]).repeat(2).project([16]))?;
/// assert_eq!(Vec::from_iter(scaling.rows.iter().map(|row| row.threads)), [1, 2]);
/// assert!(scaling.projections[0].speedup <= 16.0);
/// # Ok::<(), queencount::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Study {
    threads: BTreeSet<usize>,
    repeat: Option<u32>,
    project: BTreeSet<usize>,
}

impl Study {
    /// The rounds of a study that is given no other number.
    pub const DEFAULT_REPEAT: u32 = 3;

    /// Times 1, 2, 4, … threads up to the usable cores, and the physical cores too.
    pub fn new() -> Self {
        Self::default()
    }

    /// Times these thread counts, and one thread as the baseline.
    #[must_use]
    pub fn threads(self, threads: impl IntoIterator<Item = usize>) -> Self {
        Self { threads: threads.into_iter().collect(), ..self }
    }

    /// The rounds, each of which runs every thread count once.
    #[must_use]
    pub fn repeat(self, rounds: u32) -> Self {
        Self { repeat: Some(rounds), ..self }
    }

    /// Also replays the measured tasks on these numbers of workers. The tasks are cut finely enough for them.
    #[must_use]
    pub fn project(self, threads: impl IntoIterator<Item = usize>) -> Self {
        Self { project: threads.into_iter().collect(), ..self }
    }

    fn thread_counts(&self, machine: &Machine) -> Result<BTreeSet<usize>> {
        for (counts, most) in [(&self.threads, MAX_THREADS), (&self.project, MOST_PROJECTED_THREADS)] {
            if let Some(&threads) = counts.iter().find(|threads| !(1..=most).contains(threads)) {
                return Err(InputError::ThreadCount { threads, most }.into());
            }
        }
        if !self.threads.is_empty() {
            return Ok(self.threads.iter().copied().chain([1]).collect());
        }
        let usual = (0..=MAX_THREADS.ilog2())
            .map(|power| 1 << power)
            .chain([machine.usable_cores, machine.physical_cores]);
        Ok(usual.filter(|threads| (1..=machine.usable_cores).contains(threads)).collect())
    }
}

/// What a study measured. Every run did the same tasks, and its count was checked.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scaling {
    /// The size of the board.
    pub n: u32,
    /// The engine that ran, never [`Engine::Auto`].
    pub engine: Engine,
    /// The kernel that ran, never [`Kernel::Auto`].
    pub kernel: Kernel,
    /// The rows whose placements were the backtracking engine's tasks.
    pub split_rows: Option<u32>,
    /// The tasks in each run.
    pub tasks: usize,
    /// The machine.
    pub machine: Machine,
    /// Each timed run, in the order of running.
    pub runs: Vec<TimedRun>,
    /// The runs, summed up by rising thread count.
    pub rows: Vec<ScalingRow>,
    /// The fit, if three rows or more had a core for each thread.
    pub amdahl: Option<Amdahl>,
    /// What [`Study::project`] asked for.
    pub projections: Vec<Projection>,
    /// False if a cancel token ended the study early.
    pub finished: bool,
}

impl Counter {
    /// Warms up, and then times the count in interleaved rounds. The study's threads replace this counter's.
    /// A cancel token ends it early with no error, and the finished runs are kept.
    pub fn scale(&self, n: u32, study: &Study) -> Result<Scaling> {
        let (board, backend, machine) = (Board::new(n)?, self.backend()?, Machine::detect());
        if self.unique {
            return Err(InputError::Conflict("a scaling study", "unique solutions").into());
        }
        let (counts, rounds) =
            (study.thread_counts(&machine)?, study.repeat.unwrap_or(Study::DEFAULT_REPEAT));
        if !(1..=MOST_ROUNDS).contains(&rounds) {
            return Err(InputError::Rounds { rounds, most: MOST_ROUNDS }.into());
        }
        let (most, cores) = (counts.last().map_or(1, |&most| most), machine.usable_cores);
        let (start, question) = (Instant::now(), self.question(&board)?);
        let job = self.job(&question, study.project.last().map_or(most, |&projected| projected.max(most)))?;
        if let (_, Some(shortfall)) = job.memory().fit(most) {
            return Err(InputError::from(shortfall).into());
        }
        let planning = start.elapsed();

        let timed = (1..=rounds).flat_map(|round| counts.iter().map(move |&threads| (round, threads)));
        let schedule = Vec::from_iter([(0, most.min(cores))].into_iter().chain(timed));
        let forecast = Forecast::new(self, schedule.iter().map(|&(_, threads)| threads), cores);
        let (mut runs, mut times_spent) = (Vec::new(), Vec::new());
        for (place, &(round, threads)) in schedule.iter().enumerate() {
            let report = |progress: &Progress| forecast.report(place, progress.fraction);
            let keeps_stints = threads == 1 && !study.project.is_empty();
            let watch = Watch { on_progress: Some(&report), keeps_stints, ..self.watch() };
            let worked = match job.run(&question, &Crew::new(threads)?, backend, watch) {
                Err(Error::Stopped) => break,
                worked => worked?,
            };
            Count::of(&question, &job, backend.kernel(), threads, &worked).checked()?;
            if round == 0 {
                self.warn_if_short(n, worked.span);
                continue;
            }
            let seconds = worked.span.as_secs_f64().max(1e-9);
            let busy = worked.busy.as_secs_f64() / seconds / threads as f64;
            runs.push(TimedRun { round, threads, seconds, busy });
            times_spent
                .extend(keeps_stints.then(|| TimeSpent { planning, tasks: TaskTimes::of(&worked.stints) }));
        }

        let (rows, typical) = (statistics::rows(&runs, cores), TimeSpent::typical(&times_spent));
        Ok(Scaling {
            n,
            engine: job.engine(),
            kernel: backend.kernel(),
            split_rows: job.split_rows(),
            tasks: job.tasks(),
            machine,
            finished: runs.len() == schedule.len() - 1,
            runs,
            amdahl: Amdahl::fit(&rows),
            rows,
            projections: study
                .project
                .iter()
                .filter_map(|&threads| Some(typical.as_ref()?.project(job.teams(), threads)))
                .collect(),
        })
    }

    fn warn_if_short(&self, n: u32, time: Duration) {
        if time < SHORTEST_USEFUL_RUN {
            // A tiny board's time is all overhead, and so says nothing of the next one's.
            let least = if self.engine == Engine::Backtrack || self.split_rows.is_some() { 16 } else { 18 };
            let steps = (3 * SHORTEST_USEFUL_RUN).div_duration_f64(time).log(GROWTH).ceil().min(3.0) as u32;
            self.notify(Notice::ShortRuns { time, suggested_n: least.max(n + steps) });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_thread_counts_are_powers_of_two_and_the_cores() {
        let counts = |usable_cores, physical_cores| {
            let machine = Machine { usable_cores, physical_cores, ..Machine::detect() };
            Vec::from_iter(Study::new().thread_counts(&machine).unwrap())
        };
        assert_eq!(counts(24, 12), [1, 2, 4, 8, 12, 16, 24]);
        assert_eq!(counts(3, 64), [1, 2, 3]);
    }
}
