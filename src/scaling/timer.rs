//! Times one series of a study, a run at a time.

use std::time::{Duration, Instant, SystemTime};

use cpu_time::ProcessTime;

use super::options::{Series, Study};
use super::projection::{Projection, TimeSpent};
use super::sample::{Drawn, Sample};
use super::series::Scaling;
use super::standard;
use super::standard::Score;
use super::statistics::{Amdahl, Disturbed, ScalingRow, TimedRun, doubts};
use crate::compute::{Timing, count};
use crate::engines::Settings;
use crate::engines::checkerboard::{Purpose, Slices};
use crate::engines::{Job, choose_job, rough_seconds};
use crate::error::{Error, InputError, Result};
use crate::journal::Saving;
use crate::puzzle::Board;
use crate::puzzle::Question;
use crate::system::{Machine, date_of};
use crate::workers::{Interval, TaskTimes, Teams, Watch};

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
    teams: Option<Teams>,
    /// With what it sums to.
    drawn: Option<(Drawn, Option<u128>)>,
    /// By the rows at which they were split.
    times_spent: Vec<(Option<u32>, TimeSpent)>,
    /// Those of a sample's pieces, in each run on one thread.
    piece_times: Vec<Vec<TaskTimes>>,
    disturbed: Vec<Disturbed>,
    pub(super) scaling: Scaling,
}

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
        if let (_, Some(shortfall)) = job.memory().fit(working) {
            return Err(InputError::from(shortfall).into());
        }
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
                Some((Drawn::Slices(planned, slices), Some(standard::sum())))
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
            return Ok(self.measure(0, 1, 1, Watch { on_progress: None, ..settings.watch() })?.run.seconds);
        }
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

    /// Whether other programs have taken the cores from some run.
    pub(super) fn was_disturbed(&self) -> bool {
        !self.disturbed.is_empty()
    }

    /// Returns how long it took. If it is disturbed, it is timed again where that `may_repeat`.
    pub(super) fn run(&mut self, run: PlannedRun, may_repeat: bool, watch: Watch) -> Result<Duration> {
        let (round, threads, cut_for) = match (run, self.study.sample_for) {
            (PlannedRun::WarmUp { .. }, Some(length)) => {
                let job = choose_job(&self.settings, &self.question, 1)?;
                let drawn =
                    Drawn::of(job, self.question.board(), length, self.settings.detect_kernel()?, watch)?;
                (self.scaling.tasks, self.drawn) = (drawn.pieces().len(), Some((drawn, None)));
                return Ok(length);
            }
            (PlannedRun::WarmUp { threads }, None) => (0, threads, threads),
            (PlannedRun::Timed { round, threads }, _) => (round, threads, threads),
            (PlannedRun::ForProjection { threads }, _) => (0, 1, threads),
        };
        let is_alone = threads == 1 && !matches!(run, PlannedRun::WarmUp { .. });
        let (is_replayed, times_pieces) =
            (is_alone && !self.study.project.is_empty(), is_alone && self.study.sample_for.is_some());
        let is_timeline = self.study.keeps_timeline
            && round > 0
            && self.scaling.runs.iter().all(|run| run.threads <= threads);
        let watch = Watch { keeps_timeline: is_replayed || times_pieces || is_timeline, ..watch };

        let cores = self.scaling.machine.usable_cores;
        let disturbance = |Measured { run, .. }: &Measured, is_kept| {
            Some(Disturbed { run: *run, taken: run.cores_taken(cores).filter(|_| round > 0)?, is_kept })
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
            (self.scaling.timeline, self.scaling.task_names) = (timeline, task_names);
        }
        self.scaling.runs.extend((round > 0).then_some(run));
        Ok(Duration::from_secs_f64(run.seconds))
    }

    /// Its tasks are those of a count on `cut_for` threads.
    fn measure(&mut self, round: u32, threads: usize, cut_for: usize, watch: Watch) -> Result<Measured> {
        let (mut run, copies) =
            (TimedRun::new(round, threads, 0.0), if self.study.is_weak { threads } else { 1 });
        if let Some((drawn, _)) = &self.drawn {
            let pieces = drawn.pieces();
            let work = if self.study.is_standard {
                standard::POINTS
            } else {
                pieces.iter().map(|piece| piece.work).sum()
            };
            (run.work, run.tasks) = (copies as f64 * work, copies * pieces.len());
        }
        let start = Instant::now();
        let processor = ProcessTime::now();
        let work = if self.drawn.is_some() {
            self.run_sample(copies, threads, watch)?
        } else {
            let settings = Settings {
                threads: Some(threads),
                threads_to_cut_for: Some(cut_for),
                ..self.settings.clone()
            };
            let counted = count(&settings, self.question.board(), &Saving::Nowhere, watch)?;
            run.tasks = counted.work.tasks;
            run.split_rows = counted.count.and_then(|count| count.split_rows);
            counted.work
        };
        let time = start.elapsed();
        run.seconds = time.as_secs_f64().max(1e-9);
        run.processor_seconds = processor.elapsed().as_secs_f64();
        run.planning_seconds = (time - work.span).as_secs_f64();
        run.busy = work.busy.as_secs_f64() / run.seconds / threads as f64;
        Ok(Measured { run, timeline: work.timeline, task_names: work.task_names })
    }

    /// Nothing is published for a sample, but each run must find the same.
    fn run_sample(&mut self, copies: usize, threads: usize, watch: Watch) -> Result<Timing> {
        let pool = &self.settings.pool(threads)?;
        let (drawn, known) = self.drawn.as_mut().expect("the warm-up drew it");
        let finished = drawn.run(&self.question, copies, pool, self.settings.detect_kernel()?, watch)?;
        let (found, expected) = (
            finished.results[0],
            *known.get_or_insert(finished.results[0] / copies as u128) * copies as u128,
        );
        if found != expected {
            return Err(Error::Inconsistent {
                n: self.scaling.n,
                finding: format!("a sample added up to {found}, and not to {expected} as before"),
            });
        }
        let task_names = match drawn {
            Drawn::Subtrees(subtrees) if self.study.keeps_timeline => {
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
        let (cores, mut scaling) = (self.scaling.machine.usable_cores, self.scaling);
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
