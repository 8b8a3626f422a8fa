//! Runs a scaling study.

use std::time::{Duration, Instant};

use super::options::{Series, Study};
use super::series::Scaling;
use super::standard;
use super::timer::{PlannedRun, Timer};
use crate::error::{Error, InputError, Result};
use crate::method::Engine;
use crate::notice::Notice;
use crate::schedule::{Progress, Watch};
use crate::settings::Settings;
use crate::system::{Machine, Topology};

/// In a shorter run, starting the threads and the system's noise weigh as much as the scaling.
const SHORTEST_USEFUL_RUN: Duration = Duration::from_millis(100);

/// Each size of board takes about this many times as long as the one before.
const GROWTH: f64 = 6.5;

/// Adds a result for each series to `all`, even if it is stopped.
pub(crate) fn run_study(
    settings: &Settings,
    series: &[Series],
    study: &Study,
    all: &mut Vec<Scaling>,
) -> Result<()> {
    if settings.unique {
        return Err(InputError::Conflict("a scaling study", "unique solutions").into());
    }
    let machine = Machine::detect();
    let (counts, rounds) = (Vec::from_iter(study.thread_counts(&machine)?), study.rounds()?);
    let most = counts[counts.len() - 1];
    let hardware_threads = match study.pins {
        true => Topology::detect().to_pin(most).ok_or(InputError::CannotPin)?,
        false => Vec::new(),
    };
    let timer = |&series: &Series| Timer::new(settings, series, study, &machine, &hardware_threads, most);
    let mut timers = series.iter().map(timer).collect::<Result<Vec<_>>>()?;

    let alone = timers.iter_mut().map(Timer::rough_seconds).collect::<Result<Vec<_>>>()?;
    let rounds = match study.repeat {
        None if study.is_standard => standard::rounds(counts.len() as f64 * alone.iter().sum::<f64>()),
        _ => rounds,
    };
    let warm_up = PlannedRun::WarmUp {
        threads: if study.sample_for.is_some() { 1 } else { most.min(machine.usable_cores) },
    };
    let mut schedule =
        Vec::from_iter((0..timers.len()).filter(|_| !study.is_standard).map(|series| (series, warm_up)));
    for (round, series) in (1..=rounds).flat_map(|round| (0..series.len()).map(move |series| (round, series)))
    {
        schedule.extend(counts.iter().map(|&threads| (series, PlannedRun::Timed { round, threads })));
    }
    for (series, timer) in timers.iter().enumerate() {
        schedule.extend(timer.runs_for_projections()?.into_iter().map(|run| (series, run)));
    }
    let finished = match follow(settings, &schedule, &mut timers, &alone, study, machine.usable_cores) {
        Err(Error::Stopped) => false,
        outcome => outcome.map(|()| true)?,
    };

    let found = timers.into_iter().map(|timer| timer.finish(finished)).collect::<Result<Vec<_>>>()?;
    for scaling in &found {
        for doubt in &scaling.warnings {
            settings.notify(Notice::Doubtful { series: scaling.name.clone(), doubt: doubt.clone() });
        }
        all.push(Scaling { rows: scaling.rows_beside(&found), ..scaling.clone() });
    }
    if finished { Ok(()) } else { Err(Error::Stopped) }
}

/// Says how long the runs will take, and makes them. Each series takes about so many seconds `alone`, on one thread.
fn follow(
    settings: &Settings,
    schedule: &[(usize, PlannedRun)],
    timers: &mut [Timer],
    alone: &[f64],
    study: &Study,
    cores: usize,
) -> Result<()> {
    let seconds = |&(series, run): &(usize, PlannedRun)| match run {
        PlannedRun::Timed { threads, .. } if study.is_weak => {
            alone[series] * threads as f64 / threads.min(cores) as f64
        }
        PlannedRun::WarmUp { threads } | PlannedRun::Timed { threads, .. } => {
            alone[series] / threads.min(cores) as f64
        }
        PlannedRun::ForProjection { .. } => alone[series],
    };
    let forecast = Forecast::new(settings.watch(), schedule.iter().map(seconds).collect());
    let runs = schedule.iter().filter(|(_, run)| matches!(run, PlannedRun::Timed { .. })).count();
    settings.notify(Notice::StudyTime { runs, time: forecast.length() });
    let mut has_warned = study.sample_for.is_some();
    for (place, &(series, run)) in schedule.iter().enumerate() {
        let report = |progress: &Progress| forecast.report(place, progress.fraction);
        let time = timers[series].run(run, Watch { on_progress: Some(&report), ..settings.watch() })?;
        forecast.report(place, 1.0);
        if matches!(run, PlannedRun::WarmUp { .. })
            && time < SHORTEST_USEFUL_RUN
            && !std::mem::replace(&mut has_warned, true)
        {
            settings.notify(short_runs(&timers[series].scaling, time, settings.engine));
        }
    }
    Ok(())
}

fn short_runs(scaling: &Scaling, time: Duration, asked: Engine) -> Notice {
    // A tiny board's time is all overhead, and so says nothing of the next one's.
    let backtracks = asked == Engine::Backtrack
        || scaling.fixed_split_rows.is_some()
        || scaling.n > 12 && scaling.engine == Engine::Backtrack;
    let steps = (3 * SHORTEST_USEFUL_RUN).div_duration_f64(time).log(GROWTH).ceil().min(3.0) as u32;
    Notice::ShortRuns { time, suggested_n: (scaling.n + steps).max(if backtracks { 16 } else { 18 }) }
}

pub(super) struct Forecast<'a> {
    watch: Watch<'a>,
    /// Roughly how many seconds the runs before each take, and then all of them.
    starts: Vec<f64>,
    start: Instant,
}

impl<'a> Forecast<'a> {
    /// For runs of these `seconds` in turn.
    pub(super) fn new(watch: Watch<'a>, seconds: Vec<f64>) -> Self {
        let mut starts = vec![0.0];
        seconds.into_iter().for_each(|seconds| starts.push(starts[starts.len() - 1] + seconds.max(1e-4)));
        Self { watch, starts, start: Instant::now() }
    }

    pub(super) fn length(&self) -> Duration {
        Duration::try_from_secs_f64(self.starts[self.starts.len() - 1]).unwrap_or(Duration::MAX)
    }

    /// Reports that this `fraction` of run number `run` is done.
    pub(super) fn report(&self, run: usize, fraction: f64) {
        let done = self.starts[run] + fraction * (self.starts[run + 1] - self.starts[run]);
        let share = (done / self.starts[self.starts.len() - 1]).min(1.0);
        self.watch.report(&Progress::at_steady_pace(share, self.start.elapsed()));
    }
}
