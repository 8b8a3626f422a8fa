//! Times one series of a study, a run at a time.

use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use super::options::{Series, Study};
use super::projection::{Projection, TimeSpent};
use super::sample::{Drawn, Sample};
use super::statistics::{Amdahl, ScalingRow, TimedRun, doubts};
use crate::board::Board;
use crate::counting::{choose_job, rough_seconds};
use crate::error::{Error, InputError, Result};
use crate::method::{Engine, Kernel};
use crate::question::Question;
use crate::schedule::{Interval, TaskTimes, Teams, Watch, Worked, Workers};
use crate::settings::Settings;
use crate::system::Machine;

/// What a study measured of one series. Each run did what a count does on its threads, and was checked.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Scaling {
    /// The size of the board.
    pub n: u32,
    /// The engine that ran, never [`Engine::Auto`].
    pub engine: Engine,
    /// The kernel that ran, never [`Kernel::Auto`].
    pub kernel: Kernel,
    /// The rows whose placements were the backtracking engine's tasks, on the most threads.
    pub split_rows: Option<u32>,
    /// Those rows, if the options fixed them for all the runs.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub fixed_split_rows: Option<u32>,
    /// The tasks in a run on the most threads.
    #[cfg_attr(feature = "serde", serde(default))]
    pub tasks: usize,
    /// False if it was stopped before its last run.
    #[cfg_attr(feature = "serde", serde(default))]
    pub finished: bool,
    /// What tells it from the other series of its study, such as `N=16, backtrack split at 2 rows, avx2`.
    #[cfg_attr(feature = "serde", serde(default))]
    pub name: String,
    /// What [`Study::label`] named it.
    pub label: Option<String>,
    /// What was timed, if not the whole count.
    pub(crate) sample: Option<Sample>,
    /// Whether the workers were bound to cores.
    #[cfg_attr(feature = "serde", serde(default, rename = "pinned"))]
    pub is_pinned: bool,
    /// Why its numbers may mislead.
    #[cfg_attr(feature = "serde", serde(default))]
    pub warnings: Vec<String>,
    /// The machine.
    pub machine: Machine,
    /// The runs, summed up by rising thread count.
    #[cfg_attr(feature = "serde", serde(default))]
    pub rows: Vec<ScalingRow>,
    pub(crate) amdahl: Option<Amdahl>,
    /// What [`Study::project`] asked for.
    #[cfg_attr(feature = "serde", serde(default))]
    pub projections: Vec<Projection>,
    /// Each timed run, in the order of running.
    pub runs: Vec<TimedRun>,
    /// The last run on the most threads so far, if the study keeps that.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) timeline: Vec<Interval>,
}

impl Scaling {
    /// The share of the work that acts as if it were serial, by a fit of Amdahl's law. That needs three rows that had a
    /// core for each thread.
    pub fn serial_fraction(&self) -> Option<f64> {
        self.amdahl.map(|fit| fit.serial_fraction)
    }

    pub(crate) fn name_from_options(&self) -> String {
        let grain = self
            .fixed_split_rows
            .map(|rows| format!(" split at {rows} row{}", if rows == 1 { "" } else { "s" }));
        format!("N={}, {}{}, {}", self.n, self.engine, grain.unwrap_or_default(), self.kernel)
    }
}

/// Why a run is made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PlannedRun {
    /// It also draws any sample.
    WarmUp {
        threads: usize,
    },
    Timed {
        round: u32,
        threads: usize,
    },
    /// One thread times the finer tasks that backtracking has on these threads.
    ForProjection {
        threads: usize,
    },
}

pub(super) struct Timer<'a> {
    settings: Settings,
    question: Question,
    study: &'a Study,
    /// Empty unless the workers are pinned.
    hardware_threads: &'a [usize],
    teams: Option<Teams>,
    /// With what it sums to.
    drawn: Option<(Drawn, Option<u128>)>,
    /// By the rows at which they were split.
    times_spent: Vec<(Option<u32>, TimeSpent)>,
    pub(super) scaling: Scaling,
}

impl<'a> Timer<'a> {
    /// Refuses a series that cannot run on the `most` threads.
    pub(super) fn new(
        settings: &Settings,
        series: Series,
        study: &'a Study,
        machine: &Machine,
        hardware_threads: &'a [usize],
        most: usize,
    ) -> Result<Self> {
        let mut settings = Settings {
            engine: series.engine.unwrap_or(settings.engine),
            kernel: series.kernel.unwrap_or(settings.kernel),
            split_rows: series.split_rows.or(settings.split_rows),
            ..settings.clone()
        };
        if let Some(option) = settings.backtracking_option().filter(|_| study.sample_for.is_some()) {
            return Err(InputError::Conflict("a sample", option).into());
        }
        let question = settings.question(&Board::new(series.n)?)?;
        let job = choose_job(&settings, &question, most)?;
        if let (_, Some(shortfall)) = job.memory().fit(job.useful_threads(most)) {
            return Err(InputError::from(shortfall).into());
        }
        let unit = if job.engine() == Engine::Backtrack { "subtrees" } else { "cells" };
        let scaling = Scaling {
            n: series.n,
            engine: job.engine(),
            kernel: settings.backend()?.kernel(),
            split_rows: job.split_rows().filter(|_| study.sample_for.is_none()),
            fixed_split_rows: settings.split_rows,
            tasks: job.tasks(),
            machine: machine.clone(),
            runs: Vec::new(),
            rows: Vec::new(),
            amdahl: None,
            projections: Vec::new(),
            finished: false,
            label: study.label.clone(),
            sample: study.sample_for.map(|_| Sample::new(unit, study.is_weak)),
            is_pinned: study.pins,
            name: String::new(),
            warnings: Vec::new(),
            timeline: Vec::new(),
        };
        settings.engine = job.engine();
        let teams = job.teams();
        Ok(Self {
            settings,
            question,
            study,
            hardware_threads,
            teams,
            drawn: None,
            times_spent: Vec::new(),
            scaling: Scaling { name: scaling.name_from_options(), ..scaling },
        })
    }

    /// Roughly how long one thread takes.
    pub(super) fn rough_seconds(&self) -> Result<f64> {
        let whole =
            || rough_seconds(&self.settings, &choose_job(&self.settings, &self.question, 1)?, &self.question);
        self.study.sample_for.map_or_else(whole, |length| Ok(length.as_secs_f64()))
    }

    /// The rows at which a count on these threads is split.
    fn grain(&self, threads: usize) -> Result<Option<u32>> {
        if self.teams.is_some() {
            Ok(None)
        } else {
            Ok(choose_job(&self.settings, &self.question, threads)?.split_rows())
        }
    }

    /// One for each grain that only the projections have.
    pub(super) fn runs_for_projections(&self) -> Result<Vec<PlannedRun>> {
        let mut grains = [1]
            .iter()
            .chain(&self.study.project)
            .map(|&threads| Ok((self.grain(threads)?, threads)))
            .collect::<Result<Vec<_>>>()?;
        grains.dedup_by_key(|&mut (grain, _)| grain);
        Ok(grains[1..].iter().map(|&(_, threads)| PlannedRun::ForProjection { threads }).collect())
    }

    fn workers(&self, threads: usize) -> Result<Workers> {
        if self.study.pins { Workers::pinned(threads, self.hardware_threads) } else { Workers::new(threads) }
    }

    /// Returns how long it took.
    pub(super) fn run(&mut self, run: PlannedRun, watch: Watch) -> Result<Duration> {
        let (start, processor, backend) = (Instant::now(), ProcessTime::now(), self.settings.backend()?);
        let (round, threads, cut_for) = match (run, self.study.sample_for) {
            (PlannedRun::WarmUp { .. }, Some(length)) => {
                let drawn = Drawn::of(
                    choose_job(&self.settings, &self.question, 1)?,
                    self.question.board(),
                    length,
                    backend,
                    watch,
                )?;
                (self.scaling.tasks, self.drawn) = (drawn.tasks(), Some((drawn, None)));
                return Ok(length);
            }
            (PlannedRun::WarmUp { threads }, None) => (0, threads, threads),
            (PlannedRun::Timed { round, threads }, _) => (round, threads, threads),
            (PlannedRun::ForProjection { threads }, _) => (0, 1, threads),
        };
        let is_replayed =
            threads == 1 && !self.study.project.is_empty() && !matches!(run, PlannedRun::WarmUp { .. });
        let is_timeline = self.study.keeps_timeline
            && round > 0
            && self.scaling.runs.iter().all(|run| run.threads <= threads);
        let (watch, mut timed) = (
            Watch { keeps_timeline: is_replayed || is_timeline, ..watch },
            TimedRun::new(round, threads, 0.0),
        );
        let workers;
        let worked = if self.drawn.is_some() {
            workers = self.workers(threads)?;
            self.run_sample(&mut timed, &workers, watch)?
        } else {
            let job = choose_job(&self.settings, &self.question, cut_for)?;
            workers = self.workers(job.useful_threads(threads))?;
            let worked = job.run(&self.question, &workers, backend, watch)?;
            self.question.count(worked.results[0].clone()).checked()?;
            (timed.tasks, timed.split_rows) = (job.tasks(), job.split_rows());
            worked.with(|_| Vec::new())
        };
        let time = start.elapsed();
        (timed.seconds, timed.processor_seconds) =
            (time.as_secs_f64().max(1e-9), processor.elapsed().as_secs_f64());
        timed.busy = worked.busy.as_secs_f64() / timed.seconds / threads as f64;
        if is_replayed {
            self.times_spent.push((
                timed.split_rows,
                TimeSpent { planning: time - worked.span, tasks: TaskTimes::of(&worked.timeline) },
            ));
        }
        if is_timeline {
            self.scaling.timeline = worked.timeline;
        }
        self.scaling.runs.extend((round > 0).then_some(timed));
        Ok(time)
    }

    /// Nothing is published for a sample, but each run must find the same.
    fn run_sample(&mut self, timed: &mut TimedRun, workers: &Workers, watch: Watch) -> Result<Worked<u128>> {
        let (drawn, known) = self.drawn.as_mut().expect("the warm-up drew it");
        let copies = if self.study.is_weak { timed.threads } else { 1 };
        let worked = drawn.run(&self.question, copies, workers, self.settings.backend()?, watch)?;
        (timed.work, timed.tasks) = (copies as f64 * drawn.work(), copies * drawn.tasks());
        let (found, expected) =
            (worked.results[0], *known.get_or_insert(worked.results[0] / copies as u128) * copies as u128);
        if found != expected {
            return Err(Error::Inconsistent {
                n: self.scaling.n,
                finding: format!("a sample added up to {found}, and earlier to {expected}"),
            });
        }
        Ok(worked)
    }

    pub(super) fn finish(self, finished: bool) -> Result<Scaling> {
        let typical = |grain| {
            TimeSpent::typical(&Vec::from_iter(
                self.times_spent.iter().filter(|(own, _)| *own == grain).map(|(_, spent)| spent),
            ))
        };
        let mut projections: Vec<Projection> = Vec::new();
        if let Some(alone) = self.times_spent.first().and_then(|&(grain, _)| typical(grain)) {
            for &threads in &self.study.project {
                projections.extend(
                    typical(self.grain(threads)?)
                        .map(|spent| spent.project(self.teams, threads, alone.total())),
                );
            }
        }
        let (cores, scaling) = (self.scaling.machine.usable_cores, self.scaling);
        let rows = ScalingRow::of(&scaling.runs, cores);
        let strong = self.drawn.as_ref().filter(|_| !self.study.is_weak);
        let coarse = strong.and_then(|(drawn, _)| rows.iter().find_map(|row| drawn.doubt(row.threads)));
        let doubts = doubts(&scaling.runs, &rows, cores).into_iter().chain(coarse);
        let warnings = doubts.map(|doubt| doubt.to_string()).collect();
        Ok(Scaling { amdahl: Amdahl::fit(&rows), rows, projections, finished, warnings, ..scaling })
    }
}
