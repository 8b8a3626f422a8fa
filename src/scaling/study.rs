//! Runs a scaling study.

use std::time::{Duration, Instant};

use super::options::{Series, Study};
use super::pacing::Forecast;
use super::series::Scaling;
use super::standard;
use super::timer::{PlannedRun, Timer};
use crate::engines::Settings;
use crate::error::{Error, InputError, Result};
use crate::puzzle::Engine;
use crate::system::{Machine, Topology};
use crate::workers::Notice;
use crate::workers::{Progress, Watch};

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

/// Says how long the runs will take, and makes them. The standard study leaves out the rounds that it has no time for.
/// Each series takes about so many seconds `alone`, on one thread.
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
    let mut forecast = Forecast::new(schedule.iter().map(seconds));
    let start = Instant::now();
    let runs = schedule.iter().filter(|(_, run)| matches!(run, PlannedRun::Timed { .. })).count();
    settings.notify(Notice::StudyTime { runs, time: as_time(forecast.length()) });
    let mut has_warned = study.sample_for.is_some();
    let report = |share: f64| settings.watch().report(&Progress::at_steady_pace(share, start.elapsed()));
    let fills_its_time = study.is_standard && study.repeat.is_none();
    let is_spare = |run: PlannedRun| {
        fills_its_time && matches!(run, PlannedRun::Timed { round, .. } if round > standard::FEWEST_ROUNDS)
    };
    let needed_runs = schedule.iter().take_while(|&&(_, run)| !is_spare(run)).count();
    for (place, &(series, run)) in schedule.iter().enumerate() {
        let elapsed = start.elapsed().as_secs_f64();
        let starts_round = series == 0 && matches!(run, PlannedRun::Timed { threads: 1, .. });
        if is_spare(run) && starts_round && elapsed >= forecast.length() {
            report(1.0);
            break;
        }
        if let Some(left) = forecast.newly_late(place, needed_runs, elapsed) {
            let is_busy = timers.iter().any(Timer::was_disturbed);
            settings.notify(Notice::StudyIsLate { left: as_time(left), is_busy });
        }
        let report_run = |progress: &Progress| report(forecast.share_done(place, progress.fraction));
        let watch = Watch { on_progress: Some(&report_run), ..settings.watch() };
        let time = timers[series].run(run, forecast.has_time_to_repeat(place, elapsed), watch)?;
        report(forecast.share_done(place, 1.0));
        if matches!(run, PlannedRun::WarmUp { .. })
            && time < SHORTEST_USEFUL_RUN
            && !std::mem::replace(&mut has_warned, true)
        {
            settings.notify(short_runs(&timers[series].scaling, time, settings.engine));
        }
    }
    Ok(())
}

fn as_time(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}

fn short_runs(scaling: &Scaling, time: Duration, asked: Engine) -> Notice {
    // A tiny board's time is all overhead, and so says nothing of the next one's.
    let backtracks = asked == Engine::Backtrack
        || scaling.fixed_split_rows.is_some()
        || scaling.n > 12 && scaling.engine == Engine::Backtrack;
    let steps = (3 * SHORTEST_USEFUL_RUN).div_duration_f64(time).log(GROWTH).ceil().min(3.0) as u32;
    Notice::ShortRuns { time, suggested_n: (scaling.n + steps).max(if backtracks { 16 } else { 18 }) }
}
