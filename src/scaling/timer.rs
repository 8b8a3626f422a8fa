//! Times one series of a study, a run at a time.

use std::time::{Duration, Instant, SystemTime};

use cpu_time::ProcessTime;

use super::options::{Series, Study};
use super::projection::{Projection, TimeSpent};
use super::sample::{DrawnSample, Sample};
use super::series::Scaling;
use super::standard::{self, Score};
use super::statistics::{Amdahl, Disturbed, ScalingRow, TimedRun, doubts};
use crate::compute::{Timing, count};
use crate::engines::checkerboard::{Purpose, Slices};
use crate::engines::{Job, Settings, choose_job, rough_seconds};
use crate::error::{Error, InputError, Result};
use crate::journal::Saving;
use crate::puzzle::{Board, Question};
use crate::system::{Machine, date_of};
use crate::workers::{Interval, TaskTimes, Teams, Watch};

/// Why a run is made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PlannedRun {
    /// A run that is not reported. In a sampled study, the warm-up draws the sample.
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

/// Makes the runs of one series, and gathers what they measure.
pub(super) struct Timer<'a> {
    settings: Settings,
    question: Question,
    study: &'a Study,
    /// How workers share tasks, if the engine is the checkerboard.
    teams: Option<Teams>,
    /// The sample, once it is drawn, and its sum, once that is known.
    drawn: Option<(DrawnSample, Option<u128>)>,
    /// The steps of each run on one thread, for projections, with the rows at which that run was split.
    times_spent: Vec<(Option<u32>, TimeSpent)>,
    /// The times of a sample's pieces, in each run on one thread.
    piece_times: Vec<Vec<TaskTimes>>,
    disturbed: Vec<Disturbed>,
    pub(super) scaling: Scaling,
}

/// The round of a run that is not reported. The reported rounds are numbered from 1.
const NO_ROUND: u32 = 0;

/// No run is taken to be shorter, since its time is divided by.
const LEAST_SECONDS: f64 = 1e-9;

/// One try at a run.
struct Measured {
    run: TimedRun,
    timeline: Vec<Interval>,
    task_names: Vec<String>,
}

impl<'a> Timer<'a> {
    /// Refuses a series that cannot run on the `most` threads.
    pub(super) fn new(
        settings: &Settings,
        series: Series,
        study: &'a Study,
        machine: &Machine,
        hardware_threads: &[usize],
        most: usize,
    ) -> Result<Self> {
        let mut settings = Settings {
            engine: series.engine.unwrap_or(settings.engine),
            kernel: series.kernel.unwrap_or(settings.kernel),
            split_rows: series.split_rows.or(settings.split_rows),
            pinned_to: hardware_threads.to_vec(),
            time_limit: None,
            ..settings.clone()
        };
        if let Some(option) = settings.backtracking_option().filter(|_| study.is_sampled()) {
            return Err(InputError::Conflict("a sample", option).into());
        }
        let question = settings.question(&Board::new(series.n)?)?;
        let job = if study.is_standard {
            settings.require_checkerboard_alone("the standard study")?;
            Job::Checkerboard(Box::new(standard::planned(&settings, Purpose::Count)?))
        } else {
            choose_job(&settings, &question, most)?
        };
        let working = if study.is_weak { most } else { job.useful_threads(most) };
        Settings::require_memory_for(working, job.memory())?;
        let scaling = Scaling {
            n: series.n,
            engine: job.engine(),
            kernel: settings.detect_kernel()?.into(),
            split_rows: job.split_rows().filter(|_| !study.is_sampled()),
            fixed_split_rows: settings.split_rows,
            tasks: job.tasks(),
            machine: machine.clone(),
            runs: Vec::new(),
            rows: Vec::new(),
            amdahl: None,
            projections: Vec::new(),
            finished: false,
            label: study.label.clone(),
            sample: study.is_sampled().then(|| Sample::new(job.engine(), study)),
            date: Some(date_of(SystemTime::now())),
            score: None,
            task_names: Vec::new(),
            is_pinned: study.pins,
            name: String::new(),
            warnings: Vec::new(),
            timeline: Vec::new(),
        };
        settings.engine = job.engine();
        let teams = job.teams();
        let drawn = match job {
            Job::Checkerboard(planned) if study.is_standard => {
                let slices = Slices::all(&planned);
                Some((DrawnSample::Slices(planned, slices), Some(standard::sum())))
            }
            _ => None,
        };
        Ok(Self {
            settings,
            question,
            study,
            teams,
            drawn,
            times_spent: Vec::new(),
            piece_times: Vec::new(),
            disturbed: Vec::new(),
            scaling: Scaling { name: scaling.name_from_options(), ..scaling },
        })
    }

    /// Roughly how long one thread takes. The standard work is run to find out, which is its warm-up.
    pub(super) fn rough_seconds(&mut self) -> Result<f64> {
        if self.study.is_standard {
            let settings = self.settings.clone();
            let unwatched = Watch { on_progress: None, ..settings.watch() };
            return Ok(self.measure(NO_ROUND, 1, 1, unwatched)?.run.seconds);
        }
        if let Some(length) = self.study.sample_for {
            return Ok(length.as_secs_f64());
        }
        let job = choose_job(&self.settings, &self.question, 1)?;
        rough_seconds(&self.settings, &job, &self.question)
    }

    /// The rows at which a count on these threads is split. The checkerboard engine has none.
    fn split_rows_on(&self, threads: usize) -> Result<Option<u32>> {
        if self.teams.is_some() {
            Ok(None)
        } else {
            Ok(choose_job(&self.settings, &self.question, threads)?.split_rows())
        }
    }

    /// More threads may split backtracking at more rows. This gives a run for each such depth that only the projections have.
    pub(super) fn runs_for_projections(&self) -> Result<Vec<PlannedRun>> {
        let mut runs = Vec::new();
        let mut last_split_rows = self.split_rows_on(1)?;
        for &threads in &self.study.project {
            let split_rows = self.split_rows_on(threads)?;
            if split_rows != last_split_rows {
                runs.push(PlannedRun::ForProjection { threads });
                last_split_rows = split_rows;
            }
        }
        Ok(runs)
    }

    /// Whether other programs have taken the cores from some run.
    pub(super) fn was_disturbed(&self) -> bool {
        !self.disturbed.is_empty()
    }

    /// Makes a run, and returns how long it took. With `may_repeat`, a run that is disturbed is timed once more.
    pub(super) fn run(&mut self, run: PlannedRun, may_repeat: bool, watch: Watch) -> Result<Duration> {
        let (round, threads, cut_for) = match (run, self.study.sample_for) {
            (PlannedRun::WarmUp { .. }, Some(length)) => {
                let job = choose_job(&self.settings, &self.question, 1)?;
                let drawn = DrawnSample::of(
                    job,
                    self.question.board(),
                    length,
                    self.settings.detect_kernel()?,
                    watch,
                )?;
                self.scaling.tasks = drawn.pieces().len();
                self.drawn = Some((drawn, None));
                return Ok(length);
            }
            (PlannedRun::WarmUp { threads }, None) => (NO_ROUND, threads, threads),
            (PlannedRun::Timed { round, threads }, _) => (round, threads, threads),
            (PlannedRun::ForProjection { threads }, _) => (NO_ROUND, 1, threads),
        };
        let is_reported = round != NO_ROUND;
        let is_alone = threads == 1 && !matches!(run, PlannedRun::WarmUp { .. });
        let is_replayed = is_alone && !self.study.project.is_empty();
        let times_pieces = is_alone && self.study.sample_for.is_some();
        let is_timeline = self.study.keeps_timeline
            && is_reported
            && self.scaling.runs.iter().all(|run| run.threads <= threads);
        let watch = Watch { keeps_timeline: is_replayed || times_pieces || is_timeline, ..watch };

        let cores = self.scaling.machine.usable_cores;
        let disturbance = |Measured { run, .. }: &Measured, is_kept| {
            Some(Disturbed { run: *run, taken: run.cores_taken(cores).filter(|_| is_reported)?, is_kept })
        };
        let mut measured = self.measure(round, threads, cut_for, watch)?;
        if let Some(first) = disturbance(&measured, false) {
            if may_repeat {
                measured = self.measure(round, threads, cut_for, Watch { on_progress: None, ..watch })?;
            }
            self.disturbed.push(disturbance(&measured, true).unwrap_or(first));
        }

        let Measured { run, timeline, task_names } = measured;
        if is_replayed {
            let planning = Duration::from_secs_f64(run.planning_seconds);
            self.times_spent.push((run.split_rows, TimeSpent { planning, tasks: TaskTimes::of(&timeline) }));
        }
        if times_pieces {
            self.piece_times.push(TaskTimes::of(&timeline));
        }
        if is_timeline {
            self.scaling.timeline = timeline;
            self.scaling.task_names = task_names;
        }
        if is_reported {
            self.scaling.runs.push(run);
        }
        Ok(Duration::from_secs_f64(run.seconds))
    }

    /// Times one try at a run on these `threads`. The tasks are those of a count on `cut_for` threads.
    fn measure(&mut self, round: u32, threads: usize, cut_for: usize, watch: Watch) -> Result<Measured> {
        let mut run = TimedRun::new(round, threads, 0.0);
        let copies = if self.study.is_weak { threads } else { 1 };
        if let Some((drawn, _)) = &self.drawn {
            let pieces = drawn.pieces();
            let work = if self.study.is_standard {
                standard::POINTS
            } else {
                pieces.iter().map(|piece| piece.work).sum()
            };
            run.work = copies as f64 * work;
            run.tasks = copies * pieces.len();
        }
        let start = Instant::now();
        let processor = ProcessTime::now();
        let timing = if self.drawn.is_some() {
            self.run_sample(copies, threads, watch)?
        } else {
            let settings = Settings {
                threads: Some(threads),
                threads_to_cut_for: Some(cut_for),
                ..self.settings.clone()
            };
            let counted = count(&settings, self.question.board(), &Saving::Nowhere, watch)?;
            run.tasks = counted.timing.tasks;
            run.split_rows = counted.count.and_then(|count| count.split_rows);
            counted.timing
        };
        let time = start.elapsed();
        run.seconds = time.as_secs_f64().max(LEAST_SECONDS);
        run.processor_seconds = processor.elapsed().as_secs_f64();
        run.planning_seconds = (time - timing.span).as_secs_f64();
        run.busy = timing.busy.as_secs_f64() / run.seconds / threads as f64;
        Ok(Measured { run, timeline: timing.timeline, task_names: timing.task_names })
    }

    /// Nothing is published for a sample, but each run must find the same.
    fn run_sample(&mut self, copies: usize, threads: usize, watch: Watch) -> Result<Timing> {
        let pool = &self.settings.pool(threads)?;
        let (drawn, known) = self.drawn.as_mut().expect("the warm-up drew it");
        let finished = drawn.run(&self.question, copies, pool, self.settings.detect_kernel()?, watch)?;
        let found = finished.results[0];
        let sum_of_one_copy = *known.get_or_insert(found / copies as u128);
        let expected = sum_of_one_copy * copies as u128;
        if found != expected {
            return Err(Error::Inconsistent {
                n: self.scaling.n,
                finding: format!("a sample added up to {found}, and not to {expected} as before"),
            });
        }
        let task_names = match drawn {
            DrawnSample::Subtrees(subtrees) if self.study.keeps_timeline => {
                subtrees.prefixes().iter().flat_map(|prefix| vec![prefix.to_string(); copies]).collect()
            }
            _ => Vec::new(),
        };
        Ok(Timing {
            span: finished.span,
            busy: finished.busy,
            timeline: finished.timeline,
            task_names,
            ..Timing::default()
        })
    }

    /// Sums up the runs so far. `finished` says whether the study made all its runs.
    pub(super) fn finish(self, finished: bool) -> Result<Scaling> {
        let typical = |split_rows| {
            let alike = self.times_spent.iter().filter(|(own, _)| *own == split_rows);
            TimeSpent::typical(&Vec::from_iter(alike.map(|(_, spent)| spent)))
        };
        let mut projections: Vec<Projection> = Vec::new();
        if let Some(alone) = self.times_spent.first().and_then(|&(split_rows, _)| typical(split_rows)) {
            for &threads in &self.study.project {
                if let Some(spent) = typical(self.split_rows_on(threads)?) {
                    projections.push(spent.project(self.teams, threads, alone.total()));
                }
            }
        }
        let mut scaling = self.scaling;
        let cores = scaling.machine.usable_cores;
        if let Some((sample, (drawn, _))) = scaling.sample.as_mut().zip(self.drawn.as_ref()) {
            sample.starts = drawn.starts(&self.piece_times);
        }
        let rows = ScalingRow::of(&scaling.runs, cores);
        let strong = self.drawn.as_ref().filter(|_| !self.study.is_weak);
        let coarse = strong.and_then(|(drawn, _)| rows.iter().find_map(|row| drawn.doubt(row.threads)));
        let doubts = doubts(&self.disturbed, &rows).into_iter().chain(coarse);
        let warnings = doubts.map(|doubt| doubt.to_string()).collect();
        let score = Score::of(&rows, &scaling.machine).filter(|_| self.study.is_standard);
        Ok(Scaling { score, amdahl: Amdahl::fit(&rows), rows, projections, finished, warnings, ..scaling })
    }
}
